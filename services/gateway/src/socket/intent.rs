//! What a message on a signed-in socket wants.

use flagfall_api::{ChatRequest, ClientMessage, Code, ForGame, RematchAction, SocketError, Write};
use flagfall_game::Action;
use flagfall_link::Echo;

pub(super) enum SocketRequest {
    Ping,
    /// The game's id is as it was sent, so that a refusal can repeat it.
    OfGame(String, Intent),
}

pub(super) enum Intent {
    Write(Write),
    Chat(ChatRequest),
    Subscribe,
    Rematch(Option<RematchAction>),
}

impl SocketRequest {
    pub fn read(text: &str) -> Result<Self, Box<SocketError>> {
        fn write<T>(sent: ForGame<T>, meaning: impl FnOnce(T) -> Write) -> SocketRequest {
            SocketRequest::OfGame(sent.game_id, Intent::Write(meaning(sent.request)))
        }
        Ok(match ClientMessage::read(text)? {
            ClientMessage::Move(sent) => write(sent, Write::from),
            ClientMessage::Premove(sent) => write(sent, Write::from),
            ClientMessage::Resign(sent) => write(sent, |request| request.meaning(Action::Resign)),
            ClientMessage::Abort(sent) => write(sent, |request| request.meaning(Action::Abort)),
            ClientMessage::Claim(sent) => write(sent, |request| request.meaning(Action::Claim)),
            ClientMessage::Takeover(sent) => write(sent, |request| request.meaning(Action::Takeover)),
            ClientMessage::Draw(sent) => write(sent, |request| request.meaning(Action::Draw)),
            ClientMessage::Takeback(sent) => write(sent, |request| request.meaning(Action::Takeback)),
            ClientMessage::Chat(sent) => Self::OfGame(sent.game_id, Intent::Chat(sent.request)),
            ClientMessage::Subscribe { game_id } => Self::OfGame(game_id, Intent::Subscribe),
            ClientMessage::Rematch { game_id, action } => Self::OfGame(game_id, Intent::Rematch(action)),
            ClientMessage::Ping => Self::Ping,
            ClientMessage::Auth { .. } => {
                return Err(Box::new(Code::BadRequest.because("This socket is already signed in.").into()));
            }
        })
    }
}

impl Intent {
    pub fn echo(&self) -> Echo {
        match self {
            Self::Write(write) => write.idempotency_key.clone().map_or(Echo::Nothing, Echo::Key),
            Self::Chat(chat) => Echo::MessageId(chat.message_id.clone()),
            Self::Subscribe | Self::Rematch(_) => Echo::Nothing,
        }
    }
}
