//! The hashes of passwords, and what ends with an old one.

use flagfall_game::PlayerId;

use super::{
    handle::Directory,
    tickets,
    token_hash::TokenHash,
    tokens::{SignOut, revoke_all, revoke_others},
};
use crate::sql::{Result, Rows, Transaction, sql};

async fn store_password(transaction: &mut Transaction, player: PlayerId, hash: &str) -> Result<()> {
    transaction.run(sql!("UPDATE players SET password_hash = ? WHERE id = ?", hash, player)).await?;
    tickets::void(transaction, player).await
}

/// For one who has lost theirs. Gives the tokens that this revoked, which are all.
pub(super) async fn replace_password(
    transaction: &mut Transaction,
    player: PlayerId,
    hash: &str,
) -> Result<Vec<TokenHash>> {
    store_password(transaction, player, hash).await?;
    // Whoever knew the old one may have linked their own.
    transaction.run(sql!("DELETE FROM identities WHERE player_id = ? AND linked = 1", player)).await?;
    revoke_all(transaction, player).await
}

impl Directory {
    pub async fn password_hash(&self, player: PlayerId) -> Result<Option<String>> {
        let rows = self.db.read(sql!("SELECT password_hash FROM players WHERE id = ?", player)).await?;
        Ok(rows.one(|row| row.get("password_hash"))?.flatten())
    }

    /// Also revokes tokens, but for `keep`, and gives them.
    pub async fn set_password(
        &self,
        player: PlayerId,
        hash: &str,
        keep: &TokenHash,
        sign_out: SignOut,
    ) -> Result<Vec<TokenHash>> {
        let mut transaction = self.db.begin().await?;
        store_password(&mut transaction, player, hash).await?;
        let revoked = revoke_others(&mut transaction, player, keep, sign_out).await?;
        transaction.commit().await?;
        Ok(revoked)
    }
}
