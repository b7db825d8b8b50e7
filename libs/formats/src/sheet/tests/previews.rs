//! Previews, assigned columns and groups.

use flagfall_api::{
    ListPreview,
    MemberColumn::{self, FirstName, Group, Ignore, LastName, Rating},
};

use super::*;

const NAME: MemberColumn = MemberColumn::Name;

fn shown(sheet: &str) -> ListPreview {
    preview(sheet.as_bytes(), Encoding::default()).unwrap()
}

fn columns(preview: &ListPreview) -> Vec<(&str, MemberColumn)> {
    preview.columns.iter().map(|column| (&*column.heading, column.meaning)).collect()
}

/// Each member as name, rating and groups, or else the refusal.
fn read(sheet: &str, columns: Columns) -> Result<Vec<String>, String> {
    let list = members(sheet.as_bytes(), Encoding::default(), &columns).map_err(|error| error.message)?;
    let line = |(_, member): (usize, ListedMember)| {
        let groups = Vec::from_iter(member.groups.iter().map(|group| group.as_str())).join("+");
        format!("{}|{}|{groups}", member.name, member.rating.map_or(0, |rating| rating.0))
    };
    Ok(list.rows.into_iter().map(line).collect())
}

#[test]
fn a_preview_shows_the_meanings_that_an_import_uses() {
    let sheet =
        "Club\nNr;Name;Vorname;Klasse;RtgN;RtgI\n1;Roy;Ann;\"7b; Juniors,7b\";1700;1840\n2;Lee;Ben;-\n\nSource: us\n";
    let preview = shown(sheet);
    let meanings = Vec::from_iter(preview.columns.iter().map(|column| column.meaning));
    assert_eq!(meanings, [Ignore, LastName, FirstName, Group, Rating, Rating]);
    assert_eq!(preview.row_count, 2);
    assert_eq!(preview.rows[1], ["2", "Lee", "Ben", "-", "", ""]);
    for columns in [Columns::WithGroups, Columns::Assigned(meanings)] {
        assert_eq!(read(sheet, columns).unwrap(), ["Ann Roy|1840|7b+Juniors", "Ben Lee|0|"]);
    }
    let plain = members(sheet.as_bytes(), Encoding::default(), &Columns::ByHeading).unwrap();
    assert_eq!(plain.ignored_columns, ["Nr", "Klasse"]);
    assert_eq!(plain.rows[0].1.groups, []);
}

#[test]
fn a_pasted_list_without_a_header_loses_no_row() {
    let names = String::from_iter(('A'..='J').map(|initial| format!("Roy, {initial}nn\n")));
    let preview = shown(&names);
    assert_eq!((columns(&preview), preview.rows.len(), preview.row_count), (vec![("", NAME)], 8, 10));
    assert_eq!(read(&names, Columns::Assigned(vec![NAME])).unwrap()[0], "Roy, Ann|0|");

    for delimiter in ["\t", ";", ","] {
        let sheet = "7b|Ann|unrated\n7a|Ben|1320\n7a|Cy|1100\n".replace('|', delimiter);
        assert_eq!(columns(&shown(&sheet)), [("", Ignore), ("", NAME), ("", Rating)]);
        let assigned = read(&sheet, Columns::Assigned(vec![Group, NAME, Rating]));
        assert_eq!(assigned.unwrap(), ["Ann|0|7b", "Ben|1320|7a", "Cy|1100|7a"]);
    }
}

#[test]
fn a_cell_that_reads_like_a_heading_costs_a_pasted_list_no_row() {
    for (sheet, first) in [
        ("Ann\nPlayer\nCy\n", "Ann"),
        ("ann roy\nben lee\nSchuler\n", "ann roy"),
        ("Nome\t1500\nBen\t1320\nCy\t1100\n", "Nome"),
        ("Ann\t1500\nPlayer\t1320\nCy\t\n", "Ann"),
        ("Ann\tStudent\nBen\tTeacher\nCy\tStudent\n", "Ann"),
        ("Ann,Teacher\nBen,Member\nCy,Guest\n", "Ann"),
    ] {
        let preview = shown(sheet);
        assert_eq!((preview.row_count, &*preview.rows[0][0], columns(&preview)[0]), (3, first, ("", NAME)), "{sheet}");
        assert!(read(sheet, Columns::ByHeading).unwrap_err().contains("needs a header row"), "{sheet}");
    }
    for title in ["", "Chess club\n", "Autumn 2025\n", "Riverside Knights\n\n"] {
        assert_eq!(read(&format!("{title}Player\nAnn\nBen\n"), Columns::ByHeading).unwrap(), ["Ann|0|", "Ben|0|"]);
    }
}

#[test]
fn rows_that_were_sorted_above_the_header_are_no_titles() {
    for sheet in
        ["Ann;1500\nName;Rating\nZoe;1320\n", "Ann\nBen\nName\nZoe\n", "Ann;1500\nBen;900\nName;Rating\nZoe;1320"]
    {
        assert!(refusal(sheet).contains("Row 1: \"Ann\" seems to be in the list, but stands above"), "{sheet}");
    }
    for sheet in ["Season;2025\nName;Rating\nZoe;1500\n", "Riverside Knights\nName\nZoe\n"] {
        assert_eq!(names_and_ratings(sheet.as_bytes()), [("Zoe".into(), 1_500)]);
    }
}

#[test]
fn unknown_headings_are_shown_to_be_assigned() {
    let sheet = "Who,Strength\nAnn,1840\nBen,1320,7b\n";
    assert_eq!(columns(&shown(sheet)), [("Who", NAME), ("Strength", Rating), ("", Ignore)]);
    assert_eq!(read(sheet, Columns::Assigned(vec![NAME, Ignore, Group])).unwrap(), ["Ann|0|", "Ben|0|7b"]);
    assert_eq!(columns(&shown("First name\nAnn\n")), [("First name", FirstName)]);
    assert_eq!(columns(&shown("Name,Player\nAnn,ann1\n")), [("Name", NAME), ("Player", Ignore)]);
}

#[test]
fn an_assignment_that_cannot_be_meant_says_why() {
    for (assigned, cause) in [
        (vec![NAME], "has 2 columns, and 1 were assigned"),
        (vec![Group, Ignore], "holds the names"),
        (vec![NAME, NAME], "\"column 1\" and \"column 2\" are assigned the same"),
        (vec![NAME, Rating], "Row 1: \"Roy\" will not do"),
    ] {
        assert!(read("Ann\tRoy\n", Columns::Assigned(assigned)).unwrap_err().contains(cause), "{cause}");
    }
    assert!(preview(b" \n", Encoding::default()).unwrap_err().message.contains("is empty"));
    let groups = String::from_iter((0..21).map(|group| format!("{group},")));
    assert!(read(&format!("Name;Group\nAnn;{groups}\n"), Columns::WithGroups).unwrap_err().contains("at most 20"));
}
