//! Connections to whichever server is Postgres's primary now.
//!
//! sqlx's own pool takes one host, keeps a connection that has turned read-only, and waits without a deadline for one
//! that has gone silent. A failover meets all three.

mod barrier;
mod connection;
mod hosts;
mod pool;
mod primary;
mod warnings;

pub(crate) use barrier::Barrier;
pub(crate) use connection::Connection;
pub(crate) use pool::{Lease, Pool};
pub use primary::{Access, Standby};
pub(crate) use primary::{CONNECT_TIMEOUT, Primary};
