//! Listing members, and what an administrator can do to one.

use axum::{Json, extract::State};
use flagfall_api::{ApiError, Code, Grounds, Member, MemberPage, Moderated, Name, PasswordReset};
use flagfall_game::PlayerId;
use flagfall_http::{Body, Params, Reply, Routes, Segment, Shows};
use flagfall_store::{Admission, Kind, ModerationAction};
use serde::Deserialize;

use super::stated;
use crate::{App, Gateway, auth::Admin};

pub(super) fn routes() -> Routes<App> {
    let take = |action: fn() -> ModerationAction| {
        move |State(app): State<App>, _: Admin, Segment(name): Segment<Name>, Body(grounds): Body<Grounds>| async move {
            moderate(&app, &name, action(), &grounds).await
        }
    };
    let close =
        || ModerationAction::Close { anonymous_name: format!("Anonymous-{}", hex::encode(rand::random::<[u8; 3]>())) };
    Routes::default()
        .get("/admin/members", Shows::AdminOnly, list)
        .post("/admin/members/{name}/password", Shows::AdminOnly, reset_password)
        .post("/admin/members/{name}/ban", Shows::AdminOnly, take(|| ModerationAction::Ban))
        .post("/admin/members/{name}/unban", Shows::AdminOnly, take(|| ModerationAction::Unban))
        .post("/admin/members/{name}/mute", Shows::AdminOnly, take(|| ModerationAction::Mute))
        .post("/admin/members/{name}/unmute", Shows::AdminOnly, take(|| ModerationAction::Unmute))
        .post("/admin/members/{name}/close", Shows::AdminOnly, take(close))
}

#[derive(Deserialize)]
struct Page {
    cursor: Option<String>,
}

async fn list(State(app): State<App>, _: Admin, Params(page): Params<Page>) -> Reply<Json<MemberPage>> {
    // Postgres refuses a NUL, and no name has one.
    let (accounts, next_cursor) = app.store.members(&page.cursor.unwrap_or_default().replace('\0', "")).await?;
    let members = accounts.iter().map(|(account, ratings)| Member {
        profile: account.profile(ratings, app.clock.now()),
        banned: account.admission == Admission::Banned,
        muted: account.is_muted,
    });
    Ok(Json(MemberPage { members: members.collect(), next_cursor }))
}

impl Gateway {
    async fn take_action(
        &self,
        player: PlayerId,
        action: &ModerationAction,
        grounds: &Grounds,
    ) -> Result<(), ApiError> {
        let revoked = self.store.moderate(player, action, stated(&grounds.reason)).await?;
        self.announce_revoked(player, revoked).await;
        Ok(())
    }
}

async fn moderate(app: &Gateway, name: &Name, action: ModerationAction, grounds: &Grounds) -> Reply<Json<Moderated>> {
    let account = app.account_named(name).await?;
    app.take_action(account.id, &action, grounds).await?;
    let name = if let ModerationAction::Close { anonymous_name } = action { anonymous_name } else { account.name };
    let running_games = app.running_games.ask(account.id).await?.into_iter().map(String::from).collect();
    Ok(Json(Moderated { name, running_games }))
}

async fn reset_password(
    State(app): State<App>,
    _: Admin,
    Segment(name): Segment<Name>,
    Body(grounds): Body<Grounds>,
) -> Reply<Json<PasswordReset>> {
    let account = app.account_named(&name).await?;
    if account.kind == Kind::Guest {
        return Err(Code::Forbidden.because(format!("\"{name}\" is a guest, and guests have no password.")).into());
    }
    let (password, hash) = app.passwords.make_up().await?;
    app.take_action(account.id, &ModerationAction::ResetPassword { hash }, &grounds).await?;
    Ok(Json(PasswordReset { name: account.name, password }))
}
