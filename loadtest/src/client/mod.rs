//! flagfall's public API from the outside: its HTTP routes, its sockets, and as much of their messages as a load needs.

mod api;
mod dialer;
mod link;
mod push;
mod site;

pub use api::{Api, Player, Refusal, Terms};
pub use dialer::Dialer;
pub use link::{Heard, Link};
pub use push::{Event, GameState, Push, ShownMove};
pub use site::{BaseUrl, Region, Site};
