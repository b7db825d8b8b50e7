//! A socket is told what has changed, and a Lichess client the whole state each time. This turns one into the other.

use std::collections::HashSet;

use flagfall_api::{Color, GameView, Mode, ServerMessage, Status};
use flagfall_game::PlayerId;

use crate::{GameLine, OwnGame, Source};

/// One player's picture of one game, kept current from the messages of their subscription.
#[derive(Debug)]
pub struct Mirror {
    game: GameView,
    color: Color,
    /// A new owner repeats the chat.
    said: HashSet<(Color, String)>,
    /// `None` until the first word of it, which ends the subscription's greeting. Chat before that is history.
    is_opponent_present: Option<bool>,
}

impl Mirror {
    pub fn new(game: GameView, player: PlayerId) -> Self {
        Self { color: game.color_of(player), game, said: HashSet::new(), is_opponent_present: None }
    }

    pub fn full(&self) -> GameLine {
        GameLine::full(&self.game)
    }

    pub fn brief(&self, source: Source) -> Box<OwnGame> {
        Box::new(OwnGame::new(&self.game, self.color, source))
    }

    pub fn has_clock(&self) -> bool {
        self.game.time_control.is_some_and(|timing| timing.control().is_some())
    }

    /// Whether the game could be claimed, if the opponent had been away for long enough.
    pub fn waits_for_opponent(&self) -> bool {
        self.game.turn != self.color && (self.game.both_have_moved || self.game.moves.len() >= 2)
    }

    /// Whether its end is about to change ratings. Behind a delay, that happens only when the end is public.
    pub fn awaits_ratings(&self) -> bool {
        let GameView { mode, status, broadcast_delay_s, white, .. } = &self.game;
        *mode == Mode::Rated && *status != Status::Aborted && *broadcast_delay_s == 0 && white.rating_change.is_none()
    }

    pub fn is_over(&self) -> bool {
        self.game.status != Status::Active
    }

    /// Takes a message about this game, and gives the line that tells of it, if it is news.
    pub fn hear(&mut self, message: ServerMessage) -> Option<GameLine> {
        let game = &mut self.game;
        match message {
            ServerMessage::State { game: current, .. } => *game = *current,
            ServerMessage::Move(played) => {
                game.moves.push(played.uci);
                (game.draw_offer, game.takeback_offer) = (game.draw_offer.filter(|&by| by != played.turn), None);
                (game.fen, game.turn, game.clock) = (played.fen, played.turn, played.clock);
                (game.status, game.reason) = (played.status, played.reason);
            }
            ServerMessage::Ended { status, reason, clock, .. } => {
                (game.status, game.reason, game.clock) = (status, Some(reason), clock);
            }
            ServerMessage::Draw { draw_offer, .. } if draw_offer != game.draw_offer => game.draw_offer = draw_offer,
            ServerMessage::Credit { clock, .. } => game.clock = Some(clock),
            ServerMessage::ClockSync { clock, .. } => {
                game.clock = Some(clock);
                return None;
            }
            ServerMessage::Rated { white, black, .. } => {
                (game.white.rating_change, game.black.rating_change) = (Some(white), Some(black));
                return None;
            }
            ServerMessage::Chat { from, text, message_id, .. } => {
                let is_news = self.said.insert((from, message_id)) && self.is_opponent_present.is_some();
                return is_news.then(|| GameLine::ChatLine {
                    room: "player",
                    username: game.side(from).name.clone(),
                    text,
                });
            }
            ServerMessage::Presence { present, claim_in_ms, .. } => {
                let was_present = self.is_opponent_present.replace(present).unwrap_or(true);
                let claim_win_in_seconds = claim_in_ms.map(|ms| ms.div_ceil(1_000));
                return (!present || !was_present)
                    .then_some(GameLine::OpponentGone { gone: !present, claim_win_in_seconds });
            }
            _ => return None,
        }
        if self.is_over() {
            (self.game.draw_offer, self.game.takeback_offer) = (None, None);
        }
        Some(GameLine::state(&self.game))
    }
}
