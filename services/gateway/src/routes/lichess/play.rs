//! Playing a game, and exporting it.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, header::ACCEPT},
    response::{IntoResponse, Response},
};
use flagfall_api::{
    ApiError, ChatText, Code, Color, GameView, Uci, Write, from_json,
    lichess::{Chat, Done, Export, Said},
    pgn,
};
use flagfall_game::{Action, Answer, GameId, PlayedMove, Rejection, UciMove};
use flagfall_http::{Reply, Segment};
use flagfall_link::{Ask, Caller};
use flagfall_store::CellStore;

use super::{
    DONE,
    fields::{Fields, yes_or_no},
};
use crate::{
    App, Gateway,
    auth::{Mover, Player, Visitor},
    owner::command,
    routes::Pgn,
};

/// Castling as the king taking its rook, and as a game's record has it.
const CASTLINGS: [(&str, &str); 4] = [("e1h1", "e1g1"), ("e1a1", "e1c1"), ("e8h8", "e8g8"), ("e8a8", "e8c8")];

impl Gateway {
    async fn current(&self, game: GameId, caller: Caller) -> Result<GameView, ApiError> {
        from_json(&self.ask_owner(game, Ask::Read(caller)).await?).map_err(|_| ApiError::unavailable())
    }

    /// These clients cannot ask for a takeover. Opening the game's stream does it for them, at their next write,
    /// unless another device has taken the seat since.
    async fn act(&self, game: GameId, caller: Caller, action: Action) -> Result<(), ApiError> {
        let send =
            |action, epoch| self.ask_owner(game, command(caller, &Write { action, idempotency_key: None, epoch }, 0));
        match send(action, None).await {
            Err(refusal) if refusal.code == Code::NotLeaseHolder => {
                let held =
                    || refusal.code.because("Another device holds this seat. Open the game's stream to take it.");
                let epoch = self.store.seat_wish(game, caller.device).await?.ok_or_else(held)?;
                let taken = send(Action::Takeover, Some(epoch)).await;
                taken.map_err(|error| if error.code == Code::StaleEpoch { held() } else { error })?;
                send(action, None).await.map(drop)
            }
            answer => answer.map(drop),
        }
    }
}

/// Nobody can play the same move twice in a row, since the first leaves its square empty. So this one is a retry.
fn is_last_move(game: &GameView, by: Color, uci: UciMove) -> bool {
    let sent = uci.to_string();
    let last = game.moves.iter().rev().nth(usize::from(game.turn == by));
    last.is_some_and(|last| *last == sent || CASTLINGS.contains(&(&*sent, last)))
}

pub(super) async fn make_move(
    State(app): State<App>,
    Mover(Player { caller, .. }): Mover,
    Segment((id, uci)): Segment<(GameId, String)>,
    fields: Fields,
) -> Reply<Json<Done>> {
    let Uci(uci) = uci.try_into().map_err(|cause| Code::BadRequest.because(format!("Correct the move: {cause}.")))?;
    let offers_draw = fields.flag("offeringDraw")?;
    // The request has no move number, so it is taken to answer the position that stands.
    let game = app.current(id, caller).await?;
    let color = game.color_of(caller.player);
    if is_last_move(&game, color, uci) {
        return Ok(DONE);
    }
    if offers_draw && game.draw_offer.is_some_and(|by| by != color) {
        app.act(id, caller, Action::Draw(Answer::Accept)).await?;
        return Ok(DONE);
    }
    let played = PlayedMove { ply: game.move_count as u32 + 1, uci, seen: Some(game.seq) };
    if let Err(refusal) = app.act(id, caller, Action::Move(played)).await {
        // A retry may have raced its original.
        let may_have_raced = matches!(refusal.code, Code::WrongMoveNumber | Code::GameOver);
        if !may_have_raced || !is_last_move(&app.current(id, caller).await?, color, uci) {
            return Err(refusal.into());
        }
    } else if offers_draw {
        // The move stands whatever becomes of the offer: it may have ended the game.
        app.act(id, caller, Action::Draw(Answer::Offer)).await.ok();
    }
    Ok(DONE)
}

