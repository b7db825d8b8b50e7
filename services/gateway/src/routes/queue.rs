//! The queue.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{Entry, QueueRequest, Scope, Timing};
use flagfall_game::{EntryId, Terms};
use flagfall_http::{Body, Reply, Routes, Segment, Shows};

use super::region::DefaultRegion;
use crate::app::{
    App, Player,
    queue::{self, QueueEntry, Search},
};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .post("/api/chess/queue", Shows::OwnGames, join)
        .get("/api/chess/queue/status", Shows::NoGame, status)
        .delete("/api/chess/queue/{entry}", Shows::NoGame, leave)
}

async fn shown(
    app: &App,
    player: &Player,
    QueueEntry { entry, status, game }: QueueEntry,
    waited_ms: u32,
) -> Reply<Entry> {
    let reach = app.config.schedule.reach(entry.pool.mode, waited_ms);
    Ok(Entry {
        entry_id: entry.id.to_string(),
        status,
        game_id: game.map(String::from),
        time_control: Timing::of(entry.pool.timing).expect("no pool is untimed"),
        variant: entry.pool.variant.into(),
        mode: entry.pool.mode.into(),
        region: entry.region,
        rating_window: reach.window,
        scope: if reach.world { Scope::World } else { Scope::Region },
        waited_ms,
        held_until_ms: queue::held_until(app, player).await?.map(|at| at.0),
    })
}

async fn join(
    State(app): State<App>,
    player: Player,
    DefaultRegion(default_region): DefaultRegion,
    Body(body): Body<QueueRequest>,
) -> Reply<(StatusCode, Json<Entry>)> {
    let terms = Terms {
        variant: body.variant.unwrap_or_default().into(),
        timing: body.time_control.0,
        mode: body.mode.map(Into::into).unwrap_or_default(),
        free_first_move: body.free_first_move.unwrap_or_default(),
        ..Terms::default()
    };
    let search = Search { terms, region: body.region, default_region, wish: Default::default() };
    let (entry, is_new) = queue::join(&app, &player, search).await?;
    let waited_ms = if is_new { 0 } else { app.clock.now().ms_since(entry.entry.joined_at) };
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(shown(&app, &player, entry, waited_ms).await?)))
}

async fn status(State(app): State<App>, player: Player) -> Reply<Json<Entry>> {
    let latest = queue::latest_entry(&app, &player).await?;
    let waited_ms = app.clock.now().ms_since(latest.entry.joined_at);
    Ok(Json(shown(&app, &player, latest, waited_ms).await?))
}

async fn leave(State(app): State<App>, player: Player, Segment(id): Segment<EntryId>) -> Reply<StatusCode> {
    queue::leave(&app, &player, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
