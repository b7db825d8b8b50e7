//! Whose preferences clash, and who gets which colour (5.2).

use super::{entrant::Entrant, history::Strength};
use crate::Colour;

/// If both want the same colour, the strength of the preference that has to give way.
pub fn clash(one: &Entrant, other: &Entrant) -> Option<Strength> {
    let (one, other) = (one.colours.preference?, other.colours.preference?);
    (one.0 == other.0).then(|| one.1.min(other.1))
}

/// C3.
pub fn keep_apart(one: &Entrant, other: &Entrant) -> bool {
    clash(one, other) == Some(Strength::Absolute) && !one.is_topscorer && !other.is_topscorer
}

/// The higher player's colour.
pub fn allocate(higher: &Entrant, lower: &Entrant) -> Colour {
    let (high, low) = (&higher.colours, &lower.colours);
    match (high.preference, low.preference) {
        (None, None) => higher.colour_by_lot,
        (None, Some((wanted, _))) => !wanted,
        (Some((wanted, high_strength)), Some((also, low_strength))) if wanted == also => {
            let claims = [(high_strength, high.surplus(!wanted)), (low_strength, low.surplus(!wanted))];
            if claims[0] != claims[1] {
                return if claims[0] > claims[1] { wanted } else { !wanted };
            }
            let mut backwards = high.played.iter().rev().zip(low.played.iter().rev());
            backwards.find(|(high, low)| high != low).map_or(wanted, |(&high, _)| !high)
        }
        (Some((wanted, _)), _) => wanted,
    }
}
