//! The queue: each player's latest entry. Whoever changes several entries locks them in their players' order.

use std::collections::HashMap;

use flagfall_game::{DeviceId, EntryId, GameId, Moment, PlayerId, RatingKey, Timing, Variant};
use flagfall_model::{Color, EntryStatus, Mode, RatingRange, Wish};
use flagfall_pairing::{Entry, PoolKey};

use super::handle::Directory;
use crate::sql::{
    OPTIONS, Result, Row, Rows, StoreError, Transaction, Value, read_variant, sql, stage::RUNNING, timing_values,
    values,
};

/// How long an entry outlives its player's last request, and their last socket.
pub(crate) const AFTER_REQUEST_MS: u32 = 60_000;
pub(crate) const AFTER_SOCKET_MS: u32 = 10_000;
/// How many of a player's latest games decide who has had White less.
const COLOR_MEMORY: usize = 10;

#[derive(Debug, Clone)]
pub struct NewEntry {
    pub id: EntryId,
    pub player: PlayerId,
    pub device: DeviceId,
    pub pool: PoolKey,
    pub free_first_move: bool,
    pub wish: Wish,
    pub region: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct QueueEntry {
    pub entry: Entry,
    pub status: EntryStatus,
    pub game: Option<GameId>,
}

/// The pools of matchmaker number `index`, when there are `count`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Share {
    pub index: usize,
    pub count: usize,
}

const ENTRY: &str = "id, player_id, base_ms, increment_ms, mode, synthetic, region, rating, whites, last_opponent, \
    joined_at, status, game_id";
const WISH: &str = "rating_min, rating_max, color";
pub(super) const WITH_OPTIONS: &str = "queue_entries LEFT JOIN entry_options ON owner_id = player_id AND entry_id = id";

pub(super) fn read_pool(row: &Row) -> Result<PoolKey> {
    Ok(PoolKey {
        timing: Some(row.timing()?)
            .filter(|&it| it != Timing::Untimed)
            .ok_or(StoreError::Unreadable("an entry has no clock".into()))?,
        variant: read_variant(row)?,
        mode: row.parse::<Mode>("mode")?.into(),
        synthetic: row.flag("synthetic")?,
    })
}

fn read_entry(row: &Row) -> Result<QueueEntry> {
    let entry = Entry {
        id: row.parse("id")?,
        player: row.parse("player_id")?,
        pool: read_pool(row)?,
        free_first_move: row.is_set("free_first_move")?,
        region: row.get("region")?,
        rating: row.int("rating")?,
        whites: row.int("whites")?,
        last_opponent: row.maybe_parse("last_opponent")?,
        blocked: Vec::new(),
        joined_at: row.moment("joined_at")?,
    };
    Ok(QueueEntry { entry, status: row.parse("status")?, game: row.maybe_parse("game_id")? })
}

/// A condition that holds for the waiting entries of a list of players, and locks them.
pub(crate) const WAITING: &str = "player_id IN (
    SELECT player_id FROM queue_entries WHERE player_id IN ? AND status = 'waiting' ORDER BY player_id FOR UPDATE)";

pub(crate) async fn cancel_waiting(transaction: &mut Transaction, players: &[PlayerId]) -> Result<()> {
    if !players.is_empty() {
        let cancel = sql!("UPDATE queue_entries SET status = 'cancelled' WHERE {WAITING}", Value::list(players));
        transaction.run(cancel).await?;
    }
    Ok(())
}

/// Of those entries of a list of players that have one.
pub(crate) async fn wishes(transaction: &mut Transaction, players: Value) -> Result<HashMap<EntryId, Wish>> {
    let read = |row: &Row| {
        let range = RatingRange { min: row.maybe_int("rating_min")?, max: row.maybe_int("rating_max")? };
        Ok((row.parse("entry_id")?, Wish { range, color: row.maybe_parse::<Color>("color")?.map(Into::into) }))
    };
    let select = sql!("SELECT entry_id, {WISH} FROM entry_wishes WHERE owner_id IN ?", players);
    Ok(transaction.run(select).await?.all(read)?.into_iter().collect())
}

