//! The players' door: HTTP routes and `/ws/chess`.
//!
//! [`routes`] and [`socket`] turn text into types and back. All that they do, they do through [`app`], which alone
//! can reach the store, the cache and the shards. A gateway holds nothing that cannot be lost, and never decides a
//! rule of play.

mod app;
mod config;
mod routes;
mod socket;

pub use app::{
    Adapters, BackupFolder, Gateway, Mailer, Provider, ProviderSettings, first_setup_link, hand_off_sockets, run,
};
pub use config::Config;
pub use routes::{admin_router, declared_routes, openapi_document, public_router};
