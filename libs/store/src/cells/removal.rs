//! Removing a cell. Its games become the first cell's, a page at a time, so it can be broken off and repeated.

use flagfall_game::{Change, Color, Event, GameId, Moment, Outcome, Reason};
use flagfall_model::Status;
use flagfall_proto::encode_log;

use super::ELSEWHERE;
use crate::{
    cell::{chat, identity, ownership},
    directory::{CellEntry, Directory, NewAuditEntry},
    sql::{
        Database, NOW, Result, Row, Rows, Sql, StoreError, Value, sql,
        stage::{ENDED, RUNNING},
        values,
    },
};

const MOVED_AT_ONCE: usize = 200;
/// A game that has ended needs nothing of the journal.
const TABLES: [&str; 3] = ["packed_logs", "events", "chat"];

/// The statements that give the directory these games' logs and chat.
async fn copies(own: &Database, games: &[GameId]) -> Result<Vec<Sql>> {
    let mut statements = Vec::new();
    for table in TABLES {
        let select = sql!("SELECT json_agg({table})::TEXT AS copy FROM {table} WHERE game_id IN ?", Value::list(games));
        let copy: Option<String> = own.read(select).await?.one(|row| row.get("copy"))?.flatten();
        statements.push(sql!(
            "INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::{table}, ?::JSON) ON CONFLICT DO NOTHING",
            copy
        ));
    }
    // The cell may not have heard of the latest accounts to be closed.
    let erase = chat::erase(
        "id IN ? AND player_id IN (white_id, black_id) AND seats.created_at = games.created_at
         AND player_id IN (SELECT player_id FROM marks WHERE admission = 'closed')",
    );
    statements.push(sql!("{erase}", Value::list(games)));
    Ok(statements)
}

/// A log that has only the game's result.
fn bare_log(game: &Row) -> Result<Vec<Value>> {
    let outcome = match game.parse("status")? {
        Status::WhiteWon => Outcome::won(Color::White, Reason::Adjudication),
        Status::BlackWon => Outcome::won(Color::Black, Reason::Adjudication),
        Status::Draw => Outcome::without_winner(Reason::Adjudication),
        Status::Active | Status::Aborted => Outcome::without_winner(Reason::Aborted),
    };
    let change = Change::Ended { outcome, left_ms: game.maybe_int("base_ms")?.unwrap_or(0) };
    let end = Event { seq: 1, at: game.moment("ended_at")?, receipt: None, change };
    Ok(values![game.get::<&str>("id")?, Value::Blob(encode_log(&[end]))])
}

/// This is the directory. Each says how many games it has taken over.
impl Database {
    /// `own` is the cell's database.
    pub async fn remove_cell(&self, cell: &CellEntry, own: &Self) -> Result<usize> {
        let name = &cell.settings.name;
        identity::check(own, cell.id).await?;
        if !cell.is_draining {
            return Err(StoreError::Misfit(format!("{name} still gets games: run `flagfall cells drain {name}`")));
        }
        if let running @ 1.. = Directory::on(self).running_in(cell.id).await? {
            let why = format!("{name} has running games ({running}): wait, or end them with `flagfall admin end`");
            return Err(StoreError::Misfit(why));
        }
        // Its shards could still add chat. After this, none can write or join.
        own.write(sql!("UPDATE cell_identity SET removed = 1")).await?;
        for shard in ownership::roster(own).await? {
            ownership::depose(own, &shard.run, Moment(i64::MAX)).await?;
        }
        self.take_over(cell, "remove_cell", async |games| copies(own, games).await).await
    }

    /// For a cell whose database is gone for good. Its running games are aborted, and the rest keep their results.
    pub async fn remove_lost_cell(&self, cell: &CellEntry, own: &Self) -> Result<usize> {
        if identity::check(own, cell.id).await.is_ok() {
            return Err(StoreError::Misfit("its database answers, so nothing need be lost: leave out --lost".into()));
        }
        Directory::on(self).set_draining(cell, true).await?;
        let bare_logs = async |games: &[GameId]| {
            let abort = sql!(
                "UPDATE games SET stage = {ENDED}, status = 'aborted', public_at = {NOW} WHERE id IN ? AND stage = {RUNNING}",
                Value::list(games)
            );
            self.write(abort).await?;
            let select = sql!(
                "SELECT id, status, base_ms, public_at - delay_s * 1000 AS ended_at FROM games WHERE id IN ?",
                Value::list(games)
            );
            let logs = Value::Rows(self.read(select).await?.all(bare_log)?);
            Ok(vec![sql!("INSERT INTO packed_logs (game_id, body) VALUES ? ON CONFLICT DO NOTHING", logs)])
        };
        self.take_over(cell, "remove_lost_cell", bare_logs).await
    }

    async fn take_over(
        &self,
        cell: &CellEntry,
        action: &'static str,
        logs_of: impl AsyncFn(&[GameId]) -> Result<Vec<Sql>>,
    ) -> Result<usize> {
        let mut taken = 0;
        loop {
            let page = sql!("SELECT game_id FROM placements WHERE cell = ? LIMIT {MOVED_AT_ONCE}", cell.id);
            let games: Vec<GameId> = self.read(page).await?.column("game_id")?;
            if games.is_empty() {
                break;
            }
            let logs = logs_of(&games).await?;
            let ids = || Value::list(&games);
            let unplace = [
                sql!(
                    "UPDATE games SET partition_id = partition_id + {ELSEWHERE} WHERE id IN ? AND partition_id < 0",
                    ids()
                ),
                sql!("DELETE FROM placements WHERE game_id IN ?", ids()),
            ];
            let mut transaction = self.begin().await?;
            // A page takes a while to send from far away.
            transaction.run(sql!("SET LOCAL idle_in_transaction_session_timeout = '10s'")).await?;
            for statement in logs.into_iter().chain(unplace) {
                transaction.run(statement).await?;
            }
            transaction.commit().await?;
            taken += games.len();
        }
        let mut transaction = self.begin().await?;
        transaction.run(sql!("DELETE FROM cells WHERE id = ?", cell.id)).await?;
        transaction.commit_with(Some(NewAuditEntry::new(action, &cell.settings.name))).await.map(|()| taken)
    }
}
