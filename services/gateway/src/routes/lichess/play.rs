//! Playing a game.

use axum::{Json, extract::State};
use flagfall_api::{ApiError, Code, Color, GameView, Uci};
use flagfall_game::{Action, Answer, GameId, PlayedMove, Setup, StartPosition, UciMove, Variant};
use flagfall_http::{Reply, Segment};
use flagfall_lichess::{Chat, Done, Said};

use super::fields::{Fields, yes_or_no};
use crate::{
    app::{
        App, Player,
        games::{self, ChatLine},
        play::{self, write_from_wished_seat},
    },
    routes::{
        auth::Mover,
        bodies::{Encoded, encode},
    },
};

/// Castling as the king taking its rook, and as a game's record has it.
const CASTLINGS: [(&str, &str); 4] = [("e1h1", "e1g1"), ("e1a1", "e1c1"), ("e8h8", "e8g8"), ("e8a8", "e8c8")];

/// In Chess960 a king may castle without leaving its square, and then step to where the rook was.
fn is_legal_again(game: &GameView, by: Color, uci: UciMove) -> bool {
    let variant = game.variant.into();
    let is_legal = |now: StartPosition| uci.to_move(&now.position(variant)).is_ok();
    variant == Variant::Chess960 && game.turn == by && StartPosition::read(variant, &game.fen).is_ok_and(is_legal)
}

/// Otherwise nobody can play the same move twice in a row, since the first leaves its square empty. So it is a retry.
fn is_last_move(game: &GameView, by: Color, uci: UciMove) -> bool {
    let sent = uci.to_string();
    let last = game.moves.iter().rev().nth(usize::from(game.turn == by));
    last.is_some_and(|last| *last == sent || CASTLINGS.contains(&(&*sent, last))) && !is_legal_again(game, by, uci)
}

pub(super) async fn make_move(
    State(app): State<App>,
    Mover(player): Mover,
    Segment((id, uci)): Segment<(GameId, String)>,
    fields: Fields,
) -> Reply<Json<Done>> {
    let Uci(uci) = uci.try_into().map_err(|cause| ApiError::invalid("move", cause))?;
    let offers_draw = fields.flag("offeringDraw")?;
    // The request has no move number, so it is taken to answer the position that stands.
    let game = play::current(&app, &player, id).await?;
    let color = game.color_of(player.id());
    if is_last_move(&game, color, uci) {
        return Ok(Json(Done::OK));
    }
    if offers_draw && game.draw_offer.is_some_and(|by| by != color) {
        write_from_wished_seat(&app, &player, id, Action::Draw(Answer::Accept)).await?;
        return Ok(Json(Done::OK));
    }
    let played = PlayedMove { ply: game.move_count as u32 + 1, uci, seen: Some(game.seq) };
    if let Err(refusal) = write_from_wished_seat(&app, &player, id, Action::Move(played)).await {
        // A retry may have raced its original.
        let may_have_raced = matches!(refusal.code(), Code::WrongMoveNumber | Code::GameOver);
        if !may_have_raced || !is_last_move(&play::current(&app, &player, id).await?, color, uci) {
            return Err(refusal.into());
        }
    } else if offers_draw {
        // The move stands whatever becomes of the offer: it may have ended the game.
        write_from_wished_seat(&app, &player, id, Action::Draw(Answer::Offer)).await.ok();
    }
    Ok(Json(Done::OK))
}

async fn write(app: &App, player: &Player, game: GameId, action: Action) -> Reply<Json<Done>> {
    write_from_wished_seat(app, player, game, action).await?;
    Ok(Json(Done::OK))
}

pub(super) async fn abort(State(app): State<App>, player: Player, Segment(id): Segment<GameId>) -> Reply<Json<Done>> {
    write(&app, &player, id, Action::Abort).await
}

pub(super) async fn berserk(State(app): State<App>, player: Player, Segment(id): Segment<GameId>) -> Reply<Json<Done>> {
    write(&app, &player, id, Action::Berserk).await
}

pub(super) async fn resign(State(app): State<App>, player: Player, Segment(id): Segment<GameId>) -> Reply<Json<Done>> {
    write(&app, &player, id, Action::Resign).await
}

pub(super) async fn claim(State(app): State<App>, player: Player, Segment(id): Segment<GameId>) -> Reply<Json<Done>> {
    write(&app, &player, id, Action::Claim).await
}

pub(super) async fn claim_draw(
    State(app): State<App>,
    player: Player,
    Segment(id): Segment<GameId>,
) -> Reply<Json<Done>> {
    play::claim_draw(&app, &player, id).await?;
    Ok(Json(Done::OK))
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
    let game = play::current(&app, &player, id).await?;
    let answer = match game.takeback_offer {
        _ if !is_yes => Answer::Decline,
        Some(by) if by != game.color_of(player.id()) => Answer::Accept,
        _ => Answer::Offer,
    };
    write(&app, &player, id, Action::Takeback(answer)).await
}

pub(super) async fn say(
    State(app): State<App>,
    player: Player,
    Segment(id): Segment<GameId>,
    fields: Fields,
) -> Reply<Json<Done>> {
    // A bot greets before its first move, and skips that move on an error. So what cannot be said is dropped.
    if fields.text("room") == Some("spectator") {
        return Ok(Json(Done::OK));
    }
    fields.refuse(&[("room", &["player"], "it is player or spectator")])?;
    play::say_if_allowed(&app, &player, id, &fields.require("text")?).await?;
    Ok(Json(Done::OK))
}

pub(super) async fn chat(State(app): State<App>, player: Player, Segment(id): Segment<GameId>) -> Reply<Encoded> {
    let render = |(setup, lines): (Setup, Vec<ChatLine>), _| {
        let said = lines.into_iter().map(|line| Said { user: setup.seats[line.from].name.clone(), text: line.text });
        encode(&Chat(said.collect()))
    };
    Ok(Encoded(games::chat(&app, &player, id, render).await?))
}
