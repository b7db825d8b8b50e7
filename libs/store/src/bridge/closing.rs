//! Closing an account: all that tells who the player was goes, and their games stay.

use flagfall_game::PlayerId;
use flagfall_model::{Admission, without_name};

use super::handle::Bridge;
use crate::{
    cell::chat,
    directory::{
        TokenHash, Warrant,
        moderation::{begin_moderation, shut_out},
        tokens::revoke_all,
        tournaments::rename_entrant,
    },
    sql::{Database, MAX_ROWS, Result, Row, Rows, Sql, StoreError, Transaction, Value, sql},
};

/// The tables whose rows are one player's alone.
const PERSONAL: [&str; 20] = [
    "addresses",
    "analyses",
    "cases",
    "focus_losses",
    "former_names",
    "identities",
    "incidents",
    "memberships",
    "name_keys",
    "name_looks",
    "notes",
    "outbox",
    "puzzle_attempts",
    "puzzle_records",
    "queue_holds",
    "roles",
    "sanctions",
    "second_factors",
    "tickets",
    "warnings",
];
const THEIR_GAMES: &str = "game_id IN (SELECT game_id FROM seats WHERE player_id = ?)";

/// The actions whose detail is what staff have typed. No other is touched, or a member called Admin could rewrite the
/// log by leaving.
const TYPED: &str =
    "action IN ('ban', 'unban', 'mute', 'unmute', 'warn', 'rename', 'reset_password', 'refund', 'close',
    'remove_second_factor', 'resolve_reports', 'close_cases', 'end_game', 'correct_result')";

/// A table, the start of its key, and a column in which others may have written a player's name.
type Mentions = [&'static str; 3];

const CHAT: Mentions = ["chat", "game_id", "text"];

/// Every name that the player has had, and what stands in their place.
#[derive(Clone)]
struct Scrubbing {
    names: Vec<String>,
    anonymous: String,
}

impl Scrubbing {
    fn clean(&self, text: &str) -> String {
        self.names.iter().fold(text.into(), |text, name| without_name(&text, name, &self.anonymous))
    }

    /// It searches on another thread and writes row by row, so that no move waits for it.
    async fn scrub(&self, db: &Database, [table, key, column]: Mentions, among: Sql) -> Result<()> {
        let text = format!("SELECT DISTINCT {key}, {column} FROM {table} WHERE {column} <> '' AND {}", among.text);
        let rows = db.read(Sql { text, values: among.values }).await?;
        let this = self.clone();
        let update = move |row: &Row| {
            let before: &str = row.get(column)?;
            let place = if key == "at" { Value::from(row.moment(key)?) } else { row.get::<String>(key)?.into() };
            let update =
                |after| sql!("UPDATE {table} SET {column} = ? WHERE {key} = ? AND {column} = ?", after, place, before);
            Ok(Some(this.clean(before)).filter(|after| after != before).map(update))
        };
        let updates = tokio::task::spawn_blocking(move || rows.all(update)).await.or(Err(StoreError::TimedOut))??;
        for update in updates.into_iter().flatten() {
            db.write(update).await?;
        }
        Ok(())
    }
}

async fn anonymise(transaction: &mut Transaction, player: PlayerId, name: &str) -> Result<()> {
    // No folded name has a space, so none leads to this account again, and its old name is free.
    let rename = sql!(
        "UPDATE players SET name = ?, folded_name = ?, password_hash = NULL WHERE id = ?",
        name,
        format!("closed {player}"),
        player
    );
    let erase = chat::erase("player_id = ?");
    let unsay = sql!("{erase}", player);
    let part = |table| sql!("DELETE FROM {table} WHERE player_id = ? OR other_id = ?", player, player);
    let devices =
        sql!("DELETE FROM session_details WHERE token_hash IN (SELECT hash FROM tokens WHERE player_id = ?)", player);
    let labels = sql!("UPDATE tokens SET label = '' WHERE player_id = ? AND label IS NOT NULL", player);
    let personal = PERSONAL.map(|table| sql!("DELETE FROM {table} WHERE player_id = ?", player));
    for statement in [rename, unsay, devices, labels, part("friendships"), part("blocks")].into_iter().chain(personal) {
        transaction.run(statement).await?;
    }
    rename_entrant(transaction, player, name).await
}

impl Bridge {
    /// Closes the account and logs that, in one transaction. Gives the tokens that this revoked.
    pub async fn close_account(&self, player: PlayerId, anonymous: &str, warrant: &Warrant) -> Result<Vec<TokenHash>> {
        let names = sql!(
            "SELECT name FROM players WHERE id = ? AND kind = 'member' UNION SELECT name FROM former_names WHERE player_id = ?",
            player,
            player
        );
        let scrubbing = Scrubbing { names: self.db.read(names).await?.column("name")?, anonymous: anonymous.into() };
        // First, because afterwards the names are not known.
        if !scrubbing.names.is_empty() {
            self.scrub_mentions(player, &scrubbing).await?;
        }
        let mut transaction = begin_moderation(&self.db, player, warrant).await?;
        shut_out(&mut transaction, player, Admission::Closed).await?;
        anonymise(&mut transaction, player, anonymous).await?;
        let revoked = revoke_all(&mut transaction, player).await?;
        let warrant = Warrant { reason: scrubbing.clean(&warrant.reason), ..warrant.clone() };
        transaction.commit_with(Some(warrant.entry("close", player))).await.map(|()| revoked)
    }

    async fn scrub_mentions(&self, player: PlayerId, scrubbing: &Scrubbing) -> Result<()> {
        for cell in self.cells.further() {
            let warn = |error| tracing::warn!(%error, "a closed account's name may stay in opponents' chat in a cell");
            cell.unless_away(scrubbing.scrub(&cell.db, CHAT, sql!("{THEIR_GAMES}", player))).await.unwrap_or_else(warn);
        }
        for mentions in [CHAT, ["reports", "game_id", "text"], ["earlier_reports", "game_id", "text"]] {
            scrubbing.scrub(&self.db, mentions, sql!("{THEIR_GAMES}", player)).await?;
        }
        // A minute, because the two times are from different clocks.
        let in_their_time = "at >= (SELECT created_at - 60000 FROM players WHERE id = ?)";
        scrubbing.scrub(&self.db, ["warnings", "player_id", "text"], sql!("{in_their_time}", player)).await?;
        scrubbing.scrub(&self.db, ["audit_log", "at", "detail"], sql!("{in_their_time} AND {TYPED}", player)).await
    }

    /// During a rollout, release 0.1.0 closes accounts without knowing these tables.
    pub async fn finish_closures(&self) -> Result<()> {
        let closed = "player_id IN (SELECT player_id FROM marks WHERE admission = 'closed')";
        for table in PERSONAL {
            let select = sql!("SELECT DISTINCT player_id FROM {table} WHERE {closed} LIMIT {MAX_ROWS}");
            let players: Vec<PlayerId> = self.db.read(select).await?.column("player_id")?;
            if !players.is_empty() {
                self.db.write(sql!("DELETE FROM {table} WHERE player_id IN ?", Value::list(players))).await?;
            }
        }
        Ok(())
    }
}
