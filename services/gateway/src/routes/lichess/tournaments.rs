//! Arenas and Swiss tournaments.

use std::cmp::Reverse;

use axum::{Json, extract::State, http::header::CONTENT_TYPE, response::IntoResponse};
use flagfall_api::{ApiError, JoinRequest, Label, Tag, Tournament, TournamentView, media::NDJSON};
use flagfall_director::{Plan, Sight, System};
use flagfall_game::{Mode, Moment, StartPosition, Terms, TournamentId};
use flagfall_http::{Reply, Segment};
use flagfall_lichess::{Arena, Arenas, Done, ListedArena, Placing, Swiss, starts_at_ms, swiss_status};

use super::{
    fields::{Fields, OFF, ON, Unsupported, time_control},
    stream::line,
};
use crate::{
    app::{
        Actor, App, Player,
        tournaments::{self, ListedTournament, directing},
    },
    routes::{
        auth::Anyone,
        bodies::{Encoded, encode},
    },
};

const COST_OF_AN_ARENAS_PAGE: usize = 10;
const LISTED_SWISSES: usize = 100;
/// As a Swiss's `roundInterval`.
const BY_HAND_S: u32 = 99_999_999;

/// `hasChat` is taken either way: it is on by default, and no tournament has a chat.
const UNSUPPORTED: &[Unsupported] = &[
    ("description", &[], "a tournament has none here"),
    ("berserkable", ON, "every arena allows berserk"),
    ("streakable", ON, "every arena has streaks"),
    ("chatFor", &["0", "20"], "a tournament has no chat"),
    ("teamBattleByTeam", &[], "there are no teams"),
    ("conditions.allowList", &[], "set a password instead"),
    ("conditions.nbRatedGame.nb", &["0"], "entry cannot depend on how many games one has played"),
    ("conditions.accountAge", &["0"], "entry cannot depend on an account's age"),
    ("conditions.playYourGames", OFF, "entry cannot depend on earlier tournaments"),
    ("forbiddenPairings", &[], "the arbiter keeps players apart once they have entered"),
    ("manualPairings", &[], "the arbiter changes a round's pairing before starting it"),
];

type Id = Segment<TournamentId>;

fn is_of(system: System, listed: &ListedTournament) -> bool {
    listed.head.plan.system == system && !listed.head.plan.over_the_board
}

fn brief(listed: &ListedTournament, now: Moment) -> Tournament {
    Tournament::brief(&listed.head, &listed.arbiter_name, listed.players, Sight::PublicAt(now), now)
}

pub(super) async fn arenas(State(app): State<App>, Anyone(actor): Anyone) -> Reply<Encoded> {
    let render = |listed: Vec<ListedTournament>, now| {
        let mut all = Arenas::default();
        for it in listed.iter().filter(|it| is_of(System::Arena, it)) {
            let arena = ListedArena::new(&brief(it, now), !it.head.plan.bars_bots);
            match (arena.head.is_started, arena.head.is_finished) {
                (true, _) => all.started.push(arena),
                (_, true) => all.finished.push(arena),
                _ => all.created.push(arena),
            }
        }
        encode(&all)
    };
    Ok(Encoded(tournaments::list(&app, &actor, "arenas", render).await?))
}

pub(super) async fn swisses(State(app): State<App>, Anyone(actor): Anyone, fields: Fields) -> Reply<impl IntoResponse> {
    fields.refuse(&[("status", &["created", "started", "finished"], "it is created, started or finished")])?;
    let most = fields.count("max", LISTED_SWISSES, usize::MAX)?;
    let wanted = ["status", "createdBy", "name"].map(|name| fields.text(name).map(|text| text.trim().to_lowercase()));
    let choose = move |mut listed: Vec<ListedTournament>, now| {
        listed.retain(|it| {
            let has = [swiss_status(it.head.status(Sight::PublicAt(now))), &*it.arbiter_name, &*it.head.plan.name];
            let mut filters = wanted.iter().zip(has);
            is_of(System::Swiss, it)
                && filters.all(|(wanted, has)| wanted.as_ref().is_none_or(|it| *it == has.to_lowercase()))
        });
        listed.sort_by_cached_key(|it| Reverse(starts_at_ms(&brief(it, now))));
        listed.truncate(most);
        listed
    };
    let render = |listed: Vec<(ListedTournament, usize)>, now| {
        Vec::from_iter(listed.iter().flat_map(|(it, ongoing)| line(&Swiss::new(&brief(it, now), *ongoing))))
    };
    Ok(([(CONTENT_TYPE, NDJSON)], tournaments::list_with_ongoing(&app, &actor, choose, render).await?))
}

async fn read_arena(app: &App, actor: &Actor, id: TournamentId, page: usize) -> Reply<Json<Arena>> {
    let render = move |view: &TournamentView| (Arena::new(view, page), COST_OF_AN_ARENAS_PAGE);
    Ok(Json(tournaments::read(app, actor, id, render).await?))
}

async fn read_swiss(app: &App, actor: &Actor, id: TournamentId) -> Reply<Json<Swiss>> {
    let render = |view: &TournamentView| (Swiss::new(&view.tournament(0..0), view.sheet.ongoing(view.sight)), 1);
    Ok(Json(tournaments::read(app, actor, id, render).await?))
}

