//! What the gateway's and the fanout's listeners share: errors and extractors in the API's shape, clients' addresses
//! and rates, the table of routes, the thread for reads, and sockets with bounded buffers.

mod address;
mod capacity;
mod extract;
mod rate;
mod readers;
mod routes;
mod serve;
mod socket;

pub use address::{Peer, Proxies};
pub use capacity::{SocketLimits, SocketPermit};
pub use extract::{Body, Failure, Params, RawBody, Reply, Segment, limit_body};
pub use rate::{Rate, TIDY_RATES_EVERY};
pub use readers::{Cost, Payer, Readers};
pub use routes::{Route, Routes, Shows};
pub use serve::serve;
pub use socket::{CloseCode, Heard, Socket, Upgrade};
