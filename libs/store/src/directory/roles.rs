//! Who is staff, and how the first admin is made.

use flagfall_game::{Moment, PlayerId};
use flagfall_model::{Label, SiteKind, SiteSettings, StaffRole};

use super::{
    audit::NewAuditEntry,
    handle::Directory,
    names::LookAlike,
    players::{self, NewPlayer},
    settings,
    tickets::{self, Purpose},
    token_hash::TokenHash,
};
use crate::sql::{Denial, MAX_ROWS, Result, Rows, Sql, Transaction, Value, sql, values};

pub enum FirstAdmin {
    New(NewPlayer),
    Existing(PlayerId),
}

/// Replaces the provider's roles, or else all.
pub(super) async fn set(
    transaction: &mut Transaction,
    player: PlayerId,
    roles: &[StaffRole],
    from_provider: bool,
) -> Result<()> {
    transaction
        .run(sql!("DELETE FROM roles WHERE player_id = ? AND from_provider >= ?", player, from_provider))
        .await?;
    let rows = Value::rows(roles.iter().map(|&role| values![player, Value::word(role), from_provider]));
    let insert = "INSERT INTO roles (player_id, role, from_provider) VALUES ? ON CONFLICT DO NOTHING";
    transaction.run(sql!("{insert}", rows)).await.map(drop)
}

fn select_admin() -> Sql {
    sql!("SELECT player_id FROM roles WHERE role = 'admin' LIMIT 1")
}

impl Directory {
    /// By name.
    pub async fn staff(&self) -> Result<Vec<PlayerId>> {
        let select = sql!(
            "SELECT id FROM players WHERE id IN (SELECT player_id FROM roles) ORDER BY folded_name LIMIT {MAX_ROWS}"
        );
        self.db.read(select).await?.column("id")
    }

    pub async fn has_admin(&self) -> Result<bool> {
        Ok(!self.db.read(select_admin()).await?.is_empty())
    }

    /// Uses the ticket up. Once there is an admin, no ticket works.
    pub async fn set_up(
        &self,
        ticket: &TokenHash,
        admin: FirstAdmin,
        kind: SiteKind,
        name: Option<Label>,
        now: Moment,
    ) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        // First, because it makes two of these take turns.
        let chosen =
            |before: SiteSettings| SiteSettings { name: name.unwrap_or(before.name.clone()), ..kind.settings(before) };
        settings::change(&mut transaction, |before| Ok(chosen(before))).await?;
        tickets::take(&mut transaction, ticket, Purpose::Setup).await?;
        if !transaction.run(select_admin()).await?.is_empty() {
            return Err(Denial::DeadTicket.into());
        }
        let player = match admin {
            FirstAdmin::Existing(player) => player,
            FirstAdmin::New(new) => {
                let id = new.id;
                players::insert(&mut transaction, &[new], LookAlike::Refused, now).await.map(|()| id)?
            }
        };
        set(&mut transaction, player, &[StaffRole::Admin], false).await?;
        transaction.run(sql!("DELETE FROM tickets WHERE purpose = ?", Value::word(Purpose::Setup))).await?;
        let entry = NewAuditEntry::new("set_up", <&str>::from(kind));
        transaction.commit_with(Some(NewAuditEntry { actor: Some(player), player: Some(player), ..entry })).await
    }
}
