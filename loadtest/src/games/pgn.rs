//! A PGN game as a script.

use anyhow::Result;
use flagfall_formats::pgn::{Outcome, WrittenGame};

use super::{Ending, Script, TimeControl};

/// For a move that no clock accounts for, such as each side's first.
const USUAL_THINK_MS: u32 = 1_000;

pub fn script(game: &WrittenGame) -> Result<Script> {
    let line = game.main_line()?;
    let (moves, clocks_ms): (Vec<_>, Vec<_>) = line.playable().unzip();
    let time_control = game.time_control().filter(|_| clocks_ms.iter().any(Option::is_some));
    let on_time = game.tag("termination").is_some_and(|why| why.to_lowercase().contains("time"));
    let ending = match game.outcome {
        // No server accepts a null move, so the side that would make one resigns.
        _ if moves.len() < line.plies() => Ending::Rule,
        _ if on_time && time_control.is_some() => Ending::Flag,
        Some(Outcome::Won(winner)) => Ending::resignation(!winner),
        Some(Outcome::Drawn) => Ending::Agreement,
        Some(Outcome::Open) | None => Ending::Rule,
    };
    let time_control =
        time_control.map_or(TimeControl::LONGEST, |(base_ms, increment_ms)| TimeControl { base_ms, increment_ms });
    let thinks = (0..).map(|ply| think_ms(&clocks_ms, ply, time_control.increment_ms).unwrap_or(USUAL_THINK_MS));
    Ok(Script { time_control: Some(time_control), ..Script::new(&line.start, moves.into_iter().zip(thinks), ending) })
}

/// Zero, if the clock rose by more than the increment because the opponent gave time.
fn think_ms(clocks_ms: &[Option<u32>], ply: usize, increment_ms: u32) -> Option<u32> {
    let before_ms = clocks_ms[ply.checked_sub(2)?]?;
    Some(before_ms.saturating_add(increment_ms).saturating_sub(clocks_ms[ply]?))
}

#[cfg(test)]
mod tests {
    use flagfall_formats::{lines::Lines, pgn::Reader};

    use super::*;

    fn only(text: &'static str) -> Script {
        script(&Reader::new(Lines::new(text.as_bytes())).next_game().unwrap().unwrap()).unwrap()
    }

    #[test]
    fn think_times_come_from_the_clocks() {
        let script = only(
            "[TimeControl \"60+2\"] [Termination \"Time forfeit\"] 1. e4 {[%clk 0:01:00]} e5 {[%clk 0:01:00]}
             2. Nf3 {[%clk\n0:00:57.5]} Nc6 {[%clk 0:01:15]} 0-1",
        );
        assert_eq!(script.plies.iter().map(|ply| ply.think_ms).collect::<Vec<_>>(), [1_000, 1_000, 4_500, 0]);
        assert_eq!(script.time_control, Some(TimeControl { base_ms: 60_000, increment_ms: 2_000 }));
        assert_eq!(script.ending, Ending::Flag);
        assert_eq!(script.unhurried().ending, Ending::WhiteResigns);
    }

    #[test]
    fn a_game_stops_where_the_server_would_end_it() {
        let threefold = only("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. e4 e5 1-0");
        assert_eq!((threefold.plies.len(), threefold.ending), (8, Ending::Rule));
        let fifty_moves = only("[FEN \"k7/8/8/8/8/8/8/K6R w - - 99 80\"] 80. Rh2 Kb8 *");
        assert_eq!((fifty_moves.plies.len(), fifty_moves.ending), (1, Ending::Rule));
    }

    #[test]
    fn the_result_says_how_a_game_ends_unless_a_null_move_comes_first() {
        let endings = ["1. e4 e5 1/2", "1. e4 e5 1-0", "1. e4 e5 0-1"].map(|text| only(text).ending);
        assert_eq!(endings, [Ending::Agreement, Ending::BlackResigns, Ending::WhiteResigns]);
        assert_eq!(only("1. e4 e5 2. d4 -- 3. Nf3 1/2-1/2"), only("1. e4 e5 2. d4 1-0"));
    }
}
