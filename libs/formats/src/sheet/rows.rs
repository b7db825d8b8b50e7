//! From delimited text to rows of cells.

/// A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
pub(super) const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
pub(super) const DELIMITERS: [u8; 3] = *b",;\t";
pub(super) const MAX_COLUMNS: usize = 200;
/// More filled rows than any list has, with its titles, repeated headers and notes. No more are read.
pub(super) const MAX_FILLED_ROWS: usize = 6_000;

#[derive(Default)]
pub(super) struct Row {
    /// As a spreadsheet numbers it.
    pub number: usize,
    pub cells: Vec<String>,
    /// A quotation mark opens in this row, and has swallowed the rest of the file.
    pub is_unclosed: bool,
}

impl Row {
    pub fn cell(&self, place: usize) -> &str {
        self.cells.get(place).map_or("", String::as_str)
    }

    /// The cells that hold something, with their places.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(String::as_str).enumerate().filter(|(_, cell)| !cell.is_empty())
    }
}

/// The filled rows of a text in which every line ends with `\n`.
pub(super) fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let mut records = reader.into_records();
    let mut number = 0;
    let all = std::iter::from_fn(move || {
        let start = records.reader().position().byte() as usize;
        let record = records.next()?.expect("any text is flexible CSV");
        let source = &text[start..records.reader().position().byte() as usize];
        // The reader skips empty lines, which a spreadsheet counts.
        let filled = source.trim_start_matches('\n');
        number += 1 + source.len() - filled.len();
        let is_unclosed = record.as_slice().matches('\n').count() == filled.matches('\n').count();
        Some(Row { number, cells: record.iter().take(MAX_COLUMNS).map(as_typed).collect(), is_unclosed })
    });
    all.filter(|row| row.is_unclosed || row.filled().next().is_some()).take(MAX_FILLED_ROWS)
}

/// Without its padding, or the apostrophe that keeps it from being a formula.
pub(super) fn as_typed(cell: &str) -> String {
    let cell = cell.trim();
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(cell).into()
}

/// The delimiter of a text that has no known heading to show it: the one that splits most of its first rows.
pub(super) fn likely_delimiter(text: &str) -> u8 {
    let splits = |&delimiter: &u8| {
        let first = Vec::from_iter(rows(text, delimiter).take(50));
        2 * first.iter().filter(|row| row.cells.len() > 1).count() > first.len()
    };
    // A column of names is often written "Last, First".
    let is_in_a_name = |rest: &str| rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let may_delimit = |&delimiter: &u8| delimiter != b',' || !text.split(',').skip(1).all(is_in_a_name);
    DELIMITERS.into_iter().rev().filter(may_delimit).find(splits).unwrap_or(b'\t')
}
