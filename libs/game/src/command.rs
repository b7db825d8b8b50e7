//! What a player can ask of a game, and why it may say no.

use shakmaty::uci::UciMove;

use crate::{DeviceId, Key, MAX_CONDITIONAL_LINES, MAX_CONDITIONAL_PLIES, PlayerId, Seq, Verb};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Command {
    pub player: PlayerId,
    pub device: DeviceId,
    pub key: Key,
    /// The lease epoch that the sender believes in, if it named one.
    pub epoch: Option<u32>,
    /// Of the connection that carried the command, as the server measured it.
    pub round_trip_ms: u32,
    pub action: Action,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Move(PlayedMove),
    /// `None` cancels the waiting premove.
    Premove(Option<PlayedMove>),
    Resign,
    Abort,
    Claim,
    /// A claim that asks for half the point only.
    ClaimDraw,
    Takeover,
    Berserk,
    Draw(Answer),
    Takeback(Answer),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PlayedMove {
    /// Counted from 1.
    pub ply: u32,
    pub uci: UciMove,
    /// The last event that the sender had seen.
    pub seen: Option<Seq>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Offer,
    Accept,
    Decline,
}

impl Action {
    pub fn verb(self) -> Verb {
        match self {
            Action::Move(_) | Action::Premove(_) => Verb::Move,
            Action::Resign => Verb::Resign,
            Action::Abort => Verb::Abort,
            Action::Claim | Action::ClaimDraw => Verb::Claim,
            Action::Berserk => Verb::Berserk,
            Action::Takeover => Verb::Takeover,
            Action::Draw(Answer::Offer) => Verb::OfferDraw,
            Action::Draw(Answer::Accept) => Verb::AcceptDraw,
            Action::Draw(Answer::Decline) => Verb::DeclineDraw,
            Action::Takeback(Answer::Offer) => Verb::OfferTakeback,
            Action::Takeback(Answer::Accept) => Verb::AcceptTakeback,
            Action::Takeback(Answer::Decline) => Verb::DeclineTakeback,
        }
    }
}

/// Each message tells the player what to do differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    #[error("You are not playing in this game. Watch it instead.")]
    NotAPlayer,
    #[error("This idempotency key was used for another command. Give each command its own key.")]
    KeyReused,
    #[error("The game is over.")]
    GameOver,
    #[error("The seat's epoch is {current}. Read the game again, and take the seat over if you want to play here.")]
    StaleEpoch { current: u32 },
    #[error("Another of your devices holds this seat. Take it over to play here.")]
    NotLeaseHolder,
    #[error("The next move is number {expected}. Read the game again.")]
    WrongMoveNumber { expected: u32 },
    #[error("A move was taken back after the position that you saw. Read the game again.")]
    TakenBack,
    #[error("It is your opponent's turn. Wait for their move, or send a premove.")]
    NotYourTurn,
    #[error("{0} is not legal here. A promotion must name its piece, as in e7e8q.")]
    IllegalMove(UciMove),
    #[error("You have no such piece in your pocket, so {0} cannot be played.")]
    EmptyPocket(UciMove),
    #[error("Conditional moves are for correspondence games. Send a premove instead.")]
    NotCorrespondence,
    #[error("It is your turn. Move first, and then prepare your replies.")]
    TooEarlyForConditional,
    #[error(
        "Send at most {MAX_CONDITIONAL_LINES} lines of 2 to {MAX_CONDITIONAL_PLIES} moves. Each starts with your \
         opponent's move, and ends with yours."
    )]
    MisshapenLines,
    #[error("Two lines give different replies to {0} in the same position. Keep one of them.")]
    TwoReplies(UciMove),
    #[error("A tournament game cannot be aborted, and no move in it is taken back.")]
    Strict,
    #[error("The arbiter has paused this game. Wait until it goes on.")]
    Paused,
    #[error("Berserk is for games in an arena.")]
    NotBerserkable,
    #[error("You can go berserk only before your first move.")]
    TooLateToBerserk,
    #[error("Your opponent has made no such offer.")]
    NoOffer,
    #[error("Both players have moved, so the game cannot be aborted. Resign or offer a draw.")]
    TooLateToAbort,
    #[error("You have no move to take back.")]
    NothingToTakeBack,
    #[error("Takebacks are for casual games only.")]
    RatedTakeback,
    #[error("You can claim a timed game once both have moved and your opponent has stayed away on their turn.")]
    TooEarlyToClaim,
    #[error("A rematch can start once this game is over.")]
    TooEarlyForRematch,
    #[error("You have used up this game's offers and takeovers. You can still move, accept or resign.")]
    TooManyCommands,
}
