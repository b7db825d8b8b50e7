//! Profiles and histories. They are the same for everyone, so they wait for a game's delay even for its players.

use axum::{Json, body::Body, extract::State};
use flagfall_api::{ApiError, BotList, Code, HistoryPage, Name, Profile, RatingHistory, Viewer, pgn};
use flagfall_game::PlayerId;
use flagfall_http::{Params, Reply, Routes, Segment, Shows};
use flagfall_store::Cursor;
use serde::Deserialize;

use super::{Encoded, Pgn, encode, page_size, parameter};
use crate::{App, Gateway, auth::Visitor, views::List};

const EXPORTED_AT_ONCE: usize = 100;
pub(super) const MAX_LISTED_BOTS: usize = 300;

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .get("/api/bots", Shows::PublicResults, bots)
        .get("/api/players/{name}", Shows::PublicResults, profile)
        .get("/api/players/{name}/games", Shows::PublicGames, history)
        .get("/api/players/{name}/pgn", Shows::PublicGames, export)
        .get("/api/players/{name}/ratings/{speed}", Shows::PublicResults, rating_history)
}

impl Gateway {
    pub(super) async fn profile(&self, player: PlayerId) -> Result<Profile, ApiError> {
        let found = self.store.rated_account(player).await?;
        let (account, ratings) = found.ok_or_else(|| Code::NotFound.because("This player has been removed."))?;
        Ok(account.profile(&ratings, self.clock.now()))
    }

    pub(super) async fn online_bots(&self, limit: usize) -> Result<Vec<Profile>, ApiError> {
        let bots = self.store.online_bots(limit).await?;
        Ok(bots.iter().map(|(account, ratings)| account.profile(ratings, self.clock.now())).collect())
    }
}

async fn profile(State(app): State<App>, _: Visitor, Segment(name): Segment<Name>) -> Reply<Json<Profile>> {
    Ok(Json(app.profile(app.account_named(&name).await?.id).await?))
}

async fn bots(State(app): State<App>, _: Visitor) -> Reply<Encoded> {
    let make = async { encode(&BotList { bots: app.online_bots(MAX_LISTED_BOTS).await? }) };
    Ok(Encoded(app.list(List::Bots, make).await?))
}

#[derive(Deserialize)]
struct Page {
    limit: Option<u64>,
    cursor: Option<String>,
}

async fn history(
    State(app): State<App>,
    _: Visitor,
    Segment(name): Segment<Name>,
    Params(page): Params<Page>,
) -> Reply<Json<HistoryPage>> {
    let limit = page_size(page.limit, 20, 100)?;
    let after = parameter("cursor", page.cursor.as_deref())?;
    let player = app.account_named(&name).await?.id;
    let mut places = app.store.history(player, after, limit + 1, app.clock.now()).await?;
    let next_cursor = (places.len() > limit).then(|| places[limit - 1].to_string());
    places.truncate(limit);
    let games = app.game_views(&Vec::from_iter(places.iter().map(|place| place.game)), Viewer::Public).await?;
    Ok(Json(HistoryPage { games, next_cursor }))
}

/// Reads a page only when the client has taken the one before. A failure breaks the download off visibly.
async fn export(State(app): State<App>, _: Visitor, Segment(name): Segment<Name>) -> Reply<Pgn<Body>> {
    let player = app.account_named(&name).await?.id;
    let pages = futures::stream::try_unfold((app, None::<Cursor>), move |(app, after)| async move {
        let places = app.store.history(player, after, EXPORTED_AT_ONCE, app.clock.now()).await?;
        let visible_games =
            app.visible_games(&Vec::from_iter(places.iter().map(|place| place.game)), Viewer::Public).await?;
        let text: String = visible_games.iter().map(pgn::write).collect();
        Ok::<_, ApiError>(places.last().map(|&last| (text, (app, Some(last)))))
    });
    Ok(Pgn(Body::from_stream(pages)))
}

async fn rating_history(
    State(app): State<App>,
    _: Visitor,
    Segment((name, speed)): Segment<(Name, flagfall_api::Speed)>,
) -> Reply<Json<RatingHistory>> {
    let player = app.account_named(&name).await?.id;
    Ok(Json(RatingHistory {
        points: app.store.rating_history(player, flagfall_game::RatingKey::Standard(speed.into())).await?,
    }))
}
