//! Listing members, and what an administrator can do to one.

use axum::{Json, extract::State};
use flagfall_api::{Grounds, Member, MemberPage, Moderated, Name, PasswordReset, Profile};
use flagfall_http::{Body, Params, Reply, Routes, Segment, Shows};
use flagfall_model::{Account, Admission, Ratings};
use serde::Deserialize;

use super::request::stated;
use crate::{
    app::{
        App,
        members::{self, ModerationAction},
    },
    routes::{
        auth::Operator,
        bodies::{Encoded, encode},
    },
};

pub(super) fn routes() -> Routes<App> {
    let take = |action: ModerationAction| {
        move |State(app): State<App>,
              Operator(actor): Operator,
              Segment(name): Segment<Name>,
              Body(body): Body<Grounds>| async move {
            Reply::Ok(shown(members::moderate(&app, &actor, &name, &action, stated(&body.reason)).await?))
        }
    };
    Routes::default()
        .get("/admin/members", Shows::AdminOnly, list)
        .post("/admin/members/{name}/password", Shows::AdminOnly, reset_password)
        .post("/admin/members/{name}/ban", Shows::AdminOnly, take(ModerationAction::Ban))
        .post("/admin/members/{name}/unban", Shows::AdminOnly, take(ModerationAction::Unban))
        .post("/admin/members/{name}/mute", Shows::AdminOnly, take(ModerationAction::Mute))
        .post("/admin/members/{name}/unmute", Shows::AdminOnly, take(ModerationAction::Unmute))
        .post("/admin/members/{name}/close", Shows::AdminOnly, close)
}

#[derive(Deserialize)]
struct Page {
    cursor: Option<String>,
}

async fn list(State(app): State<App>, Operator(actor): Operator, Params(page): Params<Page>) -> Reply<Encoded> {
    let render = |(accounts, next_cursor): (Vec<(Account, Ratings)>, _), now| {
        let members = accounts.iter().map(|(account, ratings)| Member {
            profile: Profile::new(account, ratings, now),
            banned: account.admission == Admission::Banned,
            muted: account.is_muted,
        });
        encode(&MemberPage { members: members.collect(), next_cursor })
    };
    Ok(Encoded(members::list(&app, &actor, page.cursor.unwrap_or_default(), render).await?))
}

fn shown(members::Moderated { name, running_games }: members::Moderated) -> Json<Moderated> {
    Json(Moderated { name, running_games: running_games.into_iter().map(String::from).collect() })
}

async fn close(
    State(app): State<App>,
    Operator(actor): Operator,
    Segment(name): Segment<Name>,
    Body(body): Body<Grounds>,
) -> Reply<Json<Moderated>> {
    Ok(shown(members::close(&app, &actor, &name, stated(&body.reason)).await?))
}

async fn reset_password(
    State(app): State<App>,
    Operator(actor): Operator,
    Segment(name): Segment<Name>,
    Body(body): Body<Grounds>,
) -> Reply<Json<PasswordReset>> {
    let (name, password) = members::reset_password(&app, &actor, &name, stated(&body.reason)).await?;
    Ok(Json(PasswordReset { name, password }))
}
