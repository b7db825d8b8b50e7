//! Playing: what goes to a game's owner, from a socket or a route alike. The owner decides, and answers in JSON.

use bytes::Bytes;
use flagfall_api::{ApiError, ClientId, Code, Conditional, ErrorReason, GameView, Write, from_json};
use flagfall_game::{Action, Command, GameId, Key};
use flagfall_link::{Ask, Caller, Client, Delivery, Echo, Reply};
use flagfall_model::{ChatText, PHRASES};
use flagfall_store::Denial;
use tokio::time::Instant;

use super::{actor::Player, error::Result, format_level, gateway::App, reaching, settings};

/// In a game's JSON. Reading it costs its player as much as replaying that many events would.
const BYTES_A_PLY: usize = 14;

/// How much of a turn was spent on the way to its player and back.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Lag {
    /// What the player could have caused. Its credit is capped.
    pub players_ms: u32,
    /// What they could not. All of it is given back.
    pub services_ms: u32,
}

/// A write without a key gets a random one, so that sending it again to a new owner cannot apply it twice.
fn command(Caller { player, device }: Caller, write: &Write, round_trip_ms: u32) -> Ask {
    let key = write.idempotency_key.as_ref().map_or_else(|| Key(rand::random()), ClientId::key);
    Ask::Command(Command { player, device, key, epoch: write.epoch, round_trip_ms, action: write.action })
}

pub(super) async fn ask_owner(app: &App, game: GameId, ask: Ask) -> Result<Bytes> {
    match reaching::shards(app, game).await?.ask(game, ask).await {
        Reply::Done(json) => Ok(json),
        Reply::Refused { error, .. } => Err(error.into()),
        Reply::Rematch(_) => unreachable!("only a wish for a rematch is answered so"),
    }
}

/// The game as its owner has it, for choosing the next command.
pub async fn current(app: &App, player: &Player, game: GameId) -> Result<GameView> {
    let json = app.readers.meter(player.payer(), BYTES_A_PLY, ask_owner(app, game, Ask::Read(player.caller))).await?;
    Ok(from_json(&json).map_err(|_| ApiError::unavailable())?)
}

/// HTTP has no round trip that we could measure, so it earns no lag credit.
pub async fn write(app: &App, player: &Player, game: GameId, write: &Write) -> Result<Bytes> {
    ask_owner(app, game, command(player.caller, write, 0)).await
}

/// The player's conditional moves as JSON, after any new ones have replaced them.
pub async fn conditional(app: &App, player: &Player, game: GameId, new: Option<Conditional>) -> Result<Bytes> {
    let caller = player.caller;
    let replace = |new: Conditional| Ask::Prepare { caller, ply: new.move_number, lines: new.lines() };
    ask_owner(app, game, new.map_or(Ask::Prepared(caller), replace)).await
}

/// The answer comes among the socket's deliveries.
pub async fn write_on_socket(
    app: &App,
    client: &Client,
    caller: Caller,
    game: GameId,
    write: &Write,
    lag: Lag,
    echo: Echo,
) {
    let began = Instant::now();
    match reaching::client(app, client, game).await {
        Ok(client) => {
            let late_ms = lag.services_ms.saturating_add(began.elapsed().as_millis() as u32);
            client.ask_late(game, command(caller, write, lag.players_ms), echo, late_ms).await;
        }
        Err(error) => client.offer(Delivery::Refusal(Box::new((game, echo, error.0)))),
    }
}

/// For a client that cannot ask for a takeover: it gets the seat at its next write.
pub async fn wish_for_seat(app: &App, player: &Player, game: GameId, epoch: u32) -> Result<()> {
    Ok(app.directory.note_seat_wish(game, player.caller.device, epoch).await?)
}

/// Takes the seat first if this device has wished for it, unless another has taken it since.
pub async fn write_from_wished_seat(app: &App, player: &Player, game: GameId, action: Action) -> Result<()> {
    let send = async |action, epoch| write(app, player, game, &Write { action, idempotency_key: None, epoch }).await;
    match send(action, None).await {
        Err(refusal) if refusal.code() == Code::NotLeaseHolder => {
            let held =
                || Code::NotLeaseHolder.because("Another device holds this seat. Open the game's stream to take it.");
            let epoch = app.directory.seat_wish(game, player.caller.device).await?.ok_or_else(held)?;
            let taken = send(Action::Takeover, Some(epoch)).await;
            taken.map_err(|error| if error.code() == Code::StaleEpoch { held().into() } else { error })?;
            send(action, None).await.map(drop)
        }
        answer => answer.map(drop),
    }
}

/// A shard of an older release would take it for the claim of a win.
pub async fn claim_draw(app: &App, player: &Player, game: GameId) -> Result<()> {
    format_level::require(app).await?;
    write_from_wished_seat(app, player, game, Action::ClaimDraw).await
}

pub(super) async fn check_not_blocked(app: &App, caller: Caller, game: GameId) -> Result<()> {
    if app.directory.is_blocked_in(game, caller.player).await? {
        return Err(Denial::Blocked.into());
    }
    Ok(())
}

/// It asks the database each time, so that a mute or a block also silences the sockets that are open.
async fn chat_line(app: &App, caller: Caller, game: GameId, text: &ChatText, message_id: String) -> Result<Ask> {
    let site = settings::known(app)?;
    if !site.settings.chat {
        return Err(ErrorReason::ChatOff.because("Chat is switched off on this site.").into());
    } else if site.settings.phrases_only && !PHRASES.contains(&text.as_str()) {
        return Err(ErrorReason::PhrasesOnly.because("Say one of the phrases in `GET /api/site`.").into());
    } else if site.words.finds(text.as_str()) {
        return Err(ErrorReason::Screened.because("This site does not allow one of those words.").into());
    }
    if app.directory.is_muted(caller.player).await? {
        return Err(ErrorReason::Muted.because("The site's administrator has muted you.").into());
    }
    check_not_blocked(app, caller, game).await?;
    Ok(Ask::Chat { caller, text: text.to_string(), message_id })
}

/// The socket has counted it against the player's rate.
pub async fn say_on_socket(
    app: &App,
    client: &Client,
    caller: Caller,
    game: GameId,
    text: &ChatText,
    id: ClientId,
) -> Result<()> {
    let line = chat_line(app, caller, game, text, id.to_string()).await?;
    reaching::client(app, client, game).await?.ask(game, line, Echo::MessageId(id)).await;
    Ok(())
}

/// Drops a line that the player may not say, with no error.
pub async fn say_if_allowed(app: &App, player: &Player, game: GameId, text: &ChatText) -> Result<()> {
    match chat_line(app, player.caller, game, text, hex::encode(rand::random::<[u8; 12]>())).await {
        Err(refusal) if refusal.code() == Code::Forbidden => Ok(()),
        line => {
            app.limits.contact(player.id())?;
            ask_owner(app, game, line?).await.map(drop)
        }
    }
}
