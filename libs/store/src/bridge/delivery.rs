//! What the directory sends to a further cell: new games, and their players' names and tokens. With those the cell
//! needs the directory for nothing until a game has ended.
//!
//! Each copy is one statement on either side, because one of the two is far away. Any of them is safe to repeat.

use flagfall_game::{GameId, PlayerId};
use flagfall_telemetry::warn_rarely;
use futures::future::join_all;

use super::{
    handle::Bridge,
    setups::{self, STARTED},
};
use crate::{
    cell::{StartedGame, chat},
    cells::{Contact, ELSEWHERE},
    sql::{CellId, MAX_ROWS, NOW, Result, Rows, Sql, StoreError, Value, sql},
};

const DELIVERED_AT_ONCE: usize = 500;

/// These games with their players, and these players too.
fn select_parcel(games: &[GameId], players: &[PlayerId]) -> Sql {
    sql!(
        "WITH sent AS (SELECT to_jsonb(games) || jsonb_build_object('partition_id', partition_id + {ELSEWHERE}) AS game,
                 id, white_id, black_id FROM games WHERE id IN ? AND partition_id < 0),
             people AS (SELECT id, name, kind, created_at FROM players WHERE id IN (
                 SELECT white_id FROM sent UNION SELECT black_id FROM sent UNION SELECT id FROM players WHERE id IN ?))
         SELECT jsonb_build_object(
             'read_at', CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT),
             'games', (SELECT COALESCE(jsonb_agg(game), '[]') FROM sent),
             'game_options', (SELECT COALESCE(jsonb_agg(game_options), '[]') FROM game_options JOIN sent ON id = game_id),
             'players', (SELECT COALESCE(jsonb_agg(people), '[]') FROM people),
             'marks', (SELECT COALESCE(jsonb_agg(marks), '[]') FROM marks JOIN people ON id = player_id),
             'token_scopes', (SELECT COALESCE(jsonb_agg(token_scopes), '[]')
                              FROM token_scopes JOIN tokens ON hash = token_hash JOIN people ON id = player_id
                              WHERE revoked_at IS NULL),
             'tokens', (SELECT COALESCE(jsonb_agg(tokens), '[]') FROM tokens JOIN people ON id = player_id
                        WHERE revoked_at IS NULL))::TEXT AS parcel",
        Value::list(games),
        Value::list(players)
    )
}

/// A player is left out who has no game in the cell, or whom it has as of a later time.
fn unpack_parcel(parcel: String) -> Sql {
    let of = |table: &str| format!("jsonb_populate_recordset(NULL::{table}, (SELECT parcel->'{table}' FROM given))");
    let [games, options, players, marks, tokens, scopes] =
        ["games", "game_options", "players", "marks", "tokens", "token_scopes"].map(of);
    let erase = chat::erase("player_id IN (SELECT player_id FROM marked WHERE admission = 'closed')");
    sql!(
        "WITH given AS MATERIALIZED (SELECT ?::JSONB AS parcel),
             sent AS (SELECT * FROM {games}),
             newer AS (INSERT INTO account_copies (player_id, read_at)
                 SELECT id, (SELECT parcel->>'read_at' FROM given)::BIGINT FROM {players} AS person
                 WHERE id IN (SELECT white_id FROM sent UNION SELECT black_id FROM sent)
                     OR EXISTS (SELECT FROM players WHERE players.id = person.id) ORDER BY id
                 ON CONFLICT (player_id) DO UPDATE SET read_at = excluded.read_at
                 WHERE account_copies.read_at <= excluded.read_at RETURNING player_id),
             people AS (SELECT id, name, kind, created_at FROM {players} AS person JOIN newer ON player_id = id),
             marked AS (SELECT player_id, bot, admission, muted FROM {marks} JOIN people ON id = player_id),
             valid AS (SELECT hash, player_id, label, token.created_at FROM {tokens} AS token JOIN people ON id = player_id),
             named AS (INSERT INTO players (id, name, folded_name, kind, initial_rating, created_at)
                 SELECT id, name, id, kind, 0, created_at FROM people ORDER BY id
                 ON CONFLICT (id) DO UPDATE SET name = excluded.name, kind = excluded.kind
                 WHERE (players.name, players.kind) <> (excluded.name, excluded.kind)),
             remarked AS (INSERT INTO marks (player_id, bot, admission, muted, changed_at)
                 SELECT player_id, bot, admission, muted, {NOW} FROM marked ORDER BY player_id
                 ON CONFLICT (player_id) DO UPDATE SET bot = excluded.bot, admission = excluded.admission,
                     muted = excluded.muted, changed_at = excluded.changed_at),
             revoked AS (DELETE FROM tokens
                 WHERE player_id = ANY(ARRAY(SELECT id::TEXT FROM people)) AND hash NOT IN (SELECT hash FROM valid)),
             admitted AS (INSERT INTO tokens (hash, player_id, label, created_at)
                 SELECT hash, player_id, label, created_at FROM valid ORDER BY hash ON CONFLICT DO NOTHING),
             limited AS (INSERT INTO token_scopes (token_hash, scopes) SELECT token_hash, scopes FROM {scopes}
                 WHERE token_hash IN (SELECT hash FROM valid) ORDER BY token_hash ON CONFLICT DO NOTHING),
             erased AS ({erase}),
             made AS (INSERT INTO games SELECT * FROM sent ORDER BY id ON CONFLICT DO NOTHING
                 RETURNING id, white_id, black_id, created_at),
             opted AS (INSERT INTO game_options SELECT * FROM {options} WHERE game_id IN (SELECT id FROM made)),
             seated AS (INSERT INTO seats (player_id, created_at, game_id)
                 SELECT UNNEST(ARRAY[white_id, black_id]), created_at, id FROM made)
         INSERT INTO arrivals (at, game_id) SELECT {NOW}, id FROM made RETURNING game_id",
        parcel
    )
}

