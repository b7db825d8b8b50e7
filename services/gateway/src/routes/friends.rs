//! Friends and blocks.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{ApiError, BlockList, Code, FriendList, Name, ServerMessage};
use flagfall_game::PlayerId;
use flagfall_http::{Reply, Routes, Segment, Shows};
use flagfall_store::{Account, Kind, Relation};

use crate::{App, Gateway, auth::Player, notices};

/// Of friends and requests sent together, and likewise of blocks.
const MAX_LISTED: usize = 500;

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .get("/api/me/friends", Shows::NoGame, friends)
        .put("/api/me/friends/{name}", Shows::NoGame, befriend)
        .delete("/api/me/friends/{name}", Shows::NoGame, unfriend)
        .get("/api/me/blocks", Shows::NoGame, blocks)
        .put("/api/me/blocks/{name}", Shows::NoGame, block)
        .delete("/api/me/blocks/{name}", Shows::NoGame, unblock)
}

impl Gateway {
    async fn someone_else(&self, player: &Player, name: &Name) -> Result<Account, ApiError> {
        let other = self.account_named(name).await?;
        if other.id == player.caller.player {
            return Err(Code::BadRequest.because("That is your own name. Name another player."));
        }
        Ok(other)
    }

    /// A page reads the list again when it is told. So the other is told only of a real change, or anyone could use
    /// up their rate.
    async fn friends_changed(&self, me: PlayerId, other: Option<PlayerId>) -> Reply<StatusCode> {
        let told = [me].into_iter().chain(other);
        self.announce(told.map(|player| notices::message(player, &ServerMessage::Friends)).collect()).await;
        Ok(StatusCode::NO_CONTENT)
    }
}

fn check_room(listed: usize, what: &str) -> Result<(), ApiError> {
    if listed >= MAX_LISTED {
        return Err(Code::Forbidden.because(format!("You may have {MAX_LISTED} {what}. Remove one first.")));
    }
    Ok(())
}

async fn friends(State(app): State<App>, player: Player) -> Reply<Json<FriendList>> {
    Ok(Json(app.store.friends(player.caller.player).await?))
}

async fn befriend(State(app): State<App>, player: Player, Segment(name): Segment<Name>) -> Reply<StatusCode> {
    player.session.require_account("have friends")?;
    let me = player.caller.player;
    let other = app.someone_else(&player, &name).await?;
    app.limits.contact(me)?;
    if other.kind == Kind::Guest || app.store.relation(me, other.id).await? == Relation::Blocked {
        return Err(Code::Forbidden.because("You cannot be friends with this player.").into());
    }
    let list = app.store.friends(me).await?;
    check_room(list.friends.len() + list.outgoing.len(), "friends and requests")?;
    app.friends_changed(me, app.store.befriend(me, other.id).await?.then_some(other.id)).await
}

async fn unfriend(State(app): State<App>, player: Player, Segment(name): Segment<Name>) -> Reply<StatusCode> {
    let me = player.caller.player;
    let other = app.someone_else(&player, &name).await?.id;
    app.friends_changed(me, app.store.unfriend(me, other).await?.then_some(other)).await
}

async fn blocks(State(app): State<App>, player: Player) -> Reply<Json<BlockList>> {
    Ok(Json(BlockList {
        blocked: app.store.blocked_by(player.caller.player).await?.iter().map(Account::player).collect(),
    }))
}

async fn block(State(app): State<App>, player: Player, Segment(name): Segment<Name>) -> Reply<StatusCode> {
    let me = player.caller.player;
    let other = app.someone_else(&player, &name).await?.id;
    check_room(app.store.blocked_by(me).await?.len(), "blocked players")?;
    app.friends_changed(me, app.store.block(me, other).await?.then_some(other)).await
}

async fn unblock(State(app): State<App>, player: Player, Segment(name): Segment<Name>) -> Reply<StatusCode> {
    app.store.unblock(player.caller.player, app.someone_else(&player, &name).await?.id).await?;
    Ok(StatusCode::NO_CONTENT)
}
