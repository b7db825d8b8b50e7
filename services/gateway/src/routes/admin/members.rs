//! Finding members, adding and grouping them, and their sign-in cards.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{
    CardRequest, Cards, Dossier, Grounds, GroupChange, Import, Label, Member, MemberPage, Name, NewMember,
    PasswordReset, Profile,
};
use flagfall_formats::sheet::ListedMember;
use flagfall_game::Moment;
use flagfall_http::{Body, Params, Reply, Routes, Segment, Shows};
use flagfall_model::Admission;
use serde::Deserialize;

use super::{oversight::shown_entry, request::stated};
use crate::{
    app::{
        App, cards, groups, imports,
        members::{self, Listed, Selection},
    },
    routes::{
        self,
        auth::Staff,
        bodies::{Encoded, encode},
    },
};

pub(super) fn routes() -> Routes<App> {
    let list_groups = async |State(app): State<App>, Staff(actor): Staff| routes::groups::list(&app, &actor).await;
    Routes::default()
        .get("/members", Shows::AdminOnly, list)
        .get("/members/{name}", Shows::AdminOnly, dossier)
        .post("/members/{name}", Shows::AdminOnly, add)
        .post("/members/{name}/password", Shows::AdminOnly, reset_password)
        .post("/cards", Shows::AdminOnly, issue_cards)
        .get("/groups", Shows::AdminOnly, list_groups)
        .post("/groups/{group}", Shows::AdminOnly, change_group)
        .delete("/groups/{group}", Shows::AdminOnly, delete_group)
}

#[derive(Deserialize)]
struct Page {
    cursor: Option<String>,
    search: Option<String>,
    group: Option<Label>,
    #[serde(default)]
    staff: bool,
}

fn shown(Listed { account, ratings, particulars }: &Listed, now: Moment) -> Member {
    Member {
        profile: Profile::new(account, ratings, now),
        banned: account.admission == Admission::Banned,
        muted: account.is_muted,
        roles: particulars.roles.clone(),
        groups: particulars.groups.clone(),
    }
}

async fn list(State(app): State<App>, Staff(actor): Staff, Params(page): Params<Page>) -> Reply<Encoded> {
    let selection = match page {
        Page { staff: true, .. } => Selection::Staff,
        Page { group: Some(group), .. } => Selection::Group(group),
        Page { search: Some(text), .. } => Selection::Search(text),
        Page { cursor, .. } => Selection::After(cursor.unwrap_or_default()),
    };
    let render = |(members, next_cursor): (Vec<Listed>, _), now| {
        encode(&MemberPage { members: members.iter().map(|member| shown(member, now)).collect(), next_cursor })
    };
    Ok(Encoded(members::list(&app, &actor, selection, render).await?))
}

async fn dossier(State(app): State<App>, Staff(actor): Staff, Segment(name): Segment<Name>) -> Reply<Json<Dossier>> {
    let members::Dossier { member, times_reported, history } = members::dossier(&app, &actor, &name).await?;
    Ok(Json(Dossier {
        member: shown(&member, app.clock.now()),
        banned_until_ms: member.particulars.banned_until.map(|at| at.0),
        muted_until_ms: member.particulars.muted_until.map(|at| at.0),
        has_second_factor: member.particulars.has_second_factor,
        former_names: member.particulars.former_names,
        times_reported,
        history: history.into_iter().map(shown_entry).collect(),
    }))
}

async fn add(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment(name): Segment<Name>,
    Body(body): Body<NewMember>,
) -> Reply<Json<Import>> {
    let member = ListedMember { name, rating: body.rating, password: None, groups: body.groups };
    Ok(Json(Import { members: imports::add(&app, &actor, member).await?, ignored_columns: Vec::new() }))
}

async fn reset_password(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment(name): Segment<Name>,
    Body(body): Body<Grounds>,
) -> Reply<Json<PasswordReset>> {
    Ok(Json(cards::reset_password(&app, &actor, &name, stated(&body.reason)).await?))
}

async fn issue_cards(State(app): State<App>, Staff(actor): Staff, Body(body): Body<CardRequest>) -> Reply<Json<Cards>> {
    Ok(Json(Cards { cards: cards::issue(&app, &actor, &body.names, body.group.as_ref()).await? }))
}

async fn change_group(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment(group): Segment<Label>,
    Body(body): Body<GroupChange>,
) -> Reply<StatusCode> {
    groups::change(&app, &actor, &group, &body.add, &body.remove).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn delete_group(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment(group): Segment<Label>,
) -> Reply<StatusCode> {
    groups::delete(&app, &actor, &group).await?;
    Ok(StatusCode::NO_CONTENT)
}
