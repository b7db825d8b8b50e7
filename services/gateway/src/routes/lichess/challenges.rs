//! Challenges.

use axum::{Json, extract::State};
use flagfall_api::{
    self as api, ApiError, ChallengeRequest, ChallengeStatus, Code, Fen, Name, WantedTimeControl,
    lichess::{self, Challenges, Done, Named, Terms},
};
use flagfall_game::{GameId, TimeControl};
use flagfall_http::{Reply, Segment};
use flagfall_store::{Account, Challenge, Ratings};
use futures::future::try_join_all;

use super::{DONE, fields::Fields};
use crate::{App, Gateway, auth::Player, routes::challenges as own};

impl Gateway {
    pub(super) async fn lichess_challenge(&self, challenge: &Challenge) -> Result<lichess::Challenge, ApiError> {
        Ok(self.lichess_challenges(std::slice::from_ref(challenge)).await?.remove(0))
    }

    async fn lichess_challenges(&self, challenges: &[Challenge]) -> Result<Vec<lichess::Challenge>, ApiError> {
        let opponent = |challenge: &Challenge| challenge.opponent.as_ref().map(|&(id, _)| id);
        let accounts = self.store.rated_accounts(&Vec::from_iter(challenges.iter().filter_map(opponent))).await?;
        let shown = challenges.iter().map(|it| self.translate(it, opponent(it).and_then(|id| accounts.get(&id))));
        try_join_all(shown).await
    }

    async fn translate(
        &self,
        challenge: &Challenge,
        dest_user: Option<&(Account, Ratings)>,
    ) -> Result<lichess::Challenge, ApiError> {
        let Challenge { id, terms, status, .. } = challenge;
        let reason =
            if *status == ChallengeStatus::Declined { Some(self.store.decline_reason(*id).await?) } else { None };
        let fen = (!terms.start.is_standard()).then(|| terms.start.to_string());
        Ok(lichess::Challenge {
            id: id.to_string(),
            url: self.game_url(*id),
            status: match status {
                ChallengeStatus::Open => "created",
                ChallengeStatus::Accepted => "accepted",
                ChallengeStatus::Declined => "declined",
                ChallengeStatus::Cancelled | ChallengeStatus::Expired => "canceled",
            },
            challenger: Named::rated(&challenge.challenger.1, challenge.challenger_rating),
            dest_user: dest_user.map(|(it, ratings)| Named::rated(&it.player(), ratings[terms.shown_rating()].shown())),
            terms: Terms::new(terms.mode.into(), terms.timing.speed().map(Into::into), fen.as_deref()),
            time_control: terms.timing.control().map(api::TimeControl::from).into(),
            color: challenge.color_choice,
            final_color: challenge.challenger_color.into(),
            decline_reason: reason.map(|reason| reason.sentence()),
            decline_reason_key: reason.map(|reason| <&str>::from(reason).into()),
        })
    }
}

pub(super) fn time_control(base_s: f64, increment_s: f64) -> Result<WantedTimeControl, ApiError> {
    let control = format!("{}+{increment_s}", base_s / 60.0).parse::<TimeControl>();
    control.map(WantedTimeControl).map_err(|cause| Code::BadRequest.because(format!("Correct the clock: {cause}.")))
}

async fn offer(app: &Gateway, player: &Player, to: Option<Name>, fields: Fields) -> Reply<Json<lichess::Challenge>> {
    let time_control = match (fields.get("clock.limit")?, fields.get("clock.increment")?) {
        (None, None) => None,
        (base_s, increment_s) => Some(time_control(base_s.unwrap_or(0.0), increment_s.unwrap_or(0.0))?),
    };
    let request = ChallengeRequest {
        time_control,
        mode: Some(fields.mode()?),
        color: fields.get("color")?,
        opponent: to,
        fen: fields.get("fen")?.map(Fen),
        broadcast_delay_s: None,
    };
    Ok(Json(app.lichess_challenge(&own::offer(app, player, request).await?).await?))
}

pub(super) async fn create(
    State(app): State<App>,
    player: Player,
    Segment(name): Segment<Name>,
    fields: Fields,
) -> Reply<Json<lichess::Challenge>> {
    if name.is_reserved() {
        return Err(Code::BadRequest.because("This site has no engine to challenge. Challenge a bot by name.").into());
    }
    offer(&app, &player, Some(name), fields).await
}

pub(super) async fn create_open(
    State(app): State<App>,
    player: Player,
    fields: Fields,
) -> Reply<Json<lichess::Challenge>> {
    offer(&app, &player, None, fields).await
}

pub(super) async fn list(State(app): State<App>, Player { caller, .. }: Player) -> Reply<Json<Challenges>> {
    let mut list = Challenges::default();
    let open = app.store.open_challenges(caller.player, app.clock.now()).await?;
    for (challenge, shown) in open.iter().zip(app.lichess_challenges(&open).await?) {
        if challenge.challenger.0 == caller.player { &mut list.outgoing } else { &mut list.incoming }.push(shown);
    }
    Ok(Json(list))
}

pub(super) async fn accept(State(app): State<App>, player: Player, Segment(id): Segment<GameId>) -> Reply<Json<Done>> {
    own::take_seat(&app, &player, id).await.map(|()| DONE)
}

pub(super) async fn decline(app: State<App>, player: Player, id: Segment<GameId>, fields: Fields) -> Reply<Json<Done>> {
    let challenge = app.challenge(id.0).await?;
    // First, so that it is there when the challenger is told. A reason that is not known is the generic one.
    if challenge.opponent.is_some_and(|(opponent, _)| opponent == player.caller.player)
        && let Ok(Some(reason)) = fields.get("reason")
    {
        app.store.note_decline_reason(challenge.id, reason).await?;
    }
    own::decline(app, player, id).await.map(|_| DONE)
}

pub(super) async fn cancel(app: State<App>, player: Player, id: Segment<GameId>) -> Reply<Json<Done>> {
    own::cancel(app, player, id).await.map(|_| DONE)
}
