//! What the players of a game have said to each other.

use flagfall_game::{Color, GameId, Moment};
use flagfall_telemetry::warn_rarely;

use crate::sql::{Database, Result, Row, Rows, Value, sql};

pub(super) const CHAT: &str = "game_id, line, color, message_id, text, at";
/// What a closed account has said.
pub const ERASED_TEXT: &str = "(removed)";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChatLine {
    pub game: GameId,
    /// Counted from 0.
    pub line: u32,
    pub from: Color,
    pub message_id: String,
    pub text: String,
    pub at: Moment,
}

/// A damaged line keeps its place, so that it costs its own game no more than its text, and other games nothing.
fn read_chat_line(row: &Row) -> Result<ChatLine> {
    let game = row.parse("game_id")?;
    let line = row.int("line")?;
    let read = || -> Result<_> {
        let from = row.color("color")?;
        let at = row.moment("at")?;
        Ok(ChatLine { game, line, from, message_id: row.get("message_id")?, text: row.get("text")?, at })
    };
    Ok(read().unwrap_or_else(|error| {
        warn_rarely!(%game, line, %error, "cannot read a line of chat");
        let message_id = format!("unreadable-{line}");
        let text = "(unreadable)".into();
        ChatLine { game, line, from: Color::White, message_id, text, at: Moment::default() }
    }))
}

pub(crate) async fn chats(db: &Database, ids: &[GameId]) -> Result<Vec<ChatLine>> {
    let select = sql!("SELECT {CHAT} FROM chat WHERE game_id IN ? ORDER BY game_id, line", Value::list(ids));
    db.read(select).await?.all(read_chat_line)
}

/// A statement that erases what was said from these `seats`. The rows stay, because a game's owner may have numbered its
/// next line by them.
pub(crate) fn erase(seats: &str) -> String {
    format!(
        "UPDATE chat SET text = '{ERASED_TEXT}' WHERE (game_id, color) IN (
             SELECT id, CASE white_id WHEN player_id THEN 'white' ELSE 'black' END
             FROM seats JOIN games ON id = game_id WHERE {seats})"
    )
}
