//! What waits at the gate to leave the shard.

use bytes::Bytes;
use flagfall_api::ServerMessage;
use flagfall_game::{GatewayId, Moment, Socket, SocketAddress};
use flagfall_link::Answer;

use crate::membership::Report;

pub(crate) enum Output {
    /// Encoded once, at release, for all of these sockets.
    Push(Vec<SocketAddress>, ServerMessage),
    /// The reply to the request with this id.
    Reply(GatewayId, u64, ServerMessage),
    Answer(GatewayId, Answer),
    Report(Report),
}

impl Output {
    pub fn push<'a>(sockets: impl IntoIterator<Item = &'a Socket>, message: ServerMessage) -> Self {
        Self::Push(
            sockets.into_iter().filter(|socket| socket.listening).map(|socket| socket.address).collect(),
            message,
        )
    }
}

pub(crate) fn encode_at_release(mut message: ServerMessage, now: Moment) -> Bytes {
    // The opponent's clock starts only now, so this is the moment at which the move's clocks are true.
    if let ServerMessage::Move(event) = &mut message {
        event.server_now_ms = now.0;
    }
    message.to_json().into()
}
