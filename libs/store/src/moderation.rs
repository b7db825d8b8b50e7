//! What an administrator does to accounts.

use flagfall_game::PlayerId;

use crate::{
    Account, NewAuditEntry, Ratings, Result, Store, TokenHash,
    queue::cancel_waiting,
    row::Rows,
    sql::{MAX_ROWS, NOW, Sql, Transaction, Value, sql},
    tokens::read_hash,
};

/// Whether a player may sign in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Admission {
    Admitted,
    Banned,
    Closed,
}

/// Its name is its action in the audit log.
#[derive(Debug, Clone, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ModerationAction {
    Ban,
    Unban,
    Mute,
    Unmute,
    ResetPassword { hash: String },
    Close { anonymous_name: String },
}

pub(crate) fn mark(player: PlayerId, column: &'static str, value: impl Into<Value>) -> Sql {
    sql!(
        "INSERT INTO marks (player_id, {column}, changed_at) VALUES (?, ?, {NOW})
         ON CONFLICT (player_id) DO UPDATE SET {column} = excluded.{column}, changed_at = excluded.changed_at",
        player,
        value.into()
    )
}

/// Leaves no way for a game of theirs to begin.
async fn shut_out(transaction: &mut Transaction, player: PlayerId, admission: Admission) -> Result<()> {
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

/// Removes all that tells who the player was, and keeps their games.
async fn anonymise(transaction: &mut Transaction, player: PlayerId, name: &str) -> Result<()> {
    // No folded name has a space, so none leads to this account again, and its old name is free.
    let rename = sql!(
        "UPDATE players SET name = ?, folded_name = ?, password_hash = NULL WHERE id = ?",
        name,
        format!("closed {player}"),
        player
    );
    // The rows stay, because a game's owner may have numbered its next line by them.
    let unsay = sql!(
        "UPDATE chat SET text = '(removed)' WHERE (game_id, color) IN (
             SELECT id, CASE white_id WHEN player_id THEN 'white' ELSE 'black' END
             FROM seats JOIN games ON id = game_id WHERE player_id = ?)",
        player
    );
    let part = |table| sql!("DELETE FROM {table} WHERE player_id = ? OR other_id = ?", player, player);
    for statement in [rename, unsay, part("friendships"), part("blocks")] {
        transaction.run(statement).await?;
    }
    Ok(())
}

impl Store {
    /// Takes the measure and logs it, in one transaction. Gives the tokens that this revoked.
    pub async fn moderate(&self, player: PlayerId, action: &ModerationAction, reason: &str) -> Result<Vec<TokenHash>> {
        let mut transaction = self.db.begin().await?;
        // A login takes the same lock, so its token is either revoked here or refused.
        transaction.run(sql!("SELECT id FROM players WHERE id = ? FOR UPDATE", player)).await?;
        let signs_out = match action {
            ModerationAction::Mute | ModerationAction::Unmute => {
                transaction.run(mark(player, "muted", *action == ModerationAction::Mute)).await?;
                false
            }
            ModerationAction::Unban => {
                transaction.run(mark(player, "admission", Value::word(Admission::Admitted))).await?;
                false
            }
            ModerationAction::Ban => {
                shut_out(&mut transaction, player, Admission::Banned).await?;
                true
            }
            ModerationAction::ResetPassword { hash } => {
                transaction.run(sql!("UPDATE players SET password_hash = ? WHERE id = ?", &**hash, player)).await?;
                true
            }
            ModerationAction::Close { anonymous_name } => {
                shut_out(&mut transaction, player, Admission::Closed).await?;
                anonymise(&mut transaction, player, anonymous_name).await?;
                true
            }
        };
        let revoke = sql!(
            "UPDATE tokens SET revoked_at = {NOW} WHERE player_id = ? AND revoked_at IS NULL RETURNING hash",
            player
        );
        let revoked = if signs_out { transaction.run(revoke).await?.all(read_hash)? } else { Vec::new() };
        transaction
            .commit_with(Some(NewAuditEntry { player: Some(player), ..NewAuditEntry::new(action.into(), reason) }))
            .await?;
        Ok(revoked)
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

    pub async fn is_muted(&self, player: PlayerId) -> Result<bool> {
        Ok(!self.db.read(sql!("SELECT muted FROM marks WHERE player_id = ? AND muted = 1", player)).await?.is_empty())
    }
}
