//! The media types of replies that are not JSON.

pub const CSV: &str = "text/csv; charset=utf-8";
pub const NDJSON: &str = "application/x-ndjson";
pub const PGN: &str = "application/x-chess-pgn; charset=utf-8";
