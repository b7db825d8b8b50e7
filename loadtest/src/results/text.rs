//! The report for a terminal, and its one line of JSON.

use serde_json::{Map, Value, json};

use super::Results;
use super::figures::rounded;
use super::tables::Table;

pub fn report(results: &Results) -> String {
    let mut lines = Vec::new();
    for section in results.sections() {
        lines.push(section.title.to_owned());
        let figures = section.figures.iter().filter(|(_, value)| value.is_finite());
        lines.extend(figures.map(|(name, value)| format!("  {name:<24}{:>10}", rounded(*value))));
    }
    lines.extend(results.tables().flat_map(table));
    lines.push(String::new());
    lines.extend(results.warnings().iter().map(|warning| format!("Warning: {warning}.")));
    lines.push(verdict(results));
    lines.join("\n")
}

pub fn verdict(results: &Results) -> String {
    let failures = results.failures();
    if failures.is_empty() { "Passed.".to_owned() } else { format!("Failed: {}.", failures.join("; ")) }
}

pub fn json_line(results: &Results) -> String {
    let number = |value: f64| if value.fract() == 0.0 { json!(value as i64) } else { json!(value) };
    let mut line: Map<_, _> = results.figures().map(|(name, value)| (name, number(rounded(value)))).collect();
    let verdict = [
        ("version", json!(results.version)),
        ("seconds", json!(results.tally.seconds.len())),
        ("kept_schedule", json!(results.kept_schedule())),
        ("passed", json!(results.failures().is_empty())),
        ("failures", json!(results.failures())),
        ("warnings", json!(results.warnings())),
    ];
    line.extend(verdict.map(|(name, value)| (name.to_owned(), value)));
    Value::Object(line).to_string()
}

fn table(Table { title, head, mut rows }: Table) -> Vec<String> {
    rows.insert(0, head.iter().map(ToString::to_string).collect());
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..head.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells: String = row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:<width$}")).collect();
        cells.trim_end().to_owned()
    };
    [String::new(), title.to_owned()].into_iter().chain(rows.iter().map(line)).collect()
}
