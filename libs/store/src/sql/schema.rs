//! The schema's versions. A released migration never changes, and a new one must leave the release before it working.

use sqlx::{
    AssertSqlSafe, Executor, SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
};

use super::{
    database::{Backend, Database},
    error::{Result, StoreError},
    row::Rows,
    statement::sql,
};

/// Which databases run a migration.
#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Both,
    Postgres,
    Sqlite,
}

/// The last is for both, so that they agree on the version.
const MIGRATIONS: &[(i64, Dialect, &str)] = &[
    (1, Dialect::Postgres, include_str!("../../migrations/0001_postgres.sql")),
    (2, Dialect::Both, include_str!("../../migrations/0002_schema.sql")),
    (3, Dialect::Both, include_str!("../../migrations/0003_club.sql")),
    (4, Dialect::Both, include_str!("../../migrations/0004_format_level.sql")),
    (5, Dialect::Postgres, include_str!("../../migrations/0005_format_guard_postgres.sql")),
    (6, Dialect::Sqlite, include_str!("../../migrations/0006_format_guard_sqlite.sql")),
    (7, Dialect::Both, include_str!("../../migrations/0007_earlier_reports.sql")),
    (8, Dialect::Both, include_str!("../../migrations/0008_complaints.sql")),
    (9, Dialect::Both, include_str!("../../migrations/0009_journal.sql")),
    (10, Dialect::Postgres, include_str!("../../migrations/0010_journal_storage.sql")),
    (11, Dialect::Both, include_str!("../../migrations/0011_tails.sql")),
    (12, Dialect::Both, include_str!("../../migrations/0012_cells.sql")),
    (13, Dialect::Both, include_str!("../../migrations/0013_ways_to_play.sql")),
    (14, Dialect::Both, include_str!("../../migrations/0014_tournaments.sql")),
    (15, Dialect::Both, include_str!("../../migrations/0015_accounts.sql")),
    (16, Dialect::Both, include_str!("../../migrations/0016_lichess.sql")),
    (17, Dialect::Both, include_str!("../../migrations/0017_analysis.sql")),
    (18, Dialect::Both, include_str!("../../migrations/0018_puzzle_themes.sql")),
];
pub(crate) const VERSION: i64 = MIGRATIONS[MIGRATIONS.len() - 1].0;

fn migrator(dialect: Dialect) -> Migrator {
    let scripts = MIGRATIONS.iter().filter(|(_, runs_on, _)| [Dialect::Both, dialect].contains(runs_on));
    let migrations = scripts.map(|&(version, _, script)| {
        let script = match dialect {
            Dialect::Sqlite => script.replace("/* WITHOUT ROWID */", "WITHOUT ROWID"),
            _ => script.into(),
        };
        Migration::new(version, "".into(), MigrationType::Simple, AssertSqlSafe(script).into_sql_str(), false)
    });
    let mut migrator = Migrator::with_migrations(migrations.collect());
    // So that an older release starts on a newer schema.
    migrator.set_ignore_missing(true);
    migrator
}

impl Database {
    /// Leaves the format level as it is, except in a new Postgres database, where no older process can be running.
    pub async fn migrate(&self) -> Result<()> {
        match &*self.0 {
            Backend::Postgres { pool, .. } => {
                let is_new = self.schema_version().await? == 0;
                let mut connection = pool.connect().await?.raw;
                connection.execute("SET statement_timeout = 0; SET lock_timeout = '60s'").await?;
                migrator(Dialect::Postgres).run_direct(None, &mut connection, false).await?;
                if is_new {
                    self.take_newest_format().await?;
                }
            }
            Backend::Sqlite { writer, .. } => migrator(Dialect::Sqlite).run(&writer.pool).await?,
        }
        self.format_level().await.map(drop)
    }

    /// 0 for a Postgres database that has never been migrated.
    pub async fn schema_version(&self) -> Result<i64> {
        match self.read(sql!("SELECT MAX(version) AS version FROM _sqlx_migrations")).await {
            Ok(rows) => Ok(rows.one(|row| row.maybe_int("version"))?.flatten().unwrap_or(0)),
            Err(error) if error.has_code("42P01") => Ok(0),
            Err(error) => Err(error),
        }
    }

    pub(crate) async fn check_schema(&self) -> Result<()> {
        let found = self.schema_version().await?;
        if found < VERSION { Err(StoreError::NotMigrated { found, needed: VERSION }) } else { Ok(()) }
    }
}