pub(super) async fn arena(
    State(app): State<App>,
    Anyone(actor): Anyone,
    Segment(id): Id,
    fields: Fields,
) -> Reply<Json<Arena>> {
    read_arena(&app, &actor, id, fields.get("page")?.unwrap_or(1).max(1)).await
}

pub(super) async fn swiss(State(app): State<App>, Anyone(actor): Anyone, Segment(id): Id) -> Reply<Json<Swiss>> {
    read_swiss(&app, &actor, id).await
}

pub(super) async fn results(
    State(app): State<App>,
    Anyone(actor): Anyone,
    Segment(id): Id,
    fields: Fields,
) -> Reply<impl IntoResponse> {
    let most = fields.count("nb", usize::MAX, usize::MAX)?;
    let with_sheet = fields.flag("sheet")?;
    let render = move |view: &TournamentView| {
        let rows = view.standings.rows.iter().take(most);
        let count = rows.len();
        (Vec::from_iter(rows.flat_map(|row| line(&Placing::new(view, row, with_sheet)))), count)
    };
    Ok(([(CONTENT_TYPE, NDJSON)], tournaments::read(&app, &actor, id, render).await?))
}

/// Completes a plan with the fields that both systems have, and makes the tournament.
async fn create(
    app: &App,
    player: &Player,
    fields: &Fields,
    plan: Plan,
    (base_s, increment_s): (f64, f64),
) -> Reply<TournamentId> {
    fields.refuse(UNSUPPORTED)?;
    let plan = Plan {
        name: fields.get::<Tag>("name")?.map_or_else(|| player.session.account.name.clone(), |name| name.to_string()),
        no_show_s: plan.system.usual_no_show_s(),
        tie_breaks: plan.system.usual_tie_breaks(),
        entry_code: fields.get::<Label>("password")?.map(|code| code.to_string()),
        group: fields.get::<Label>("conditions.teamMember.teamId")?.map(|group| group.to_string()),
        bars_bots: fields.maybe_flag("conditions.bots")? == Some(false),
        rating_min: fields.get("conditions.minRating.rating")?,
        rating_max: fields.get("conditions.maxRating.rating")?,
        ..plan
    };
    let terms = Terms { start: Default::default(), ..fields.terms(Some(time_control(base_s, increment_s)?))? };
    if fields.text("position").is_some_and(|fen| !StartPosition::read(terms.variant, fen).is_ok_and(|it| it.is_usual()))
    {
        return Err(ApiError::invalid("position", "a tournament's games start from the usual one").into());
    }
    let mode = if fields.text("rated").is_none() { Mode::Rated } else { terms.mode };
    Ok(tournaments::make(app, player, plan, Terms { mode, free_first_move: true, ..terms }).await?)
}

pub(super) async fn create_arena(State(app): State<App>, player: Player, fields: Fields) -> Reply<Json<Arena>> {
    let soon = app.clock.now() + fields.get::<u32>("waitMinutes")?.unwrap_or(5).saturating_mul(60_000);
    let plan = Plan {
        system: System::Arena,
        duration_s: Some(fields.require::<u32>("minutes")?.saturating_mul(60)),
        starts_at: Some(fields.get("startDate")?.map_or(soon, Moment)),
        ..Plan::default()
    };
    let clock = (fields.require::<f64>("clockTime")? * 60.0, fields.require("clockIncrement")?);
    let id = create(&app, &player, &fields, plan, clock).await?;
    read_arena(&app, &Actor::Player(player), id, 1).await
}

pub(super) async fn create_swiss(State(app): State<App>, player: Player, fields: Fields) -> Reply<Json<Swiss>> {
    // Lichess's -1 leaves the choice to the server.
    let interval_s = fields.get::<i64>("roundInterval")?.and_then(|seconds| seconds.try_into().ok()).unwrap_or(60);
    let plan = Plan {
        rounds: Some(fields.require("nbRounds")?),
        starts_at: Some(fields.get("startsAt")?.map_or(app.clock.now() + 600_000, Moment)),
        pause_s: Some(interval_s).filter(|&seconds| seconds != BY_HAND_S),
        ..Plan::default()
    };
    let id = create(&app, &player, &fields, plan, (fields.require("clock.limit")?, fields.require("clock.increment")?))
        .await?;
    read_swiss(&app, &Actor::Player(player), id).await
}

pub(super) async fn join(State(app): State<App>, player: Player, Segment(id): Id, fields: Fields) -> Reply<Json<Done>> {
    // Whoever has entered an arena is paired, there or not, so `pairMeAsap` always holds.
    let request = JoinRequest { entry_code: fields.get("password")?, team: fields.get("team")? };
    tournaments::join(&app, &player, id, request).await?;
    Ok(Json(Done::OK))
}

pub(super) async fn withdraw(State(app): State<App>, player: Player, Segment(id): Id) -> Reply<Json<Done>> {
    tournaments::withdraw(&app, &player, id).await?;
    Ok(Json(Done::OK))
}

pub(super) async fn terminate(State(app): State<App>, player: Player, Segment(id): Id) -> Reply<Json<Done>> {
    directing::end(&app, &player, id, false).await?;
    Ok(Json(Done::OK))
}