impl Directory {
    /// Enters those who neither wait already nor still play their last live game from the queue, and gives everyone's
    /// latest entry. If a player is listed twice, one of the two is entered.
    pub async fn join_queue(&self, new_entries: &[NewEntry], now: Moment) -> Result<HashMap<PlayerId, QueueEntry>> {
        let once = HashMap::<PlayerId, &NewEntry>::from_iter(
            new_entries.iter().map(|new_entry| (new_entry.player, new_entry)),
        );
        let rows = once.values().map(|NewEntry { id, player, device, pool, region, .. }| {
            let mode = Value::word(Mode::from(pool.mode));
            let (base_ms, increment_ms) = timing_values(pool.timing);
            let base_ms = base_ms.unwrap_or(0);
            let speed = RatingKey::of(pool.variant, pool.timing).name();
            values![*player, *id, *device, base_ms, increment_ms, mode, pool.synthetic, pool.slot(), &**region, speed]
        });
        let recent = "FROM seats JOIN games ON games.id = game_id
            WHERE seats.player_id = player AND games.status <> 'aborted' ORDER BY seats.created_at DESC";
        // A game that a matchmaker has just committed may be unknown to this statement, so it must be seen to be over.
        let upsert = sql!(
            "WITH joining (player, id, device, base_ms, increment_ms, mode, synthetic, slot, region, speed) AS (VALUES ?)
             INSERT INTO queue_entries (player_id, id, device, base_ms, increment_ms, mode, synthetic, slot, region,
                 rating, whites, last_opponent, status, taken, game_id, joined_at, seen_at, expires_at)
             SELECT player, joining.id, device, base_ms, increment_ms, mode, synthetic, slot, region,
                 COALESCE((SELECT CAST(ROUND(rating) AS BIGINT) FROM ratings
                     WHERE player_id = player AND speed = joining.speed), initial_rating),
                 (SELECT COALESCE(SUM(white), 0) FROM (
                     SELECT CASE WHEN white_id = player THEN 1 ELSE -1 END AS white {recent} LIMIT {COLOR_MEMORY}
                 ) AS colors),
                 (SELECT CASE WHEN white_id = player THEN black_id ELSE white_id END {recent} LIMIT 1),
                 'waiting', 0, NULL, ?, ?, ?
             FROM joining JOIN players ON players.id = player WHERE true ORDER BY players.id
             ON CONFLICT (player_id) DO UPDATE SET
                 id = excluded.id, device = excluded.device, base_ms = excluded.base_ms,
                 increment_ms = excluded.increment_ms, mode = excluded.mode, slot = excluded.slot,
                 region = excluded.region, rating = excluded.rating, whites = excluded.whites,
                 last_opponent = excluded.last_opponent, status = 'waiting', taken = 0, game_id = NULL,
                 joined_at = excluded.joined_at, seen_at = excluded.seen_at, expires_at = excluded.expires_at
             WHERE queue_entries.status <> 'waiting' AND (queue_entries.game_id IS NULL OR queue_entries.base_ms = 0
                 OR (SELECT stage FROM games WHERE games.id = queue_entries.game_id) > {RUNNING})",
            Value::rows(rows),
            now,
            now,
            now + AFTER_REQUEST_MS
        );
        let mut transaction = self.db.begin().await?;
        transaction.run(upsert).await?;
        let unusual = once.values().filter(|new| new.pool.variant != Variant::Standard || new.free_first_move);
        let options = sql!(
            "WITH wanted (player, entry, {OPTIONS}) AS (VALUES ?)
             INSERT INTO entry_options (owner_id, entry_id, {OPTIONS})
             SELECT player, entry, {OPTIONS} FROM wanted JOIN queue_entries ON player_id = player WHERE id = entry
             ON CONFLICT (owner_id) DO UPDATE SET
                 entry_id = excluded.entry_id, variant = excluded.variant, free_first_move = excluded.free_first_move",
            Value::rows(unusual.map(|new| values![new.player, new.id, new.pool.variant.name(), new.free_first_move]))
        );
        transaction.run(options).await?;
        let choosy = once.values().filter(|new| new.wish != Wish::default());
        let wishes = sql!(
            "WITH wanted (player, entry, {WISH}) AS (VALUES ?)
             INSERT INTO entry_wishes (owner_id, entry_id, {WISH})
             SELECT player, entry, {WISH} FROM wanted JOIN queue_entries ON player_id = player WHERE id = entry
             ON CONFLICT (owner_id) DO UPDATE SET entry_id = excluded.entry_id,
                 rating_min = excluded.rating_min, rating_max = excluded.rating_max, color = excluded.color",
            Value::rows(choosy.map(|NewEntry { player, id, wish, .. }| {
                values![*player, *id, wish.range.min, wish.range.max, wish.color]
            }))
        );
        transaction.run(wishes).await?;
        let select =
            sql!("SELECT {ENTRY}, {OPTIONS} FROM {WITH_OPTIONS} WHERE player_id IN ?", Value::list(once.keys()));
        let entries = transaction.run(select).await?.all(read_entry)?;
        transaction.commit().await?;
        Ok(entries.into_iter().map(|latest| (latest.entry.player, latest)).collect())
    }

