use flagfall_api::Code;
use flagfall_game::Moment;
use flagfall_model::{Name, Viewer, example::fools_mate};
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

mod previews;
mod programs;
mod workbooks;

fn names_and_ratings(bytes: &[u8]) -> Vec<(String, i32)> {
    let list = members(bytes, Encoding::default(), &Columns::ByHeading).unwrap_or_else(|error| panic!("{error}"));
    list.rows.iter().map(|(_, member)| (member.name.to_string(), member.rating.unwrap_or_default().0)).collect()
}

fn refusal(sheet: impl AsRef<[u8]>) -> String {
    members(sheet.as_ref(), Encoding::default(), &Columns::ByHeading).err().expect("the list is refused").message
}

#[test]
fn a_list_as_a_spreadsheet_saves_it_reads_like_a_clean_one() {
    let clean = [("Zoë Roy".to_owned(), 1_640), ("Ben".to_owned(), 1_500)];
    for sheet in [
        "name,rating\nZoë Roy,1640\nBen,",
        "\u{FEFF}NAME;Rating\r\nZoë Roy;1.640\r\n;\r\nBen;-\r\n",
        "sep=;\rChess club, autumn;;\r;;\rClass; Elo ;Full name\r7b;1 640,0;Zoë\u{A0}Roy\r7a;unrated;Ben\r",
        "Rating\tPlayer\t\n\n\"1,640\"\t Zoë Roy \t\nRating\tPlayer\t\n\tBen\n",
        "name,rating\nZoë Roy,1.64E+03\nBen,１５００",
        "Surname,First name,rating,Notes\nRoy,Zoë,1640,\"two\nlines\"\n,Ben,,\n",
    ] {
        assert_eq!(names_and_ratings(sheet.as_bytes()), clean, "{sheet}");
        let utf16 = format!("\u{FEFF}{}", sheet.trim_start_matches('\u{FEFF}'));
        assert_eq!(names_and_ratings(&Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes))), clean);
    }
}

#[test]
fn another_encoding_is_refused_unless_it_is_named() {
    let sheet = b"name\nBen\nZo\xEB\n";
    assert!(refusal(sheet).contains("Row 3: this is not UTF-8 text"));
    let list = members(sheet, "Windows-1252".parse().unwrap(), &Columns::ByHeading).unwrap();
    assert_eq!(list.rows[1].1.name.as_str(), "Zoë");
}

#[test]
fn every_fault_is_named_with_the_row_that_a_spreadsheet_shows() {
    let message = refusal(
        "Club\n\nname,rating,password,notes\nAnn,,,\"a\nb\"\n\nX,,\nBen,9000,\nCy,good,\nANN,,\nDee,,short\n\
         Eve,1,500,,x\nOpen,,\n,1500\nTotal:,3000\nFay,,,\"never closed\nGus,,\n",
    );
    let lines = Vec::from_iter(message.lines().skip(1));
    let expected = [
        "Row 6: \"X\" will not do: a name has 2 to",
        "Row 7: \"9000\" will not do: a rating is from 400",
        "Row 8: \"good\" will not do: a rating is a number",
        "Row 9: \"ANN\" is in row 4 too",
        "Row 10: a password has at least 8",
        "Row 11: \"x\" is under no heading",
        "Row 12: the name \"Open\" is reserved",
        "Row 13: the name is missing",
        "Row 14: \"Total:\" does not look like a member",
        "Row 15: a quotation mark opens here",
    ];
    assert_eq!(lines.len(), expected.len(), "{message}");
    lines.iter().zip(expected).for_each(|(line, start)| assert!(line.starts_with(start), "{line}"));
}

#[test]
fn a_list_without_a_usable_header_or_with_too_many_rows_says_so() {
    assert!(refusal("Ann,1500\n").contains("needs a header row"));
    assert!(refusal("name,username\nAnn,ann1\n").contains("Row 1: \"name\" and \"username\" mean the same"));
    assert!(refusal("name\n\n").contains("no row follows"));
    let long = String::from_iter((0..=MAX_MEMBERS).map(|count| format!("pupil {count}\n")));
    assert!(refusal(format!("name\n{long}")).contains("at most 5000 rows"));
}

