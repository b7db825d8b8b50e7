//! Challenges: to a named player, or to whoever comes first, by a link or from the lobby.

use flagfall_api::{self as api, ApiError, Code, ErrorReason, ServerMessage};
use flagfall_game::{Action, Color, DAY_MS, GameId, Mode, Moment, Outcome, Reason, Terms};
use flagfall_link::Ask;
use flagfall_model::{
    Challenge, ChallengeStatus, ColorChoice, DeclineReason, Kind, Name, Person, RatingRange, TokenScope, Wish,
};
use flagfall_store::{NewSeat, TokenHash};

use super::{
    actor::Player,
    error::{Error, Result},
    format_level, games,
    gateway::App,
    notices, play, players, rematch,
    sessions::unauthorized,
    starting::{check_mode, check_opponent, check_room, checked_terms},
};

const OPEN_FOR_MS: u32 = DAY_MS;
const LONGEST_OPEN_MS: u32 = 14 * DAY_MS;

pub struct Offer {
    pub terms: Terms,
    pub color: ColorChoice,
    /// Without one, anyone with the link may accept.
    pub opponent: Option<Name>,
    pub is_public: bool,
    pub range: RatingRange,
    /// By default in a day, or for correspondence in two weeks.
    pub expires_at: Option<Moment>,
}

async fn check_audience(app: &App, Offer { opponent, is_public, range, .. }: &Offer) -> Result<()> {
    if !is_public && *range == RatingRange::default() {
        Ok(())
    } else if opponent.is_some() {
        Err(ApiError::invalid("opponent", "a challenge that is public or has a range of ratings names nobody").into())
    } else if range.max.is_some_and(|max| !range.admits(max)) {
        Err(ApiError::invalid("rating_max", "it must not be below rating_min").into())
    } else {
        format_level::require(app).await
    }
}

async fn check_range(app: &App, player: &Player, Challenge { range, terms, .. }: &Challenge) -> Result<()> {
    if *range == RatingRange::default() {
        return Ok(());
    }
    let rating = players::rated(app, player.id()).await?.1[terms.shown_rating()].shown();
    let refusal =
        || ErrorReason::RatingRange.because(format!("Your rating of {rating} is outside this challenge's range."));
    Ok(range.admits(rating).then_some(()).ok_or_else(refusal)?)
}

fn not_yours(message: &str) -> Error {
    ErrorReason::NotYourChallenge.because(message).into()
}

async fn tell_both(app: &App, challenge: &Challenge) {
    let shown = api::Challenge::new(challenge, app.config.game_url(challenge.id));
    let players = [Some(challenge.challenger.id), challenge.opponent.as_ref().map(|opponent| opponent.id)];
    notices::tell(app, players.into_iter().flatten(), &ServerMessage::Challenge { challenge: Box::new(shown) }).await;
}

pub async fn find(app: &App, id: GameId) -> Result<Challenge> {
    app.directory.challenge(id, app.clock.now()).await?.ok_or_else(no_such_challenge)
}

fn no_such_challenge() -> Error {
    ErrorReason::NoSuchChallenge.because("There is no challenge with this id. Check the link.").into()
}

/// It may also be the offer of a rematch of one of this player's games.
pub async fn find_for(app: &App, player: &Player, id: GameId) -> Result<Challenge> {
    match app.directory.challenge(id, app.clock.now()).await? {
        Some(challenge) => Ok(challenge),
        None => rematch::find(app, player, id).await?.ok_or_else(no_such_challenge),
    }
}

/// Those from and to this player, newest first.
pub async fn open(app: &App, player: &Player) -> Result<Vec<Challenge>> {
    Ok(app.directory.open_challenges(player.id(), app.clock.now()).await?)
}

pub async fn why_declined(app: &App, challenge: &Challenge) -> Result<Option<DeclineReason>> {
    Ok(match challenge.status {
        ChallengeStatus::Declined => Some(app.directory.decline_reason(challenge.id).await?),
        _ => None,
    })
}

async fn opponent(app: &App, player: &Player, name: &Name, mode: Mode) -> Result<Person> {
    let opponent = players::named(app, name).await?;
    if opponent.id == player.id() {
        Err(ErrorReason::OwnName.because("You cannot challenge yourself.").into())
    } else {
        check_opponent(&opponent, mode).map(|()| opponent.person())
    }
}

