//! Makes sense of what an engine prints during one search.

use shakmaty::{Chess, Move, uci::UciMove};

use crate::Fault;

/// What a mate is worth, less one for each move until then.
const MATE_CENTIPAWNS: i32 = 100_000;

/// A move, and what it is worth to the player who makes it, in centipawns.
pub type Line = (Move, i32);

pub struct Search<'a> {
    position: &'a Chess,
    wanted: usize,
    /// The lines that are coming in, and their depth.
    round: (Vec<Line>, Option<i32>),
    /// The count of nodes ends a search in the middle of a depth. Only lines of one depth can be compared.
    last_whole_round: Option<Vec<Line>>,
}

impl<'a> Search<'a> {
    pub fn new(position: &'a Chess, wanted: usize) -> Self {
        Self { position, wanted, round: Default::default(), last_whole_round: None }
    }

    /// As the protocol asks, a line of an unknown kind is passed over.
    pub fn hear(&mut self, text: &str) -> Result<Option<Vec<Line>>, Fault> {
        let words = Vec::from_iter(text.split_whitespace().take_while(|&word| word != "string"));
        match words.first() {
            Some(&"info") if words.contains(&"score") && words.contains(&"pv") => self.note(&words).map(|()| None),
            Some(&"bestmove") => self.end(&words).map(Some),
            _ => Ok(None),
        }
        .map_err(|what| Fault::nonsense(&what, text))
    }

    fn note(&mut self, words: &[&str]) -> Result<(), String> {
        let number = |name| {
            let number = after(words, name).map(|word| word.parse::<i32>());
            number.transpose().map_err(|_| format!("`{name}` without a number"))
        };
        let centipawns = match (number("cp")?, number("mate")?) {
            (Some(centipawns), _) => centipawns.clamp(-MATE_CENTIPAWNS, MATE_CENTIPAWNS),
            (_, Some(moves @ 1..)) => MATE_CENTIPAWNS - moves.min(1_000),
            (_, Some(moves)) => -MATE_CENTIPAWNS - moves.max(-1_000),
            _ => return Err("a score without `cp` or `mate`".into()),
        };
        let first = self.legal(after(words, "pv"))?;
        let (rank, depth) = (number("multipv")?.unwrap_or(1), number("depth")?);
        if rank == 1 {
            self.round = (Vec::new(), depth);
        }
        let (lines, round_depth) = &mut self.round;
        let is_exact = !words.contains(&"lowerbound") && !words.contains(&"upperbound");
        let is_next = depth == *round_depth && usize::try_from(rank) == Ok(lines.len() + 1);
        if is_exact && is_next && lines.iter().all(|&(other, _)| other != first) {
            lines.push((first, centipawns));
            if lines.len() == self.wanted {
                self.last_whole_round = Some(lines.clone());
            }
        }
        Ok(())
    }

    fn end(&mut self, words: &[&str]) -> Result<Vec<Line>, String> {
        self.legal(after(words, "bestmove"))?;
        let missing = || format!("a move without the scores of its best {} (MultiPV)", self.wanted);
        let mut lines = self.last_whole_round.take().ok_or_else(missing)?;
        lines.sort_by_key(|&(_, centipawns)| -centipawns);
        Ok(lines)
    }

    fn legal(&self, word: Option<&str>) -> Result<Move, String> {
        let uci = word.and_then(|word| word.parse::<UciMove>().ok());
        uci.and_then(|uci| uci.to_move(self.position).ok()).ok_or_else(|| "a move that is not legal".into())
    }
}

fn after<'a>(words: &[&'a str], name: &str) -> Option<&'a str> {
    words.iter().skip_while(|&&word| word != name).nth(1).copied()
}
