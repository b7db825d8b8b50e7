//! The columns in which games and challenges alike keep their terms.

use flagfall_game::{Terms, TimeControl, Variant};
use flagfall_model::Mode;

use super::{
    error::Result,
    row::Row,
    statement::{Value, values},
};

pub(crate) const TERMS: &str = "base_ms, increment_ms, mode, fen, delay_s";

/// In the order of [`TERMS`].
pub(crate) fn terms_values(terms: &Terms) -> Vec<Value> {
    let Terms { variant: Variant::Standard, timing, mode, start, broadcast_delay_s } = terms;
    values![
        timing.control().map(TimeControl::base_ms),
        timing.control().map(TimeControl::increment_ms),
        Value::word(Mode::from(*mode)),
        (!start.is_standard()).then(|| start.to_string()),
        *broadcast_delay_s,
    ]
}

pub(crate) fn read_terms(row: &Row) -> Result<Terms> {
    Ok(Terms {
        variant: Variant::Standard,
        timing: row.timing()?,
        mode: row.parse::<Mode>("mode")?.into(),
        start: row.maybe_parse("fen")?.unwrap_or_default(),
        broadcast_delay_s: row.int("delay_s")?,
    })
}
