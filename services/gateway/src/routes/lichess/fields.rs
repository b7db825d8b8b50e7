//! A request's fields, which Lichess's clients put in the query, in a form or in JSON, as each likes.
//!
//! Each field of the specification is honoured, or refused by name. Any other is skipped, as Lichess skips it.

use std::{collections::HashMap, convert::Infallible, fmt::Display, str::FromStr};

use axum::{
    extract::{FromRequest, Request},
    http::header::CONTENT_TYPE,
};
use bytes::Bytes;
use flagfall_api::{ApiError, Code, Fen, from_json};
use flagfall_game::{Mode, Terms, TimeControl, Timing};
use flagfall_http::{Failure, RawBody, Reply};
use flagfall_lichess::NO_LIMIT_MS;
use serde_json::{Map, Value};

use crate::{app::App, routes::query::parameter};

/// Of the names that are looked for, and so of those worth spelling out.
const MAX_NAME_BYTES: usize = 32;

/// A field that the site cannot honour: its name, the values that ask for nothing, and why.
pub(super) type Unsupported = (&'static str, &'static [&'static str], &'static str);

pub(super) const OFF: &[&str] = &["false", "0", "no"];
pub(super) const ON: &[&str] = &["true", "1", "yes"];

pub(super) struct Fields(HashMap<String, String>);

impl FromRequest<App> for Fields {
    type Rejection = Failure;

    async fn from_request(request: Request, app: &App) -> Reply<Self> {
        let query = request.uri().query().unwrap_or_default().to_owned();
        let media_type = request.headers().get(CONTENT_TYPE).and_then(|it| it.to_str().ok());
        let is_multipart = |it: &&str| it.get(..10).is_some_and(|kind| kind.eq_ignore_ascii_case("multipart/"));
        let multipart = media_type.filter(is_multipart).map(String::from);
        let RawBody(body) = RawBody::from_request(request, app).await?;
        let Some(media_type) = multipart else { return Ok(Self::read(&query, &body)?) };
        let mut fields = Self::read(&query, b"")?;
        let added = fields.add_parts(&media_type, body).await;
        added.map_err(|cause| ApiError::invalid("multipart form", &cause.to_string()))?;
        Ok(fields)
    }
}

impl Fields {
    fn read(query: &str, body: &[u8]) -> Result<Self, ApiError> {
        let mut fields = Self(form_urlencoded::parse(query.as_bytes()).into_owned().collect());
        if body.trim_ascii_start().starts_with(b"{") {
            fields.add_object("", from_json(body)?);
        } else {
            fields.0.extend(form_urlencoded::parse(body).into_owned());
        }
        Ok(fields)
    }

    async fn add_parts(&mut self, media_type: &str, body: Bytes) -> multer::Result<()> {
        let body = futures::stream::iter([Ok::<_, Infallible>(body)]);
        let mut parts = multer::Multipart::new(body, multer::parse_boundary(media_type)?);
        while let Some(part) = parts.next_field().await? {
            let name = part.name().unwrap_or_default().to_owned();
            self.0.insert(name, part.text().await?);
        }
        Ok(())
    }

    /// `{"clock": {"limit": 60}}` is `clock.limit`, and a list is its items with commas between them.
    fn add_object(&mut self, prefix: &str, object: Map<String, Value>) {
        for (key, value) in object {
            let name = format!("{prefix}{key}");
            match value {
                Value::Null => {}
                Value::Object(inner) if name.len() < MAX_NAME_BYTES => self.add_object(&format!("{name}."), inner),
                Value::Array(items) => {
                    let items = items.iter().map(|item| item.as_str().map_or_else(|| item.to_string(), String::from));
                    self.0.insert(name, Vec::from_iter(items).join(","));
                }
                Value::String(text) => drop(self.0.insert(name, text)),
                other => drop(self.0.insert(name, other.to_string())),
            }
        }
    }

    /// An empty field is as good as none.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|text| !text.trim().is_empty())
    }

    pub fn get<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, ApiError> {
        parameter(name, self.text(name))
    }

    pub fn require<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, ApiError> {
        self.get(name)?.ok_or_else(|| Code::BadRequest.because(format!("Send the field {name}.")))
    }

    pub fn maybe_flag(&self, name: &str) -> Result<Option<bool>, ApiError> {
        self.text(name).map(|text| yes_or_no(name, text)).transpose()
    }

    pub fn flag(&self, name: &str) -> Result<bool, ApiError> {
        Ok(self.maybe_flag(name)?.unwrap_or(false))
    }

    /// How many of something are wanted: `default` if the field is absent, and never more than `most`.
    pub fn count(&self, name: &str, default: usize, most: usize) -> Result<usize, ApiError> {
        match self.get::<usize>(name)? {
            Some(0) => Err(ApiError::invalid(name, "it must be at least 1")),
            asked => Ok(asked.map_or(default, |asked| asked.min(most))),
        }
    }

    pub fn refuse(&self, unsupported: &[Unsupported]) -> Result<(), ApiError> {
        for &(name, harmless, cause) in unsupported {
            let is_harmless = |value: &str| harmless.iter().any(|it| it.eq_ignore_ascii_case(value.trim()));
            if self.text(name).is_some_and(|text| !text.split(',').all(is_harmless)) {
                return Err(ApiError::invalid(name, cause));
            }
        }
        Ok(())
    }

    /// The terms of a challenge or a seek that has this clock. One of 0 days is no correspondence game.
    pub fn terms(&self, clock: Option<TimeControl>) -> Result<Terms, ApiError> {
        let days = self.text("days").filter(|&days| days != "0").map(|days| format!("{days}d"));
        let variant = self.text("variant").filter(|&variant| variant != "fromPosition");
        let variant = parameter("variant", variant)?.unwrap_or_default();
        Ok(Terms {
            variant,
            timing: match parameter("days", days.as_deref())? {
                Some(_) if clock.is_some() => return Err(ApiError::invalid("days", "give days or a clock, not both")),
                turn => turn.map_or(clock.into(), Timing::Correspondence),
            },
            mode: if self.flag("rated")? { Mode::Rated } else { Mode::Casual },
            // Three seconds are too few to find the board in.
            free_first_move: clock.is_some_and(|clock| clock.base_ms() == NO_LIMIT_MS),
            start: Fen::start(self.text("fen").map(|fen| Fen(fen.into())), variant)?,
            ..Terms::default()
        })
    }
}

