//! One loaded game. It does no I/O, and nothing that it says leaves before the gate lets it.

mod requests;
mod state;

pub(crate) use state::Room;
