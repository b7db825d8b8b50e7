//! A Postgres server of the test's own, to be killed, frozen and promoted.

use std::{
    fs,
    os::unix::fs::{MetadataExt, PermissionsExt, chown},
    path::PathBuf,
    sync::atomic::{AtomicU8, Ordering::Relaxed},
};

use rustix::process::{Pid, Signal, kill_process};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tempfile::TempDir;
use tokio::process::{Child, Command};

use super::{Ran, eventually, services::cluster_setting};

const PORT: u16 = 15_433;

pub struct Postgres {
    host: String,
    folder: TempDir,
    /// Those of the shared cluster's server, since Postgres refuses to run as root.
    programs: PathBuf,
    owner: (u32, u32),
    server: Option<Child>,
    frozen: Vec<Pid>,
}

impl Postgres {
    /// A primary, and the standby for which its commits wait.
    pub async fn pair() -> (Self, Self) {
        let mut primary = Self::prepare().await;
        Ran::of(primary.program("initdb").args(["-U", "flagfall", "-A", "trust", "-E", "UTF8", "--no-sync"]))
            .await
            .ok();
        primary.start(&["--synchronous_standby_names=*"]).await;
        let mut standby = Self::prepare().await;
        let mut copy = standby.program("pg_basebackup");
        Ran::of(copy.args(["-D", ".", "-d", &primary.url(), "-R", "--checkpoint=fast", "--no-sync"])).await.ok();
        standby.start(&[]).await;
        let is_synchronous = "SELECT COUNT(*) FROM pg_stat_replication WHERE sync_state = 'sync'";
        eventually("the standby", async || (primary.count(is_synchronous).await == 1).then_some(())).await;
        (primary, standby)
    }

    async fn prepare() -> Self {
        static STARTED: AtomicU8 = AtomicU8::new(1);
        let mut shared = PgConnection::connect(&cluster_setting("database_url")).await.unwrap();
        let places = "SELECT setting, current_setting('data_directory') FROM pg_config WHERE name = 'BINDIR'";
        let (programs, data): (String, String) = sqlx::query_as(places).fetch_one(&mut shared).await.unwrap();
        let owner = fs::metadata(data).map(|data| (data.uid(), data.gid())).unwrap();
        let folder = tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o700)).tempdir().unwrap();
        chown(&folder, Some(owner.0), Some(owner.1)).unwrap();
        let host = format!("127.98.{}.{}", std::process::id() % 256, STARTED.fetch_add(1, Relaxed));
        Self { host, folder, programs: programs.into(), owner, server: None, frozen: Vec::new() }
    }

    fn program(&self, name: &str) -> Command {
        let mut command = Command::new(self.programs.join(name));
        command.uid(self.owner.0).gid(self.owner.1).current_dir(&self.folder);
        command.env_clear().env("PGDATA", self.folder.path());
        command
    }

    pub async fn start(&mut self, settings: &[&str]) {
        let mut server = self.program("postgres");
        server.args(["-h", &self.host, "-p", &PORT.to_string(), "-k", "", "--fsync=off", "--shared_buffers=16MB"]);
        self.server = Some(server.args(settings).stderr(std::process::Stdio::null()).spawn().unwrap());
        eventually("Postgres", async || PgConnection::connect(&self.url()).await.ok()).await;
    }

    pub fn address(&self) -> String {
        format!("{}:{PORT}", self.host)
    }

    pub fn url(&self) -> String {
        format!("postgres://flagfall@{}/postgres", self.address())
    }

    pub async fn count(&self, select: &str) -> i64 {
        let mut connection = PgConnection::connect(&self.url()).await.unwrap();
        sqlx::query_scalar(AssertSqlSafe(select)).fetch_one(&mut connection).await.unwrap()
    }

    /// Not by `pg_promote()`: its query holds a snapshot, with which the WAL that is left to replay may conflict.
    pub async fn promote(&self) {
        Ran::of(self.program("pg_ctl").args(["promote", "--wait"])).await.ok();
    }

    /// Every backend ends at once, with no last word to the standby.
    pub async fn crash(&mut self) {
        kill_process(self.pid().unwrap(), Signal::QUIT).unwrap();
        self.server.take().unwrap().wait().await.unwrap();
    }

    /// As a lost host: its connections stay open, and nothing answers.
    pub async fn freeze(&mut self) {
        let mut connection = PgConnection::connect(&self.url()).await.unwrap();
        self.frozen.extend(self.pid());
        kill_process(self.frozen[0], Signal::STOP).unwrap();
        let backends = sqlx::query_scalar("SELECT pid FROM pg_stat_activity").fetch_all(&mut connection).await;
        self.frozen.extend(backends.unwrap().into_iter().filter_map(Pid::from_raw));
        self.frozen.retain(|&pid| kill_process(pid, Signal::STOP).is_ok());
    }

    fn pid(&self) -> Option<Pid> {
        Pid::from_raw(self.server.as_ref()?.id()? as i32)
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.pid().map(|pid| kill_process(pid, Signal::QUIT));
        for &pid in self.frozen.iter().rev() {
            kill_process(pid, Signal::CONT).ok();
        }
    }
}
