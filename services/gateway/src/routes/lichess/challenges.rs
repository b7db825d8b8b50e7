//! Challenges.

use std::time::Duration;

use axum::{
    Json,
    extract::State,
    response::{IntoResponse, Response},
};
use flagfall_api::{self as api, ApiError, ChallengeStatus, Code, Color, ColorChoice, Name};
use flagfall_game::{GameId, Moment};
use flagfall_http::{Peer, Reply, Segment};
use flagfall_lichess::{
    self as lichess, Answered, Challenges, Done, Named, Reserved, challenge_status, decline_sentence,
};
use flagfall_model::{Challenge, Person, RatingRange};
use tokio::time::sleep;

use super::{
    fields::{Fields, Unsupported, time_control},
    site_url::SiteUrl,
    stream::{self, End, Outlet},
};
use crate::app::{
    self, App, Player,
    challenges::{self, Offer},
    players,
    streams::Purpose,
};

const UNSUPPORTED: &[Unsupported] = &[
    ("rules", &["noGiveTime"], "the only extra rule here is noGiveTime, which always holds"),
    ("name", &[], "a challenge has no name here"),
    ("message", &[], "a challenge has no message here"),
    ("acceptByToken", &[], "accept the challenge with that token instead"),
];

/// A bot answers at once, and a person may take minutes.
const FIRST_POLL_AFTER: Duration = Duration::from_millis(50);
const POLL_AT_LEAST_EVERY: Duration = Duration::from_secs(1);

async fn translate(
    app: &App,
    reader: &Player,
    site: &SiteUrl,
    challenges: &[Challenge],
) -> app::Result<Vec<lichess::Challenge>> {
    let opponent = |challenge: &Challenge| challenge.opponent.as_ref().map(|opponent| opponent.id);
    let accounts = players::all_rated(app, &Vec::from_iter(challenges.iter().filter_map(opponent))).await?;
    let named = |person: Person| Named::from(api::Player::from(person));
    let mut translated = Vec::new();
    for challenge in challenges {
        let Challenge { id, terms, challenger, .. } = challenge;
        let reason = challenges::why_declined(app, challenge).await?;
        let fen = terms.fen();
        let dest_user = opponent(challenge).and_then(|id| accounts.get(&id)).map(|(account, ratings)| {
            let rating = ratings[terms.shown_rating()];
            named(account.person()).rated(rating.shown(), rating.is_provisional(app.clock.now()))
        });
        let is_incoming = opponent(challenge) == Some(reader.id());
        translated.push(lichess::Challenge {
            id: id.to_string(),
            url: format!("{}/game/{id}", site.0),
            status: challenge_status(challenge.status),
            challenger: named(challenger.clone()).rated(challenge.challenger_rating, challenge.is_provisional),
            dest_user,
            terms: lichess::Terms::new(
                terms.mode.into(),
                terms.variant,
                terms.timing.speed().map(Into::into),
                fen.as_deref(),
            ),
            time_control: api::Timing::of(terms.timing).into(),
            color: challenge.color_choice,
            final_color: challenge.challenger_color.into(),
            decline_reason: reason.map(decline_sentence),
            decline_reason_key: reason.map(|reason| <&str>::from(reason).into()),
            direction: (challenger.id == reader.id()).then_some("out").or(is_incoming.then_some("in")),
            rematch_of: challenge.rematch_of.map(String::from),
            open: None,
            url_white: None,
            url_black: None,
        });
    }
    Ok(translated)
}

pub(super) async fn translate_one(
    app: &App,
    reader: &Player,
    site: &SiteUrl,
    challenge: &Challenge,
) -> app::Result<lichess::Challenge> {
    Ok(translate(app, reader, site, std::slice::from_ref(challenge)).await?.remove(0))
}

fn read_offer(fields: &Fields, opponent: Option<Name>) -> Result<Offer, ApiError> {
    fields.refuse(UNSUPPORTED)?;
    let control = match (fields.get("clock.limit")?, fields.get("clock.increment")?) {
        (None, None) => None,
        (base_s, increment_s) => Some(time_control(base_s.unwrap_or(0.0), increment_s.unwrap_or(0.0))?),
    };
    Ok(Offer {
        terms: fields.terms(control)?,
        color: fields.get("color")?.unwrap_or(ColorChoice::Random),
        opponent,
        is_public: false,
        range: RatingRange::default(),
        expires_at: fields.get("expiresAt")?.map(Moment),
    })
}

