//! What players are doing and have played, as the public may know it.

use std::collections::HashMap;

use flagfall_api::Code;
use flagfall_game::{Color, Mode, Moment, PlayerId, RatingKey, Speed, Timing, Variant};
use flagfall_model::{Account, Name, Person, Viewer, VisibleGame};
pub use flagfall_store::{Outline, Stretch};

use super::{actor::Actor, error::Result, gateway::App, replaying};

const MAX_NAMES: usize = 100;
/// How many commas a name in a list may have.
const MAX_COMMAS: usize = 2;
const SEARCHED_AT_ONCE: usize = 100;
/// What looking at a game that is then passed over costs its reader.
const COST_AN_OUTLINE: usize = 5;

/// The accounts that a list of names stands for. Commas separate them, and also stand in names such as "Doe, Jane".
async fn listed(app: &App, list: &str) -> Result<Vec<Account>> {
    let too_many = || Code::BadRequest.because(format!("Ask about at most {MAX_NAMES} players at once."));
    let pieces = Vec::from_iter(list.split(',').filter(|piece| !piece.trim().is_empty()));
    if pieces.len() > MAX_NAMES * (1 + MAX_COMMAS) {
        return Err(too_many().into());
    }
    let runs = (0..pieces.len()).flat_map(|from| (1..=1 + MAX_COMMAS).map(move |length| (from, length)));
    let name = |(from, length): (usize, usize)| pieces.get(from..from + length)?.join(",").parse::<Name>().ok();
    let (runs, names): (Vec<_>, Vec<_>) = runs.filter_map(|run| Some((run, name(run)?))).unzip();
    let accounts = app.directory.accounts_named(&Vec::from_iter(&names)).await?;
    let known = HashMap::<_, _>::from_iter(runs.into_iter().zip(accounts).filter_map(|(run, it)| Some((run, it?))));

    let (mut found, mut from, mut asked) = (Vec::new(), 0, 0);
    while from < pieces.len() {
        // Or a new account called "Ann,Ben" would hide Ann and Ben.
        let are_several =
            |length| (from..from + length).all(|at| known.contains_key(&(at, 1)) && !pieces[at].starts_with(' '));
        let is_one = |&length: &usize| known.contains_key(&(from, length)) && !are_several(length);
        let length = (2..=1 + MAX_COMMAS).rev().find(is_one).unwrap_or(1);
        found.extend(known.get(&(from, length)).cloned());
        (from, asked) = (from + length, asked + 1);
    }
    if asked > MAX_NAMES { Err(too_many().into()) } else { Ok(found) }
}

pub struct Whereabouts {
    pub person: Person,
    pub is_online: bool,
    /// Their latest game with a clock that is not over.
    pub game: Option<Outline>,
}

/// Of those in a list of names who exist.
pub async fn whereabouts(app: &App, names: &str) -> Result<Vec<Whereabouts>> {
    let accounts = listed(app, names).await?;
    let players = Vec::from_iter(accounts.iter().map(|account| account.id));
    let online = app.directory.online(&players).await?;
    let games = app.directory.live_outlines(&players, app.clock.now()).await?;
    let whereabouts = |account: &Account| Whereabouts {
        person: account.person(),
        is_online: online.contains(&account.id),
        game: games.iter().find(|game| game.players.iter().any(|&player| player == account.id)).cloned(),
    };
    Ok(accounts.iter().map(whereabouts).collect())
}

/// How far each of a player's ratings has moved lately.
pub async fn progress(app: &App, player: PlayerId) -> Result<HashMap<RatingKey, i32>> {
    Ok(app.directory.rating_progress(player).await?)
}

/// Which of a player's games are wanted.
#[derive(Clone)]
pub struct Search {
    pub player: PlayerId,
    pub stretch: Stretch,
    /// How many more.
    pub most: usize,
    pub opponent: Option<PlayerId>,
    pub color: Option<Color>,
    pub mode: Option<Mode>,
    /// An untimed game counts as correspondence.
    pub kinds: Option<Vec<RatingKey>>,
    pub with_running: bool,
    pub with_finished: bool,
}

impl Search {
    fn wants(&self, Outline { players, terms, public_at, .. }: &Outline, now: Moment) -> bool {
        let color = Color::from_white(players.white == self.player);
        let kind = match (terms.variant, terms.timing) {
            (Variant::Standard, Timing::Untimed) => RatingKey::Standard(Speed::Correspondence),
            _ => terms.shown_rating(),
        };
        let is_over = public_at.is_some_and(|at| at <= now);
        self.opponent.is_none_or(|opponent| players[!color] == opponent)
            && self.color.is_none_or(|wanted| wanted == color)
            && self.mode.is_none_or(|mode| mode == terms.mode)
            && self.kinds.as_ref().is_none_or(|kinds| kinds.contains(&kind))
            && if is_over { self.with_finished } else { self.with_running }
    }
}

/// One step of a search: the games that it has found, written out, and the search for the rest.
pub async fn search(
    app: &App,
    actor: &Actor,
    mut search: Search,
    render: impl Fn(&VisibleGame) -> String + Send + 'static,
) -> Result<(String, Option<Search>)> {
    if app.cells.are_several() && search.stretch.after.is_none() {
        // It tells the directory of any game that has just ended.
        app.running_games.ask(search.player).await?;
    }
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let now = replayer.app.clock.now();
        let (outlines, next) =
            replayer.app.directory.outlines(search.player, search.stretch, SEARCHED_AT_ONCE, now).await?;
        replayer.cost.add(COST_AN_OUTLINE * outlines.len());
        let wanted = outlines.iter().filter(|outline| search.wants(outline, now));
        let ids = Vec::from_iter(wanted.map(|outline| outline.place.game).take(search.most));
        let text = replayer.games(&ids, Viewer::Public).await?.iter().map(render).collect();
        (search.most, search.stretch.after) = (search.most - ids.len(), next);
        Ok((text, (search.most > 0 && next.is_some()).then_some(search)))
    });
    read.await
}
