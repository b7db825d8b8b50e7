//! Simulated cheating.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use flagfall_fair_play::{BOOK_MOVES, Game, Kind, Ply, Reviewed};
use shakmaty::{Color, Position};

use crate::{
    cached::Cached,
    sample::{self, Rated, Side},
};

/// One or two plies deep.
const OPPONENT_NODES: u32 = 100;
const MAX_PLIES: usize = 120;

#[derive(Args)]
pub struct Cheat {
    /// The cheat's engine
    #[arg(long, default_value = "stockfish")]
    pub engine: PathBuf,
    /// The cheat's nodes for each move
    #[arg(long)]
    nodes: u32,
    /// How many games to simulate
    #[arg(long)]
    games: usize,
}

impl Cheat {
    /// The cheat's moves in each game, which has no clocks and stops as soon as it is decided.
    pub fn every_move(&self, games: &[Rated], ours: &mut Cached, theirs: &mut Cached) -> Result<Vec<Vec<Reviewed>>> {
        let book_plies = 2 * BOOK_MOVES as usize;
        let openings = games.iter().map(|rated| &rated.game).filter(|game| game.plies.len() > book_plies);
        let play_out = |(real, color): (&Game, Color)| {
            let unclocked = |played| Ply { played, clock_ms: None, is_premove: false };
            let book = real.plies[..book_plies].iter().map(|ply| unclocked(ply.played));
            let mut game = Game { plies: book.collect(), ..real.clone() };
            let mut position = real.turns().swap_remove(book_plies).position;
            let mut moves = Vec::<Reviewed>::new();
            while game.plies.len() < MAX_PLIES
                && !position.is_game_over()
                && moves.last().is_none_or(|last| last.kind != Kind::Decided)
            {
                let is_cheats = position.turn() == color;
                let played =
                    if is_cheats { theirs.best(&position, self.nodes)? } else { ours.best(&position, OPPONENT_NODES)? };
                position.play_unchecked(played);
                game.plies.push(unclocked(played));
                if is_cheats {
                    moves.extend(ours.review(&game.turns()[game.plies.len() - 1..])?);
                }
            }
            Ok(moves)
        };
        openings.zip(Color::ALL.into_iter().cycle()).take(self.games).map(play_out).collect()
    }

    /// Each game keeps its real course and its real think times.
    pub fn every_third(&self, games: &[Rated], ours: &mut Cached, theirs: &mut Cached) -> Result<Vec<Side>> {
        let mut uses_engine = [true, false, false].into_iter().cycle();
        sample::sides(&games[..self.games.min(games.len())], ours, |turns| {
            for turn in turns.iter_mut().filter(|turn| turn.position.fullmoves().get() > BOOK_MOVES) {
                if uses_engine.next() == Some(true) {
                    turn.played = theirs.best(&turn.position, self.nodes)?;
                }
            }
            Ok(())
        })
    }
}
