//! Which scopes open which routes. A route that is not named here is closed to a limited token.

use axum::http::Method;
use flagfall_model::TokenScope::{self, *};

/// One of these is needed. `None` if any token will do. `route` is a path as it is declared.
pub(super) fn needed(method: &Method, route: &str) -> Option<&'static [TokenScope]> {
    let is_read = matches!(*method, Method::GET | Method::HEAD);
    Some(match Vec::from_iter(route.trim_matches('/').split('/'))[..] {
        ["api", "account"] | ["api", "account", "playing"] | ["api", "me"] | ["api", "me", "games"] if is_read => {
            return None;
        }
        ["api", "auth", "logout"] => return None,
        ["api", "board", ..] => &[BoardPlay],
        ["api", "bot", ..] => &[BotPlay],
        ["api", "chess", "games" | "queue", ..] | ["game", "export", _] => TokenScope::PLAY,
        ["api", "stream", "event"] => &[ChallengeRead, BoardPlay, BotPlay],
        ["api", "challenge", ..] | ["api", "chess", "challenges", ..] if is_read => &[ChallengeRead],
        ["api", "challenge", ..] | ["api", "chess", "challenges", ..] => &[ChallengeWrite, BoardPlay, BotPlay],
        ["api", "tournament" | "swiss" | "tournaments", ..] => &[TournamentWrite],
        ["api", "me", "friends" | "blocks"] if is_read => &[FollowRead],
        ["api", "me", "friends" | "blocks", _] => &[FollowWrite],
        ["api", "me", "settings"] => &[PreferenceWrite],
        _ => &[],
    })
}
