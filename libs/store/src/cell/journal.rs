//! Reading and trimming the journal, which has each partition's events since its last checkpoint.
//!
//! Events only ever move from here to the logs. So whoever reads the journal first, and then the logs, misses none.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use flagfall_game::{Event, GameId};
use flagfall_proto::decode_commit;
use flagfall_ring::Partition;

use crate::sql::{Database, Result, Rows, RunId, Value, sql};

/// Few enough to decode between two commits.
const READ_AT_ONCE: usize = 200;
pub(crate) const TRIMMED_AT_ONCE: usize = 500;

/// Events by game, in no order.
pub(crate) type Found = HashMap<GameId, Vec<Event>>;

/// What earlier owners of some partitions have left in the journal.
#[derive(Debug, Default)]
pub struct Inheritance {
    /// Those that have a tail.
    pub partitions: BTreeSet<Partition>,
    /// Each game's events, in no order.
    pub games: HashMap<GameId, Vec<Event>>,
}

/// The first row of each run that a follower has not read.
#[derive(Debug, Clone, Default)]
pub struct Bookmark(BTreeMap<RunId, i64>);

/// For each run, where its tail of each partition starts.
pub(crate) struct Tails(BTreeMap<RunId, BTreeMap<Partition, i64>>);

impl Tails {
    pub async fn of(db: &Database, partitions: impl IntoIterator<Item = Partition>) -> Result<Self> {
        let partitions = Vec::from_iter(BTreeSet::from_iter(partitions));
        let mut runs = BTreeMap::<_, BTreeMap<_, _>>::new();
        if !partitions.is_empty() {
            let select = sql!(
                "SELECT partition_id, run, from_number FROM tails WHERE partition_id IN ?",
                Value::partitions(&partitions)
            );
            for row in db.read(select).await? {
                let starts = runs.entry(RunId(row.get("run")?)).or_default();
                starts.insert(Partition(row.int("partition_id")?), row.int("from_number")?);
            }
        }
        Ok(Self(runs))
    }

    pub fn has(&self, partition: Partition) -> bool {
        self.0.values().any(|starts| starts.contains_key(&partition))
    }

    fn starts(&self) -> impl Iterator<Item = (&RunId, i64)> {
        self.0.iter().filter_map(|(run, starts)| Some((run, *starts.values().min()?)))
    }

    /// One game is searched for by the database, which then sends only the rows that name it.
    pub async fn search(&self, db: &Database, games: &[GameId]) -> Result<Found> {
        let mut found = Found::new();
        let needle = match games {
            [] => return Ok(found),
            [game] => game.as_str(),
            _ => "",
        };
        for (run, from) in self.starts() {
            read(db, run, from, needle, |game, _| games.contains(&game), &mut found).await?;
        }
        Ok(found)
    }

    /// Reads on from the bookmark, and gives the next one. `is_wanted` is asked after each read.
    pub async fn follow(
        &self,
        db: &Database,
        bookmark: &Bookmark,
        is_wanted: impl Fn(GameId) -> bool,
    ) -> Result<(Found, Bookmark)> {
        let mut found = Found::new();
        let mut next = Bookmark::default();
        for (run, from) in self.starts() {
            let from = bookmark.0.get(run).copied().unwrap_or(from);
            next.0.insert(run.clone(), read(db, run, from, "", |game, _| is_wanted(game), &mut found).await?);
        }
        Ok((found, next))
    }
}

/// Reads a run's rows from this number on, of those whose ids contain `needle`. Gives the number after the last.
async fn read(
    db: &Database,
    run: &RunId,
    mut from: i64,
    needle: &str,
    is_wanted: impl Fn(GameId, i64) -> bool,
    found: &mut Found,
) -> Result<i64> {
    let find = if db.is_postgres() { "strpos" } else { "instr" };
    loop {
        let select = sql!(
            "SELECT number, games, body FROM journal WHERE run = ? AND number >= ? AND {find}(games, ?) > 0
             ORDER BY number LIMIT {READ_AT_ONCE}",
            run,
            from,
            needle
        );
        let rows = db.read(select).await?;
        for row in &rows {
            let number = row.int("number")?;
            let games: &str = row.get("games")?;
            for (game, events) in decode_commit(games.as_bytes(), row.get("body")?, |game| is_wanted(game, number))? {
                found.entry(game).or_default().extend(events);
            }
            from = number + 1;
        }
        if rows.len() < READ_AT_ONCE {
            return Ok(from);
        }
    }
}

pub(crate) async fn inheritance(db: &Database, partitions: &[Partition]) -> Result<Inheritance> {
    let tails = Tails::of(db, partitions.iter().copied()).await?;
    let mut games = Found::new();
    for (run, from) in tails.starts() {
        let is_in_tail = |game, number| tails.0[run].get(&Partition::of(game)).is_some_and(|&start| start <= number);
        read(db, run, from, "", is_in_tail, &mut games).await?;
    }
    Ok(Inheritance { partitions: tails.0.into_values().flat_map(BTreeMap::into_keys).collect(), games })
}

/// Deletes some rows that are in no tail, and says how many. A row and its tails are written together, so one
/// statement sees both or neither.
pub(crate) async fn trim(db: &Database) -> Result<usize> {
    // Each run is found by one step through the key, and so is each end of what it no longer needs.
    let spent = "WITH RECURSIVE runs (id) AS (
             SELECT MIN(run) FROM journal
             UNION ALL SELECT (SELECT MIN(run) FROM journal WHERE run > id) FROM runs WHERE id IS NOT NULL)
         SELECT id, (SELECT MIN(number) FROM journal WHERE run = id) AS first, COALESCE(
             (SELECT MIN(from_number) FROM tails WHERE run = id),
             (SELECT MAX(number) + 1 FROM journal WHERE run = id)) AS kept_from
         FROM runs WHERE id IS NOT NULL";
    let runs = db.read(sql!("{spent}")).await?;
    let mut trimmed = 0;
    for (run, first, kept_from) in
        runs.all(|row| Ok((RunId(row.get("id")?), row.int::<i64>("first")?, row.int::<i64>("kept_from")?)))?
    {
        let until = kept_from.min(first + TRIMMED_AT_ONCE as i64);
        if first < until {
            // The read may have come from a primary that has been lost since, so the tails are asked again.
            let delete = sql!(
                "DELETE FROM journal WHERE run = ? AND number >= ? AND number < ?
                     AND NOT EXISTS (SELECT 1 FROM tails WHERE tails.run = ? AND from_number < ?)",
                &run,
                first,
                until,
                &run,
                until
            );
            db.write(delete).await?;
            trimmed += (until - first) as usize;
        }
    }
    Ok(trimmed)
}
