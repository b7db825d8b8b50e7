//! What a gateway is started with. The settings that an admin can change are in the store.

use axum::http::HeaderName;
use flagfall_api::Region;
use flagfall_game::GameId;
use flagfall_pairing::Schedule;
use tokio_util::sync::CancellationToken;

#[derive(Debug, Clone)]
pub struct Config {
    /// Without one, the admin routes refuse everyone.
    pub admin_token: Option<String>,
    /// How players reach the site, without a trailing slash. Links start with it, and it is an allowed `Origin`.
    pub public_url: Option<String>,
    /// Where players queue unless they, or a trusted proxy in `region_header`, name another region.
    pub region: Region,
    pub region_header: Option<HeaderName>,
    /// The matchmakers' schedule, to tell players how far their search reaches.
    pub schedule: Schedule,
    pub max_sockets_per_address: usize,
    pub max_sockets: usize,
    /// Ends the streamed replies, which a stopping listener would otherwise wait for.
    pub stop: CancellationToken,
}

impl Config {
    pub(crate) fn game_url(&self, id: GameId) -> String {
        self.url(&format!("/game/{id}"))
    }

    pub(crate) fn url(&self, path: &str) -> String {
        format!("{}{path}", self.public_url.as_deref().unwrap_or_default())
    }
}
