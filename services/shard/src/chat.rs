//! One game's chat, as its owner remembers it.

use std::collections::VecDeque;

use flagfall_api::{ApiError, ServerMessage};
use flagfall_game::{Color, GameId, Key, Moment};
use flagfall_store::{ChatLine, ERASED_TEXT};

const SHOWN_LINES: usize = 100;
const MAX_LINES_A_SIDE: usize = 500;

#[derive(Default)]
pub(crate) struct Chat {
    latest: VecDeque<ChatLine>,
    /// Of every line so far.
    ids: Vec<(Color, Key)>,
}

pub(crate) enum Said<'a> {
    New(&'a ChatLine),
    /// The line, if it is still among the latest.
    Again(Option<&'a ChatLine>),
}

pub(crate) fn message(line: &ChatLine) -> ServerMessage {
    ServerMessage::Chat {
        game_id: line.game.to_string(),
        from: line.from.into(),
        text: line.text.clone(),
        message_id: line.message_id.clone(),
        at_ms: line.at.0,
    }
}

impl Chat {
    pub fn remember(&mut self, line: ChatLine) -> &ChatLine {
        self.ids.push((line.from, Key::named(&line.message_id)));
        if self.latest.len() == SHOWN_LINES {
            self.latest.pop_front();
        }
        self.latest.push_back(line);
        self.latest.back().expect("it was just added")
    }

    pub fn erase(&mut self, color: Color) {
        self.latest.iter_mut().filter(|line| line.from == color).for_each(|line| line.text = ERASED_TEXT.into());
    }

    pub fn latest(&self) -> impl Iterator<Item = &ChatLine> {
        self.latest.iter()
    }

    pub fn say(
        &mut self,
        game: GameId,
        from: Color,
        text: String,
        message_id: String,
        at: Moment,
    ) -> Result<Said<'_>, ApiError> {
        if self.ids.contains(&(from, Key::named(&message_id))) {
            return Ok(Said::Again(self.latest().find(|line| line.from == from && line.message_id == message_id)));
        }
        if self.ids.iter().filter(|(color, _)| *color == from).count() >= MAX_LINES_A_SIDE {
            let message = format!("You have sent the {MAX_LINES_A_SIDE} messages that a game allows.");
            return Err(ApiError::too_many(MAX_LINES_A_SIDE, message));
        }
        let line = self.latest.back().map_or(0, |last| last.line + 1);
        Ok(Said::New(self.remember(ChatLine { game, line, from, message_id, text, at })))
    }
}