pub(super) async fn create(
    State(app): State<App>,
    player: Player,
    peer: Peer,
    site: SiteUrl,
    Segment(name): Segment<Name>,
    fields: Fields,
) -> Reply<Response> {
    if name.is_reserved() {
        return Err(Code::BadRequest.because("This site has no engine to challenge. Challenge a bot by name.").into());
    }
    let offer = read_offer(&fields, Some(name))?;
    if !fields.flag("keepAliveStream")? {
        let challenge = challenges::offer(&app, &player, offer).await?;
        return Ok(Json(translate_one(&app, &player, &site, &challenge).await?).into_response());
    }
    stream::open(app, player, peer, Purpose::Offer, async move |outlet| {
        // Outside `carry`, so that a client which leaves now does not leave a challenge behind.
        let made = challenges::offer(&outlet.app, &outlet.player, offer).await;
        let id = made.as_ref().ok().map(|challenge| challenge.id);
        outlet.carry(async { await_answer(&outlet, &site, made?).await }).await;
        if let Some(id) = id {
            // One that has been answered refuses this.
            challenges::cancel(&outlet.app, &outlet.player, id).await.ok();
        }
    })
    .await
}

async fn await_answer(outlet: &Outlet, site: &SiteUrl, mut challenge: Challenge) -> Result<(), End> {
    outlet.send(&translate_one(&outlet.app, &outlet.player, site, &challenge).await?).await?;
    let mut pause = FIRST_POLL_AFTER;
    while challenge.status == ChallengeStatus::Open {
        sleep(pause).await;
        pause = POLL_AT_LEAST_EVERY.min(pause * 5 / 4);
        challenge = challenges::find(&outlet.app, challenge.id).await?;
    }
    outlet.send(&Answered { done: challenge_status(challenge.status) }).await
}

/// The caller's colour and their opponent, from White's and Black's names. A name may hold a comma itself.
fn read_users(users: &str, own: &str) -> Result<(ColorChoice, Name), ApiError> {
    let own = own.parse::<Name>().ok().map(|name| name.folded());
    let pair = users.match_indices(',').find_map(|(at, _)| {
        let (white, black) = (users[..at].parse::<Name>().ok()?, users[at + 1..].parse::<Name>().ok()?);
        match [&white, &black].map(|name| Some(name.folded()) == own) {
            [true, _] => Some((ColorChoice::White, black)),
            [_, true] => Some((ColorChoice::Black, white)),
            _ => None,
        }
    });
    pair.ok_or_else(|| ApiError::invalid("users", "name two players, of whom you are one"))
}

pub(super) async fn create_open(
    State(app): State<App>,
    player: Player,
    site: SiteUrl,
    fields: Fields,
) -> Reply<Json<lichess::Challenge>> {
    let mut offer = read_offer(&fields, None)?;
    if let Some(users) = fields.text("users") {
        let (color, opponent) = read_users(users, &player.session.account.name)?;
        (offer.color, offer.opponent) = (color, Some(opponent));
    }
    let shown = translate_one(&app, &player, &site, &challenges::offer(&app, &player, offer).await?).await?;
    let user_ids = shown.dest_user.as_ref().map(|other| {
        let (own, other) = (shown.challenger.id.clone(), other.id.clone());
        if shown.final_color == Color::White { vec![own, other] } else { vec![other, own] }
    });
    let url = Some(shown.url.clone());
    Ok(Json(lichess::Challenge { open: Some(Reserved { user_ids }), url_white: url.clone(), url_black: url, ..shown }))
}

pub(super) async fn list(State(app): State<App>, player: Player, site: SiteUrl) -> Reply<Json<Challenges>> {
    let all = translate(&app, &player, &site, &challenges::open(&app, &player).await?).await?;
    let (outgoing, incoming) = all.into_iter().partition(|challenge| challenge.direction == Some("out"));
    Ok(Json(Challenges { incoming, outgoing }))
}

pub(super) async fn show(
    State(app): State<App>,
    player: Player,
    site: SiteUrl,
    Segment(id): Segment<GameId>,
) -> Reply<Json<lichess::Challenge>> {
    Ok(Json(translate_one(&app, &player, &site, &challenges::find_for(&app, &player, id).await?).await?))
}

pub(super) async fn accept(
    State(app): State<App>,
    player: Player,
    Segment(id): Segment<GameId>,
    fields: Fields,
) -> Reply<Json<Done>> {
    challenges::accept_and_play(&app, &player, id, fields.get::<Color>("color")?.map(Into::into)).await?;
    Ok(Json(Done::OK))
}

pub(super) async fn decline(
    State(app): State<App>,
    player: Player,
    Segment(id): Segment<GameId>,
    fields: Fields,
) -> Reply<Json<Done>> {
    // A reason that is not known is the generic one, or the challenge would stay open.
    challenges::decline(&app, &player, id, fields.get("reason").unwrap_or_default()).await?;
    Ok(Json(Done::OK))
}

pub(super) async fn cancel(
    State(app): State<App>,
    player: Player,
    Segment(id): Segment<GameId>,
    fields: Fields,
) -> Reply<Json<Done>> {
    challenges::call_off(&app, &player, id, fields.text("opponentToken")).await?;
    Ok(Json(Done::OK))
}