    pub async fn queue_entry(&self, player: PlayerId) -> Result<Option<QueueEntry>> {
        self.db
            .read(sql!("SELECT {ENTRY}, {OPTIONS} FROM {WITH_OPTIONS} WHERE player_id = ?", player))
            .await?
            .one(read_entry)
    }

    /// Cancels the entry if it waits, and gives its status.
    pub async fn leave_queue(&self, player: PlayerId, entry: EntryId) -> Result<Option<EntryStatus>> {
        let update = sql!(
            "UPDATE queue_entries SET status = CASE status WHEN 'waiting' THEN 'cancelled' ELSE status END
             WHERE player_id = ? AND id = ? RETURNING status",
            player,
            entry
        );
        self.db.write(update).await?.one(|row| row.parse("status"))
    }

    /// Some of this share's entries that no call has given before. One who keeps leaving games waits for 2 s at least, in
    /// which their last game is settled and any hold for it is written.
    pub async fn take_new_entries(&self, share: Share) -> Result<Vec<Entry>> {
        let new = "SELECT player_id FROM queue_entries WHERE status = 'waiting' AND taken = 0 AND slot % ? = ?
            AND (synthetic = 1 OR NOT EXISTS (SELECT 1 FROM queue_holds WHERE queue_holds.player_id = queue_entries.player_id
                AND (ends_at > {now} OR queue_entries.joined_at > {now} - 2000)))";
        if self.db.read(sql!("{new} LIMIT 1", share.count, share.index)).await?.is_empty() {
            return Ok(Vec::new());
        }
        let option =
            |name| format!("(SELECT {name} FROM entry_options WHERE owner_id = player_id AND entry_id = id) AS {name}");
        let [variant, free_first_move] = ["variant", "free_first_move"].map(option);
        let take = sql!(
            "UPDATE queue_entries SET taken = 1 WHERE player_id IN ({new} LIMIT 5000 FOR UPDATE SKIP LOCKED)
             RETURNING {ENTRY}, {variant}, {free_first_move}",
            share.count,
            share.index
        );
        self.db.write(take).await?.all(|row| Ok(read_entry(row)?.entry))
    }

    /// All of this share's waiting entries that have been taken, by whichever matchmaker.
    pub async fn taken_entries(&self, share: Share) -> Result<Vec<Entry>> {
        let select = sql!(
            "SELECT {ENTRY}, {OPTIONS} FROM {WITH_OPTIONS} WHERE status = 'waiting' AND taken = 1 AND slot % ? = ?",
            share.count,
            share.index
        );
        self.db.read(select).await?.all(|row| Ok(read_entry(row)?.entry))
    }

    /// Expires the entries whose time is up, unless their player has a socket.
    pub async fn expire_entries(&self, now: Moment) -> Result<()> {
        let due = "SELECT player_id FROM queue_entries WHERE status = 'waiting' AND expires_at <= ?";
        if self.db.read(sql!("{due} LIMIT 1", now)).await?.is_empty() {
            return Ok(());
        }
        let update = sql!(
            "UPDATE queue_entries SET expires_at = ?, status = CASE
                 WHEN EXISTS (SELECT 1 FROM presence WHERE presence.player_id = queue_entries.player_id) THEN 'waiting'
                 ELSE 'expired' END
             WHERE player_id IN ({due} LIMIT 5000 FOR UPDATE SKIP LOCKED)",
            now + AFTER_REQUEST_MS,
            now
        );
        self.db.write(update).await.map(drop)
    }
}
