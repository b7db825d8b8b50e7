//! Lists in `.xlsx` workbooks.

use std::io::{Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

use super::{programs::boards, *};
use crate::sheet::workbook::MAX_UNPACKED_BYTES;

const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// The `sheetData` of rows whose cells are set apart by `|`. `#` and a number stands for that shared text.
fn sheet(rows: &str) -> String {
    let cell = |(column, cell): (char, &str), row: usize| match cell.strip_prefix('#') {
        Some(shared) => format!(r#"<c r="{column}{row}" t="s"><v>{shared}</v></c>"#),
        None if cell.parse::<f64>().is_ok() => format!(r#"<c r="{column}{row}" s="1"><f>1+1</f><v>{cell}</v></c>"#),
        None => format!(r#"<c r="{column}{row}" t="inlineStr"><is><t>{cell}</t></is></c>"#),
    };
    let cells = |line: &str, row| String::from_iter(('A'..).zip(line.split('|')).map(|it| cell(it, row)));
    rows.lines().zip(1..).map(|(line, row)| format!(r#"<row r="{row}">{}</row>"#, cells(line, row))).collect()
}

fn parts(sheets: &[String], shared: &str) -> Vec<(String, String)> {
    let link = |id: usize, kind: &str, to: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{RELATIONS}/{kind}" Target="{to}"/>"#)
    };
    let links = |links: String| format!("<Relationships>{links}</Relationships>");
    let ids = || 0..sheets.len();
    let listed = String::from_iter(ids().map(|id| format!(r#"<sheet name="S{id}" sheetId="{id}" r:id="r{id}"/>"#)));
    let linked = ids().map(|id| link(id, "worksheet", &format!("worksheets/Sheet{id}.xml")));
    let mut parts = vec![
        ("_rels/.rels".into(), links(link(0, "officeDocument", "xl/workbook.xml"))),
        ("xl/workbook.xml".into(), format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>"#)),
        ("xl/_rels/workbook.xml.rels".into(), links(linked.collect())),
        ("xl/sharedStrings.xml".into(), format!("<sst><si><t>{shared}</t></si></sst>")),
    ];
    parts.extend(sheets.iter().zip(ids()).map(|(rows, id)| {
        (format!("xl/worksheets/Sheet{id}.xml"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"))
    }));
    parts
}

fn pack(parts: Vec<(String, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, part) in parts {
        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(part.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn workbook(sheets: &[&str]) -> Vec<u8> {
    pack(parts(&Vec::from_iter(sheets.iter().map(|rows| sheet(rows))), "Zoë &amp; Roy"))
}

#[test]
fn a_list_is_read_from_the_first_sheet_that_has_one() {
    let list = "Club\n\n|Name|Rtg|Class\n|#0|1840.0|7.0\n|Ben|1319.9999999999998|0.30000000000000004|late";
    let book = workbook(&["", "Read me\nfirst", list, "Name\nCy", "White|Black\nBen|#0"]);
    assert_eq!(names_and_ratings(&book), [("Zoë & Roy".into(), 1_840), ("Ben".into(), 1_320)]);
    let rows = preview(&book, Encoding::default()).unwrap().rows;
    assert_eq!(rows, [["", "Zoë & Roy", "1840", "7", ""], ["", "Ben", "1320", "0.3", "late"]]);
    assert_eq!(boards(book), ["Ben v Zoë & Roy"]);
    assert!(refusal(workbook(&["Name|Elo\n\nAnn|9000"])).contains("Row 3: \"9000\" will not do"));
    assert_eq!(preview(&workbook(&["", "Ann\nBen"]), Encoding::default()).unwrap().rows, [["Ann"], ["Ben"]]);
}

#[test]
fn a_hidden_sheet_is_passed_over() {
    let mut parts = parts(&[sheet("Name\nAnn"), sheet("Name\nBen")], "");
    parts[1].1 = parts[1].1.replace(r#"name="S0""#, r#"name="S0" state="hidden""#);
    assert_eq!(names_and_ratings(&pack(parts)), [("Ben".into(), 1_500)]);
}

#[test]
fn a_workbook_that_cannot_be_read_says_why() {
    let book = workbook(&["Name\nAnn"]);
    assert!(refusal(&book[..book.len() / 2]).contains("damaged"));
    assert!(refusal(pack(vec![("content.xml".into(), "<office/>")])).contains("not an .xlsx workbook"));
    let mut compound = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1".to_vec();
    assert!(refusal(&compound).contains("old .xls file"));
    compound.extend("EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes));
    assert!(refusal(&compound).contains("encrypted"));
}

#[test]
fn a_small_workbook_cannot_take_much_memory() {
    let mut book = pack(parts(&[sheet("Name\nAnn")], &" ".repeat(MAX_UNPACKED_BYTES)));
    assert!(refusal(&book).contains("at most 16 MiB"));
    let declared = (MAX_UNPACKED_BYTES as u32 + "<sst><si><t></t></si></sst>".len() as u32).to_le_bytes();
    while let Some(at) = book.windows(4).position(|size| size == declared) {
        book[at..at + 4].copy_from_slice(&100_u32.to_le_bytes());
    }
    let understated = refusal(&book);
    assert!(understated.contains("at most 16 MiB") || understated.contains("damaged"), "{understated}");

    let one_text_in_many_cells = parts(&[sheet(&"#0\n".repeat(200))], &"x".repeat(100_000));
    assert!(refusal(pack(one_text_in_many_cells)).contains("at most 16 MiB"));
    assert!(refusal(workbook(&[""; 201])).contains("at most 200 sheets"));
    assert!(refusal(workbook(&[&format!("Name\n{}", "Ann\n".repeat(7_000))])).contains("at most 5000 rows"));
    let far_corner = sheet("Name\nAnn") + r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#;
    assert_eq!(names_and_ratings(&pack(parts(&[far_corner], ""))), [("Ann".into(), 1_500)]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damage_to_the_archive_changes_nothing_or_is_refused(at: prop::sample::Index, byte: u8) {
        let mut book = workbook(&["Name|Elo\n#0|1840"]);
        *at.get_mut(&mut book) = byte;
        match preview(&book, Encoding::default()) {
            Ok(preview) => prop_assert_eq!(preview.rows, [["Zoë & Roy", "1840"]]),
            Err(error) => prop_assert!(matches!(error.code, Code::BadRequest | Code::TooLarge)),
        }
    }

    #[test]
    fn any_damage_to_a_part_is_a_list_or_a_refusal(
        part in 0..5_usize,
        at: prop::sample::Index,
        noise in "[<>/\"&=:;#é]|_xD800_|99999999999|ZZZZ|",
    ) {
        let parts = parts(&[sheet("Name|Elo\n#0|1840")], "Ann").into_iter();
        let mut parts = Vec::from_iter(parts.map(|(name, part)| (name, part.into_bytes())));
        let at = at.index(parts[part].1.len());
        parts[part].1.splice(at..=at, noise.into_bytes());
        if let Err(error) = members(&pack(parts), Encoding::default(), &Columns::WithGroups) {
            prop_assert_eq!(error.code, Code::BadRequest);
        }
    }
}
