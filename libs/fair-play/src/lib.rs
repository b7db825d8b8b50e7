//! Evidence that a player had an engine's help, by the method of `docs/fair-play.md`. It gives no verdict, and does no
//! I/O: the engine's answers are handed in.
//!
//! [`Game::turns`] are [`review`]ed with an engine. The [`Model`] of honest play weighs one player's moves into
//! [`Evidence`], which adds up over their games and gives an [`Assessment`].

mod assessment;
mod evidence;
mod game;
mod model;
mod review;
#[cfg(test)]
mod tests;

pub use self::{
    assessment::{Assessment, FLAGGING_SCORE, MIN_GAMES, MIN_MOVES},
    evidence::{Evidence, Tally},
    game::{Game, MAX_PLIES, Ply, TimeControl, Turn},
    model::{Expectation, FEATURES, Model, Player},
    review::{BOOK_MOVES, Choice, Grade, Kind, LINES, Line, NODES, Reviewed, Situation, review},
};
