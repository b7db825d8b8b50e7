//! A seek: an entry in the queue that lasts as long as its request.

use std::time::Duration;

use axum::{extract::State, http::HeaderMap, response::Response};
use flagfall_api::{EntryStatus, QueueRequest};
use flagfall_game::EntryId;
use flagfall_http::{Peer, Reply};
use flagfall_store::Activity;
use tokio::time::sleep;

use super::{challenges::time_control, fields::Fields};
use crate::{
    App,
    auth::Player,
    routes::queue::enter,
    streams::{self, End, Outlet, Purpose},
};

/// The event stream announces a match at once, so the seek itself may end a moment later.
const POLL_EVERY: Duration = Duration::from_millis(500);

pub(super) async fn open(
    State(app): State<App>,
    player: Player,
    peer: Peer,
    headers: HeaderMap,
    fields: Fields,
) -> Reply<Response> {
    let mode = Some(fields.mode()?);
    let time_control = time_control(fields.require::<f64>("time")? * 60.0, fields.get("increment")?.unwrap_or(0.0))?;
    let request = QueueRequest { time_control, mode, region: None };
    let region = app.default_region(peer, &headers);
    let seeker = Player { session: player.session.clone(), caller: player.caller };
    streams::open(app, &player, peer, Purpose::Seek, async move |outlet| {
        // Outside `carry`, so that a client which leaves now does not leave an entry behind.
        let entry = enter(&outlet.app, &seeker, region, request).await.map(|(latest, _)| latest.entry.id);
        let id = entry.as_ref().ok().copied();
        outlet.carry(async { wait(&outlet, entry.map_err(|failure| failure.0)?).await }).await;
        if let Some(id) = id {
            // If this fails, the entry expires.
            outlet.app.store.leave_queue(seeker.caller.player, id).await.ok();
        }
    })
    .await
}

async fn wait(outlet: &Outlet, id: EntryId) -> Result<(), End> {
    let app = &outlet.app;
    let player = outlet.caller.player;
    outlet.send_empty_line().await?;
    loop {
        sleep(POLL_EVERY).await;
        app.hub.note(player, Activity::Request(app.clock.now()));
        let latest = app.store.queue_entry(player).await?;
        if !latest.is_some_and(|latest| latest.entry.id == id && latest.status == EntryStatus::Waiting) {
            return Ok(());
        }
    }
}
