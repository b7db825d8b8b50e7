//! Tournaments: making one, entering it and reading it. [`directing`] has what its arbiter does.

pub mod directing;

use std::time::Duration;

use bytes::Bytes;
use flagfall_api::{ApiError, Code, ErrorReason, JoinRequest, Label, TournamentBoard, TournamentRound, TournamentView};
use flagfall_director::{Applicant, Board, Changes, Head, Plan, Progress, Refusal, Sheet, Sight, Status};
use flagfall_game::{GameId, PlayerId, Setup, Terms, TournamentId};
use flagfall_model::{Kind, Viewer, VisibleGame};
pub use flagfall_store::ListedTournament;
use flagfall_store::{Decided, Snapshot};

use super::{
    actor::{Actor, Player},
    error::Result,
    format_level,
    gateway::App,
    notices, players,
    replaying::{self, Render, shared},
    settings::screen_name,
    staff::is_organiser,
    starting::{check_mode, checked_terms},
};

/// How old a visitor's read may be. A player's has their own entry, whichever gateway took that.
const SHARED_FOR: Duration = Duration::from_millis(250);
/// What writing out one row of the standings, or one board, costs its reader.
const COST_A_ROW: usize = 5;
const MAX_BOARDS_SHOWN: usize = 2_000;
const EXPORTED_AT_ONCE: usize = 100;

/// A large one that is not in memory takes long to read, so that is done on the readers' thread.
async fn find(app: &App, id: TournamentId, age: Duration) -> Result<Snapshot> {
    let read = replaying::read(app, None, async move |replayer| Ok(replayer.app.tournaments.read(id, age).await?));
    Ok(read.await?.ok_or_else(ApiError::no_such_tournament)?)
}

/// With every result that its games have by now.
async fn find_current(app: &App, id: TournamentId) -> Result<Snapshot> {
    let snapshot = find(app, id, Duration::ZERO).await?;
    if app.tournaments.collect(&snapshot.sheet, app.clock.now()).await? {
        find(app, id, Duration::ZERO).await
    } else {
        Ok(snapshot)
    }
}

async fn change(app: &App, id: TournamentId, decide: impl FnOnce(&Sheet) -> Decided<Changes>) -> Result<()> {
    let started = app.tournaments.change(id, app.clock.now(), decide).await??;
    notices::started(app, started.into_iter().map(|(game, _)| game)).await;
    Ok(())
}

async fn find_for(app: &App, actor: &Actor, id: TournamentId) -> Result<(Snapshot, Sight)> {
    let snapshot = find(app, id, actor.player().map_or(SHARED_FOR, |_| Duration::ZERO)).await?;
    Ok(match actor.player() {
        Some(player) if directs(app, player, &snapshot.sheet).await? => (find_current(app, id).await?, Sight::Arbiter),
        _ => (snapshot, Sight::PublicAt(app.clock.now())),
    })
}

/// Its maker is its arbiter, and so is each of the site's organisers.
async fn directs(app: &App, player: &Player, sheet: &Sheet) -> Result<bool> {
    Ok(sheet.head.arbiter == player.id() || is_organiser(app, player).await?)
}

pub(super) async fn is_arbiter_of(app: &App, player: &Player, game: &Setup) -> Result<bool> {
    let Some(id) = game.tournament().and_then(|id| id.parse().ok()) else { return Ok(false) };
    directs(app, player, &find(app, id, SHARED_FOR).await?.sheet).await
}

async fn create(app: &App, player: &Player, head: Head, contents: &Changes) -> Result<TournamentId> {
    player.require_account("make tournaments")?;
    if app.settings.get().settings.tournaments_by_organisers && !is_organiser(app, player).await? {
        return Err(ErrorReason::NeedsRole.because("On this site, organisers make the tournaments.").into());
    }
    format_level::require(app).await?;
    if !player.session.is_synthetic() {
        app.limits.contact(player.id())?;
    }
    app.directory.create_tournament(&head, contents, app.clock.now()).await?;
    Ok(head.id)
}

pub async fn make(app: &App, player: &Player, plan: Plan, terms: Terms) -> Result<TournamentId> {
    let mut plan = plan.checked(&terms, app.clock.now())?;
    if let Some(group) = &mut plan.group {
        *group = app.directory.group(group).await?.ok_or_else(|| ApiError::no_such_group().at("group"))?.0;
    }
    screen_name(app, &plan.name)?;
    let terms = checked_terms(app, terms).await?;
    let id = TournamentId::from_entropy(rand::random());
    let head = Head { id, arbiter: player.id(), terms, plan, progress: Progress::default() };
    create(app, player, head, &Changes::default()).await
}

