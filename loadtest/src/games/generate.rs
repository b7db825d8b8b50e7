//! Legal games from a seed. The same seed and number give the same game in every process.

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use shakmaty::{Chess, Move, Position};

use super::board::Board;
use super::{Ending, Script};

/// About as long as a game between people.
pub fn ordinary_game(seed: u64, number: u64) -> Script {
    let mut rng = rng_for(seed, number);
    let plies = rng.random_range(30..110);
    game(&mut rng, plies)
}

/// Shorter than `plies` only if every move would end it.
pub fn game_of_length(seed: u64, number: u64, plies: usize) -> Script {
    game(&mut rng_for(seed, number), plies)
}

fn rng_for(seed: u64, number: u64) -> StdRng {
    StdRng::seed_from_u64(seed.rotate_left(32) ^ number)
}

fn game(rng: &mut StdRng, plies: usize) -> Script {
    let mut board = Board::new(Chess::new());
    let moves = std::iter::from_fn(|| Some((play_harmless_move(&mut board, rng)?, rng.random_range(500..1_500))));
    Script::new(&Chess::new(), moves.take(plies), Ending::Rule)
}

/// Saves captures and pawn moves until the fifty-move rule calls for one.
fn play_harmless_move(board: &mut Board, rng: &mut StdRng) -> Option<Move> {
    let mut moves = board.position().legal_moves();
    let wants_zeroing = board.position().halfmoves() > 60;
    moves.shuffle(rng);
    moves.sort_by_key(|legal| legal.is_zeroing() != wants_zeroing);
    moves.into_iter().find(|&legal| {
        let mut after = board.clone();
        after.play(legal);
        let harmless = !after.is_over();
        if harmless {
            *board = after;
        }
        harmless
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_and_a_number_decide_the_game() {
        assert_eq!(ordinary_game(1, 7), ordinary_game(1, 7));
        assert_ne!(ordinary_game(1, 7), ordinary_game(1, 8));
        assert_ne!(ordinary_game(1, 7), ordinary_game(2, 7));
    }

    #[test]
    fn a_game_can_last_a_whole_broadcast() {
        let script = game_of_length(1, 0, 2_000);
        assert_eq!((script.plies.len(), script.ending), (2_000, Ending::WhiteResigns));
    }
}
