//! The rows of tournaments, their entrants and their boards. What they mean is for [`flagfall_director`].

use flagfall_director::{Board, Changes, Entrant, Head};
use flagfall_game::{Moment, PlayerId, TournamentId};
use serde::Serialize;

use super::{account_row::lock_players, handle::Directory};
use crate::sql::{
    MAX_ROWS, OPTIONS, Result, Row, Rows, Sql, TERMS, Transaction, Value, check_room, options_values, read_terms, sql,
    terms_values, values,
};

const MAX_AN_ARBITER: usize = 20;
const MAX_LISTED: usize = 100;
const MAX_RECENT: usize = 30;
const MAX_DUE: usize = 1_000;

pub(crate) const HEAD: &str = "id, arbiter_id, base_ms, increment_ms, mode, fen, delay_s, variant, free_first_move,
    plan, progress, revision, listed, (SELECT name FROM players WHERE players.id = arbiter_id) AS arbiter_name";

pub struct ListedTournament {
    pub head: Head,
    pub arbiter_name: String,
    /// Who have not withdrawn.
    pub players: usize,
}

fn json(body: &impl Serialize) -> String {
    serde_json::to_string(body).expect("its keys are text or numbers")
}

pub(crate) fn read_head(row: &Row) -> Result<Head> {
    Ok(Head {
        id: row.parse("id")?,
        arbiter: row.parse("arbiter_id")?,
        terms: read_terms(row)?,
        plan: row.json("plan")?,
        progress: row.json("progress")?,
    })
}

/// The boards and the entrants that were written after that revision.
pub(crate) fn select_news(id: TournamentId, after: i64) -> Sql {
    sql!(
        "SELECT CAST(NULL AS TEXT) AS player_id, CAST(NULL AS TEXT) AS name, body FROM boards
         WHERE tournament_id = ? AND revision > ?
         UNION ALL SELECT player_id, name, body FROM entrants WHERE tournament_id = ? AND revision > ?",
        id,
        after,
        id,
        after
    )
}

pub(crate) fn read_news(rows: &[Row]) -> Result<Changes> {
    let mut news = Changes::default();
    for row in rows {
        match row.get("name")? {
            Some(name) => {
                news.entrants.push(Entrant { name, player: row.maybe_parse("player_id")?, ..row.json("body")? })
            }
            None => news.boards.push(row.json("body")?),
        }
    }
    Ok(news)
}

/// Makes it, unless it exists.
fn insert(head: &Head, now: Moment) -> Sql {
    let row = [
        values![head.id, head.arbiter, json(&head.plan), json(&head.progress), now],
        terms_values(&head.terms),
        options_values(&head.terms),
    ];
    sql!(
        "INSERT INTO tournaments (listed, revision, due_at, id, arbiter_id, plan, progress, made_at, {TERMS}, {OPTIONS})
         SELECT (SELECT COUNT(*) FROM players WHERE id = ? AND kind <> 'synthetic'), 1, 0, new.* FROM (VALUES ?) AS new
         WHERE true ON CONFLICT DO NOTHING",
        head.arbiter,
        Value::rows([row.concat()])
    )
}

/// The tournament's row is locked.
pub(crate) async fn write(
    transaction: &mut Transaction,
    head: &Head,
    revision: i64,
    changes: &Changes,
    now: Moment,
) -> Result<()> {
    let head = changes.head.as_ref().unwrap_or(head);
    let update = sql!(
        "UPDATE tournaments SET plan = ?, progress = ?, over_at = COALESCE(over_at, ?), revision = ?, due_at = 0 WHERE id = ?",
        json(&head.plan),
        json(&head.progress),
        head.is_over().then(|| head.progress.end_public_at.max(now)),
        revision,
        head.id
    );
    transaction.run(update).await?;
    for some in changes.entrants.chunks(MAX_ROWS) {
        let row = |it: &Entrant| values![head.id, it.number, revision, it.player, &*it.name, it.is_withdrawn, json(it)];
        let upsert = sql!(
            "INSERT INTO entrants (tournament_id, number, revision, player_id, name, withdrawn, body) VALUES ?
             ON CONFLICT (tournament_id, number) DO UPDATE SET
                 revision = excluded.revision, withdrawn = excluded.withdrawn, body = excluded.body",
            Value::rows(some.iter().map(row))
        );
        transaction.run(upsert).await?;
    }
    for some in changes.boards.chunks(MAX_ROWS) {
        let upsert = sql!(
            "INSERT INTO boards (tournament_id, round, number, revision, body) VALUES ?
             ON CONFLICT (tournament_id, round, number) DO UPDATE SET revision = excluded.revision, body = excluded.body",
            Value::rows(some.iter().map(|it: &Board| values![head.id, it.round, it.number, revision, json(it)]))
        );
        transaction.run(upsert).await?;
    }
    // Each of an arbiter's weekly tournaments may be running beside its successor.
    if let Some(successor) = &changes.successor
        && count_open(transaction, head.arbiter).await? < 2 * MAX_AN_ARBITER
    {
        transaction.run(insert(successor, now)).await?;
    }
    Ok(())
}

