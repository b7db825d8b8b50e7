//! Rematches. The finished game's owner keeps the offers, and the gateway of whoever agrees starts the new game.
//!
//! A client without a socket sees an offer as a challenge, whose id is that of the game to come.

use flagfall_api::{ApiError, Code, ErrorReason, RematchAction, ServerMessage};
use flagfall_game::{ByColor, Color, DAY_MS, DeviceId, GameId, Origin, Terms};
use flagfall_link::{Ask, Caller, Client, Delivery, Reply};
use flagfall_model::{Challenge, ChallengeStatus, RatingRange};
use flagfall_store::{NewGame, NewSeat, Overlap};

use super::{
    actor::Player,
    attendance,
    error::{Error, Result},
    games,
    gateway::App,
    notices,
    play::{ask_owner, check_not_blocked},
    players, reaching,
    starting::check_room,
};

/// How many of a player's latest games are searched for the one that a rematch follows.
const SEARCHED_GAMES: usize = 100;
/// For how long after a game a new stream still hears of its rematch.
const RECALLED_FOR_MS: u32 = 600_000;

pub async fn act(
    app: &App,
    client: &Client,
    caller: Caller,
    game: GameId,
    action: Option<RematchAction>,
) -> Result<()> {
    match action {
        None => offer(app, Some(client), caller, game, Overlap::Allowed).await,
        Some(RematchAction::Offer) if app.bridge.game(game.rematch()).await?.is_some() => {
            let error = ErrorReason::RematchPlayed.because("This game has had its rematch. Send a challenge instead.");
            Err(error.with_text("game_id", game.rematch()).into())
        }
        Some(RematchAction::Offer) => offer(app, Some(client), caller, game, Overlap::Denied).await,
        Some(RematchAction::Decline) => ask_owner(app, game, Ask::DeclineRematch(caller)).await.map(drop),
    }
}

/// As a challenge does, it may start while one of its players is in another game.
pub(super) async fn accept(app: &App, player: &Player, game: GameId) -> Result<()> {
    offer(app, None, player.caller, game, Overlap::Allowed).await
}

/// The player's last game, if it has only just ended.
pub async fn last_game(app: &App, player: &Player) -> Result<Option<GameId>> {
    let latest = app.directory.latest_games(player.id(), 1).await?.pop();
    Ok(latest.filter(|(_, end)| end.is_some_and(|at| at + RECALLED_FOR_MS > app.clock.now())).map(|(game, _)| game))
}

/// The offer that this side has made after one of the player's games.
pub async fn as_challenge(app: &App, player: &Player, game: GameId, by: Color) -> Result<Challenge> {
    let (setup, _) = games::own(app, player, game).await?;
    let (challenger, ratings) = players::rated(app, setup.seats[by].player).await?;
    let (opponent, _) = players::rated(app, setup.seats[!by].player).await?;
    let (rating, now) = (ratings[setup.terms.shown_rating()], app.clock.now());
    Ok(Challenge {
        id: game.rematch(),
        challenger: challenger.person(),
        // The game's owner knows the device, and ends the offer when that leaves.
        challenger_device: DeviceId(0),
        expires_at: now + DAY_MS,
        challenger_rating: rating.shown(),
        is_provisional: rating.is_provisional(now),
        opponent: Some(opponent.person()),
        is_public: false,
        range: RatingRange::default(),
        terms: Terms { strict: None, ..setup.terms },
        color_choice: Some(!by).into(),
        challenger_color: !by,
        status: ChallengeStatus::Open,
        rematch_of: Some(game),
    })
}

