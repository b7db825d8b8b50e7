//! Leaderboards. The cache has the order; names and ratings come from the database.

use axum::{Json, extract::State};
use flagfall_api::{ApiError, Code, Leader, Leaderboard, Region};
use flagfall_cache::{CacheError, Place, board};
use flagfall_game::RatingKey;
use flagfall_http::{Params, Reply, Routes, Segment, Shows};
use flagfall_store::Season;
use flagfall_telemetry::warn_rarely;
use serde::Deserialize;

use super::{page_size, parameter};
use crate::{App, auth::Visitor};

pub(super) fn routes() -> Routes<App> {
    Routes::default().get("/api/leaderboards/{speed}", Shows::PublicResults, leaderboard)
}

#[derive(Deserialize)]
struct Wanted {
    limit: Option<u64>,
    region: Option<String>,
    season: Option<String>,
}

fn rebuilding() -> ApiError {
    Code::Unavailable.because("The leaderboards are being rebuilt. Try again in a moment.")
}

fn lost(error: CacheError) -> ApiError {
    warn_rarely!(%error, "cannot read a leaderboard");
    rebuilding()
}

async fn leaderboard(
    State(app): State<App>,
    visitor: Visitor,
    Segment(speed): Segment<flagfall_api::Speed>,
    Params(wanted): Params<Wanted>,
) -> Reply<Json<Leaderboard>> {
    let speed = RatingKey::Standard(speed.into());
    let now = app.clock.now();
    let limit = page_size(wanted.limit, 50, 200)?;
    let season = match wanted.season.as_deref() {
        Some("current") => Some(Season::at(now)),
        other => parameter("season", other)?,
    };
    let name = match (parameter::<Region>("region", wanted.region.as_deref())?, season) {
        (None, None) => board::global(speed),
        (Some(region), None) => board::regional(speed, region.as_str()),
        (None, Some(season)) => board::seasonal(speed, season),
        (Some(_), Some(_)) => return Err(Code::BadRequest.because("Ask for a region or a season, not both.").into()),
    };

    app.cache.ranked_until().await.map_err(lost)?.ok_or_else(rebuilding)?;
    let top = app.cache.top(&name, limit).await.map_err(lost)?;
    let own = match &visitor.0 {
        Some(player) => app.cache.place(&name, player.caller.player).await.map_err(lost)?,
        None => None,
    };
    let accounts = app.store.rated_accounts(&Vec::from_iter(top.iter().chain(&own).map(|place| place.player))).await?;
    let leader = |place: &Place| {
        let (account, ratings) = accounts.get(&place.player)?;
        let rating = ratings[speed].view(now);
        Some(Leader {
            rank: place.rank,
            name: account.name.clone(),
            // The board's own figure, so that the list is in order even while a change is on its way.
            rating: if season.is_some() { rating.rating } else { place.score },
            provisional: rating.provisional,
            gain: season.map(|_| place.score),
        })
    };
    Ok(Json(Leaderboard { players: top.iter().filter_map(leader).collect(), me: own.as_ref().and_then(leader) }))
}
