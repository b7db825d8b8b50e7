//! The formats that outlive a process: logged events, commits and packed logs, and the shards' gRPC service.

mod commit;
mod event;
mod stored;

#[cfg(test)]
mod tests;

pub use commit::{Commit, decode_commit, encode_commit};
pub use event::{pack_uci, unpack_uci};
pub use stored::{decode_event, decode_log, encode_event, encode_log};

/// Generated from the `.proto` files.
pub mod v1 {
    tonic::include_proto!("flagfall.v1");
}

/// Bytes that this release cannot make sense of.
#[derive(Debug, thiserror::Error)]
pub enum Undecodable {
    #[error("format version {0} is unknown to this release")]
    Version(u8),
    #[error("the {0} is missing, out of range or unknown to this release")]
    Field(&'static str),
    #[error(transparent)]
    Protobuf(#[from] prost::DecodeError),
}