/// The player's rematch with this id, if it is on offer or has started.
pub(super) async fn find(app: &App, player: &Player, id: GameId) -> Result<Option<Challenge>> {
    let latest = app.directory.latest_games(player.id(), SEARCHED_GAMES).await?;
    let Some(&(game, _)) = latest.iter().find(|(game, _)| game.rematch() == id) else { return Ok(None) };
    let row = app.bridge.game(game).await?.filter(|row| row.has_ended);
    let Some(color) = row.and_then(|row| row.setup.color_of(player.id())) else { return Ok(None) };
    if app.bridge.game(id).await?.is_some() {
        return Ok(Some(Challenge {
            status: ChallengeStatus::Accepted,
            ..as_challenge(app, player, game, !color).await?
        }));
    }
    // In a task, so that it ends its subscription even if the request is dropped.
    let standing = tokio::spawn(standing_offer(app.clone(), player.caller, game));
    match standing.await.map_err(|_| ApiError::unavailable())?? {
        Some(by) => as_challenge(app, player, game, by).await.map(Some),
        None => Ok(None),
    }
}

/// An owner tells of an offer at the end of a greeting, so the start of a second greeting shows that there is none.
async fn standing_offer(app: App, caller: Caller, game: GameId) -> Result<Option<Color>> {
    let (client, deliveries) = attendance::connect(&app, caller).await;
    attendance::subscribe(&app, &client, game).await;
    attendance::subscribe(&app, &client, game).await;
    let mut is_greeted = false;
    let standing = loop {
        let Ok(Delivery::Message(json, _)) = deliveries.recv_async().await else {
            break Err(ApiError::unavailable().into());
        };
        match serde_json::from_slice(&json) {
            Ok(ServerMessage::Rematch { offer, .. }) => break Ok(Some(offer.into())),
            Ok(ServerMessage::State { .. }) if is_greeted => break Ok(None),
            Ok(ServerMessage::State { .. }) => is_greeted = true,
            _ => {}
        }
    };
    app.routers.close(&client, false).await;
    standing
}

/// Without a client it only accepts.
async fn offer(app: &App, client: Option<&Client>, caller: Caller, game: GameId, overlap: Overlap) -> Result<()> {
    let shards = reaching::shards(app, game).await?;
    let offered = async {
        check_not_blocked(app, caller, game).await?;
        match shards.ask(game, Ask::Rematch(caller)).await {
            Reply::Done(_) => {
                let Some(client) = client else {
                    shards.tell(game, Ask::DeclineRematch(caller)).await;
                    return Err(Error::challenge_closed(ChallengeStatus::Cancelled));
                };
                // The offer lapses with its socket, so the owner must know of that socket.
                reaching::client(app, client, game).await?.follow(game, Ask::DeclineRematch(caller)).await;
                Ok(())
            }
            Reply::Refused { error, .. } => Err(error.into()),
            Reply::Rematch(devices) => {
                // Far from the directory, this can take longer than the socket waits for its errand.
                let app = app.clone();
                let started = tokio::spawn(async move { start(&app, game, devices, overlap).await });
                started.await.map_err(|_| ApiError::unavailable())?
            }
        }
    };
    let offered = offered.await;
    // Or the other side would wait for a game that cannot start. After any other failure, asking again may start it.
    if offered.as_ref().is_err_and(|error| matches!(error.code(), Code::Forbidden | Code::AlreadyPlaying)) {
        shards.tell(game, Ask::DeclineRematch(caller)).await;
    }
    offered
}

/// Safe to repeat, because the new game's id follows from the old one's.
async fn start(app: &App, of: GameId, devices: ByColor<DeviceId>, overlap: Overlap) -> Result<()> {
    check_room(app)?;
    let setup = app.bridge.game(of).await?.ok_or_else(ApiError::no_such_game)?.setup;
    let seats =
        ByColor::new_with(|color| NewSeat { player: setup.seats[!color].player, device: Some(devices[!color]) });
    let game = NewGame {
        id: of.rematch(),
        seats,
        terms: Terms { strict: None, ..setup.terms },
        origin: Origin::Rematch,
        tag: None,
        regions: Vec::new(),
    };
    app.bridge.catch_up(&[of]).await;
    notices::started(app, app.bridge.start_rematch(game, overlap, app.clock.now()).await?).await;
    Ok(())
}
