//! Starting a round of an event: all of its games, or none.

use std::collections::{BTreeSet, HashSet};

use flagfall_api::{Code, ErrorReason};
use flagfall_formats::sheet::Faults;
use flagfall_game::{ByColor, GameId, Mode, Origin, Setup, Terms};
use flagfall_model::{Account, Admission, ClientId, Kind, Name, Region, StaffRole, Tag};
use flagfall_store::{Denial, NewGame, NewSeat};

use super::{
    actor::Actor,
    error::Result,
    gateway::App,
    notices,
    players::no_such_player,
    starting::{check_room, checked_terms},
};

pub struct Round {
    pub terms: Terms,
    pub tag: Option<Tag>,
    pub region: Option<Region>,
    /// The games' ids follow from it, so a round that is sent again starts once.
    pub key: Option<ClientId>,
}

/// The account of each of these players, if it may play in this round.
async fn entrants(app: &App, actor: &Actor, round: &Round, names: &[&Name]) -> Result<Vec<Result<Account>>> {
    actor.require(StaffRole::Organiser)?;
    checked_terms(app, round.terms.clone()).await?;
    let entrant = |(name, found): (&&Name, Option<Account>)| {
        let account = found.ok_or_else(|| no_such_player(name))?;
        if account.admission != Admission::Admitted {
            Err(Code::Forbidden.because(format!("\"{name}\" is banned.")).into())
        } else if account.kind == Kind::Guest && round.terms.mode == Mode::Rated {
            Err(ErrorReason::OpponentIsGuest
                .because(format!("\"{name}\" is a guest, and plays casual games only."))
                .into())
        } else {
            Ok(account)
        }
    };
    Ok(names.iter().zip(app.directory.accounts_named(names).await?).map(entrant).collect())
}

fn boards(entrants: Vec<Account>) -> Vec<ByColor<Account>> {
    let mut entrants = entrants.into_iter();
    std::iter::from_fn(|| Some(ByColor { white: entrants.next()?, black: entrants.next()? })).collect()
}

/// Finds the players of each board, and fails at the first who cannot play.
pub async fn seat_pairs(
    app: &App,
    actor: &Actor,
    round: &Round,
    pairs: &[ByColor<&Name>],
) -> Result<Vec<ByColor<Account>>> {
    if let Some(pair) = pairs.iter().find(|pair| pair.white.folded() == pair.black.folded()) {
        return Err(Code::BadRequest.because(format!("\"{}\" is on both sides of one pair.", pair.white)).into());
    }
    let names = Vec::from_iter(pairs.iter().flat_map(|pair| [pair.white, pair.black]));
    entrants(app, actor, round, &names).await?.into_iter().collect::<Result<_>>().map(boards)
}

/// The same for the rows of a list, and for its byes if they score. Its error names every row that is at fault.
pub async fn seat_list(
    app: &App,
    actor: &Actor,
    round: &Round,
    rows: &[(usize, ByColor<&Name>)],
    byes: &[(usize, &Name)],
) -> Result<(Vec<ByColor<Account>>, Vec<Account>)> {
    let seats = rows.iter().flat_map(|&(row, pair)| [(row, pair.white), (row, pair.black)]);
    let scoring = byes.iter().copied().filter(|_| round.terms.strict.is_some());
    let (numbers, names): (Vec<usize>, Vec<&Name>) = seats.chain(scoring).unzip();
    let mut faults = Faults::default();
    let mut accounts = Vec::new();
    for (place, entrant) in entrants(app, actor, round, &names).await?.into_iter().enumerate() {
        match entrant {
            Ok(account) => accounts.push(account),
            Err(error) => faults.add(numbers[place], error.0.message.trim_end_matches('.')),
        }
    }
    faults.check()?;
    let byes = accounts.split_off(2 * rows.len());
    Ok((boards(accounts), byes))
}

/// The names of those at these boards who are in a live game already.
pub async fn already_playing(app: &App, round: &Round, boards: &[ByColor<Account>]) -> Result<Vec<String>> {
    let seated = Vec::from_iter(boards.iter().flat_map(ByColor::iter).filter(|_| round.terms.timing.is_live()));
    let running = app.bridge.running_games(&Vec::from_iter(seated.iter().map(|account| account.id))).await?;
    // A round that is sent again under its key has seated them itself.
    let own = round.key.iter().flat_map(|key| (0..boards.len()).map(|board| GameId::of_board(key.as_str(), board)));
    let own = HashSet::<GameId>::from_iter(own);
    let is_playing = |account: &&Account| {
        running.get(&account.id).into_iter().flatten().any(|(game, timing)| timing.is_live() && !own.contains(game))
    };
    let names = BTreeSet::from_iter(seated.into_iter().filter(is_playing).map(|account| account.name.clone()));
    Ok(names.into_iter().collect())
}

pub async fn start(
    app: &App,
    actor: &Actor,
    round: &Round,
    boards: &[ByColor<Account>],
    byes: &[Account],
) -> Result<Vec<Setup>> {
    actor.require(StaffRole::Organiser)?;
    check_room(app)?;
    let tag = match &round.tag {
        Some(tag) => Some(app.directory.event_name(tag.as_str()).await?),
        None => None,
    };
    let mut terms = round.terms.clone();
    terms.draw_start(rand::random());
    let games = Vec::from_iter(boards.iter().enumerate().map(|(board, players)| {
        NewGame {
            id: round
                .key
                .as_ref()
                .map_or_else(|| GameId::from_entropy(rand::random()), |key| GameId::of_board(key.as_str(), board)),
            seats: players.as_ref().map(|account| NewSeat { player: account.id, device: None }),
            terms: terms.clone(),
            origin: Origin::Round,
            tag: tag.clone(),
            regions: Vec::from_iter(round.region.as_ref().map(Region::to_string)),
        }
    }));
    // A load test would bury every other entry.
    let audit = boards.iter().flat_map(ByColor::iter).any(|account| account.kind != Kind::Synthetic).then(|| {
        let event = round.tag.as_ref().map(|tag| format!(", event: {tag}")).unwrap_or_default();
        actor.entry("start_round", format!("boards: {}{event}", games.len()))
    });
    let byes = Vec::from_iter(byes.iter().map(|account| account.id));
    let setups = app.bridge.start_round(games.clone(), &byes, audit, app.clock.now()).await?;
    if let Some(key) = round.key.as_ref().filter(|_| setups.is_empty()) {
        return started_before(app, key, &games).await;
    }
    notices::started(app, setups.iter().map(Into::into)).await;
    Ok(setups)
}

/// The games that this key has started, if they are the very ones that are asked for again.
async fn started_before(app: &App, key: &ClientId, games: &[NewGame]) -> Result<Vec<Setup>> {
    // With one board more, to see whether the first round was longer.
    let ids = Vec::from_iter((0..=games.len()).map(|board| GameId::of_board(key.as_str(), board)));
    let mut rows = app.bridge.games(&ids).await?;
    let mut setups = Vec::new();
    for row in ids.iter().filter_map(|id| rows.remove(id)) {
        setups.push(row?.setup);
    }
    let is_same = |(setup, game): (&Setup, &NewGame)| {
        // Each attempt draws a position of its own.
        setup.terms == Terms { start: setup.terms.start.clone(), ..game.terms.clone() }
            && setup.tag == game.tag
            && setup.seats.as_ref().map(|seat| seat.player) == game.seats.map(|seat| seat.player)
    };
    if setups.len() == games.len() && setups.iter().zip(games).all(is_same) {
        Ok(setups)
    } else {
        Err(Denial::PartlyStarted.into())
    }
}