impl Bridge {
    async fn send(&self, cell: &Contact, games: &[GameId], players: &[PlayerId]) -> Result<()> {
        // A game must not begin in its cell if a failover could make the directory forget it.
        let read = self.db.confirmed(self.db.read(select_parcel(games, players)), |_| games.is_empty());
        let parcel = self.cells.directory.unless_away(read).await?.one(|row| row.get("parcel"))?;
        let write = cell.db.write(unpack_parcel(parcel.expect("the statement gives a row")));
        // If the cell had a game already, whoever wrote it may never have had that confirmed.
        cell.unless_away(cell.db.confirmed(write, |made| made.len() == games.len())).await.map(drop)
    }

    pub(super) async fn deliver(&self, cell: CellId, games: &[GameId]) -> Result<()> {
        let contact = self.cells.contact(cell);
        if contact.id != cell || contact.failure().is_some() {
            return Err(StoreError::Away);
        }
        self.send(&contact, games, &[]).await?;
        let mark = sql!(
            "UPDATE placements SET delivered_at = {NOW} WHERE game_id IN (
                 SELECT game_id FROM placements WHERE game_id IN ? AND delivered_at IS NULL ORDER BY game_id FOR UPDATE)",
            Value::list(games)
        );
        self.db.write(mark).await.map(drop)
    }

    /// Gives the cell some of the games that it lacks, and says which.
    pub async fn deliver_games(&self, cell: CellId) -> Result<Vec<StartedGame>> {
        let lacking = sql!(
            "SELECT {STARTED} FROM placements JOIN games ON id = game_id
             WHERE cell = ? AND delivered_at IS NULL LIMIT {DELIVERED_AT_ONCE}",
            cell
        );
        let games = setups::read_started(&self.db, lacking).await?;
        if !games.is_empty() {
            self.deliver(cell, &Vec::from_iter(games.iter().map(|game| game.id))).await?;
        }
        Ok(games)
    }

    /// Gives the cell every change to an account that it may lack.
    pub async fn deliver_accounts(&self, cell: CellId) -> Result<()> {
        let contact = self.cells.contact(cell);
        let horizon = self.db.horizon().await?;
        let changed = sql!(
            "WITH since AS (SELECT LEAST(copied_until, ?) AS at FROM cells WHERE id = ?)
             SELECT player_id FROM marks WHERE changed_at >= (SELECT at FROM since)
             UNION SELECT player_id FROM tokens WHERE revoked_at >= (SELECT at FROM since)",
            horizon,
            cell
        );
        if contact.id != cell {
            return Err(StoreError::Away);
        }
        for players in self.db.read(changed).await?.column::<PlayerId>("player_id")?.chunks(MAX_ROWS) {
            self.send(&contact, &[], players).await?;
        }
        self.db.write(sql!("UPDATE cells SET copied_until = ? WHERE id = ?", horizon, cell)).await.map(drop)
    }

    /// Gives every cell this account as it is now, without waiting for a matchmaker to.
    pub async fn spread_account(&self, player: PlayerId) {
        let further = self.cells.further();
        let players = [player];
        for sent in join_all(further.iter().map(|cell| self.send(cell, &[], &players))).await {
            sent.unwrap_or_else(|error| warn_rarely!(%error, "cannot tell a cell of an account; a matchmaker will"));
        }
    }
}
