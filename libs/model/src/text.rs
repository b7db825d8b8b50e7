//! Text that users choose. Each type can only be made by passing its checks.

use std::{fmt, str::FromStr};

use flagfall_game::Key;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;

pub const PASSWORD_LEAST: usize = 8;

const NAME: Length = Length { of: "a name", least: 2, most: 60 };
/// One that a player chooses. A list's may be longer, so that real ones fit.
const CHOSEN_NAME: Length = Length { most: 30, ..NAME };
const REGION: Length = Length { of: "a region", least: 1, most: 32 };
const TAG: Length = Length { of: "a tag", least: 1, most: 100 };
const LABEL: Length = Length { of: "a label", least: 1, most: 60 };
const REMARK: Length = Length { of: "a remark", least: 1, most: 500 };
const CHAT: Length = Length { of: "a chat message", least: 1, most: 500 };
const NOTE: Length = Length { of: "a note", least: 0, most: 4_000 };
const PAGE: Length = Length { of: "a page", least: 0, most: 20_000 };

/// How many characters one kind of text may have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Length {
    of: &'static str,
    pub least: usize,
    pub most: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum InvalidText {
    #[error("{} has {} to {} characters", .0.of, .0.least, .0.most)]
    Length(Length),
    #[error("{} cannot hold control characters", .0.of)]
    Control(Length),
    #[error("a name cannot be two dots")]
    Dots,
    #[error("it must have 1 to 64 bytes, and no NUL")]
    Id,
    #[error("a password has at least {PASSWORD_LEAST} characters")]
    ShortPassword,
    #[error("a password has at most 1,024 bytes")]
    LongPassword,
}

impl InvalidText {
    /// serde keeps only the message of an error. This finds the error again.
    pub fn with_message(message: &str) -> Option<Self> {
        let kinds = [NAME, CHOSEN_NAME, REGION, TAG, LABEL, REMARK, CHAT, NOTE, PAGE]
            .map(|kind| [Self::Length(kind), Self::Control(kind)]);
        let others = [Self::Dots, Self::Id, Self::ShortPassword, Self::LongPassword];
        kinds.into_iter().flatten().chain(others).find(|error| error.to_string() == message)
    }
}

/// Declares a string type whose only constructor is `$read`.
macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident, $read:expr) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl FromStr for $name {
            type Err = InvalidText;

            fn from_str(text: &str) -> Result<Self, InvalidText> {
                let read: fn(&str) -> Result<String, InvalidText> = $read;
                read(text).map(Self)
            }
        }

        impl TryFrom<String> for $name {
            type Error = InvalidText;

            fn try_from(text: String) -> Result<Self, InvalidText> {
                text.parse()
            }
        }

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}

checked_text! {
    /// A player's name: 2 to 60 characters in any script, and at sign-up at most 30.
    Name,
    |text| match one_line(text, NAME)? {
        // Browsers resolve such a segment of a path before they send it.
        name if name == ".." => Err(InvalidText::Dots),
        name => Ok(name),
    }
}

checked_text! {
    /// A short label for where a player is, in any letter case.
    Region,
    |text| one_line(text, REGION).map(|region| region.to_lowercase())
}

checked_text! {
    /// The name of an event.
    Tag,
    |text| one_line(text, TAG)
}

checked_text! {
    /// One line of up to 60 characters, such as what a token is for, or a team's name.
    Label,
    |text| one_line(text, LABEL)
}

checked_text! {
    /// Why a player reports, or an administrator acts.
    Remark,
    |text| one_line(text, REMARK)
}

checked_text! {
    /// Up to 500 characters.
    ChatText,
    |text| match text.chars().count() {
        count if count > CHAT.most || text.trim().is_empty() => Err(InvalidText::Length(CHAT)),
        _ if text.chars().any(|c| c.is_control() && !matches!(c, '\n' | '\r' | '\t')) => {
            Err(InvalidText::Control(CHAT))
        }
        _ => Ok(text.into()),
    }
}

checked_text! {
    /// Up to 4,000 characters.
    NoteText,
    |text| prose(text, NOTE)
}

checked_text! {
    /// Plain text of up to 20,000 characters.
    PageText,
    |text| prose(text, PAGE)
}

checked_text! {
    /// Chosen by the client, up to 64 bytes: an idempotency key, a message's id or a device's.
    ClientId,
    |text| match text.len() {
        1..=64 if !text.contains('\0') => Ok(text.into()),
        _ => Err(InvalidText::Id),
    }
}

impl Name {
    pub fn check_short(&self) -> Result<(), InvalidText> {
        one_line(&self.0, CHOSEN_NAME).map(drop)
    }

    /// For a sign-up's field, so that a refusal names the limit that holds there.
    pub fn deserialize_short<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        one_line(&String::deserialize(from)?, CHOSEN_NAME).and_then(Self::try_from).map_err(D::Error::custom)
    }
}

impl ClientId {
    pub fn key(&self) -> Key {
        Key::named(&self.0)
    }
}

fn prose(text: &str, length: Length) -> Result<String, InvalidText> {
    match text.chars().count() {
        _ if text.contains('\0') => Err(InvalidText::Control(length)),
        count if count > length.most => Err(InvalidText::Length(length)),
        _ => Ok(text.into()),
    }
}

/// Trims, and makes each run of white space one space.
fn one_line(text: &str, length: Length) -> Result<String, InvalidText> {
    let line: String = text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect();
    if line.chars().any(|c| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')) {
        Err(InvalidText::Control(length))
    } else if line.chars().filter(|&c| !is_invisible(c)).count() < length.least || line.chars().count() > length.most {
        Err(InvalidText::Length(length))
    } else {
        Ok(line)
    }
}

/// Some scripts and emoji need these, so they are kept, but they tell no two names apart.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}')
}

/// At least 8 characters, and at most 1,024 bytes.
#[derive(Clone, Deserialize, ToSchema)]
#[serde(try_from = "String")]
pub struct NewPassword(pub String);

impl TryFrom<String> for NewPassword {
    type Error = InvalidText;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.chars().count() < PASSWORD_LEAST {
            Err(InvalidText::ShortPassword)
        } else if text.len() > 1_024 {
            Err(InvalidText::LongPassword)
        } else {
            Ok(Self(text))
        }
    }
}
