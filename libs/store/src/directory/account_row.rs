//! Reading and locking a player's row.

use flagfall_game::PlayerId;
use flagfall_model::{Account, Results};

use crate::sql::{Result, Row, Transaction, Value, sql};

pub(super) const ACCOUNT: &str =
    "accounts.id, name, kind, bot, admission, muted, challenges_from, wins, draws, losses, accounts.created_at";

pub(super) fn read_account(row: &Row) -> Result<Account> {
    Ok(Account {
        id: row.parse("id")?,
        name: row.get("name")?,
        kind: row.parse("kind")?,
        is_bot: row.flag("bot")?,
        admission: row.parse("admission")?,
        is_muted: row.flag("muted")?,
        challenges_from: row.parse("challenges_from")?,
        results: Results { wins: row.int("wins")?, draws: row.int("draws")?, losses: row.int("losses")? },
        created_at: row.moment("created_at")?,
    })
}

/// Until the transaction ends, nothing else can ban these players, block them, or add to what they have too many of.
/// Take this lock before any on challenges or the queue.
pub(crate) async fn lock_players(transaction: &mut Transaction, players: &[PlayerId]) -> Result<()> {
    // In the order of their ids, so that two transactions cannot wait for each other.
    let lock = sql!("SELECT id FROM players WHERE id IN ? ORDER BY id FOR NO KEY UPDATE", Value::list(players));
    transaction.run(lock).await.map(drop)
}
