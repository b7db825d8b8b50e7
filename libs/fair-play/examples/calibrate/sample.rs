//! Half of a file's games, and each player's side of them.

use std::path::Path;

use anyhow::Result;
use flagfall_fair_play::{Evidence, Game, Model, Player, Ply, Reviewed, TimeControl, Turn};
use flagfall_formats::{lines::Lines, pgn::Reader};
use shakmaty::{ByColor, Color, Position};

use crate::cached::Cached;

#[derive(Clone, Copy, PartialEq)]
pub enum Half {
    Fitted,
    Measured,
}

pub struct Rated {
    pub game: Game,
    pub players: ByColor<Player>,
}

/// One player's moves in one game.
pub struct Side {
    pub player: Player,
    pub moves: Vec<Reviewed>,
}

impl Side {
    pub fn weigh(&self, model: &Model) -> Evidence {
        Evidence::weigh(model, self.player, &self.moves)
    }
}

pub fn read(path: &Path, half: Half) -> Result<Vec<Rated>> {
    let mut reader = Reader::new(Lines::open(path)?);
    let mut games = Vec::new();
    for its_half in [Half::Fitted, Half::Measured].into_iter().cycle() {
        let Some(written) = reader.next_game()? else { break };
        match (written.main_line(), written.rating(Color::White).zip(written.rating(Color::Black))) {
            _ if its_half != half => {}
            (Err(error), _) => eprintln!("Skipped {error:#}"),
            (_, None) => eprintln!("Skipped {}: a rating is missing", written.place()),
            (Ok(line), Some((white, black))) => {
                let plies = line.playable().map(|(played, clock_ms)| Ply { played, clock_ms, is_premove: false });
                let time_control =
                    written.time_control().map(|(base_ms, increment_ms)| TimeControl { base_ms, increment_ms });
                let game = Game { start: line.start.clone(), plies: plies.collect(), time_control };
                let time_control = game.likely_time_control();
                let players = ByColor { white, black }.map(|rating| Player { rating, time_control });
                games.push(Rated { game, players });
            }
        }
    }
    Ok(games)
}

/// `alter` may change a player's moves before they are reviewed.
pub fn sides(
    games: &[Rated],
    ours: &mut Cached,
    mut alter: impl FnMut(&mut [Turn]) -> Result<()>,
) -> Result<Vec<Side>> {
    let mut sides = Vec::new();
    for Rated { game, players } in games {
        for color in Color::ALL {
            let mut turns = Vec::from_iter(game.turns().into_iter().filter(|turn| turn.position.turn() == color));
            alter(&mut turns)?;
            sides.push(Side { player: players[color], moves: ours.review(&turns)? });
        }
    }
    Ok(sides)
}
