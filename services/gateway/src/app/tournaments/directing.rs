//! What a tournament's arbiter does.

use std::time::Duration;

use flagfall_api::{ApiError, Code, ErrorReason, TimeRequest, TournamentBoard, TournamentRound};
use flagfall_director::{Applicant, BoardResult, EntrantChange, Number, Plan, Refusal, Seats, Sheet, Sight};
use flagfall_game::{Adjustment, Color, GameId, Key, Mode, PlayerId, TournamentId};
use flagfall_link::Ask;
use flagfall_model::Kind;
use flagfall_store::Snapshot;
use futures::{StreamExt, TryStreamExt};

use super::{SHARED_FOR, applicant, change, directs, find, find_current, mark_who_is_online};
use crate::app::{
    actor::{Actor, Player},
    error::Result,
    gateway::App,
    notices,
    play::ask_owner,
    players,
    settings::screen_name,
    staff::is_organiser,
    starting::{check_opponent, check_room},
};

const TOLD_AT_ONCE: usize = 200;

pub(in crate::app) async fn own(app: &App, player: &Player, id: TournamentId) -> Result<Snapshot> {
    if !directs(app, player, &find(app, id, SHARED_FOR).await?.sheet).await? {
        return Err(ErrorReason::NotArbiter.because("Only the tournament's arbiter can do this.").into());
    }
    find_current(app, id).await
}

/// What an organiser sets out to do in another's tournament goes into the audit log.
async fn to_change(app: &App, player: &Player, id: TournamentId, what: &str) -> Result<Snapshot> {
    let snapshot = own(app, player, id).await?;
    if snapshot.sheet.head.arbiter != player.id() {
        app.directory.audit(Actor::Player(player.clone()).entry("direct_tournament", format!("{id}: {what}"))).await?;
    }
    Ok(snapshot)
}

/// A game that has just ended needs nothing more.
async fn tell_game(app: &App, game: GameId, ask: Ask) -> Result<()> {
    match ask_owner(app, game, ask).await {
        Err(error) if error.code() != Code::GameOver => Err(error),
        _ => Ok(()),
    }
}

async fn pause_games(app: &App, sheet: &Sheet, is_paused: bool) -> Result<()> {
    let games = Vec::from_iter(sheet.undecided().filter_map(|board| sheet.game_at(board)));
    let tell = |game| tell_game(app, game, Ask::Adjust(Adjustment::Pause(is_paused)));
    futures::stream::iter(games).map(tell).buffer_unordered(TOLD_AT_ONCE).try_collect().await
}

pub async fn replan(app: &App, player: &Player, id: TournamentId, edit: impl FnOnce(&mut Plan) + Clone) -> Result<()> {
    let before = to_change(app, player, id, "settings").await?.sheet.head.plan.clone();
    let mut after = before.clone();
    edit.clone()(&mut after);
    if after.name != before.name {
        screen_name(app, &after.name)?;
    }
    change(app, id, |sheet| sheet.replan(edit, app.clock.now())).await
}

/// Anyone can be an arbiter, so on an open site one who is no organiser can put only their friends into games.
async fn check_known(app: &App, arbiter: &Player, other: PlayerId) -> Result<()> {
    let is_known = other == arbiter.id()
        || !app.settings.get().settings.sign_up
        || is_organiser(app, arbiter).await?
        || app.directory.friends(arbiter.id()).await?.mutual.iter().any(|(friend, _)| friend.id == other);
    let message = "You can enter only your friends. Send this player the tournament's link.";
    if is_known { Ok(()) } else { Err(ErrorReason::FriendsOnly.because(message).into()) }
}

pub async fn add(app: &App, player: &Player, id: TournamentId, mut wanted: Applicant) -> Result<()> {
    let snapshot = to_change(app, player, id, "add an entrant").await?;
    let head = &snapshot.sheet.head;
    if !head.plan.over_the_board {
        let name = wanted.name.parse().map_err(|cause| ApiError::invalid("name", &format!("{cause}")))?;
        let account = players::meant(app, &name).await?;
        if account.kind != Kind::Synthetic {
            check_known(app, player, account.id).await?;
        }
        check_opponent(&account, head.terms.mode)?;
        let member = applicant(app, &snapshot, account.id, wanted.team).await?;
        wanted = Applicant { rating: wanted.rating.or(member.rating), ..member };
    }
    drop(snapshot);
    change(app, id, |sheet| sheet.add(&wanted, app.clock.now())).await
}

pub async fn change_entrant(
    app: &App,
    player: &Player,
    id: TournamentId,
    entrant: Number,
    wanted: EntrantChange,
) -> Result<()> {
    let before = to_change(app, player, id, "change an entrant").await?.sheet.find_entrant(entrant)?.clone();
    if let Some(left) = before.player.filter(|_| before.has_left && wanted.is_withdrawn == Some(false)) {
        check_known(app, player, left).await?;
    }
    change(app, id, |sheet| sheet.change_entrant(entrant, &wanted, app.clock.now())).await
}

pub async fn preview(app: &App, player: &Player, id: TournamentId) -> Result<TournamentRound> {
    let Snapshot { sheet, .. } = own(app, player, id).await?;
    let mut round = TournamentRound::preview(&sheet, &app.tournaments.pair(sheet.clone()).await??);
    mark_who_is_online(app, &sheet, &mut round.boards).await.map(|()| round)
}

