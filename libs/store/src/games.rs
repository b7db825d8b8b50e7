//! Games' rows: starting games, and reading how they were set up.

use std::collections::HashMap;

use flagfall_api as api;
use flagfall_game::{ByColor, DeviceId, GameId, Moment, Origin, PlayerId, Seat, Setup, Terms, Timing};
use flagfall_ring::Partition;

use crate::{
    Kind, NewAuditEntry, Result, Store, StoreError,
    ownership::partition_list,
    players::rated_accounts,
    queue::cancel_waiting,
    row::{Row, Rows},
    sql::{Database, MAX_ROWS, Transaction, Value, sql, values},
    stage::RUNNING,
    terms::{TERMS, read_terms, terms_values},
};

#[derive(Debug, Clone, Copy)]
pub struct NewSeat {
    pub player: PlayerId,
    pub device: Option<DeviceId>,
}

#[derive(Debug, Clone)]
pub struct NewGame {
    pub id: GameId,
    pub seats: ByColor<NewSeat>,
    pub terms: Terms,
    pub origin: Origin,
    pub tag: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GameRow {
    pub setup: Setup,
    pub has_ended: bool,
    pub rating_changes: Option<ByColor<i32>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StartedGame {
    pub id: GameId,
    pub players: ByColor<PlayerId>,
    pub timing: Timing,
}

impl From<&Setup> for StartedGame {
    fn from(setup: &Setup) -> Self {
        Self { id: setup.id, players: setup.seats.as_ref().map(|seat| seat.player), timing: setup.terms.timing }
    }
}

fn read_game(row: &Row) -> Result<GameRow> {
    let seat = |[id, name, bot, rating, device]: [&str; 5]| -> Result<Seat> {
        Ok(Seat {
            player: row.parse(id)?,
            name: row.get(name)?,
            is_bot: row.maybe_int(bot)? == Some(1),
            rating: row.int(rating)?,
            device: row.device(device)?,
        })
    };
    let setup = Setup {
        id: row.parse("id")?,
        seats: ByColor {
            white: seat(["white_id", "white_name", "white_bot", "white_rating", "white_device"])?,
            black: seat(["black_id", "black_name", "black_bot", "black_rating", "black_device"])?,
        },
        terms: read_terms(row)?,
        origin: row.parse::<api::Origin>("origin")?.into(),
        tag: row.get("tag")?,
        created_at: row.moment("created_at")?,
    };
    let changes = row.maybe_int("white_change")?.zip(row.maybe_int("black_change")?);
    let rating_changes = changes.map(|(white, black)| ByColor { white, black });
    Ok(GameRow { setup, has_ended: row.flag("stage")?, rating_changes })
}

/// Creates up to [`MAX_ROWS`] games, but for any whose id exists, and takes the players of timed ones off the queue.
pub(crate) async fn start(transaction: &mut Transaction, games: Vec<NewGame>, now: Moment) -> Result<Vec<Setup>> {
    let players = Vec::from_iter(games.iter().flat_map(|game| game.seats.map(|seat| seat.player)));
    let accounts = rated_accounts(transaction, &players).await?;
    let mut setups = Vec::new();
    let mut rows = Vec::new();
    for (board, NewGame { id, seats, terms, origin, tag }) in games.into_iter().enumerate() {
        let account = |seat: NewSeat| {
            accounts.get(&seat.player).ok_or_else(|| StoreError::Unreadable(format!("no player {}", seat.player)))
        };
        let found = ByColor { white: account(seats.white)?, black: account(seats.black)? };
        let seats = found.zip(seats).map(|((account, ratings), NewSeat { player, device })| Seat {
            player,
            name: account.name.clone(),
            is_bot: account.is_bot,
            rating: ratings[terms.shown_rating()].shown(),
            device,
        });
        let listed = found.iter().all(|(account, _)| account.kind != Kind::Synthetic);
        let mut row = values![id, u16::from(Partition::of(id).0), Value::word(api::Origin::from(origin))];
        row.extend(values![tag.clone(), tag.as_ref().map(|_| board), listed, now]);
        row.extend(terms_values(&terms));
        row.extend(
            [&seats.white, &seats.black].into_iter().flat_map(|seat| values![seat.player, seat.rating, seat.device]),
        );
        rows.push(row);
        setups.push(Setup { id, seats, terms, origin, tag, created_at: now });
    }
    let insert = sql!(
        "INSERT INTO games (id, partition_id, origin, tag, board, listed, created_at,
             {TERMS},
             white_id, white_rating, white_device, black_id, black_rating, black_device)
         VALUES ? ON CONFLICT (id) DO NOTHING RETURNING id",
        Value::Rows(rows)
    );
    let mut made: Vec<GameId> = transaction.run(insert).await?.column("id")?;
    made.sort_unstable();
    setups.retain(|setup| made.binary_search(&setup.id).is_ok());

    let seats = setups.iter().flat_map(|setup| setup.seats.iter().map(|seat| values![seat.player, now, setup.id]));
    transaction.run(sql!("INSERT INTO seats (player_id, created_at, game_id) VALUES ?", Value::rows(seats))).await?;
    let timed = setups.iter().filter(|setup| setup.terms.timing.occupies_players() && setup.origin != Origin::Queue);
    cancel_waiting(transaction, &Vec::from_iter(timed.flat_map(|setup| StartedGame::from(setup).players))).await?;
    Ok(setups)
}

impl Database {
    pub(crate) async fn games(&self, ids: &[GameId]) -> Result<HashMap<GameId, Result<GameRow>>> {
        let mut games = HashMap::new();
        for some in ids.chunks(MAX_ROWS) {
            let select = sql!(
                "SELECT games.*,
                     (SELECT name FROM players WHERE id = white_id) AS white_name,
                     (SELECT name FROM players WHERE id = black_id) AS black_name,
                     (SELECT bot FROM marks WHERE player_id = white_id) AS white_bot,
                     (SELECT bot FROM marks WHERE player_id = black_id) AS black_bot
                 FROM games WHERE id IN ?",
                Value::list(some)
            );
            games.extend(self.read(select).await?.all(|row| Ok((row.parse("id")?, read_game(row))))?);
        }
        Ok(games)
    }

