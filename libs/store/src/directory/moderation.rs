//! What an administrator does to accounts.

use flagfall_game::PlayerId;
use flagfall_model::{Account, Admission, Ratings};

use super::{
    audit::NewAuditEntry,
    handle::Directory,
    players::mark,
    queue::cancel_waiting,
    tokens::{TokenHash, read_hash},
};
use crate::sql::{Database, MAX_ROWS, NOW, Result, Rows, Transaction, Value, sql};

/// Its name is its action in the audit log.
#[derive(Debug, Clone, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ModerationAction {
    Ban,
    Unban,
    Mute,
    Unmute,
    ResetPassword { hash: String },
}

/// Leaves no way for a game of theirs to begin.
pub(crate) async fn shut_out(transaction: &mut Transaction, player: PlayerId, admission: Admission) -> Result<()> {
    transaction.run(mark(player, "admission", Value::word(admission))).await?;
    let cancel = sql!(
        "UPDATE challenges SET status = 'cancelled'
         WHERE (challenger_id = ? OR opponent_id = ?) AND status = 'open' AND expires_at > {NOW}",
        player,
        player
    );
    transaction.run(cancel).await?;
    cancel_waiting(transaction, &[player]).await
}

pub(crate) async fn begin_moderation(db: &Database, player: PlayerId) -> Result<Transaction> {
    let mut transaction = db.begin().await?;
    // A login takes the same lock, so its token is either revoked here or refused.
    transaction.run(sql!("SELECT id FROM players WHERE id = ? FOR UPDATE", player)).await?;
    Ok(transaction)
}

pub(crate) async fn revoke_all_tokens(transaction: &mut Transaction, player: PlayerId) -> Result<Vec<TokenHash>> {
    let revoke =
        sql!("UPDATE tokens SET revoked_at = {NOW} WHERE player_id = ? AND revoked_at IS NULL RETURNING hash", player);
    transaction.run(revoke).await?.all(read_hash)
}

impl Directory {
    /// Takes the action and logs it, in one transaction. Gives the tokens that this revoked.
    pub async fn moderate(&self, player: PlayerId, action: &ModerationAction, reason: &str) -> Result<Vec<TokenHash>> {
        let mut transaction = begin_moderation(&self.db, player).await?;
        let revoked = match action {
            ModerationAction::Mute | ModerationAction::Unmute => {
                transaction.run(mark(player, "muted", *action == ModerationAction::Mute)).await?;
                Vec::new()
            }
            ModerationAction::Unban => {
                transaction.run(mark(player, "admission", Value::word(Admission::Admitted))).await?;
                Vec::new()
            }
            ModerationAction::Ban => {
                shut_out(&mut transaction, player, Admission::Banned).await?;
                revoke_all_tokens(&mut transaction, player).await?
            }
            ModerationAction::ResetPassword { hash } => {
                transaction.run(sql!("UPDATE players SET password_hash = ? WHERE id = ?", &**hash, player)).await?;
                revoke_all_tokens(&mut transaction, player).await?
            }
        };
        transaction
            .commit_with(Some(NewAuditEntry { player: Some(player), ..NewAuditEntry::new(action.into(), reason) }))
            .await?;
        Ok(revoked)
    }

    pub async fn is_muted(&self, player: PlayerId) -> Result<bool> {
        Ok(!self.db.read(sql!("SELECT muted FROM marks WHERE player_id = ? AND muted = 1", player)).await?.is_empty())
    }

    /// A page of members and bots in the order of their names, and the cursor of the next if there may be one.
    pub async fn members(&self, after: &str) -> Result<(Vec<(Account, Ratings)>, Option<String>)> {
        let select = sql!(
            "SELECT id, folded_name FROM accounts WHERE folded_name > ? AND kind = 'member' AND admission <> 'closed'
             ORDER BY folded_name LIMIT {MAX_ROWS}",
            after
        );
        let rows = self.db.read(select).await?;
        let next = rows.get(MAX_ROWS - 1).map(|last| last.get("folded_name")).transpose()?;
        Ok((self.listed_accounts(&rows.column("id")?).await?, next))
    }
}
