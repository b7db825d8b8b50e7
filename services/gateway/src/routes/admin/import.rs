//! Making accounts from a member list.

use axum::{Json, extract::State};
use bytes::Bytes;
use flagfall_api::{
    ApiError, Import, ImportedMember,
    sheet::{self, Encoding, Faults, ListedMember},
};
use flagfall_http::{Params, RawBody, Reply, Routes, Shows};
use flagfall_store::{Kind, NewAuditEntry, NewPlayer};
use serde::Deserialize;

use crate::{
    App,
    auth::Admin,
    routes::{account::new_player, parameter},
};

pub(super) fn routes() -> Routes<App> {
    Routes::default().post("/admin/members", Shows::AdminOnly, import)
}

/// The query of a route whose body is a list.
#[derive(Deserialize)]
pub(super) struct Reading {
    encoding: Option<String>,
    #[serde(default)]
    pub dry_run: bool,
}

impl Reading {
    /// Off the thread that carries moves, since a list may have megabytes.
    pub async fn read<T: Send + 'static>(
        &self,
        list: Bytes,
        read: impl FnOnce(&[u8], Encoding) -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        let encoding = parameter("encoding", self.encoding.as_deref())?.unwrap_or_default();
        tokio::task::spawn_blocking(move || read(&list, encoding)).await.map_err(|_| ApiError::unavailable())?
    }
}

async fn import(
    State(app): State<App>,
    _: Admin,
    Params(reading): Params<Reading>,
    RawBody(list): RawBody,
) -> Reply<Json<Import>> {
    let list = reading.read(list, sheet::members).await?;
    // Before the slow hashing, and so that the message can name every row.
    let holders = app.store.accounts_named(&Vec::from_iter(list.rows.iter().map(|(_, member)| &member.name))).await?;
    let mut faults = Faults::default();
    for ((row, _), holder) in list.rows.iter().zip(holders) {
        if let Some(holder) = holder {
            faults.add(*row, format!("\"{}\" has an account already", holder.name));
        }
    }
    faults.check()?;

    let mut members = Vec::new();
    let mut players = Vec::new();
    for (_, ListedMember { name, rating, password }) in list.rows {
        let (made_up, password_hash) = match password {
            _ if reading.dry_run => (None, None),
            Some(password) => (None, Some(app.passwords.hash(&password.0).await?)),
            None => Some(app.passwords.make_up().await?).unzip(),
        };
        members.push(ImportedMember { name: name.to_string(), rating: rating.0, password: made_up });
        players.push(NewPlayer { password_hash, ..new_player(Some(name), Kind::Member, rating).0 });
    }
    if !reading.dry_run {
        app.create_players(&players, Some(NewAuditEntry::new("import_members", format!("members: {}", players.len()))))
            .await?;
    }
    Ok(Json(Import { members, ignored_columns: list.ignored_columns }))
}
