//! What one socket has been shown of a game, held against the moves that were really sent.

use shakmaty::uci::UciMove;

#[derive(Default)]
pub struct Seen {
    plies: usize,
    /// Whether this socket has had a state, after which it is owed every move.
    subscribed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Breach {
    /// A move that nobody sent at that ply.
    Forked,
    /// A state without a move that had been shown.
    WentBack,
    Skipped,
    Repeated,
}

impl Seen {
    pub fn plies(&self) -> usize {
        self.plies
    }

    pub fn is_subscribed(&self) -> bool {
        self.subscribed
    }

    pub fn unsubscribe(&mut self) {
        self.subscribed = false;
    }

    pub fn see_state(&mut self, moves: &[UciMove], sent: &[UciMove]) -> Result<(), Breach> {
        if !sent.starts_with(moves) {
            return Err(Breach::Forked);
        }
        if moves.len() < self.plies {
            return Err(Breach::WentBack);
        }
        *self = Self { plies: moves.len(), subscribed: true };
        Ok(())
    }

    pub fn see_move(&mut self, number: usize, uci: UciMove, sent: &[UciMove]) -> Result<(), Breach> {
        if number.checked_sub(1).and_then(|ply| sent.get(ply)) != Some(&uci) {
            return Err(Breach::Forked);
        }
        match number {
            _ if !self.subscribed => Ok(()), // The state that is on its way will cover it.
            _ if number <= self.plies => Err(Breach::Repeated),
            _ if number > self.plies + 1 => Err(Breach::Skipped),
            _ => {
                self.plies = number;
                Ok(())
            }
        }
    }
}

impl Breach {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Forked => "a move that nobody sent was shown",
            Self::WentBack => "a state lacked a move that had been shown",
            Self::Skipped => "a move was skipped",
            Self::Repeated => "a move was shown twice",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_socket_is_owed_every_move_once_and_in_order() {
        let sent = ["e2e4", "e7e5", "g1f3", "b8c6"].map(|uci| uci.parse().unwrap());
        let mut seen = Seen::default();
        assert_eq!(seen.see_move(3, sent[2], &sent), Ok(()), "nothing is owed before the first state");
        assert_eq!(seen.see_state(&sent[..1], &sent), Ok(()));
        assert_eq!(seen.see_move(2, sent[1], &sent), Ok(()));
        assert_eq!(seen.see_move(2, sent[1], &sent), Err(Breach::Repeated));
        assert_eq!(seen.see_move(4, sent[3], &sent), Err(Breach::Skipped));
        assert_eq!(seen.see_move(3, sent[3], &sent), Err(Breach::Forked));
        assert_eq!(seen.see_state(&sent[1..], &sent), Err(Breach::Forked));
        seen.unsubscribe();
        assert_eq!(seen.see_state(&sent[..1], &sent), Err(Breach::WentBack));
        assert_eq!(seen.plies(), 2);
    }
}
