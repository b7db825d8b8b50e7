//! Settling ended games: results, ratings and seasons change in the transaction that marks the game, so exactly once.

use std::collections::{HashMap, HashSet};

use flagfall_game::{ByColor, Color, GameId, Moment, PlayerId, RatingKey};
use flagfall_model::{Kind, Outcomes, Season, Status};
use flagfall_telemetry::log_rarely;

use super::handle::Bridge;
use crate::{
    directory::account_row::lock_players,
    directory::analysis_jobs::queue_settled,
    directory::players::{RatedAccounts, rated_accounts},
    sql::{
        NOW, OPTIONS, Result, Row, TERMS, Transaction, Value, read_terms, sql,
        stage::{ENDED, SETTLED},
        values,
    },
};

pub const SETTLED_AT_ONCE: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Settled {
    pub game: GameId,
    pub players: ByColor<PlayerId>,
    pub rating_changes: Option<ByColor<i32>>,
    /// It is between real players, and rated or from the queue, so how it ended can count against one.
    pub has_stakes: bool,
}

struct Ended {
    game: GameId,
    players: ByColor<PlayerId>,
    status: Status,
    /// The rating that it changes.
    rates: Option<RatingKey>,
    is_listed: bool,
    is_from_queue: bool,
    created_at: Moment,
    public_at: Moment,
}

impl Ended {
    fn read(row: &Row) -> Result<Self> {
        let rates = row.flag("rates")?;
        Ok(Self {
            game: row.parse("id")?,
            players: ByColor { white: row.parse("white_id")?, black: row.parse("black_id")? },
            status: row.parse("status")?,
            rates: read_terms(row)?.rating_key().filter(|_| rates),
            is_listed: row.flag("listed")?,
            is_from_queue: row.get::<&str>("origin")? == "queue",
            created_at: row.moment("created_at")?,
            public_at: row.moment("public_at")?,
        })
    }

    fn outcome_for(&self, color: Color) -> Option<Outcomes> {
        match (self.status, color) {
            (Status::Active | Status::Aborted, _) => None,
            (Status::Draw, _) => Some(Outcomes::DRAW),
            (Status::WhiteWon, Color::White) | (Status::BlackWon, Color::Black) => Some(Outcomes::WIN),
            (Status::WhiteWon, Color::Black) | (Status::BlackWon, Color::White) => Some(Outcomes::LOSS),
        }
    }
}

/// What a batch of games does to its players, gathered so that each table is written once.
struct Tally {
    accounts: RatedAccounts,
    rated: HashSet<(PlayerId, RatingKey)>,
    gains: HashMap<(PlayerId, RatingKey, Season), i32>,
    seats: Vec<Vec<Value>>,
}

impl Tally {
    fn add(&mut self, game: &Ended) -> Option<ByColor<i32>> {
        let outcomes = ByColor { white: game.outcome_for(Color::White)?, black: game.outcome_for(Color::Black)? };
        let white = self.accounts.get(&game.players.white)?;
        let black = self.accounts.get(&game.players.black)?;
        if (white.0.kind == Kind::Synthetic) != (black.0.kind == Kind::Synthetic) {
            return None;
        }
        let before = game.rates.map(|key| (key, ByColor { white: white.1[key], black: black.1[key] }));
        let changes = ByColor::new_with(|color| {
            let player = game.players[color];
            let (account, ratings) = self.accounts.get_mut(&player).expect("found above");
            match outcomes[color] {
                Outcomes::WIN => account.results.wins += 1,
                Outcomes::DRAW => account.results.draws += 1,
                Outcomes::LOSS => account.results.losses += 1,
            }
            let (key, before) = before?;
            ratings.set(key, before[color].after(&[(before[!color], outcomes[color])], game.public_at));
            let after = ratings[key].shown();
            let change = ratings[key].shown() - before[color].shown();
            self.rated.insert((player, key));
            *self.gains.entry((player, key, Season::at(game.public_at))).or_default() += change;
            self.seats.push(values![player, game.created_at, game.game, key.name(), game.public_at, after]);
            Some(change)
        });
        Some(ByColor { white: changes.white?, black: changes.black? })
    }

