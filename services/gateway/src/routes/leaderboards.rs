//! Leaderboards.

use axum::{Json, extract::State};
use flagfall_api::{Code, Leader, Leaderboard};
use flagfall_http::{Params, Reply, Routes, Segment, Shows};
use flagfall_model::Season;
use serde::Deserialize;

use super::{
    auth::Anyone,
    query::{page_size, parameter, rating_key},
};
use crate::app::{
    App,
    leaderboards::{self, Scope},
};

pub(super) fn routes() -> Routes<App> {
    Routes::default().get("/api/leaderboards/{speed}", Shows::PublicResults, leaderboard)
}

#[derive(Deserialize)]
struct Wanted {
    limit: Option<u64>,
    region: Option<String>,
    season: Option<String>,
    #[serde(default)]
    established: bool,
}

async fn leaderboard(
    State(app): State<App>,
    Anyone(actor): Anyone,
    Segment(speed): Segment<String>,
    Params(wanted): Params<Wanted>,
) -> Reply<Json<Leaderboard>> {
    let key = rating_key(&speed)?;
    let now = app.clock.now();
    let limit = page_size(wanted.limit, 50, 200)?;
    let season = match wanted.season.as_deref() {
        Some("current") => Some(Season::at(now)),
        other => parameter("season", other)?,
    };
    let scope = match (parameter("region", wanted.region.as_deref())?, season) {
        (None, None) => Scope::World,
        (Some(region), None) => Scope::Region(region),
        (None, Some(season)) => Scope::Season(season),
        (Some(_), Some(_)) => return Err(Code::BadRequest.because("Ask for a region or a season, not both.").into()),
    };
    let (top, own) = leaderboards::read(&app, &actor, key, &scope, limit, wanted.established).await?;
    let shown = |leaderboards::Leader { rank, name, score, rating }| Leader {
        rank,
        name,
        rating: if season.is_some() { rating.shown() } else { score },
        provisional: rating.is_provisional(now),
        gain: season.map(|_| score),
    };
    Ok(Json(Leaderboard { players: top.into_iter().map(shown).collect(), me: own.map(shown) }))
}
