//! Groups of members, each with its leaderboard.

use axum::{Json, extract::State};
use flagfall_api::{Group, GroupList, GroupSummary, Label, Profile};
use flagfall_http::{Params, Reply, Routes, Segment, Shows};
use serde::Deserialize;

use super::{
    auth::Anyone,
    bodies::{Encoded, encode},
    query::rating_key,
};
use crate::app::{Actor, App, groups};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .get("/api/groups", Shows::NoGame, async |State(app): State<App>, Anyone(actor): Anyone| {
            list(&app, &actor).await
        })
        .get("/api/groups/{group}", Shows::PublicResults, group)
}

pub(super) async fn list(app: &App, actor: &Actor) -> Reply<Json<GroupList>> {
    let groups = groups::list(app, actor).await?.into_iter().map(|(name, members)| GroupSummary { name, members });
    Ok(Json(GroupList { groups: groups.collect() }))
}

#[derive(Deserialize)]
struct Wanted {
    speed: Option<String>,
}

async fn group(
    State(app): State<App>,
    Anyone(actor): Anyone,
    Segment(group): Segment<Label>,
    Params(wanted): Params<Wanted>,
) -> Reply<Encoded> {
    let key = rating_key(wanted.speed.as_deref().unwrap_or("rapid"))?;
    let render = |(name, members): (String, Vec<_>), now| {
        encode(&Group {
            name,
            members: members.iter().map(|(account, ratings)| Profile::new(account, ratings, now)).collect(),
        })
    };
    Ok(Encoded(groups::ranked(&app, &actor, group, key, render).await?))
}
