//! Writing JSON, and reading a request's so that a failure names the field.

use serde::{Serialize, de::DeserializeOwned};

use crate::{ApiError, Code};

pub fn to_json(body: &impl Serialize) -> String {
    serde_json::to_string(body).expect("bodies have only string keys")
}

pub fn from_json<T: DeserializeOwned>(json: &[u8]) -> Result<T, ApiError> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    let read = serde_path_to_error::deserialize(&mut reader).map_err(bad_field)?;
    reader.end().map_err(bad_json)?;
    Ok(read)
}

fn bad_field(error: serde_path_to_error::Error<serde_json::Error>) -> ApiError {
    let cause = error.inner();
    if !cause.is_data() || error.path().iter().next().is_none() {
        return bad_json(error);
    }
    // The field says where the fault is better than a line and a column do.
    let place = format!(" at line {} column {}", cause.line(), cause.column());
    ApiError::invalid(&error.path().to_string(), cause.to_string().trim_end_matches(&place))
}

pub(crate) fn bad_json(error: impl std::fmt::Display) -> ApiError {
    // serde quotes the value that it dislikes, which may be the whole body.
    let cause: String = error.to_string().chars().take(300).collect();
    Code::BadRequest.because(format!("Correct the JSON: {cause}."))
}