async fn write(app: &Gateway, player: &Player, game: GameId, action: Action) -> Reply<Json<Done>> {
    app.act(game, player.caller, action).await?;
    Ok(DONE)
}

pub(super) async fn abort(State(app): State<App>, player: Player, Segment(id): Segment<GameId>) -> Reply<Json<Done>> {
    write(&app, &player, id, Action::Abort).await
}

pub(super) async fn resign(State(app): State<App>, player: Player, Segment(id): Segment<GameId>) -> Reply<Json<Done>> {
    write(&app, &player, id, Action::Resign).await
}

pub(super) async fn claim(State(app): State<App>, player: Player, Segment(id): Segment<GameId>) -> Reply<Json<Done>> {
    write(&app, &player, id, Action::Claim).await
}

pub(super) async fn draw(
    State(app): State<App>,
    player: Player,
    Segment((id, answer)): Segment<(GameId, String)>,
) -> Reply<Json<Done>> {
    // Two offers make a draw, so an offer also accepts.
    let answer = if yes_or_no("answer", &answer)? { Answer::Offer } else { Answer::Decline };
    write(&app, &player, id, Action::Draw(answer)).await
}

pub(super) async fn takeback(
    State(app): State<App>,
    player: Player,
    Segment((id, answer)): Segment<(GameId, String)>,
) -> Reply<Json<Done>> {
    let is_yes = yes_or_no("answer", &answer)?;
    let game = app.current(id, player.caller).await?;
    let answer = match game.takeback_offer {
        _ if !is_yes => Answer::Decline,
        Some(by) if by != game.color_of(player.caller.player) => Answer::Accept,
        _ => Answer::Offer,
    };
    write(&app, &player, id, Action::Takeback(answer)).await
}

pub(super) async fn say(
    State(app): State<App>,
    Player { caller, .. }: Player,
    Segment(id): Segment<GameId>,
    fields: Fields,
) -> Reply<Json<Done>> {
    // A bot greets before its first move, and skips that move on an error. So what cannot be said is dropped.
    if fields.text("room") == Some("spectator") {
        return Ok(DONE);
    }
    let text = fields.require::<ChatText>("text")?.to_string();
    match app.check_may_chat(caller.player).await {
        Err(refusal) if refusal.code == Code::Forbidden => return Ok(DONE),
        checked => checked?,
    }
    app.limits.contact(caller.player)?;
    let message_id = hex::encode(rand::random::<[u8; 12]>());
    app.ask_owner(id, Ask::Chat { caller, text, message_id }).await?;
    Ok(DONE)
}

pub(super) async fn chat(State(app): State<App>, player: Player, Segment(id): Segment<GameId>) -> Reply<Json<Chat>> {
    let setup = app.store.game(id).await?.ok_or_else(ApiError::no_such_game)?.setup;
    setup.color_of(player.caller.player).ok_or(Rejection::NotAPlayer)?;
    let lines = app.store.chats(&[id]).await?.into_iter();
    Ok(Json(Chat(lines.map(|line| Said { user: setup.seats[line.from].name.clone(), text: line.text }).collect())))
}

pub(super) async fn export(
    State(app): State<App>,
    visitor: Visitor,
    Segment(id): Segment<GameId>,
    headers: HeaderMap,
) -> Reply<Response> {
    let visible = app.read_log(id, &visitor).await?;
    let wants_json = headers.get(ACCEPT).and_then(|accept| accept.to_str().ok()).is_some_and(|it| it.contains("json"));
    Ok(if wants_json {
        Json(Export::new(&visible, app.clock.now())).into_response()
    } else {
        Pgn(pgn::write(&visible)).into_response()
    })
}