    async fn write(self, transaction: &mut Transaction) -> Result<()> {
        let results = self.accounts.values().map(|(account, _)| (account.id, account.results));
        let update = sql!(
            "WITH new (id, wins, draws, losses) AS (VALUES ?)
             UPDATE players SET wins = new.wins, draws = new.draws, losses = new.losses
             FROM new WHERE players.id = new.id",
            Value::rows(results.map(|(id, results)| values![id, results.wins, results.draws, results.losses]))
        );
        transaction.run(update).await?;

        let ratings = self.rated.iter().map(|&(player, key)| {
            let rating = self.accounts[&player].1[key];
            let mut row = values![player, key.name(), rating.games];
            row.extend([rating.glicko.rating, rating.glicko.deviation, rating.glicko.volatility].map(Value::Real));
            row
        });
        let upsert = sql!(
            "WITH new (player_id, speed, games, rating, deviation, volatility) AS (VALUES ?)
             INSERT INTO ratings (player_id, speed, games, rating, deviation, volatility, updated_at)
             SELECT player_id, speed, games, rating, deviation, volatility, {NOW} FROM new WHERE true
             ON CONFLICT (player_id, speed) DO UPDATE SET games = excluded.games, rating = excluded.rating,
                 deviation = excluded.deviation, volatility = excluded.volatility, updated_at = excluded.updated_at",
            Value::rows(ratings)
        );
        transaction.run(upsert).await?;

        let gains = self
            .gains
            .iter()
            .map(|((player, key, season), gain)| values![*player, key.name(), season.to_string(), *gain]);
        let upsert = sql!(
            "INSERT INTO season_gains (player_id, speed, season, gain) VALUES ?
             ON CONFLICT (player_id, speed, season) DO UPDATE SET gain = season_gains.gain + excluded.gain",
            Value::rows(gains)
        );
        transaction.run(upsert).await?;

        let update = sql!(
            "WITH new (player, began, game, speed, at, rating) AS (VALUES ?)
             UPDATE seats SET rated_speed = speed, rated_at = new.at, rating_after = rating
             FROM new WHERE player_id = player AND created_at = began AND game_id = game",
            Value::Rows(self.seats)
        );
        transaction.run(update).await.map(drop)
    }
}

impl Bridge {
    /// Settles some games whose end is public by now, in the order of their ends.
    pub async fn settle(&self, now: Moment) -> Result<Vec<Settled>> {
        let due = format!("SELECT id FROM games WHERE stage = {ENDED} AND public_at <= ?");
        if self.db.read(sql!("{due} LIMIT 1", now)).await?.is_empty() {
            return Ok(Vec::new());
        }
        let mut transaction = self.db.begin().await?;
        // `FOR UPDATE` would hold up a report of the game, which has locked a player whom we lock next.
        let take = sql!(
            "SELECT id, white_id, black_id, status, rates, listed, origin, created_at, public_at, {TERMS}, {OPTIONS}
             FROM games LEFT JOIN game_options ON game_id = id
             WHERE id IN ({due} ORDER BY public_at LIMIT {SETTLED_AT_ONCE} FOR NO KEY UPDATE SKIP LOCKED)
             ORDER BY public_at",
            now
        );
        let mut games = Vec::new();
        let mut damaged = Vec::<GameId>::new();
        // So that whoever sees a game settled can show its log without asking the standby.
        for row in self.db.confirmed(transaction.run(take), Vec::is_empty).await? {
            let game = row.parse("id")?;
            match Ended::read(&row) {
                Ok(ended) => games.push(ended),
                // It would otherwise be first in line for ever, and no rating would change again.
                Err(error) => {
                    log_rarely!(error, %game, %error, "cannot read a game's result, so it changes no rating");
                    damaged.push(game);
                }
            }
        }
        let players = Vec::from_iter(games.iter().flat_map(|game| game.players));
        lock_players(&mut transaction, &players).await?;

        let accounts = rated_accounts(&mut transaction, &players).await?;
        let mut tally = Tally { accounts, rated: HashSet::new(), gains: HashMap::new(), seats: Vec::new() };
        let settle = |game: &Ended| Settled {
            game: game.game,
            players: game.players,
            rating_changes: tally.add(game),
            has_stakes: game.is_listed && (game.is_from_queue || game.rates.is_some()),
        };
        let settled = Vec::from_iter(games.iter().map(settle));
        tally.write(&mut transaction).await?;
        let rows = settled.iter().map(|settled| {
            let changes = settled.rating_changes;
            values![settled.game, changes.map(|by| by.white), changes.map(|by| by.black)]
        });
        let rows = rows.chain(damaged.into_iter().map(|game| values![game, None::<i32>, None::<i32>]));
        let mark = sql!(
            "WITH settled (id, white, black) AS (VALUES ?)
             UPDATE games SET stage = {SETTLED}, white_change = white, black_change = black
             FROM settled WHERE games.id = settled.id",
            Value::rows(rows)
        );
        transaction.run(mark).await?;
        queue_settled(
            &mut transaction,
            &Vec::from_iter(games.iter().filter(|game| game.is_listed).map(|game| game.game)),
        )
        .await?;
        transaction.commit().await?;
        Ok(settled)
    }
}
