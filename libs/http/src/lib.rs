//! What the gateway's and the fanout's listeners share: errors and extractors in the API's shape, clients' addresses
//! and rates, the table of routes, and sockets with bounded buffers.

mod address;
mod capacity;
mod extract;
mod rate;
mod routes;
mod serve;
mod socket;

pub use address::{Peer, Proxies};
pub use capacity::{SocketLimits, SocketPermit};
pub use extract::{Body, Failure, Params, RawBody, Reply, Segment};
pub use rate::{Rate, TIDY_RATES_EVERY};
pub use routes::{Route, Routes, Shows};
pub use serve::serve;
pub use socket::{CloseCode, Heard, Socket, Upgrade};
