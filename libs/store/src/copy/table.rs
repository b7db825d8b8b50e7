//! Any table, read a page at a time without knowing what it means. So a new table is in every backup unasked.

use sha2::{Digest, Sha256};

use crate::sql::{Database, MAX_ROWS, Result, Row, Rows, Transaction, Value, sql};

/// These describe the database and its running processes, not the club. A copy has one cell, and revives no link or mail.
const NOT_COPIED: [&str; 15] = [
    "_sqlx_migrations",
    "account_copies",
    "arrivals",
    "cell_identity",
    "cells",
    "complaints",
    "format",
    "gateway_regions",
    "outbox",
    "partitions",
    "placements",
    "presence",
    "processes",
    "shards",
    "tickets",
];

pub(super) struct Table {
    pub name: String,
    /// The primary key's columns come first, in its order.
    columns: Vec<Column>,
    key_length: usize,
}

struct Column {
    name: String,
    declared_type: String,
}

/// Stands for a table's rows in any order, since two databases may sort text differently.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Fingerprint {
    pub rows: u64,
    sum: u128,
}

impl Column {
    fn read(&self, row: &Row) -> Result<Value> {
        Ok(match &*self.declared_type {
            "BIGINT" => Value::Int(row.get(&self.name)?),
            "DOUBLE PRECISION" => Value::Real(row.get(&self.name)?),
            "BYTEA" => Value::Blob(row.get(&self.name)?),
            _ => Value::Text(row.get(&self.name)?),
        })
    }
}

impl Fingerprint {
    pub fn merge(&mut self, other: &Self) {
        self.sum = self.sum.wrapping_add(other.sum);
        self.rows += other.rows;
    }

    fn add(&mut self, row: &[Value]) {
        // `Debug` tells any two values apart, and both ends of a comparison are in this one process.
        let digest = Sha256::digest(format!("{row:?}"));
        self.sum = self.sum.wrapping_add(u128::from_le_bytes(digest[..16].try_into().expect("a digest has 32 bytes")));
        self.rows += 1;
    }
}

impl Table {
    /// In the order in which they were created, so each comes after those that it refers to.
    pub async fn all(sqlite: &Database) -> Result<Vec<Self>> {
        let select = sql!(
            "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT IN ? ORDER BY rowid",
            Value::list(NOT_COPIED)
        );
        let mut tables = Vec::new();
        for name in sqlite.read(select).await?.column::<String>("name")? {
            let select = sql!("SELECT name, type, pk FROM pragma_table_info(?) ORDER BY pk = 0, pk, cid", &*name);
            let rows = sqlite.read(select).await?;
            let column = |row: &Row| Ok(Column { name: row.get("name")?, declared_type: row.get("type")? });
            let key_length = rows.all(|row| row.flag("pk"))?.into_iter().filter(|&is_key| is_key).count();
            tables.push(Self { name, columns: rows.all(column)?, key_length });
        }
        Ok(tables)
    }

    /// Reads every row, and also writes it if there is a target.
    pub async fn scan(&self, from: &mut Transaction, mut to: Option<&mut Transaction>) -> Result<Fingerprint> {
        let names = Vec::from_iter(self.columns.iter().map(|column| quote(&column.name)));
        let table = quote(&self.name);
        let all = names.join(", ");
        let key = names[..self.key_length].join(", ");
        let mut fingerprint = Fingerprint::default();
        let mut select = sql!("SELECT {all} FROM {table} ORDER BY {key} LIMIT {MAX_ROWS}");
        loop {
            let read = |row: &Row| self.columns.iter().map(|column| column.read(row)).collect::<Result<Vec<_>>>();
            let page = from.run(select).await?.all(read)?;
            let Some(last) = page.last() else { return Ok(fingerprint) };
            let after = Value::rows([last[..self.key_length].to_vec()]);
            select = sql!("SELECT {all} FROM {table} WHERE ({key}) > ? ORDER BY {key} LIMIT {MAX_ROWS}", after);
            page.iter().for_each(|row| fingerprint.add(row));
            if let Some(to) = &mut to {
                to.run(sql!("INSERT INTO {table} ({all}) VALUES ?", Value::Rows(page))).await?;
            }
        }
    }
}

/// The names come from a file that someone else may have made.
fn quote(name: &str) -> String {
    format!("\"{}\"", name.replace(['"', '?'], "_"))
}
