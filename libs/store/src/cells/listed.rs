//! A cell on the list, and whether it may get new games.

use std::sync::Arc;

use flagfall_game::Moment;

use super::contact::Contact;
use crate::{directory::CellEntry, sql::CellId};

/// By then every process has heard of a new cell.
const OPENS_AFTER_MS: u32 = 3_000;

#[derive(Clone)]
pub(crate) struct Listed {
    pub entry: CellEntry,
    pub contact: Arc<Contact>,
}

impl Listed {
    pub fn is_open(&self, now: Moment) -> bool {
        let is_known_to_all = self.entry.id == CellId::FIRST || now >= self.entry.entered_at + OPENS_AFTER_MS;
        is_known_to_all && !self.entry.is_draining && self.contact.trouble().is_none()
    }
}
