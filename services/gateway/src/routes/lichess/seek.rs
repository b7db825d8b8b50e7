//! A seek: an entry in the queue that lasts as long as its request, or for correspondence a public challenge.

use std::time::Duration;

use axum::{
    Json,
    extract::State,
    response::{IntoResponse, Response},
};
use flagfall_api::{ApiError, ColorChoice};
use flagfall_game::EntryId;
use flagfall_http::{Peer, Reply};
use flagfall_lichess::Seek;
use flagfall_model::{RatingRange, Wish};
use tokio::time::sleep;

use super::{
    fields::{Fields, time_control},
    stream::{self, End, Outlet},
};
use crate::{
    app::{
        App, Player, challenges,
        queue::{self, Search},
        streams::Purpose,
    },
    routes::region::DefaultRegion,
};

/// The event stream announces a match at once, so the seek itself may end a moment later.
const POLL_EVERY: Duration = Duration::from_millis(500);

fn read_range(text: &str) -> Result<RatingRange, ApiError> {
    let bounds = text.split_once('-').and_then(|(min, max)| min.trim().parse().ok().zip(max.trim().parse().ok()));
    let range = bounds.filter(|(min, max)| min <= max).map(|(min, max)| RatingRange { min: Some(min), max: Some(max) });
    range.ok_or_else(|| ApiError::invalid("ratingRange", "write the lowest rating and the highest, as in 1500-1800"))
}

pub(super) async fn open(
    State(app): State<App>,
    player: Player,
    peer: Peer,
    DefaultRegion(default_region): DefaultRegion,
    fields: Fields,
) -> Reply<Response> {
    fields.refuse(&[("fen", &[], "a seek starts from the usual position")])?;
    let wish = Wish {
        range: fields.text("ratingRange").map(read_range).transpose()?.unwrap_or_default(),
        color: fields.get("color")?.and_then(ColorChoice::color),
    };
    if fields.text("days").is_some_and(|days| days != "0") {
        fields.refuse(&["time", "increment"].map(|name| (name, &["0"][..], "give days or a clock, not both")))?;
        let id = challenges::take_or_offer(&app, &player, fields.terms(None)?, wish).await?;
        return Ok(Json(Seek { id: id.into() }).into_response());
    }
    let time_control = time_control(fields.require::<f64>("time")? * 60.0, fields.get("increment")?.unwrap_or(0.0))?;
    let search = Search { terms: fields.terms(Some(time_control))?, region: None, default_region, wish };
    stream::open(app, player, peer, Purpose::Offer, async move |outlet| {
        // Outside `carry`, so that a client which leaves now does not leave an entry behind.
        let entry = queue::join(&outlet.app, &outlet.player, search).await.map(|(latest, _)| latest.entry.id);
        let id = entry.as_ref().ok().copied();
        outlet.carry(async { wait(&outlet, entry?).await }).await;
        if let Some(id) = id {
            // If this fails, the entry expires.
            queue::leave(&outlet.app, &outlet.player, id).await.ok();
        }
    })
    .await
}

async fn wait(outlet: &Outlet, id: EntryId) -> Result<(), End> {
    outlet.send_empty_line().await?;
    loop {
        sleep(POLL_EVERY).await;
        if !queue::keep_waiting(&outlet.app, &outlet.player, id).await? {
            return Ok(());
        }
    }
}
