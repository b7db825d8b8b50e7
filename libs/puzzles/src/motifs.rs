//! What a solution shows: the themes that can be told from its moves alone, and a first guess at how hard it is.

use shakmaty::{Chess, Color, Move, Position, Role, Square};

use crate::{Theme, Themes};

fn worth(role: Role) -> i32 {
    match role {
        Role::Pawn => 1,
        Role::Knight | Role::Bishop => 3,
        Role::Rook => 5,
        Role::Queen => 9,
        Role::King => 100,
    }
}

fn lead(position: &Chess, side: Color) -> i32 {
    position
        .board()
        .iter()
        .map(|(_, piece)| if piece.color == side { worth(piece.role) } else { -worth(piece.role) })
        .sum()
}

fn is_guarded(position: &Chess, square: Square, by: Color) -> bool {
    position.board().attacks_to(square, by, position.board().occupied()).any()
}

/// Whether the piece that has just moved attacks two that are worth more than it is, or stand unguarded.
fn forks(after: &Chess, played: Move) -> bool {
    let board = after.board();
    let attacked = board.attacks_from(played.to()) & board.by_color(after.turn()) & !board.pawns();
    let is_prey = |&square: &Square| {
        board.role_at(square).map(worth) > Some(worth(played.role())) || !is_guarded(after, square, after.turn())
    };
    attacked.into_iter().filter(is_prey).count() > 1
}

fn mate_themes(end: &Chess, solvers_moves: usize) -> impl Iterator<Item = (bool, Theme)> {
    let board = end.board();
    let king = board.king_of(end.turn()).expect("a mated side has a king");
    let free = board.attacks_from(king) & !board.by_color(end.turn());
    let checker = end.checkers().first().expect("a mate is a check");
    let is_on_back_rank = |square: Square| square.rank() == end.turn().backrank();
    let lengths = [Theme::MateIn1, Theme::MateIn2, Theme::MateIn3, Theme::MateIn4];
    let kinds = [
        (true, Theme::Mate),
        (free.is_empty() && board.knights().contains(checker), Theme::SmotheredMate),
        (
            is_on_back_rank(king) && is_on_back_rank(checker) && free.into_iter().all(is_on_back_rank),
            Theme::BackRankMate,
        ),
    ];
    kinds.into_iter().chain(lengths.get(solvers_moves - 1).map(|&theme| (true, theme)))
}

/// `start` has the solver to move.
pub(crate) fn themes(start: &Chess, solution: &[Move]) -> Themes {
    let solver = start.turn();
    let board = start.board();
    let pieces = (board.occupied() & !board.pawns() & !board.kings()).count();
    let phase = match start.fullmoves().get() {
        _ if pieces <= 6 => Theme::Endgame,
        ..=10 => Theme::Opening,
        _ => Theme::Middlegame,
    };
    let first = solution[0];
    let hangs = first.capture().is_some_and(|role| role != Role::Pawn) && !is_guarded(start, first.to(), !solver);
    let mut seen = vec![(true, phase), (hangs, Theme::HangingPiece)];
    let mut position = start.clone();
    for (ply, &played) in solution.iter().enumerate() {
        position.play_unchecked(played);
        if position.turn() == solver {
            continue;
        }
        let checkers = position.checkers();
        seen.extend([
            (ply + 1 < solution.len() && forks(&position, played), Theme::Fork),
            (lead(&position, solver) <= lead(start, solver) - 2, Theme::Sacrifice),
            (played.is_promotion(), Theme::Promotion),
            (checkers.more_than_one(), Theme::DoubleCheck),
            (checkers.without(played.to()).any() && !played.is_castle(), Theme::DiscoveredAttack),
            (ply == 0 && checkers.is_empty() && !played.is_capture(), Theme::QuietMove),
        ]);
    }
    if position.is_checkmate() {
        seen.extend(mate_themes(&position, solution.len().div_ceil(2)));
    }
    seen.into_iter().filter_map(|(holds, theme)| holds.then_some(theme)).collect()
}

/// It is only where attempts start from.
pub(crate) fn likely_rating(themes: Themes, solution: &[Move]) -> u16 {
    let harder = themes.iter().filter(|theme| matches!(theme, Theme::QuietMove | Theme::Sacrifice)).count();
    (800 + 300 * (solution.len() / 2) + 200 * harder) as u16
}
