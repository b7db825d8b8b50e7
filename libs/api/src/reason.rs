//! Why a request was refused, finely enough for a page to say so in its reader's language.

use serde::Serialize;
use utoipa::ToSchema;

use crate::Code;

/// An error that only a program can cause, or whose code says it all, has no reason. Later releases add more.
///
/// Arguments: `name` for `no_such_player`, `name_taken` and `hidden_characters`; `most` for `too_many`; `least` and
/// `most` for `text_length`; `least` for `password_too_short`; `status` for `challenge_closed`; `game_id` for
/// `rematch_played`; `ticket` for `code_needed` after a provider's sign-in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ErrorReason {
    InvalidField,
    TextLength,
    ControlCharacters,
    HiddenCharacters,
    PasswordTooShort,
    CommonPassword,
    /// The site's word list has found a word.
    Screened,
    /// It is wrong, has been used, or has expired.
    DeadLink,
    OwnName,
    Unratable,
    RatedNeedsADay,
    WrongLogin,
    WrongPassword,
    /// The account has a second factor.
    CodeNeeded,
    WrongCode,
    /// The site shows nothing to visitors.
    SignInFirst,
    /// This needs a sign-in through the provider from the last 5 minutes.
    SignInAgain,
    /// The provider's answer is not valid, or does not let this person in.
    ProviderRefused,
    ProviderDown,
    /// Another account has that identity at the provider.
    IdentityTaken,
    NeedsRole,
    /// The site requires one of its staff.
    NeedsSecondFactor,
    /// Only an admin acts on staff, and nobody shuts themselves out.
    ProtectedAccount,
    PhrasesOnly,
    NotInGroup,
    Banned,
    Muted,
    ChatOff,
    SignUpClosed,
    MembersOnly,
    NeedsAccount,
    /// The other player has blocked the caller or been blocked, is banned, or cannot take part in this.
    PlayerUnavailable,
    OpponentIsGuest,
    FriendsOnly,
    OwnChallenge,
    NotYourChallenge,
    RatingRange,
    /// The site has not finished the upgrade that brings this kind of game.
    FormatLevel,
    NotArbiter,
    WrongEntryCode,
    TournamentGame,
    TooMany,
    RatedTakeback,
    OffersUsedUp,
    NoSuchPlayer,
    NoSuchGame,
    NoSuchEvent,
    NoSuchChallenge,
    NoSuchTournament,
    NoSuchGroup,
    NameTaken,
    EntriesClosed,
    ResultsMissing,
    TooFewPlayers,
    GamePaused,
    StalePreview,
    ChallengeClosed,
    RematchPlayed,
    TooLateToAbort,
    NothingToTakeBack,
    TooEarlyToClaim,
    ServerBusy,
    DiskFull,
}

impl ErrorReason {
    pub fn code(self) -> Code {
        use ErrorReason::*;
        match self {
            InvalidField | TextLength | ControlCharacters | HiddenCharacters | PasswordTooShort | OwnName
            | Unratable | RatedNeedsADay | StalePreview | CommonPassword | DeadLink => Code::BadRequest,
            WrongLogin | CodeNeeded | SignInFirst => Code::Unauthorized,
            WrongPassword | Banned | Muted | ChatOff | SignUpClosed | MembersOnly | NeedsAccount
            | PlayerUnavailable | OpponentIsGuest | FriendsOnly | OwnChallenge | NotYourChallenge | TooMany
            | NotArbiter | WrongEntryCode | TournamentGame | RatingRange | FormatLevel | RatedTakeback
            | OffersUsedUp | WrongCode | SignInAgain | ProviderRefused | IdentityTaken | NeedsRole
            | NeedsSecondFactor | ProtectedAccount | PhrasesOnly | Screened | NotInGroup => Code::Forbidden,
            NoSuchPlayer | NoSuchGame | NoSuchEvent | NoSuchChallenge | NoSuchTournament | NoSuchGroup => {
                Code::NotFound
            }
            NameTaken => Code::NameTaken,
            ChallengeClosed | RematchPlayed | TooLateToAbort | EntriesClosed => Code::TooLate,
            NothingToTakeBack | TooEarlyToClaim | ResultsMissing | TooFewPlayers | GamePaused => Code::TooEarly,
            ServerBusy | DiskFull | ProviderDown => Code::Unavailable,
        }
    }
}
