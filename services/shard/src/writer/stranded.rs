//! Players whose whole cell has been cut off from ours. They have no other gateway to turn to, so their clocks are held
//! for longer than after the loss of one.

use flagfall_game::{Color, GameId, Moment};

use super::Writer;

/// A hold lasts 15 s, so this leaves them at least 5 s to return once the link is back.
const RENEW_EVERY_MS: u32 = 10_000;
/// Their opponents cannot wait for ever.
const RENEWED_FOR_MS: u32 = 110_000;

pub(super) struct Stranded {
    cell: i64,
    seats: Vec<(GameId, Color)>,
    since: Moment,
    renew_at: Moment,
}

impl Stranded {
    pub fn new(cell: i64, seats: Vec<(GameId, Color)>, now: Moment) -> Self {
        Self { cell, seats, since: now, renew_at: now + RENEW_EVERY_MS }
    }
}

impl Writer<'_> {
    pub(super) fn hold_stranded(&mut self) {
        let now = self.effects.now;
        for mut stranded in Vec::from_iter(self.stranded.extract_if(.., |each| each.renew_at <= now)) {
            if self.gateways.each().any(|(_, gateway)| gateway.far_cell == Some(stranded.cell)) {
                continue;
            }
            stranded.seats.retain(|&(game, color)| {
                let mut is_still_away = false;
                self.enter(game, 0, |room, effects| is_still_away = room.hold_again(color, effects));
                is_still_away
            });
            if !stranded.seats.is_empty() && now.ms_since(stranded.since) < RENEWED_FOR_MS {
                self.stranded.push(Stranded { renew_at: now + RENEW_EVERY_MS, ..stranded });
            }
        }
    }
}
