//! Accounts that an OpenID provider signs in. Each is known by its issuer and subject, never by an address.

use flagfall_game::{Moment, PlayerId};
use flagfall_model::StaffRole;

use super::{
    account_row::lock_players,
    audit::NewAuditEntry,
    handle::Directory,
    names::LookAlike,
    players::{self, NewPlayer},
    roles,
};
use crate::sql::{Denial, Result, Rows, Transaction, sql};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Identity {
    pub issuer: String,
    pub subject: String,
}

async fn link(transaction: &mut Transaction, player: PlayerId, identity: &Identity, is_linked: bool) -> Result<()> {
    let insert = sql!(
        "INSERT INTO identities (issuer, subject, player_id, linked) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING player_id",
        &*identity.issuer,
        &*identity.subject,
        player,
        is_linked
    );
    if transaction.run(insert).await?.is_empty() { Err(Denial::IdentityTaken.into()) } else { Ok(()) }
}

impl Directory {
    pub async fn holder_of(&self, identity: &Identity) -> Result<Option<PlayerId>> {
        let select = "SELECT player_id FROM identities WHERE issuer = ? AND subject = ?";
        self.db.read(sql!("{select}", &*identity.issuer, &*identity.subject)).await?.one(|row| row.parse("player_id"))
    }

    /// Their first token is not given out: a session is opened for them as for anyone.
    pub async fn sign_up_with(&self, member: NewPlayer, identity: &Identity, now: Moment) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        let player = member.id;
        players::insert(&mut transaction, &[member], LookAlike::Refused, now).await?;
        transaction.run(sql!("DELETE FROM tokens WHERE player_id = ?", player)).await?;
        link(&mut transaction, player, identity, false).await?;
        transaction.commit().await
    }

    /// In place of any that the player had.
    pub async fn link_identity(&self, player: PlayerId, identity: &Identity) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        lock_players(&mut transaction, &[player]).await?;
        transaction.run(sql!("DELETE FROM identities WHERE player_id = ?", player)).await?;
        link(&mut transaction, player, identity, true).await?;
        transaction.commit().await
    }

    /// Replaces those that the provider gave before. Roles from an admin stay.
    pub async fn take_roles_from_provider(&self, player: PlayerId, given: &[StaffRole]) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        lock_players(&mut transaction, &[player]).await?;
        let select = sql!("SELECT role FROM roles WHERE player_id = ? AND from_provider = 1", player);
        let before: Vec<StaffRole> = transaction.run(select).await?.column("role")?;
        if before.iter().all(|role| given.contains(role)) && given.iter().all(|role| before.contains(role)) {
            return transaction.commit().await;
        }
        roles::set(&mut transaction, player, given, true).await?;
        let entry = NewAuditEntry::new("roles_from_provider", StaffRole::listed(given));
        transaction.commit_with(Some(NewAuditEntry { player: Some(player), ..entry })).await
    }
}