pub async fn import(app: &App, player: &Player, trf: String) -> Result<TournamentId> {
    let arbiter = player.id();
    let read = replaying::read(app, player.payer(), async move |replayer| {
        replayer.cost.add(trf.len());
        Ok(Sheet::import(&trf, TournamentId::from_entropy(rand::random()), arbiter, replayer.app.clock.now())?)
    });
    let (head, contents) = read.await?;
    screen_name(app, &head.plan.name)?;
    create(app, player, head, &contents).await
}

/// `key` names the rendering, which a crowd shares.
pub async fn list(
    app: &App,
    actor: &Actor,
    key: &'static str,
    render: impl Render<Vec<ListedTournament>, Bytes>,
) -> Result<Bytes> {
    let list = shared(app, actor, (key, String::new()), async move |replayer| {
        let now = replayer.app.clock.now();
        Ok(render(replayer.app.directory.tournaments(now).await?, now))
    });
    list.await
}

/// Those of the list that `choose` keeps, each with how many games are being played in it.
pub async fn list_with_ongoing<T: Send + 'static>(
    app: &App,
    actor: &Actor,
    choose: impl Render<Vec<ListedTournament>, Vec<ListedTournament>>,
    render: impl Render<Vec<(ListedTournament, usize)>, T>,
) -> Result<T> {
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let now = replayer.app.clock.now();
        let sight = Sight::PublicAt(now);
        let listed = replayer.app.directory.tournaments(now).await?;
        replayer.cost.add(COST_A_ROW * listed.len());
        let mut counted = Vec::new();
        for tournament in choose(listed, now) {
            let running = match tournament.head.status(sight) {
                Status::Running => replayer.app.tournaments.read(tournament.head.id, SHARED_FOR).await?,
                _ => None,
            };
            replayer.cost.add(running.as_ref().map_or(0, |_| tournament.players));
            counted.push((tournament, running.map_or(0, |snapshot| snapshot.sheet.ongoing(sight))));
        }
        Ok(render(counted, now))
    });
    read.await
}

/// `render` also says how many rows it has written.
pub async fn read<T: Send + 'static>(
    app: &App,
    actor: &Actor,
    id: TournamentId,
    render: impl FnOnce(&TournamentView) -> (T, usize) + Send + 'static,
) -> Result<T> {
    let (snapshot, sight) = find_for(app, actor, id).await?;
    let reader = actor.player().map(Player::id);
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let Snapshot { sheet, arbiter_name, .. } = &snapshot;
        let standings = &snapshot.standings(sight);
        let (shown, rows) =
            render(&TournamentView { sheet, standings, arbiter_name, reader, sight, now: replayer.app.clock.now() });
        replayer.cost.add(COST_A_ROW * (rows + if sight == Sight::Arbiter { standings.rows.len() } else { 0 }));
        Ok(shown)
    });
    read.await
}

/// The whole tournament, written out.
pub async fn file<T: Send + 'static>(
    app: &App,
    actor: &Actor,
    id: TournamentId,
    render: impl FnOnce(&TournamentView) -> T + Send + 'static,
) -> Result<T> {
    let rows = |view: &TournamentView| view.standings.rows.len() + view.sheet.boards(view.sight).count();
    read(app, actor, id, move |view| (render(view), rows(view))).await
}

async fn mark_who_is_online(app: &App, sheet: &Sheet, boards: &mut [TournamentBoard]) -> Result<()> {
    if !sheet.head.plan.over_the_board {
        let account = |entrant: u32| sheet.entrant(entrant).player;
        let seated = boards.iter().flat_map(|board| board.black_entrant.into_iter().chain([board.white_entrant]));
        let mut online = app.directory.online(&Vec::from_iter(seated.filter_map(account))).await?;
        online.sort_unstable();
        let is_online = |entrant| account(entrant).is_some_and(|player| online.binary_search(&player).is_ok());
        for board in boards {
            (board.white_online, board.black_online) =
                (Some(is_online(board.white_entrant)), board.black_entrant.map(is_online));
        }
    }
    Ok(())
}

pub async fn round<T: Send + 'static>(
    app: &App,
    actor: &Actor,
    id: TournamentId,
    round: u32,
    render: impl Render<TournamentRound, T>,
) -> Result<T> {
    let (Snapshot { sheet, .. }, sight) = find_for(app, actor, id).await?;
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let latest = sheet.shown_round(round, sight).rev().take(MAX_BOARDS_SHOWN);
        let mut boards = Vec::from_iter(latest.map(|board| TournamentBoard::new(&sheet, board, sight)));
        if boards.is_empty() && (round != 1 || sheet.head.progress.round == 0) {
            return Err(Refusal::NoSuch("round").into());
        }
        boards.reverse();
        replayer.cost.add(COST_A_ROW * boards.len());
        if sight == Sight::Arbiter {
            mark_who_is_online(replayer.app, &sheet, &mut boards).await?;
        }
        Ok(render(TournamentRound { round, boards }, replayer.app.clock.now()))
    });
    read.await
}

