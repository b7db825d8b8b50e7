//! What one process tells the gateways. A notice is only a hint: what must not be missed is also polled for.

use flagfall_game::{GameId, PlayerId};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    Started {
        game: GameId,
        players: [PlayerId; 2],
        /// The id of the cell that has it.
        #[serde(default)]
        cell: i64,
    },
    /// A socket message for all of a player's sockets.
    Message {
        player: PlayerId,
        json: String,
    },
    /// The account of this token's session has changed.
    Stale {
        token_hash: String,
    },
    Revoked {
        player: PlayerId,
        token_hash: String,
    },
    /// The Lichess streams that this token had opened by `at_ms` are to end, but for the stream `by`: those of `game`,
    /// or without one its event streams.
    Dismissed {
        player: PlayerId,
        token_hash: String,
        game: Option<GameId>,
        at_ms: i64,
        by: u64,
        /// Their clients should open them again.
        #[serde(default)]
        is_cut: bool,
    },
}

impl Notice {
    /// Only these players' gateways need it. With none, all do: any of them may have a token in its cache.
    pub(crate) fn addressees(&self) -> &[PlayerId] {
        match self {
            Self::Started { players, .. } => players,
            Self::Message { player, .. } => std::slice::from_ref(player),
            Self::Stale { .. } | Self::Revoked { .. } | Self::Dismissed { .. } => &[],
        }
    }
}
