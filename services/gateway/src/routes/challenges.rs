//! Challenges: to a named player, or by a link to whoever comes first.

use axum::{Json, extract::State, http::StatusCode, response::Response};
use flagfall_api::{
    self as api, ApiError, ChallengeList, ChallengeRequest, ChallengeStatus, ChallengesFrom, Code, ColorChoice, Name,
    ServerMessage,
};
use flagfall_game::{Color, GameId, Mode, Terms};
use flagfall_http::{Body, Reply, Routes, Segment, Shows};
use flagfall_store::{Acceptance, Account, Admission, Challenge, Kind, NewSeat, Relation};

use crate::{
    App, Gateway,
    auth::{Player, Visitor, unauthorized},
    notices,
    starting::check_terms,
};

const OPEN_FOR_MS: u32 = 24 * 3_600_000;
const MAX_OPEN: usize = 100;

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .post("/api/chess/challenges", Shows::NoGame, create)
        .get("/api/chess/challenges", Shows::NoGame, list)
        .get("/api/chess/challenges/{game}", Shows::NoGame, read)
        .post("/api/chess/challenges/{game}/accept", Shows::OwnGames, accept)
        .post("/api/chess/challenges/{game}/decline", Shows::NoGame, decline)
        .post("/api/chess/challenges/{game}/cancel", Shows::NoGame, cancel)
}

fn too_late(status: ChallengeStatus) -> ApiError {
    Code::TooLate.because(format!("This challenge is {}. Make a new one.", <&str>::from(status)))
}

impl Gateway {
    pub(super) fn game_url(&self, id: GameId) -> String {
        format!("{}/game/{id}", self.config.public_url.as_deref().unwrap_or_default())
    }

    fn challenge_view(&self, challenge: &Challenge) -> api::Challenge {
        let Terms { timing, mode, start, broadcast_delay_s, .. } = &challenge.terms;
        api::Challenge {
            challenge_id: challenge.id.to_string(),
            url: self.game_url(challenge.id),
            status: challenge.status,
            challenger: challenge.challenger.1.clone(),
            challenger_rating: challenge.challenger_rating,
            opponent: challenge.opponent.as_ref().map(|(_, opponent)| opponent.clone()),
            time_control: timing.control().map(Into::into),
            mode: (*mode).into(),
            color: challenge.color_choice,
            fen: (!start.is_standard()).then(|| start.to_string()),
            broadcast_delay_s: *broadcast_delay_s,
            expires_at_ms: challenge.expires_at.0,
        }
    }

    pub(super) async fn challenge(&self, id: GameId) -> Result<Challenge, ApiError> {
        let found = self.store.challenge(id, self.clock.now()).await?;
        found.ok_or_else(|| Code::NotFound.because("There is no challenge with this id. Check the link."))
    }

    async fn tell_both(&self, challenge: &Challenge) {
        let message = ServerMessage::Challenge { challenge: Box::new(self.challenge_view(challenge)) };
        let players = [&challenge.challenger].into_iter().chain(&challenge.opponent);
        self.announce(players.map(|(player, _)| notices::message(*player, &message)).collect()).await;
    }

    /// The player of this name, if they take this challenge from this challenger.
    async fn challengeable(&self, name: &Name, by: &Player, mode: Mode) -> Result<Account, ApiError> {
        let opponent = self.account_named(name).await?;
        let relation = self.store.relation(by.caller.player, opponent.id).await?;
        let refusal = match (relation, opponent.challenges_from) {
            _ if opponent.id == by.caller.player => {
                return Err(Code::BadRequest.because("You cannot challenge yourself."));
            }
            _ if opponent.kind == Kind::Guest && mode == Mode::Rated => {
                "This player is a guest, and plays casual games only."
            }
            _ if opponent.admission != Admission::Admitted => "You cannot challenge this player.",
            (Relation::Blocked, _) => "You cannot challenge this player.",
            (Relation::Strangers, ChallengesFrom::Friends) => "This player takes challenges from friends only.",
            (Relation::Friends, _) | (Relation::Strangers, ChallengesFrom::Anyone) => return Ok(opponent),
        };
        Err(Code::Forbidden.because(refusal))
    }

    async fn close_challenge(&self, challenge: Challenge, status: ChallengeStatus) -> Reply<StatusCode> {
        if !self.store.close_challenge(challenge.id, status, self.clock.now()).await? {
            return Err(too_late(self.challenge(challenge.id).await?.status).into());
        }
        self.tell_both(&Challenge { status, ..challenge }).await;
        Ok(StatusCode::NO_CONTENT)
    }
}

async fn create(
    State(app): State<App>,
    player: Player,
    Body(body): Body<ChallengeRequest>,
) -> Reply<(StatusCode, Json<api::Challenge>)> {
    Ok((StatusCode::CREATED, Json(app.challenge_view(&offer(&app, &player, body).await?))))
}