pub(super) fn time_control(base_s: f64, increment_s: f64) -> Result<TimeControl, ApiError> {
    let base_s = if base_s == 0.0 && increment_s > 0.0 { f64::from(NO_LIMIT_MS) / 1e3 } else { base_s };
    let control = format!("{}+{increment_s}", base_s / 60.0).parse::<TimeControl>();
    control.map_err(|cause| ApiError::invalid("clock", &cause.to_string()))
}

pub(super) fn yes_or_no(name: &str, text: &str) -> Result<bool, ApiError> {
    match &*text.trim().to_ascii_lowercase() {
        word if ON.contains(&word) => Ok(true),
        word if OFF.contains(&word) => Ok(false),
        _ => Err(Code::BadRequest.because(format!("Correct the {name}: write yes or no, true or false."))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_read_the_same_from_a_query_a_form_and_json() {
        for (query, body) in [
            ("rated=True&clock.limit=60&fen=", ""),
            ("", "rated=true&clock.limit=60&fen=&days="),
            ("rated=1", r#" {"clock.limit": 60, "fen": null, "days": null, "variant": ""}"#),
            ("", r#"{"rated": true, "clock": {"limit": "60"}, "variant": "standard"}"#),
        ] {
            let fields = Fields::read(query, body.as_bytes()).unwrap();
            assert_eq!(
                (fields.terms(None), fields.get("clock.limit"), fields.text("fen")),
                (Ok(Terms { mode: Mode::Rated, ..Terms::default() }), Ok(Some(60)), None)
            );
        }
    }
}
