//! The schema's versions. A released migration never changes, and a new one must leave the release before it working.

use sqlx::{
    AssertSqlSafe, ConnectOptions, Executor, SqlSafeStr,
    migrate::{Migration, MigrationType, Migrator},
};

use crate::{
    Result, Store, StoreError,
    row::Rows,
    sql::{Database, sql},
};

const POSTGRES_ONLY: &[(i64, &str)] = &[(1, include_str!("../migrations/0001_postgres.sql"))];
const SHARED: &[(i64, &str)] =
    &[(2, include_str!("../migrations/0002_schema.sql")), (3, include_str!("../migrations/0003_club.sql"))];
pub(crate) const VERSION: i64 = SHARED[SHARED.len() - 1].0;

fn migrator(scripts: impl Iterator<Item = (i64, String)>) -> Migrator {
    let migration = |(version, script)| {
        Migration::new(version, "".into(), MigrationType::Simple, AssertSqlSafe(script).into_sql_str(), false)
    };
    let mut migrator = Migrator::with_migrations(scripts.map(migration).collect());
    // So that an older release starts on a newer schema.
    migrator.set_ignore_missing(true);
    migrator
}

impl Store {
    pub async fn migrate(&self) -> Result<()> {
        match &*self.db {
            Database::Postgres { pool, .. } => {
                let mut connection = pool.connect_options().connect().await?;
                connection.execute("SET statement_timeout = 0; SET lock_timeout = '60s'").await?;
                let scripts = POSTGRES_ONLY.iter().chain(SHARED).map(|&(version, script)| (version, script.into()));
                migrator(scripts).run_direct(None, &mut connection, false).await?;
            }
            Database::Sqlite { writer, .. } => {
                let for_sqlite = |script: &str| script.replace("/* WITHOUT ROWID */", "WITHOUT ROWID");
                migrator(SHARED.iter().map(|&(version, script)| (version, for_sqlite(script))))
                    .run(&writer.pool)
                    .await?;
            }
        }
        Ok(())
    }

    /// 0 for a Postgres database that has never been migrated.
    pub async fn schema_version(&self) -> Result<i64> {
        match self.db.read(sql!("SELECT MAX(version) AS version FROM _sqlx_migrations")).await {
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
