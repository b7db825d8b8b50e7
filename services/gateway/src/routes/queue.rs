//! The queue. A handler only writes an entry; a matchmaker pairs it.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode},
};
use flagfall_api::{Code, Entry, EntryStatus, QueueRequest, Region, Scope};
use flagfall_game::{EntryId, Mode};
use flagfall_http::{Body, Peer, Reply, Routes, Segment, Shows};
use flagfall_pairing::PoolKey;
use flagfall_store::{NewEntry, QueueEntry};

use crate::{
    App, Gateway,
    auth::{Player, unauthorized},
};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .post("/api/chess/queue", Shows::OwnGames, join)
        .get("/api/chess/queue/status", Shows::NoGame, status)
        .delete("/api/chess/queue/{entry}", Shows::NoGame, leave)
}

impl Gateway {
    fn entry_view(&self, QueueEntry { entry, status, game }: QueueEntry, waited_ms: u32) -> Entry {
        let reach = self.config.schedule.reach(entry.pool.mode, waited_ms);
        Entry {
            entry_id: entry.id.to_string(),
            status,
            game_id: game.map(String::from),
            time_control: entry.pool.time_control.into(),
            mode: entry.pool.mode.into(),
            region: entry.region,
            rating_window: reach.window,
            scope: if reach.world { Scope::World } else { Scope::Region },
            waited_ms,
        }
    }
}

async fn join(
    State(app): State<App>,
    player: Player,
    peer: Peer,
    headers: HeaderMap,
    Body(body): Body<QueueRequest>,
) -> Reply<(StatusCode, Json<Entry>)> {
    let (entry, is_new) = enter(&app, &player, app.default_region(peer, &headers), body).await?;
    let waited_ms = if is_new { 0 } else { app.clock.now().ms_since(entry.entry.joined_at) };
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(app.entry_view(entry, waited_ms))))
}

/// The player's entry, and whether this request made it.
pub(super) async fn enter(
    app: &Gateway,
    Player { session, caller }: &Player,
    default_region: Region,
    body: QueueRequest,
) -> Reply<(QueueEntry, bool)> {
    if session.account.is_bot {
        return Err(Code::Forbidden.because("Bots play by challenge only.").into());
    }
    let mode = body.mode.map_or(Mode::Casual, Into::into);
    if mode == Mode::Rated {
        session.require_account("play rated games")?;
    }
    app.check_room()?;
    let id = EntryId::from_entropy(rand::random());
    let names_region = body.region.is_some();
    let pool = PoolKey { time_control: body.time_control.0, mode, synthetic: session.is_synthetic() };
    let region = body.region.unwrap_or(default_region).to_string();
    let new_entry = NewEntry { id, player: caller.player, device: caller.device, pool, region: region.clone() };
    let latest = app.joins.ask(new_entry).await?.ok_or_else(unauthorized)?;
    // A retry may have come through a gateway with another default region.
    let is_same = latest.entry.pool == pool && (latest.entry.region == region || !names_region);
    match latest.status {
        _ if latest.entry.id == id => Ok((latest, true)),
        EntryStatus::Waiting if is_same => Ok((latest, false)),
        EntryStatus::Waiting => {
            let message = format!("You are waiting for another game. Cancel entry {} first.", latest.entry.id);
            Err(Code::AlreadyQueued.because(message).into())
        }
        _ => {
            Err(Code::AlreadyPlaying.because("Your last game from the queue is still running. Finish it first.").into())
        }
    }
}

async fn status(State(app): State<App>, Player { caller, .. }: Player) -> Reply<Json<Entry>> {
    let latest = app.store.queue_entry(caller.player).await?;
    let latest = latest.ok_or_else(|| Code::NotFound.because("You have not joined the queue yet."))?;
    let waited_ms = app.clock.now().ms_since(latest.entry.joined_at);
    Ok(Json(app.entry_view(latest, waited_ms)))
}

async fn leave(
    State(app): State<App>,
    Player { caller, .. }: Player,
    Segment(id): Segment<EntryId>,
) -> Reply<StatusCode> {
    match app.store.leave_queue(caller.player, id).await? {
        None => Err(Code::NotFound.because("That is not your latest entry in the queue.").into()),
        Some(EntryStatus::Matched) => {
            Err(Code::AlreadyMatched.because("You already have an opponent. Open the game.").into())
        }
        Some(_) => Ok(StatusCode::NO_CONTENT),
    }
}
