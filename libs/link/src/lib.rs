//! The way from a gateway or matchmaker to the shard that owns a game.
//!
//! A link is one long-lived stream of batches each way, over gRPC or inside one process. The [`Router`] keeps a link
//! to every shard of a cell, sends each request to its game's owner, and sends it again under the same key when the owner
//! changes. It decides no rule of play, and passes JSON on unread.

mod grpc;
mod handle;
mod measure;
mod message;
mod pace;
mod router;
mod routers;
mod tls;
mod token;
mod transit;
mod transport;
mod wire;

pub use grpc::{Credentials, GrpcDialer, serve_grpc};
pub use handle::{Client, Deliveries, Delivery, Echo, Shards};
pub use message::*;
pub use pace::Pace;
pub use router::{Cargo, Router, Routing};
pub use routers::{FarRouter, Routers};
pub use tls::{ClusterTls, TlsFiles};
pub use token::ClusterTokens;
pub use transit::Transit;
pub use transport::{Dialer, Duplex, GatewayEnd, LocalDialer, ShardEnd, duplex};

/// How often each gateway sends at least an empty batch. A shard credits its players for any longer silence.
pub const BEAT_MS: u32 = 40;
