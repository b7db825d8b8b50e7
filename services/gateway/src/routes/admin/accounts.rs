//! What staff can do to one account.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{Grounds, Moderated, Name, Refund, RefundRequest, Refunds, Renaming, Roles, WarningRequest};
use flagfall_game::Moment;
use flagfall_http::{Body, Reply, Routes, Segment, Shows};

use super::request::stated;
use crate::{
    app::{
        App,
        moderation::{self, ModerationAction, moderate},
    },
    routes::auth::Staff,
};

pub(super) fn routes() -> Routes<App> {
    let take = |action: ModerationAction| {
        move |State(app): State<App>, Staff(actor): Staff, Segment(name): Segment<Name>, Body(body): Body<Grounds>| async move {
            Reply::Ok(shown(moderate(&app, &actor, &name, &action, stated(&body.reason)).await?))
        }
    };
    let impose = |action: fn(Option<Moment>) -> ModerationAction| {
        move |State(app): State<App>, Staff(actor): Staff, Segment(name): Segment<Name>, Body(body): Body<Grounds>| async move {
            let action = action(moderation::end_of(&app, body.for_s)?);
            Reply::Ok(shown(moderate(&app, &actor, &name, &action, stated(&body.reason)).await?))
        }
    };
    Routes::default()
        .post("/members/{name}/rename", Shows::AdminOnly, rename)
        .post("/members/{name}/warn", Shows::AdminOnly, warn)
        .post("/members/{name}/ban", Shows::AdminOnly, impose(|until| ModerationAction::Ban { until }))
        .post("/members/{name}/unban", Shows::AdminOnly, take(ModerationAction::Unban))
        .post("/members/{name}/mute", Shows::AdminOnly, impose(|until| ModerationAction::Mute { until }))
        .post("/members/{name}/unmute", Shows::AdminOnly, take(ModerationAction::Unmute))
        .post("/members/{name}/refund", Shows::AdminOnly, refund)
        .post("/members/{name}/close", Shows::AdminOnly, close)
        .post("/members/{name}/remove-second-factor", Shows::AdminOnly, take(ModerationAction::RemoveSecondFactor))
        .put("/members/{name}/roles", Shows::AdminOnly, set_roles)
}

fn shown(moderation::Moderated { name, running_games }: moderation::Moderated) -> Json<Moderated> {
    Json(Moderated { name, running_games: running_games.into_iter().map(String::from).collect() })
}

async fn rename(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment(name): Segment<Name>,
    Body(body): Body<Renaming>,
) -> Reply<Json<Moderated>> {
    Ok(shown(moderate(&app, &actor, &name, &ModerationAction::Rename(body.new_name), stated(&body.reason)).await?))
}

async fn warn(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment(name): Segment<Name>,
    Body(body): Body<WarningRequest>,
) -> Reply<Json<Moderated>> {
    Ok(shown(moderate(&app, &actor, &name, &ModerationAction::Warn, body.text.as_str()).await?))
}

async fn refund(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment(name): Segment<Name>,
    Body(body): Body<RefundRequest>,
) -> Reply<Json<Refunds>> {
    let refunded = moderation::refund(&app, &actor, &name, body.days.unwrap_or(30), stated(&body.reason)).await?;
    let refunds = refunded.into_iter().map(|it| Refund { name: it.name, game_id: it.game.into(), points: it.points });
    Ok(Json(Refunds { refunds: refunds.collect() }))
}

async fn close(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment(name): Segment<Name>,
    Body(body): Body<Grounds>,
) -> Reply<Json<Moderated>> {
    Ok(shown(moderation::close(&app, &actor, &name, stated(&body.reason)).await?))
}

async fn set_roles(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment(name): Segment<Name>,
    Body(body): Body<Roles>,
) -> Reply<StatusCode> {
    let roles = std::collections::BTreeSet::from_iter(body.roles).into_iter().collect();
    moderate(&app, &actor, &name, &ModerationAction::SetRoles(roles), "").await?;
    Ok(StatusCode::NO_CONTENT)
}
