//! A player's colours so far, and the preference that they give (1.7).

use crate::Colour;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Mild,
    Strong,
    Absolute,
}

/// The colours of the games that were really played.
pub struct History {
    pub played: Vec<Colour>,
    whites_over_blacks: isize,
    pub preference: Option<(Colour, Strength)>,
}

impl History {
    pub fn new(played: Vec<Colour>) -> Self {
        let whites_over_blacks: isize = played.iter().map(|&colour| if colour == Colour::White { 1 } else { -1 }).sum();
        let rarer = if whites_over_blacks > 0 { Colour::Black } else { Colour::White };
        let preference = match (whites_over_blacks.abs(), &played[..]) {
            (_, []) => None,
            (2.., _) => Some((rarer, Strength::Absolute)),
            (_, [.., before, last]) if before == last => Some((!*last, Strength::Absolute)),
            (1, _) => Some((rarer, Strength::Strong)),
            (_, [.., last]) => Some((!*last, Strength::Mild)),
        };
        Self { played, whites_over_blacks, preference }
    }

    /// How many more games had this colour than the other.
    pub fn surplus(&self, colour: Colour) -> isize {
        if colour == Colour::White { self.whites_over_blacks } else { -self.whites_over_blacks }
    }

    pub fn ends_with_two(&self, colour: Colour) -> bool {
        self.played.ends_with(&[colour; 2])
    }
}