async fn count_open(transaction: &mut Transaction, arbiter: PlayerId) -> Result<usize> {
    let own = sql!("SELECT COUNT(*) AS count FROM tournaments WHERE arbiter_id = ? AND over_at IS NULL", arbiter);
    transaction.run(own).await?.count()
}

/// Seating locks a tournament and then its players, so whoever will rename an entrant takes this lock first.
pub(super) async fn lock_entered(transaction: &mut Transaction, player: PlayerId) -> Result<()> {
    let lock = sql!(
        "SELECT id FROM tournaments WHERE id IN (SELECT tournament_id FROM entrants WHERE player_id = ?)
         ORDER BY id FOR NO KEY UPDATE",
        player
    );
    transaction.run(lock).await.map(drop)
}

/// Gives a player's new name to their entries.
pub(crate) async fn rename_entrant(transaction: &mut Transaction, player: PlayerId, name: &str) -> Result<()> {
    let theirs = "SELECT tournament_id FROM entrants WHERE player_id = ?";
    transaction.run(sql!("UPDATE tournaments SET revision = revision + 1 WHERE id IN ({theirs})", player)).await?;
    let rename = sql!(
        "UPDATE entrants SET name = ?, revision = (SELECT revision FROM tournaments WHERE id = tournament_id)
         WHERE player_id = ?",
        name,
        player
    );
    transaction.run(rename).await.map(drop)
}

impl Directory {
    /// With the entrants and boards that it has from the start.
    pub async fn create_tournament(&self, head: &Head, contents: &Changes, now: Moment) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        lock_players(&mut transaction, &[head.arbiter]).await?;
        check_room(count_open(&mut transaction, head.arbiter).await?, MAX_AN_ARBITER, "tournaments that are not over")?;
        transaction.run(insert(head, now)).await?;
        write(&mut transaction, head, 1, contents, now).await?;
        transaction.commit().await
    }

    /// Those that are coming or running as far as the public knows, newest first, and then the latest to have ended.
    pub async fn tournaments(&self, now: Moment) -> Result<Vec<ListedTournament>> {
        let select = format!(
            "SELECT {HEAD}, (SELECT COUNT(*) FROM entrants WHERE tournament_id = id AND withdrawn = 0) AS players
             FROM tournaments WHERE listed = 1"
        );
        let open = sql!("{select} AND (over_at IS NULL OR over_at > ?) ORDER BY made_at DESC LIMIT {MAX_LISTED}", now);
        let recent = sql!("{select} AND over_at <= ? ORDER BY over_at DESC LIMIT {MAX_RECENT}", now);
        let (open, recent) = tokio::try_join!(self.db.read(open), self.db.read(recent))?;
        let read = |row: &Row| {
            Ok(ListedTournament {
                head: read_head(row)?,
                arbiter_name: row.get("arbiter_name")?,
                players: row.int("players")?,
            })
        };
        open.iter().chain(&recent).map(read).collect()
    }

    /// If there are too many for one call, each has its chance.
    pub async fn due_tournaments(&self, now: Moment) -> Result<Vec<TournamentId>> {
        let select = sql!("SELECT id FROM tournaments WHERE due_at <= ? ORDER BY random() LIMIT {MAX_DUE}", now);
        self.db.read(select).await?.column("id")
    }

    /// Unless it has changed since that revision.
    pub(crate) async fn put_off_tournament(
        &self,
        id: TournamentId,
        revision: i64,
        until: Option<Moment>,
    ) -> Result<()> {
        let update = sql!("UPDATE tournaments SET due_at = ? WHERE id = ? AND revision = ?", until, id, revision);
        self.db.write(update).await.map(drop)
    }
}
