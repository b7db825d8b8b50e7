//! The streamed replies that are open on this gateway, so that they can be counted and ended.

use flagfall_api::Code;
use flagfall_game::{GameId, Moment, PlayerId};
use flagfall_store::TokenHash;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use tokio_util::sync::CancellationToken;

use super::{actor::Player, error::Result};

/// More than the games that a player may have running.
const MAX_STREAMS_A_PLAYER: usize = 128;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Events,
    Game(GameId),
    /// A seek, or a challenge that is kept alive.
    Offer,
}

/// The open streams of this gateway.
#[derive(Default)]
pub struct Streams(Mutex<FxHashMap<PlayerId, Vec<Open>>>);

#[derive(Clone)]
pub struct Open {
    pub(super) id: u64,
    token: TokenHash,
    purpose: Purpose,
    pub opened_at: Moment,
    pub end: CancellationToken,
    /// Ends it so that its client opens it again.
    pub cut: CancellationToken,
}

impl Streams {
    pub fn open(&self, player: &Player, purpose: Purpose, now: Moment) -> Result<Open> {
        let mut streams = self.0.lock();
        let all = streams.entry(player.id()).or_default();
        if all.len() >= MAX_STREAMS_A_PLAYER {
            return Err(Code::RateLimited
                .because(format!("A player may have {MAX_STREAMS_A_PLAYER} streams. Close some."))
                .into());
        }
        let token = player.session.token.hash.clone();
        let open = Open {
            id: rand::random(),
            token,
            purpose,
            opened_at: now,
            end: CancellationToken::new(),
            cut: CancellationToken::new(),
        };
        all.push(open.clone());
        Ok(open)
    }

    pub fn close(&self, player: PlayerId, stream: &Open) {
        let mut streams = self.0.lock();
        if let Some(all) = streams.get_mut(&player) {
            all.retain(|open| open.id != stream.id);
            if all.is_empty() {
                streams.remove(&player);
            }
        }
    }

    pub(super) fn revoke(&self, player: PlayerId, token: &TokenHash) {
        self.of(player, token).iter().for_each(|open| open.end.cancel());
    }

    pub(super) fn dismiss(
        &self,
        player: PlayerId,
        token: &TokenHash,
        purpose: Purpose,
        at: Moment,
        by: u64,
        is_cut: bool,
    ) {
        for open in self.of(player, token) {
            if open.purpose == purpose && open.opened_at <= at && open.id != by {
                if is_cut { open.cut } else { open.end }.cancel();
            }
        }
    }

    fn of(&self, player: PlayerId, token: &TokenHash) -> Vec<Open> {
        self.0.lock().get(&player).into_iter().flatten().filter(|open| open.token == *token).cloned().collect()
    }
}