#[test]
fn a_player_has_one_board_or_a_bye_unless_the_round_is_simultaneous() {
    let read = |sheet: &str, kind| pairings(sheet.as_bytes(), Encoding::default(), kind);
    let name = |name: &str| name.parse::<Name>().unwrap();
    let list = read("Board;BLACK;White\n1;Ann;Ben\n2;Cy;Bye\n", Pairings::OneGameEach).unwrap();
    let game = ListedPair::Game { white: name("Ben"), black: name("Ann") };
    assert_eq!(
        list,
        List { rows: vec![(2, game), (3, ListedPair::Bye(name("Cy")))], ignored_columns: vec!["Board".into()] }
    );

    let twice = "white,black\nAnn,Ben\nann,Cy\n";
    assert!(read(twice, Pairings::OneGameEach).unwrap_err().message.contains("Row 3: \"ann\" is in row 2 too"));
    assert_eq!(read(twice, Pairings::Simultaneous).unwrap().rows.len(), 2);
    let message = read("white,black\nAnn,ann\nBen,\n", Pairings::Simultaneous).unwrap_err().message;
    assert!(message.contains("Row 2: \"ann\" is on both sides") && message.contains("Row 3: a player is missing"));
}

#[test]
fn a_name_that_looks_like_a_formula_stays_text_in_an_export() {
    let mut record = fools_mate(0);
    record.setup.seats.black.name = "=1+1".into();
    let sheet = results(&[record.seen_by(Viewer::Public, Moment(0)).unwrap()], &Default::default());
    assert_eq!(sheet.lines().nth(1), Some(r#"1,1,"Club ""A"" \ B",'=1+1,0,1,checkmate,000000000000"#));
}

/// Members with different names, which hold whatever a spreadsheet must quote.
fn any_members() -> impl Strategy<Value = Vec<(String, i32)>> {
    let numbered = |members: Vec<(String, i32)>| {
        let name = |text, count| format!("{text}#{count}").parse::<Name>().unwrap().to_string();
        members.into_iter().zip(0..).map(|((text, rating), count)| (name(text, count), rating)).collect()
    };
    prop::collection::vec(("[-=+@a-zA-Zé丁 ,;\".]{0,12}", 400..=3_200), 1..8).prop_map(numbered)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_list_reads_the_same_however_it_was_saved(
        listed in any_members(),
        delimiter in prop::sample::select(b",;\t".to_vec()),
        ending in "(\n|\r\n|\r)",
        title in "\u{FEFF}?(Club list\n)?\n{0,2}",
        header in ("(name|NAME| Name )", "(rating|Elo)"),
        quotes_all: bool,
        has_gaps: bool,
    ) {
        let style = if quotes_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).quote_style(style).from_writer(Vec::from(title));
        writer.write_record([&header.1, "Class", &header.0]).unwrap();
        for (name, rating) in &listed {
            writer.write_record([&rating.to_string(), "7b", name]).unwrap();
            if has_gaps {
                writer.write_record(["", "", ""]).unwrap();
            }
        }
        let sheet = String::from_utf8(writer.into_inner().unwrap()).unwrap().replace('\n', &ending);
        prop_assert_eq!(names_and_ratings(sheet.as_bytes()), listed);
    }

    #[test]
    fn an_export_holds_no_formula_and_reads_back_whole(listed in any_members()) {
        let sheet = write(["Name", "Rating"], listed.iter().map(|(name, rating)| [name.clone(), rating.to_string()]));
        for record in csv::Reader::from_reader(sheet.as_bytes()).records() {
            prop_assert!(!record.unwrap()[0].starts_with(['=', '+', '-', '@']));
        }
        prop_assert_eq!(names_and_ratings(sheet.as_bytes()), listed);
    }
}
