//! From a saved file to a header and the rows under it. What the cells mean is for each kind of list.

use flagfall_api::ApiError;

use super::{
    faults::{Faults, fault, quoted, refusal},
    header::{self, Fit},
    notes,
    rows::{DELIMITERS, MAX_FILLED_ROWS, Row, likely_delimiter, rows},
    workbook::Workbook,
};
use crate::text::{Encoding, NotText};

/// What a list holds, each item with its row as a spreadsheet numbers it.
#[derive(Debug, PartialEq, Eq)]
pub struct List<T> {
    pub rows: Vec<(usize, T)>,
    pub ignored_columns: Vec<String>,
}

#[derive(Default)]
pub(super) struct Table {
    pub header: Option<Row>,
    pub rows: Vec<Row>,
    /// Of a text in which a cell that lies past the header is a fault.
    pub delimiter: Option<u8>,
    /// The file has more rows than were read.
    is_cut: bool,
}

impl Table {
    /// If no row fits as a header, the table has all the rows of the text, or of the first filled sheet.
    pub fn read(bytes: &[u8], encoding: Encoding, fit: Fit) -> Result<Self, ApiError> {
        let Some(workbook) = Workbook::open(bytes)? else {
            return Self::of_text(&decode(bytes, encoding)?, fit);
        };
        let mut first = Self::default();
        for sheet in workbook.sheets() {
            let table = Self::new(sheet?, None, fit)?;
            if table.header.is_some() && !table.rows.is_empty() {
                return Ok(table);
            } else if first.header.is_none() && first.rows.is_empty() {
                first = table;
            }
        }
        Ok(first)
    }

    fn of_text(text: &str, fit: Fit) -> Result<Self, ApiError> {
        let headers = DELIMITERS.into_iter().filter_map(|delimiter| {
            let top = Vec::from_iter(rows(text, delimiter).take(header::TOP_ROWS));
            header::find(&top, fit).map(|(fit, at)| (fit, top[at].number, delimiter))
        });
        let best = headers.min_by_key(|&(fit, number, _)| (fit, number));
        let delimiter = best.map_or_else(|| likely_delimiter(text), |(.., delimiter)| delimiter);
        Self::new(rows(text, delimiter).collect(), Some(delimiter), fit)
    }

    fn new(rows: Vec<Row>, delimiter: Option<u8>, fit: Fit) -> Result<Self, ApiError> {
        let mut table = Self { header: None, is_cut: rows.len() == MAX_FILLED_ROWS, rows, delimiter };
        if let Some((_, at)) = header::find(&table.rows, fit) {
            table.start_at(at)?;
        }
        Ok(table)
    }

    /// Makes this row the header, and drops the titles above it.
    pub fn start_at(&mut self, index: usize) -> Result<(), ApiError> {
        header::check_titles(&self.rows, index)?;
        let header = self.rows.remove(index);
        // A long sheet may repeat its header on each page.
        self.rows.retain(|row| row.number > header.number && (row.cells != header.cells || row.is_unclosed));
        self.header = Some(header);
        Ok(())
    }

    pub fn require_header(&self, needs: &str) -> Result<&Row, ApiError> {
        self.header.as_ref().ok_or_else(|| refusal(format!("The list needs a header row with {needs}")))
    }

    pub fn width(&self) -> usize {
        let ends = self.header.iter().chain(&self.rows).filter_map(|row| row.filled().last());
        ends.map(|(place, _)| place + 1).max().unwrap_or(0)
    }

    pub fn heading(&self, place: usize) -> &str {
        self.header.as_ref().map_or("", |header| header.cell(place))
    }

    /// The filled cells of a column.
    pub fn column(&self, place: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.cell(place)).filter(|cell| !cell.is_empty())
    }

    /// What a message calls a column.
    pub fn label(&self, place: usize) -> String {
        match self.heading(place) {
            "" => format!("column {}", place + 1),
            heading => heading.replace(char::is_control, " "),
        }
    }

    /// The columns other than these. Pairing programs give the players' titles no heading, and no one misses them.
    pub fn ignored_columns(&self, read: &[usize]) -> Vec<String> {
        let matters = |&place: &usize| !self.heading(place).is_empty() || self.column(place).any(|cell| cell.len() > 3);
        (0..self.width()).filter(|place| !read.contains(place)).filter(matters).map(|it| self.label(it)).collect()
    }

    pub fn refuse_both<T>(&self, places: [usize; 2], cause: &str) -> Result<T, ApiError> {
        let [one, other] = places.map(|place| quoted(&self.label(place)));
        fault(self.header.as_ref().map_or(1, |header| header.number), format!("{one} and {other} {cause}"))
    }

    /// Drops the notes, given the columns that are `read`, and checks how many rows that leaves.
    pub fn trim(&mut self, read: &[usize], max_rows: usize) -> Result<(), ApiError> {
        if self.header.is_some() {
            notes::remove(&mut self.rows, read);
        }
        if let Some(row) = self.rows.get(max_rows).or(self.rows.last().filter(|_| self.is_cut)) {
            return fault(row.number, format!("a list has at most {max_rows} rows; split it"));
        }
        match &self.header {
            _ if !self.rows.is_empty() && !self.is_cut => Ok(()),
            Some(header) => fault(header.number, "this is the header, and no row follows it"),
            None => Err(refusal("The list is empty")),
        }
    }

    /// What `item` makes of each row, or all the faults.
    pub fn items<T>(&self, mut item: impl FnMut(&Row) -> Result<T, String>) -> Result<Vec<(usize, T)>, ApiError> {
        let mut faults = Faults::default();
        let mut items = Vec::new();
        for row in &self.rows {
            match self.check_split(row).and_then(|()| item(row)) {
                Ok(item) => items.push((row.number, item)),
                Err(cause) => faults.add(row.number, cause),
            }
        }
        faults.check().map(|()| items)
    }

    fn check_split(&self, row: &Row) -> Result<(), String> {
        if row.is_unclosed {
            return Err("a quotation mark opens here and is never closed".into());
        }
        let (Some(header), Some(delimiter)) = (&self.header, self.delimiter) else { return Ok(()) };
        let Some((_, extra)) = row.filled().find(|&(place, _)| place >= header.cells.len()) else { return Ok(()) };
        let advice = format!("put a cell that holds {:?} in quotation marks", char::from(delimiter));
        Err(format!("{} is under no heading; {advice}", quoted(extra)))
    }
}

fn decode(bytes: &[u8], encoding: Encoding) -> Result<String, ApiError> {
    let advice = "save the sheet as \"CSV UTF-8\", or name its encoding, such as windows-1252";
    encoding
        .decode(bytes)
        .or_else(|NotText { line, encoding }| fault(line, format!("this is not {encoding} text; {advice}")))
}
