//! The cells' health, as metrics and in words.

use flagfall_game::Moment;
use metrics::gauge;

use super::{contact::Contact, listed::Listed};

const OF_A_CELL: [&str; 3] = ["flagfall_cell_up", "flagfall_cell_open", "flagfall_cell_draining"];

/// The names of the cells that have gauges.
#[derive(Default)]
pub(super) struct Gauges(Vec<String>);

impl Gauges {
    /// `cells` is `None` on a site of one. Gives all that is wrong.
    pub fn report(&mut self, directory: &Contact, cells: Option<Vec<Listed>>, now: Moment) -> String {
        let names = Vec::from_iter(cells.iter().flatten().map(|cell| cell.entry.settings.name.clone()));
        // A series cannot be taken back, and no alert fires on a NaN.
        for gone in std::mem::replace(&mut self.0, names).into_iter().filter(|name| !self.0.contains(name)) {
            OF_A_CELL.into_iter().for_each(|metric| gauge!(metric, "cell" => gone.clone()).set(f64::NAN));
            gauge!("flagfall_directory_up").set(f64::NAN);
        }
        let Some(cells) = cells else { return String::new() };
        let failure = directory.failure();
        gauge!("flagfall_directory_up").set(u8::from(failure.is_none()));
        let mut troubles = Vec::from_iter(failure.map(|why| format!("the directory is away ({why})")));
        for cell in cells {
            let name = &cell.entry.settings.name;
            let values = [cell.contact.failure().is_none(), cell.is_open(now), cell.entry.is_draining];
            for (metric, value) in OF_A_CELL.into_iter().zip(values) {
                gauge!(metric, "cell" => name.clone()).set(u8::from(value));
            }
            troubles.extend(cell.contact.trouble().map(|why| format!("the cell {name} gets no new games ({why})")));
        }
        troubles.join("; ")
    }
}
