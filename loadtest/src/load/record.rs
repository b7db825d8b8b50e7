//! The server's record of a game.

use serde::Deserialize;
use shakmaty::Color;
use shakmaty::uci::UciMove;

#[derive(Deserialize)]
pub struct Record {
    pub moves: Vec<RecordedPly>,
}

#[derive(Deserialize)]
pub struct RecordedPly {
    pub uci: UciMove,
    pub white_ms: Option<i64>,
    pub black_ms: Option<i64>,
}

impl RecordedPly {
    pub fn clock_ms(&self, color: Color) -> Option<i64> {
        color.fold_wb(self.white_ms, self.black_ms)
    }
}