    pub(crate) async fn ticking_games(&self, partitions: &[Partition]) -> Result<Vec<GameId>> {
        let select = sql!(
            "SELECT id FROM games WHERE stage = {RUNNING} AND partition_id IN ? AND base_ms IS NOT NULL",
            partition_list(partitions)
        );
        self.read(select).await?.column("id")
    }

    pub(crate) async fn started_since(&self, since: Moment) -> Result<Vec<StartedGame>> {
        let select = sql!(
            "SELECT id, white_id, black_id, base_ms, increment_ms FROM games WHERE created_at >= ? AND stage + 0 = {RUNNING}",
            since
        );
        self.read(select).await?.all(|row| {
            Ok(StartedGame {
                id: row.parse("id")?,
                players: ByColor { white: row.parse("white_id")?, black: row.parse("black_id")? },
                timing: row.timing()?,
            })
        })
    }
}

impl Store {
    /// Starts all of up to 1,000 games, or none. One whose id exists already is left out of the result.
    pub async fn start_games(&self, games: Vec<NewGame>, now: Moment) -> Result<Vec<Setup>> {
        self.start_games_audited(games, None, now).await
    }

    /// The same, with an entry in the audit log if one is given.
    pub async fn start_games_audited(
        &self,
        games: Vec<NewGame>,
        audit: Option<NewAuditEntry>,
        now: Moment,
    ) -> Result<Vec<Setup>> {
        let mut transaction = self.db.begin().await?;
        let setups = start(&mut transaction, games, now).await?;
        transaction.commit_with(audit).await?;
        Ok(setups)
    }

    pub async fn game(&self, id: GameId) -> Result<Option<GameRow>> {
        self.db.games(&[id]).await?.remove(&id).transpose()
    }

    /// Each of these players' games that have not ended, oldest first.
    pub async fn running_games(&self, players: &[PlayerId]) -> Result<HashMap<PlayerId, Vec<GameId>>> {
        let select = sql!(
            "SELECT white_id AS player_id, id, created_at FROM games WHERE stage = {RUNNING} AND white_id IN ?
             UNION ALL
             SELECT black_id, id, created_at FROM games WHERE stage = {RUNNING} AND black_id IN ?
             ORDER BY created_at",
            Value::list(players),
            Value::list(players)
        );
        let mut games = HashMap::<_, Vec<_>>::new();
        for row in self.db.read(select).await? {
            games.entry(row.parse("player_id")?).or_default().push(row.parse("id")?);
        }
        Ok(games)
    }
}
