//! From an `.xlsx` workbook to its sheets' rows, in bounded memory whatever the file declares.

use std::{
    collections::BTreeMap,
    io::{Cursor, Read, Write},
};

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xlsx};
use flagfall_api::{ApiError, Code};
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::{
    faults::refusal,
    rows::{MAX_COLUMNS, MAX_FILLED_ROWS, Row, as_typed},
};

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// Of the container that holds both an `.xls` file and an encrypted workbook.
const COMPOUND_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";
pub(super) const MAX_UNPACKED_BYTES: usize = 16 << 20;
/// The reader copies a path out of the links for each sheet, so both have a limit.
const MAX_LINKS_BYTES: usize = 64 << 10;
const MAX_SHEETS: usize = 200;
const MAX_SHEETS_SEARCHED: usize = 20;

pub(super) struct Workbook(Xlsx<Cursor<Vec<u8>>>);

impl Workbook {
    /// `None` if the bytes are not a workbook of any kind.
    pub fn open(bytes: &[u8]) -> Result<Option<Self>, ApiError> {
        if bytes.starts_with(COMPOUND_SIGNATURE) {
            let stream = Vec::from_iter("EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes));
            Err(refusal(if bytes.windows(stream.len()).any(|window| window == stream) {
                "This workbook is encrypted; save it without a password"
            } else {
                "This is an old .xls file; save it as .xlsx or as \"CSV UTF-8\""
            }))
        } else if bytes.starts_with(ZIP_SIGNATURE) {
            Xlsx::new(unpack(bytes)?).map(|workbook| Some(Self(workbook))).map_err(damaged)
        } else {
            Ok(None)
        }
    }

    /// The filled rows of each sheet that a spreadsheet shows.
    pub fn sheets(mut self) -> impl Iterator<Item = Result<Vec<Row>, ApiError>> {
        let sheets = self.0.sheets_metadata().iter();
        let shown = sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
        let names = Vec::from_iter(shown.take(MAX_SHEETS_SEARCHED).map(|sheet| sheet.name.clone()));
        names.into_iter().map(move |name| self.rows(&name))
    }

    /// Cell by cell: a whole range would take memory for all that lies between two far corners.
    fn rows(&mut self, sheet: &str) -> Result<Vec<Row>, ApiError> {
        let mut reader = self.0.worksheet_cells_reader(sheet).map_err(damaged)?;
        let mut rows = BTreeMap::<usize, Vec<String>>::new();
        // Any number of cells can show one stored text.
        let mut bytes_left = MAX_UNPACKED_BYTES;
        while let Some(cell) = reader.next_cell().map_err(damaged)? {
            let (row, place) = cell.get_position();
            let (number, place, text) = (row as usize + 1, place as usize, shown(cell.get_value()));
            bytes_left = bytes_left.checked_sub(text.len()).ok_or_else(too_large)?;
            let text = as_typed(&text);
            if text.is_empty() || place >= MAX_COLUMNS {
                continue;
            }
            let cells = rows.entry(number).or_default();
            cells.resize(cells.len().max(place + 1), String::new());
            cells[place] = text;
            if rows.len() == MAX_FILLED_ROWS {
                break;
            }
        }
        Ok(rows.into_iter().map(|(number, cells)| Row { number, cells, is_unclosed: false }).collect())
    }
}

fn shown(value: &DataRef) -> String {
    match value {
        // A spreadsheet shows 15 digits, which hides the errors of its arithmetic.
        DataRef::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        other => Data::from(other.clone()).to_string(),
    }
}

/// The same archive without compression, and so of a known size. It leaves out pictures, and also the styles, which
/// take far more memory than they have bytes.
fn unpack(bytes: &[u8]) -> Result<Cursor<Vec<u8>>, ApiError> {
    let mut packed = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut wanted = Vec::new();
    let mut declared = 0_u64;
    for index in 0..packed.len() {
        let part = packed.by_index_raw(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_ascii_lowercase();
        if name.ends_with(".rels") || name.ends_with(".xml") && !name.ends_with("styles.xml") {
            declared = declared.saturating_add(part.size());
            wanted.push((index, name));
        }
    }
    if declared > MAX_UNPACKED_BYTES as u64 {
        return Err(too_large());
    }

    let mut unpacked = ZipWriter::new(Cursor::new(Vec::new()));
    let mut bytes_left = MAX_UNPACKED_BYTES;
    for (index, name) in wanted {
        let mut part = Vec::new();
        packed.by_index(index).map_err(damaged)?.take(bytes_left as u64 + 1).read_to_end(&mut part).map_err(damaged)?;
        bytes_left = bytes_left.checked_sub(part.len()).ok_or_else(too_large)?;
        if count_sheets(&part) > MAX_SHEETS {
            return Err(refusal(format!("A workbook has at most {MAX_SHEETS} sheets; save the list by itself")));
        }
        // Only a sheet's hyperlinks come to more, and those are not read.
        if !name.ends_with(".rels") || part.len() <= MAX_LINKS_BYTES {
            let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
            unpacked.start_file(name, stored).map_err(damaged)?;
            unpacked.write_all(&part).map_err(damaged)?;
        }
    }
    unpacked.finish().map_err(damaged)
}

fn count_sheets(xml: &[u8]) -> usize {
    let opens_one = |at: &&[u8]| matches!(at, [b'<' | b':', b's', b'h', b'e', b'e', b't', ..=b' ']);
    xml.windows(7).filter(opens_one).count()
}

fn too_large() -> ApiError {
    let most = MAX_UNPACKED_BYTES >> 20;
    Code::TooLarge
        .because(format!("Nothing was done. A workbook unpacks to at most {most} MiB; save the list by itself."))
}

fn damaged<E>(_: E) -> ApiError {
    refusal("This file is damaged, or is not an .xlsx workbook; save it again as .xlsx or as \"CSV UTF-8\"")
}