pub async fn offer(app: &App, player: &Player, offer: Offer) -> Result<Challenge> {
    check_audience(app, &offer).await?;
    let Offer { terms, color, opponent: name, is_public, range, expires_at } = offer;
    if expires_at.is_some_and(|at| at <= app.clock.now() || at > app.clock.now() + LONGEST_OPEN_MS) {
        return Err(ApiError::invalid("expiresAt", "give a time within the next 14 days, in milliseconds").into());
    }
    let terms = checked_terms(app, terms).await?;
    check_mode(player, terms.mode)?;
    let opponent = match &name {
        Some(name) => Some(opponent(app, player, name, terms.mode).await?),
        None => None,
    };
    if !player.session.is_synthetic() {
        if opponent.is_some() { app.limits.contact(player.id()) } else { app.limits.invitation(player.id()) }?;
    }
    let (account, ratings) = app.directory.rated_account(player.id()).await?.ok_or_else(unauthorized)?;
    let now = app.clock.now();
    let rating = ratings[terms.shown_rating()];
    let open_for_ms = if terms.timing.is_correspondence() { LONGEST_OPEN_MS } else { OPEN_FOR_MS };
    let challenge = Challenge {
        id: GameId::from_entropy(rand::random()),
        challenger: account.person(),
        challenger_device: player.caller.device,
        challenger_rating: rating.shown(),
        is_provisional: account.kind == Kind::Member && rating.is_provisional(now),
        opponent,
        is_public,
        range,
        terms,
        color_choice: color,
        challenger_color: color.color().unwrap_or_else(|| Color::from_white(rand::random())),
        status: ChallengeStatus::Open,
        expires_at: expires_at.unwrap_or(now + open_for_ms),
        rematch_of: None,
    };
    app.directory.create_challenge(&challenge, now).await?;
    tell_both(app, &challenge).await;
    Ok(challenge)
}

/// Succeeds again for the player who has the seat.
pub async fn accept(app: &App, player: &Player, id: GameId) -> Result<()> {
    take_seat(app, player, find(app, id).await?).await
}

/// For a client that then waits for the game to start, and so must not be told yes of one that is over. With a
/// colour, only that seat is taken.
pub async fn accept_and_play(app: &App, player: &Player, id: GameId, color: Option<Color>) -> Result<()> {
    let challenge = find_for(app, player, id).await?;
    if color == Some(challenge.challenger_color) {
        return Err(ApiError::invalid("color", "the challenger has that seat").into());
    }
    if challenge.status == ChallengeStatus::Accepted && app.bridge.game(id).await?.is_some_and(|game| game.has_ended) {
        return Err(Error::challenge_closed(challenge.status));
    }
    take_seat(app, player, challenge).await
}

async fn take_seat(app: &App, player: &Player, mut challenge: Challenge) -> Result<()> {
    let id = challenge.id;
    if challenge.challenger.id == player.id() {
        return Err(ErrorReason::OwnChallenge
            .because("This is your own challenge. Send its link to your opponent.")
            .into());
    }
    if challenge.opponent.as_ref().is_some_and(|opponent| opponent.id != player.id()) {
        return Err(not_yours("This challenge is meant for another player."));
    }
    check_mode(player, challenge.terms.mode)?;
    if challenge.status == ChallengeStatus::Open {
        if let Some(game) = challenge.rematch_of {
            return rematch::accept(app, player, game).await;
        }
        check_range(app, player, &challenge).await?;
        check_room(app)?;
        let seat = NewSeat { player: player.id(), device: Some(player.caller.device) };
        if let Some(game) = app.bridge.accept_challenge(&challenge, seat, app.clock.now()).await? {
            notices::started(app, [game]).await;
            tell_both(app, &Challenge { status: ChallengeStatus::Accepted, ..challenge }).await;
            return Ok(());
        }
        challenge = find(app, id).await?;
    }
    if challenge.status != ChallengeStatus::Accepted {
        return Err(Error::challenge_closed(challenge.status));
    }
    if app.bridge.game(id).await?.is_none_or(|game| game.setup.color_of(player.id()).is_none()) {
        return Err(Code::SeatTaken.because("Someone else has taken this seat. You can watch the game.").into());
    }
    Ok(())
}