pub(super) async fn offer(app: &Gateway, player: &Player, body: ChallengeRequest) -> Reply<Challenge> {
    let me = player.caller.player;
    let now = app.clock.now();
    let terms = check_terms(Terms {
        timing: body.time_control.map(|wanted| wanted.0).into(),
        mode: body.mode.map_or(Mode::Casual, Into::into),
        start: body.fen.unwrap_or_default().0,
        broadcast_delay_s: body.broadcast_delay_s.unwrap_or_default().0,
        ..Terms::default()
    })?;
    if terms.mode == Mode::Rated {
        player.session.require_account("play rated games")?;
    }
    let opponent = match &body.opponent {
        Some(name) => Some(app.challengeable(name, player, terms.mode).await?),
        None => None,
    };
    if !player.session.is_synthetic() {
        if opponent.is_some() { app.limits.contact(me) } else { app.limits.invitation(me) }?;
        if app.store.open_challenges(me, now).await?.iter().filter(|open| open.challenger.0 == me).count() >= MAX_OPEN {
            return Err(Code::Forbidden
                .because(format!("You may have {MAX_OPEN} open challenges. Cancel one first."))
                .into());
        }
    }
    let (account, ratings) = app.store.rated_account(me).await?.ok_or_else(unauthorized)?;
    let color_choice = body.color.unwrap_or(ColorChoice::Random);
    let challenge = Challenge {
        id: GameId::from_entropy(rand::random()),
        challenger: (me, account.player()),
        challenger_device: player.caller.device,
        challenger_rating: ratings[terms.shown_rating()].shown(),
        opponent: opponent.map(|opponent| (opponent.id, opponent.player())),
        terms,
        color_choice,
        challenger_color: match color_choice {
            ColorChoice::White => Color::White,
            ColorChoice::Black => Color::Black,
            ColorChoice::Random => Color::from_white(rand::random()),
        },
        status: ChallengeStatus::Open,
        expires_at: now + OPEN_FOR_MS,
    };
    app.store.create_challenge(&challenge).await?;
    app.tell_both(&challenge).await;
    Ok(challenge)
}

async fn list(State(app): State<App>, Player { caller, .. }: Player) -> Reply<Json<ChallengeList>> {
    let mut list = ChallengeList { incoming: Vec::new(), outgoing: Vec::new() };
    for challenge in app.store.open_challenges(caller.player, app.clock.now()).await? {
        let side = if challenge.challenger.0 == caller.player { &mut list.outgoing } else { &mut list.incoming };
        side.push(app.challenge_view(&challenge));
    }
    Ok(Json(list))
}

async fn read(State(app): State<App>, _: Visitor, Segment(id): Segment<GameId>) -> Reply<Json<api::Challenge>> {
    Ok(Json(app.challenge_view(&app.challenge(id).await?)))
}

async fn accept(State(app): State<App>, player: Player, Segment(id): Segment<GameId>) -> Reply<Response> {
    take_seat(&app, &player, id).await?;
    app.read_game(id, &Visitor(Some(player))).await
}

/// Succeeds again for the player who has the seat.
pub(super) async fn take_seat(app: &Gateway, player: &Player, id: GameId) -> Reply<()> {
    let me = player.caller.player;
    let mut challenge = app.challenge(id).await?;
    if challenge.challenger.0 == me {
        return Err(Code::Forbidden.because("This is your own challenge. Send its link to your opponent.").into());
    }
    if challenge.opponent.as_ref().is_some_and(|(opponent, _)| *opponent != me) {
        return Err(Code::Forbidden.because("This challenge is meant for another player.").into());
    }
    if challenge.terms.mode == Mode::Rated {
        player.session.require_account("play rated games")?;
    }
    if challenge.status == ChallengeStatus::Open {
        app.check_pair([me, challenge.challenger.0]).await?;
        let seat = NewSeat { player: me, device: Some(player.caller.device) };
        match app.store.accept_challenge(&challenge, seat, app.clock.now()).await? {
            Acceptance::Started(game) => {
                challenge.status = ChallengeStatus::Accepted;
                app.announce(vec![notices::started(game)]).await;
                app.tell_both(&challenge).await;
                return Ok(());
            }
            Acceptance::NotOpen => challenge = app.challenge(id).await?,
        }
    }
    if challenge.status != ChallengeStatus::Accepted {
        return Err(too_late(challenge.status).into());
    }
    if app.store.game(id).await?.is_none_or(|game| game.setup.color_of(me).is_none()) {
        return Err(Code::SeatTaken.because("Someone else has taken this seat. You can watch the game.").into());
    }
    Ok(())
}

pub(super) async fn decline(
    State(app): State<App>,
    Player { caller, .. }: Player,
    Segment(id): Segment<GameId>,
) -> Reply<StatusCode> {
    let challenge = app.challenge(id).await?;
    if challenge.opponent.as_ref().is_some_and(|(opponent, _)| *opponent == caller.player) {
        app.close_challenge(challenge, ChallengeStatus::Declined).await
    } else if challenge.status != ChallengeStatus::Open {
        Err(too_late(challenge.status).into())
    } else {
        Err(Code::Forbidden.because("Only the player whom a challenge names can decline it.").into())
    }
}

pub(super) async fn cancel(
    State(app): State<App>,
    Player { caller, .. }: Player,
    Segment(id): Segment<GameId>,
) -> Reply<StatusCode> {
    let challenge = app.challenge(id).await?;
    if challenge.challenger.0 != caller.player {
        return Err(Code::Forbidden.because("Only the challenger can cancel a challenge.").into());
    }
    app.close_challenge(challenge, ChallengeStatus::Cancelled).await
}
