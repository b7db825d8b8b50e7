//! Friends and blocks.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{BlockList, Friend, FriendList, Name};
use flagfall_http::{Reply, Routes, Segment, Shows};

use crate::app::{App, Player, friends};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .get("/api/me/friends", Shows::NoGame, list)
        .put("/api/me/friends/{name}", Shows::NoGame, befriend)
        .delete("/api/me/friends/{name}", Shows::NoGame, unfriend)
        .get("/api/me/blocks", Shows::NoGame, blocks)
        .put("/api/me/blocks/{name}", Shows::NoGame, block)
        .delete("/api/me/blocks/{name}", Shows::NoGame, unblock)
}

pub(super) fn shown(list: friends::Friends) -> FriendList {
    FriendList {
        friends: list.mutual.into_iter().map(|(person, online)| Friend { player: person.into(), online }).collect(),
        incoming: list.incoming.into_iter().map(Into::into).collect(),
        outgoing: list.outgoing.into_iter().map(Into::into).collect(),
    }
}

async fn list(State(app): State<App>, player: Player) -> Reply<Json<FriendList>> {
    Ok(Json(shown(friends::list(&app, &player).await?)))
}

async fn blocks(State(app): State<App>, player: Player) -> Reply<Json<BlockList>> {
    Ok(Json(BlockList { blocked: friends::blocked(&app, &player).await?.into_iter().map(Into::into).collect() }))
}

async fn befriend(State(app): State<App>, player: Player, Segment(name): Segment<Name>) -> Reply<StatusCode> {
    friends::befriend(&app, &player, &name).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn unfriend(State(app): State<App>, player: Player, Segment(name): Segment<Name>) -> Reply<StatusCode> {
    friends::unfriend(&app, &player, &name).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn block(State(app): State<App>, player: Player, Segment(name): Segment<Name>) -> Reply<StatusCode> {
    friends::block(&app, &player, &name).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn unblock(State(app): State<App>, player: Player, Segment(name): Segment<Name>) -> Reply<StatusCode> {
    friends::unblock(&app, &player, &name).await?;
    Ok(StatusCode::NO_CONTENT)
}