/// Takes a game, its tournament's name, and its round and board.
pub trait RenderGame: Fn(&VisibleGame, &str, (u32, u32)) -> String + Copy + Send + 'static {}

impl<F: Fn(&VisibleGame, &str, (u32, u32)) -> String + Copy + Send + 'static> RenderGame for F {}

/// Which of a tournament's games are wanted.
#[derive(Clone, Copy, Default)]
pub struct Selection {
    pub player: Option<PlayerId>,
    pub is_latest_first: bool,
    /// The round and the board with which the page before ended.
    pub after: Option<(u32, u32)>,
}

fn select(sheet: &Sheet, selection: Selection, sight: Sight) -> impl Iterator<Item = (GameId, (u32, u32))> {
    let boards: Box<dyn Iterator<Item = &Board>> = match selection.is_latest_first {
        true => Box::new(sheet.boards_before(selection.after.unwrap_or((u32::MAX, u32::MAX)), sight)),
        false => Box::new(sheet.boards_after(selection.after.unwrap_or_default(), sight)),
    };
    let seats = move |board: &Board, player| {
        board.black.into_iter().chain([board.white]).any(|entrant| sheet.entrant(entrant).player == Some(player))
    };
    let wanted = boards.filter(move |board| selection.player.is_none_or(|player| seats(board, player)));
    wanted.filter_map(|board| Some((sheet.game_at(board)?, (board.round, board.number))))
}

/// A page of the games, and what selects the next.
pub async fn games(
    app: &App,
    actor: &Actor,
    id: TournamentId,
    selection: Selection,
    render: impl RenderGame,
) -> Result<(String, Option<Selection>)> {
    let (Snapshot { sheet, .. }, sight) = find_for(app, actor, id).await?;
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let (ids, places): (Vec<_>, Vec<_>) = select(&sheet, selection, sight).take(EXPORTED_AT_ONCE).unzip();
        let viewer = if sight == Sight::Arbiter { Viewer::Arbiter } else { Viewer::Public };
        let place = |game: &VisibleGame| Some(places[ids.iter().position(|&id| id == game.game.setup().id)?]);
        let games = replayer.games(&ids, viewer).await?;
        let text = games.iter().filter_map(|game| Some(render(game, &sheet.head.plan.name, place(game)?))).collect();
        Ok((text, places.get(EXPORTED_AT_ONCE - 1).map(|&last| Selection { after: Some(last), ..selection })))
    });
    read.await
}

/// An account as it enters this tournament.
async fn applicant(app: &App, snapshot: &Snapshot, player: PlayerId, team: Option<String>) -> Result<Applicant> {
    let (account, ratings) = players::rated(app, player).await?;
    if (account.kind == Kind::Synthetic) != snapshot.is_synthetic {
        return Err(ErrorReason::PlayerUnavailable.because("A load test's players and real ones do not mix.").into());
    }
    let rating = ratings[snapshot.sheet.head.terms.shown_rating()].shown().clamp(0, 9_999) as u16;
    let rating = (account.kind != Kind::Guest).then_some(rating);
    Ok(Applicant { player: Some(player), name: account.name, rating, team })
}

pub async fn join(app: &App, player: &Player, id: TournamentId, request: JoinRequest) -> Result<()> {
    let snapshot = find(app, id, SHARED_FOR).await?;
    check_mode(player, snapshot.sheet.head.terms.mode)?;
    if snapshot.sheet.head.plan.bars_bots && player.session.account.is_bot {
        return Err(Code::Forbidden.because("This tournament takes no bots.").into());
    }
    if request.entry_code.is_some() && !player.session.is_synthetic() {
        app.limits.contact(player.id())?;
    }
    if let Some(group) = &snapshot.sheet.head.plan.group
        && !app.directory.is_in_group(player.id(), group).await?
    {
        return Err(ErrorReason::NotInGroup.because(format!("This tournament is for the group \"{group}\".")).into());
    }
    let applicant = applicant(app, &snapshot, player.id(), request.team.map(|team| team.to_string())).await?;
    drop(snapshot);
    let code = request.entry_code.as_ref().map(Label::as_str);
    change(app, id, |sheet| sheet.join(&applicant, code, app.clock.now())).await
}

pub async fn withdraw(app: &App, player: &Player, id: TournamentId) -> Result<()> {
    find(app, id, SHARED_FOR).await?;
    change(app, id, |sheet| Ok(sheet.withdraw(player.id()))).await
}