pub async fn start(
    app: &App,
    player: &Player,
    id: TournamentId,
    round: Option<u32>,
    seats: Option<Vec<Seats>>,
) -> Result<()> {
    let Snapshot { sheet, .. } = to_change(app, player, id, "start").await?;
    let next = sheet.head.progress.round + 1;
    match round.unwrap_or(next) {
        0 => return Err(ApiError::invalid("round", "rounds count from 1").into()),
        round if round < next => return Ok(()),
        round if round > next => return Err(Refusal::NotNext(next).into()),
        _ => check_room(app)?,
    }
    let mut pairing = match app.tournaments.pair(sheet).await? {
        // The sheet may have been read while another process started this very round.
        Err(_) if round.is_some() && find(app, id, Duration::ZERO).await?.sheet.head.progress.round >= next => {
            return Ok(());
        }
        paired => paired?,
    };
    if let Some(seats) = seats {
        pairing = pairing.reseated(&seats)?;
    }
    change(app, id, |sheet| sheet.start(&pairing, app.clock.now())).await?;
    // A large round takes several transactions. If this process dies among them, a matchmaker does the rest.
    loop {
        let Snapshot { sheet, .. } = find(app, id, Duration::ZERO).await?;
        match app.tournaments.call_to_boards(&sheet, app.clock.now()).await? {
            Some(started) if !started.is_empty() => {
                notices::started(app, started.into_iter().map(|(game, _)| game)).await
            }
            _ => return Ok(()),
        }
    }
}

/// The game ends first, so that no board has a result while its players still play.
pub async fn enter_result(
    app: &App,
    player: &Player,
    id: TournamentId,
    (round, number): (u32, u32),
    result: BoardResult,
) -> Result<TournamentBoard> {
    let Snapshot { sheet, .. } = to_change(app, player, id, "enter a result").await?;
    sheet.enter_result(round, number, result, app.clock.now())?;
    let mut ended = None;
    let mut game = sheet.running_game(round, number)?;
    drop(sheet);
    loop {
        if let Some(game) = game {
            tell_game(app, game, Ask::Adjudicate(result.outcome(), None)).await?;
            ended = Some(game);
        }
        // A board that waited for its players may get its game at any time.
        let enter = |sheet: &Sheet| {
            game = sheet.running_game(round, number)?;
            if game.is_none() || game == ended {
                sheet.enter_result(round, number, result, app.clock.now())
            } else {
                Ok(Default::default())
            }
        };
        change(app, id, enter).await?;
        if game.is_none() || game == ended {
            let Snapshot { sheet, .. } = find(app, id, Duration::ZERO).await?;
            return Ok(TournamentBoard::new(&sheet, sheet.board(round, number)?, Sight::Arbiter));
        }
    }
}

pub async fn add_time(
    app: &App,
    player: &Player,
    id: TournamentId,
    (round, number): (u32, u32),
    wanted: TimeRequest,
) -> Result<()> {
    let Snapshot { sheet, .. } = to_change(app, player, id, "add time").await?;
    let game = sheet.running_game(round, number)?;
    let favoured = sheet.players_at(sheet.board(round, number)?).map(|players| players[Color::from(wanted.color)]);
    if sheet.head.terms.mode == Mode::Rated && favoured == Some(player.id()) {
        return Err(ApiError::invalid("color", "an arbiter cannot add to their own clock in a rated game").into());
    } else if !(1..=3_600).contains(&wanted.add_s) {
        return Err(ApiError::invalid("add_s", "add from 1 to 3,600 seconds").into());
    }
    let game = game.ok_or_else(|| Code::GameOver.because("No game is running at this board."))?;
    let key = wanted.idempotency_key.map_or_else(|| Key(rand::random()), |key| Key::of_administrator(key.as_str()));
    let adjustment = Adjustment::AddTime { color: wanted.color.into(), ms: wanted.add_s * 1_000, key };
    ask_owner(app, game, Ask::Adjust(adjustment)).await.map(drop)
}

/// If it fails halfway, in either direction, the tournament shows as paused, and the arbiter can try again.
pub async fn pause(app: &App, player: &Player, id: TournamentId, is_paused: bool) -> Result<()> {
    to_change(app, player, id, "pause or resume").await?;
    if is_paused {
        change(app, id, |sheet| sheet.pause(true)).await?;
    }
    pause_games(app, &find(app, id, Duration::ZERO).await?.sheet, is_paused).await?;
    if is_paused { Ok(()) } else { change(app, id, |sheet| sheet.pause(false)).await }
}

/// Games that run are played out, so none may stay paused.
pub async fn end(app: &App, player: &Player, id: TournamentId, is_cancelled: bool) -> Result<()> {
    let Snapshot { sheet, .. } = to_change(app, player, id, "end").await?;
    if sheet.head.progress.is_paused {
        pause_games(app, &sheet, false).await?;
    }
    change(app, id, |sheet| if is_cancelled { sheet.cancel() } else { Ok(sheet.finish(None, app.clock.now())) }).await
}
