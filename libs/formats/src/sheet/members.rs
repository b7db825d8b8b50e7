//! What the rows of a member list mean.

use flagfall_api::{ApiError, ListColumn, ListPreview, MemberColumn};
use flagfall_model::{InitialRating, Label, Name, NewPassword};

use super::{
    cells::{self, Seen},
    columns::{self, Columns, Meanings},
    faults::quoted,
    header, headings,
    rows::Row,
    table::{List, Table},
};
use crate::text::Encoding;

pub const MAX_MEMBERS: usize = 5_000;
const MAX_GROUPS: usize = 20;
const PREVIEW_ROWS: usize = 8;

pub struct ListedMember {
    pub name: Name,
    /// `None` if the list gives none.
    pub rating: Option<InitialRating>,
    pub password: Option<NewPassword>,
    pub groups: Vec<Label>,
}

/// How a list would be read, also one whose headings are unknown or missing. It judges no cell.
pub fn preview(bytes: &[u8], encoding: Encoding) -> Result<ListPreview, ApiError> {
    let mut table = assignable(Table::read(bytes, encoding, columns::fit)?)?;
    let meanings = Meanings::proposed(&table);
    table.trim(&meanings.read(), MAX_MEMBERS)?;
    let row_count = table.items(|_| Ok(()))?.len();
    let cells = |row: &Row| (0..meanings.0.len()).map(|place| row.cell(place).into()).collect();
    let column = |(place, &meaning)| ListColumn { heading: table.heading(place).into(), meaning };
    Ok(ListPreview {
        columns: meanings.0.iter().enumerate().map(column).collect(),
        rows: table.rows.iter().take(PREVIEW_ROWS).map(cells).collect(),
        row_count,
    })
}

/// The table as a person sees it in a preview, where a cell that lies past the header is in one more column.
fn assignable(mut table: Table) -> Result<Table, ApiError> {
    if table.header.is_none()
        && let Some(at) = header::likely(&table.rows)
    {
        table.start_at(at)?;
    }
    table.delimiter = None;
    Ok(table)
}

pub fn members(bytes: &[u8], encoding: Encoding, columns: &Columns) -> Result<List<ListedMember>, ApiError> {
    let mut table = Table::read(bytes, encoding, columns::fit)?;
    if matches!(columns, Columns::Assigned(_)) {
        table = assignable(table)?;
    }
    let meanings = Meanings::new(&table, columns)?;
    table.trim(&meanings.read(), MAX_MEMBERS)?;
    let mut ratings = Vec::from_iter(meanings.places(MemberColumn::Rating));
    ratings.sort_by_key(|&place| headings::rating_rank(table.heading(place)).unwrap_or(usize::MAX));

    let mut seen = Seen::default();
    let rows = table.items(|row| {
        let cell = |meaning| meanings.places(meaning).next().map_or("", |place| row.cell(place));
        let name = name([MemberColumn::Name, MemberColumn::FirstName, MemberColumn::LastName].map(cell))?;
        seen.note(&name, row.number)?;
        let password = Some(cell(MemberColumn::Password).to_owned()).filter(|password| !password.is_empty());
        let password = password.map(NewPassword::try_from).transpose().map_err(|cause| cause.to_string())?;
        let rating = ratings.iter().find_map(|&place| cells::rating(row.cell(place)).transpose()).transpose()?;
        let groups = groups(meanings.places(MemberColumn::Group).map(|place| row.cell(place)))?;
        Ok(ListedMember { name, rating, password, groups })
    })?;
    Ok(List { rows, ignored_columns: table.ignored_columns(&meanings.read()) })
}

fn name([whole, first, last]: [&str; 3]) -> Result<Name, String> {
    let joined = [first, last].map(cells::unmarked).join(" ");
    let name = cells::name(if whole.is_empty() { joined.trim() } else { whole })?;
    if name.is_reserved() {
        return Err(format!("the name \"{name}\" is reserved"));
    }
    // What people put under a table: a sum, or a line.
    if ["total", "average"].contains(&name.folded().trim_end_matches(':'))
        || !name.as_str().contains(char::is_alphanumeric)
    {
        return Err(format!("\"{name}\" does not look like a member; delete the row"));
    }
    Ok(name)
}

fn groups<'a>(cells: impl Iterator<Item = &'a str>) -> Result<Vec<Label>, String> {
    let mut groups = Vec::new();
    let written = cells.flat_map(|cell| cell.split([',', ';', '\n']));
    for written in written.filter(|written| written.contains(|c: char| !c.is_whitespace() && !"-–—".contains(c))) {
        let group = written.parse().map_err(|cause| format!("the group {} will not do: {cause}", quoted(written)))?;
        if !groups.contains(&group) {
            groups.push(group);
        }
        if groups.len() > MAX_GROUPS {
            return Err(format!("a row names at most {MAX_GROUPS} groups"));
        }
    }
    Ok(groups)
}
