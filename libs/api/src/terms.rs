//! The terms of a game, as requests and replies write them.

use std::fmt;

use flagfall_game::{self as game, StartPosition};
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, MapAccess, Visitor, value::MapAccessDeserializer},
};
use utoipa::ToSchema;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct TimeControl {
    pub base_ms: u32,
    #[serde(default)]
    #[schema(required)]
    pub increment_ms: u32,
}

impl From<game::TimeControl> for TimeControl {
    fn from(control: game::TimeControl) -> Self {
        Self { base_ms: control.base_ms(), increment_ms: control.increment_ms() }
    }
}

/// A time control in a request: the object, or minutes plus seconds as in `"5+3"`.
#[derive(Debug, Clone, Copy)]
pub struct WantedTimeControl(pub game::TimeControl);

impl<'de> Deserialize<'de> for WantedTimeControl {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct EitherForm;

        impl<'de> Visitor<'de> for EitherForm {
            type Value = game::TimeControl;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(r#"a time control such as "5+3" or {"base_ms": 300000, "increment_ms": 3000}"#)
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
                text.parse().map_err(E::custom)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                let fields = TimeControl::deserialize(MapAccessDeserializer::new(map))?;
                game::TimeControl::new(fields.base_ms, fields.increment_ms).map_err(de::Error::custom)
            }
        }

        deserializer.deserialize_any(EitherForm).map(Self)
    }
}

impl utoipa::PartialSchema for WantedTimeControl {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        utoipa::openapi::OneOfBuilder::new().item(String::schema()).item(TimeControl::schema()).into()
    }
}

impl ToSchema for WantedTimeControl {}

/// How far behind the players everyone else is: 0 to 3,600 seconds.
#[derive(Debug, Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(try_from = "u64")]
pub struct BroadcastDelay(pub u16);

impl TryFrom<u64> for BroadcastDelay {
    type Error = &'static str;

    fn try_from(seconds: u64) -> Result<Self, Self::Error> {
        if seconds <= 3_600 { Ok(Self(seconds as u16)) } else { Err("the delay must be from 0 to 3,600 seconds") }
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
