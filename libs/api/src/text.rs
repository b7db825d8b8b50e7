//! Text that users choose. Each type can only be made by passing its checks.

use std::{fmt, str::FromStr};

use flagfall_game::{Key, StartPosition, UciMove};
use icu_properties::{CodePointSetData, props::DefaultIgnorableCodePoint};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;

/// Declares a string type whose only constructor is `$read`.
macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident, $read:expr) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                let read: fn(&str) -> Result<String, String> = $read;
                read(text).map(Self)
            }
        }

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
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
    /// A player's name: 2 to 30 characters in any script.
    Name,
    |text| match one_line(text, "a name", 2, 30)? {
        // Browsers resolve such a segment of a path before they send it.
        name if name == ".." => Err("a name cannot be two dots".into()),
        name => Ok(name),
    }
}

checked_text! {
    /// A short label for where a player is, in any letter case.
    Region,
    |text| one_line(text, "a region", 1, 32).map(|region| region.to_lowercase())
}

checked_text! {
    /// The name of an event.
    Tag,
    |text| one_line(text, "a tag", 1, 100)
}

checked_text! {
    /// What a personal API token is for.
    Label,
    |text| one_line(text, "a label", 1, 60)
}

checked_text! {
    /// Why a player reports, or an administrator acts.
    Remark,
    |text| one_line(text, "a remark", 1, 500)
}

checked_text! {
    /// Up to 500 characters.
    ChatText,
    |text| match text.chars().count() {
        501.. => Err("a chat message has at most 500 characters".into()),
        _ if text.trim().is_empty() => Err("a chat message cannot be empty".into()),
        _ if text.chars().any(|c| c.is_control() && !matches!(c, '\n' | '\r' | '\t')) => {
            Err("a chat message cannot hold control characters".into())
        }
        _ => Ok(text.into()),
    }
}

checked_text! {
    /// Chosen by the client, up to 64 bytes: an idempotency key, a message's id or a device's.
    ClientId,
    |text| match text.len() {
        1..=64 if !text.contains('\0') => Ok(text.into()),
        _ => Err("it must have 1 to 64 bytes, and no NUL".into()),
    }
}

impl Name {
    /// Paths of the Lichess API have these words where a name can stand.
    pub fn is_reserved(&self) -> bool {
        matches!(&*self.folded(), "open" | "ai")
    }

    /// Whether it could pass for another name, or for none. Stored names are found by [`Name::folded`], which
    /// therefore cannot drop more characters than it does; so a new account is refused such a name.
    pub fn hides_characters(&self) -> bool {
        let folded = self.folded();
        let ignorable = CodePointSetData::new::<DefaultIgnorableCodePoint>();
        folded.chars().count() < 2 || folded.chars().any(|c| ignorable.contains(c))
    }

    /// The form in which names are compared: without letter case, spaces or characters that show as nothing.
    pub fn folded(&self) -> String {
        let visible = self.0.nfkc().filter(|&c| !c.is_whitespace() && !is_invisible(c));
        // Spreadsheets and phones put these in for what was typed.
        let as_typed = |c| match c {
            '‘' | '’' => '\'',
            '‐'..='—' => '-',
            other => other,
        };
        visible
            .map(as_typed)
            .flat_map(char::to_lowercase)
            .flat_map(char::to_uppercase)
            .flat_map(char::to_lowercase)
            .collect()
    }
}

impl ClientId {
    pub fn key(&self) -> Key {
        Key::named(&self.0)
    }
}

/// Trims, and makes each run of white space one space.
fn one_line(text: &str, what: &str, least: usize, most: usize) -> Result<String, String> {
    let line: String = text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect();
    if line.chars().any(|c| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')) {
        Err(format!("{what} cannot hold control characters"))
    } else if line.chars().filter(|&c| !is_invisible(c)).count() < least || line.chars().count() > most {
        Err(format!("{what} has {least} to {most} characters"))
    } else {
        Ok(line)
    }
}

/// Some scripts and emoji need these, so they are kept, but they tell no two names apart.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}')
}

/// At least 8 characters, and at most 1,024 bytes.
#[derive(Clone, Deserialize, ToSchema)]
#[serde(try_from = "String")]
pub struct NewPassword(pub String);

impl TryFrom<String> for NewPassword {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.chars().count() < 8 {
            Err("a password has at least 8 characters")
        } else if text.len() > 1_024 {
            Err("a password has at most 1,024 bytes")
        } else {
            Ok(Self(text))
        }
    }
}

/// A move in UCI notation, such as `e2e4` or `e7e8q`. It may yet be illegal.
#[derive(Debug, Clone, Copy, Deserialize, ToSchema)]
#[serde(try_from = "String")]
#[schema(value_type = String)]
pub struct Uci(pub UciMove);

impl TryFrom<String> for Uci {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let read = text.trim().to_ascii_lowercase().parse().ok().filter(|uci: &UciMove| uci.is_normal());
        read.map(Self).ok_or("write a move in UCI notation, such as e2e4 or e7e8q")
    }
}

/// A position from which a game can start.
#[derive(Debug, Clone, Default, Deserialize, ToSchema)]
#[serde(try_from = "String")]
#[schema(value_type = String)]
pub struct Fen(pub StartPosition);

impl TryFrom<String> for Fen {
    type Error = flagfall_game::InvalidPosition;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}