/// Takes the oldest public challenge on just these terms that the player may and wishes to, or else posts one. Gives
/// its id.
pub async fn take_or_offer(app: &App, player: &Player, terms: Terms, Wish { range, color }: Wish) -> Result<GameId> {
    let suits =
        |it: &&Challenge| it.terms == terms && range.admits(it.challenger_rating) && color != Some(it.challenger_color);
    let listed = app.directory.public_challenges(app.clock.now()).await?;
    for challenge in listed.iter().rev().filter(suits) {
        match accept(app, player, challenge.id).await {
            Err(error) if error.code() != Code::Unavailable => {}
            taken => return taken.map(|()| challenge.id),
        }
    }
    let posted = Offer { terms, color: color.into(), opponent: None, is_public: true, range, expires_at: None };
    Ok(offer(app, player, posted).await?.id)
}

pub async fn decline(app: &App, player: &Player, id: GameId, reason: Option<DeclineReason>) -> Result<()> {
    let challenge = find_for(app, player, id).await?;
    if challenge.opponent.as_ref().is_some_and(|opponent| opponent.id == player.id()) {
        close(app, player, challenge, ChallengeStatus::Declined, reason).await
    } else if challenge.status != ChallengeStatus::Open {
        Err(Error::challenge_closed(challenge.status))
    } else {
        Err(not_yours("Only the player whom a challenge names can decline it."))
    }
}

async fn own(app: &App, player: &Player, id: GameId) -> Result<Challenge> {
    let challenge = find_for(app, player, id).await?;
    if challenge.challenger.id != player.id() {
        return Err(not_yours("Only the challenger can cancel a challenge."));
    }
    Ok(challenge)
}

pub async fn cancel(app: &App, player: &Player, id: GameId) -> Result<()> {
    close(app, player, own(app, player, id).await?, ChallengeStatus::Cancelled, None).await
}

/// Cancels the challenge, or aborts its game: until both have moved, or with the opponent's token at any time.
pub async fn call_off(app: &App, player: &Player, id: GameId, opponents_token: Option<&str>) -> Result<()> {
    let refusal = match cancel(app, player, id).await {
        Err(refusal) if refusal.code() == Code::TooLate => refusal,
        done => return done,
    };
    match (find_for(app, player, id).await?.status, opponents_token) {
        (ChallengeStatus::Cancelled, _) => Ok(()),
        (ChallengeStatus::Accepted, None) => play::write_from_wished_seat(app, player, id, Action::Abort).await,
        (ChallengeStatus::Accepted, Some(token)) => {
            let (setup, color) = games::own(app, player, id).await?;
            let holders = app.directory.authenticate(&[TokenHash::of(token)]).await?;
            let mut opponents = holders.values().filter(|(_, account)| account.id == setup.seats[!color].player);
            if !opponents.any(|(token, _)| token.allows(&[TokenScope::ChallengeWrite])) {
                return Err(ApiError::invalid(
                    "opponentToken",
                    "it must be your opponent's, with the scope challenge:write",
                )
                .into());
            }
            play::ask_owner(app, id, Ask::Adjudicate(Outcome::without_winner(Reason::Aborted), None)).await.map(drop)
        }
        _ => Err(refusal),
    }
}

async fn close(
    app: &App,
    player: &Player,
    challenge: Challenge,
    status: ChallengeStatus,
    reason: Option<DeclineReason>,
) -> Result<()> {
    if let Some(game) = challenge.rematch_of {
        return match challenge.status {
            ChallengeStatus::Open => play::ask_owner(app, game, Ask::DeclineRematch(player.caller)).await.map(drop),
            status => Err(Error::challenge_closed(status)),
        };
    }
    if !app.directory.close_challenge(challenge.id, status, reason, app.clock.now()).await? {
        return Err(Error::challenge_closed(find(app, challenge.id).await?.status));
    }
    tell_both(app, &Challenge { status, ..challenge }).await;
    Ok(())
}
