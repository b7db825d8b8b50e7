//! Turning pairs from the queue into games.

use std::collections::{HashMap, HashSet};

use flagfall_game::{ByColor, Color, DeviceId, EntryId, GameId, Moment, Origin, PlayerId, Terms};
use flagfall_model::Wish;
use flagfall_pairing::{Entry, PoolKey};

use super::{
    handle::Bridge,
    starting::{NewGame, NewSeat, start},
};
use crate::{
    cell::StartedGame,
    directory::queue::{WAITING, wishes},
    sql::{CellId, MAX_ROWS, Result, Rows, Value, sql, values},
};

#[derive(Debug, Default)]
pub struct Claimed {
    /// A further cell has yet to be given its own.
    pub games: Vec<(StartedGame, CellId)>,
    /// Those who still wait, because their partner had left, or one has blocked the other or wishes for someone else.
    pub unpaired: Vec<Entry>,
}

/// Gives each the colour that they wish for, and says whether both have all that they wish.
fn grant(pair: &mut ByColor<Entry>, wishes: &HashMap<EntryId, Wish>) -> bool {
    let wish = |entry: &Entry| wishes.get(&entry.id).copied().unwrap_or_default();
    let has_colors =
        |pair: &ByColor<Entry>| Color::ALL.into_iter().all(|color| wish(&pair[color]).color != Some(!color));
    if !has_colors(pair) {
        pair.swap();
    }
    has_colors(pair) && Color::ALL.into_iter().all(|color| wish(&pair[color]).range.admits(pair[!color].rating))
}

impl Bridge {
    /// Claims both entries of each of up to 500 pairs and starts their game, in one transaction.
    pub async fn claim_pairs(
        &self,
        pairs: Vec<(GameId, ByColor<Entry>)>,
        delay_s: u16,
        now: Moment,
    ) -> Result<Claimed> {
        assert!(2 * pairs.len() <= MAX_ROWS);
        let players = Value::list(pairs.iter().flat_map(|(_, pair)| pair.iter().map(|entry| entry.player)));
        let mut transaction = self.db.begin().await?;
        // A player who joined just as they were banned, or became a bot, is never paired, and their entry expires.
        let lock = sql!("SELECT id, device FROM queue_entries WHERE {WAITING} AND NOT EXISTS (
                 SELECT 1 FROM marks WHERE marks.player_id = queue_entries.player_id AND (admission <> 'admitted' OR bot = 1))", players.clone());
        let waiting = transaction.run(lock).await?.all(|row| Ok((row.parse("id")?, row.device("device")?)))?;
        let waiting = HashMap::<EntryId, Option<DeviceId>>::from_iter(waiting);
        let wishes = wishes(&mut transaction, players.clone()).await?;
        let blocks =
            transaction.run(sql!("SELECT player_id, other_id FROM blocks WHERE player_id IN ?", players)).await?;
        let blocks = blocks.all(|row| Ok((row.parse("player_id")?, row.parse("other_id")?)))?;
        let blocks = HashSet::<(PlayerId, PlayerId)>::from_iter(blocks);

        let mut new_games = Vec::new();
        let mut unpaired = Vec::new();
        for (id, mut pair) in pairs {
            let is_granted = grant(&mut pair, &wishes);
            let white = pair.white.player;
            let black = pair.black.player;
            if !is_granted || blocks.contains(&(white, black)) || blocks.contains(&(black, white)) {
                pair.white.blocked.push(black);
            } else if pair.iter().all(|entry| waiting.contains_key(&entry.id)) {
                let PoolKey { timing, variant, mode, .. } = pair.white.pool;
                let free_first_move = pair.iter().all(|entry| entry.free_first_move);
                let terms =
                    Terms { variant, timing, mode, broadcast_delay_s: delay_s, free_first_move, ..Terms::default() };
                let regions = vec![pair.white.region.clone(), pair.black.region.clone()];
                let seats = pair.map(|entry| NewSeat { player: entry.player, device: waiting[&entry.id] });
                new_games.push(NewGame { id, seats, terms, origin: Origin::Queue, tag: None, regions });
                continue;
            }
            unpaired.extend(pair.into_iter().filter(|entry| waiting.contains_key(&entry.id)));
        }
        let started = start(self, &mut transaction, new_games, now).await?;
        let games = Vec::from_iter(started.iter().map(|(setup, cell)| (StartedGame::from(setup), *cell)));
        let matches = games.iter().flat_map(|(game, _)| game.players.map(|player| values![player, game.id]));
        let update = sql!(
            "WITH matches (player, game) AS (VALUES ?)
             UPDATE queue_entries SET status = 'matched', game_id = game FROM matches WHERE player_id = player",
            Value::rows(matches)
        );
        transaction.run(update).await?;
        transaction.commit().await?;
        Ok(Claimed { games, unpaired })
    }
}
