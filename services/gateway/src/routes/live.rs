//! What is being played: the top games, and events with their boards, standings and PGN feed.

use std::time::Duration;

use axum::extract::State;
use bytes::Bytes;
use flagfall_api::{ApiError, EventList, GameList, Tag, Viewer, pgn};
use flagfall_game::GameId;
use flagfall_http::{Params, Reply, Routes, Segment, Shows};
use serde::Deserialize;
use tokio::time::timeout;

use super::{Encoded, Pgn, encode, parameter};
use crate::{App, Gateway, auth::Visitor, views::List};

const COUNT_PATIENCE: Duration = Duration::from_millis(100);

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .get("/api/chess/games", Shows::PublicGames, games)
        .get("/api/chess/events", Shows::PublicResults, events)
        .get("/api/chess/events/{tag}", Shows::PublicResults, event)
        .get("/api/chess/events/{tag}/pgn", Shows::PublicGames, event_pgn)
}

impl Gateway {
    async fn list_games(&self, ids: &[GameId]) -> Result<Bytes, ApiError> {
        let visible_games = self.visible_games(ids, Viewer::Public).await?;
        let now = self.clock.now();
        let shown = Vec::from_iter(visible_games.iter().map(|visible| visible.game.setup().id));
        let viewers =
            timeout(COUNT_PATIENCE, self.cache.viewers(&shown)).await.ok().and_then(Result::ok).unwrap_or_default();
        let mut games = Vec::from_iter(visible_games.iter().map(|visible| visible.view(now)));
        games.iter_mut().zip(viewers).for_each(|(game, viewers)| game.viewers = Some(viewers));
        encode(&GameList { games })
    }
}

#[derive(Deserialize)]
struct Wanted {
    tag: Option<String>,
}

async fn games(State(app): State<App>, _: Visitor, Params(wanted): Params<Wanted>) -> Reply<Encoded> {
    let body = match parameter::<Tag>("tag", wanted.tag.as_deref())? {
        Some(tag) => {
            let make = async { app.list_games(&app.store.event_games(tag.as_str()).await?).await };
            app.list(List::EventGames(tag.to_string()), make).await?
        }
        None => {
            app.list(List::TopGames, async { app.list_games(&app.store.top_games(app.clock.now()).await?).await })
                .await?
        }
    };
    Ok(Encoded(body))
}

async fn events(State(app): State<App>, _: Visitor) -> Reply<Encoded> {
    let make = async {
        let mut events = Vec::new();
        let now = app.clock.now();
        for tag in app.store.current_events(now).await? {
            events.push(app.store.event_summary(&tag, now).await?);
        }
        encode(&EventList { events })
    };
    Ok(Encoded(app.list(List::Events, make).await?))
}

async fn event(State(app): State<App>, _: Visitor, Segment(tag): Segment<Tag>) -> Reply<Encoded> {
    let make = async {
        let summary = app.store.event_summary(tag.as_str(), app.clock.now()).await?;
        if summary.game_count == 0 { Err(ApiError::no_such_event()) } else { encode(&summary) }
    };
    Ok(Encoded(app.list(List::Event(tag.to_string()), make).await?))
}

async fn event_pgn(State(app): State<App>, _: Visitor, Segment(tag): Segment<Tag>) -> Reply<Pgn<Bytes>> {
    let make = async {
        let visible_games = app.visible_games(&app.store.event_games(tag.as_str()).await?, Viewer::Public).await?;
        if visible_games.is_empty() {
            Err(ApiError::no_such_event())
        } else {
            Ok(pgn::write_event(&visible_games).into())
        }
    };
    Ok(Pgn(app.list(List::EventPgn(tag.to_string()), make).await?))
}
