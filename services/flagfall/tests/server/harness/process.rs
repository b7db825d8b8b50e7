//! One `flagfall` process, which ends with the test.

use std::{
    fs::{self, File},
    net::Ipv4Addr,
    process::{Child, Command, ExitStatus},
    sync::atomic::{AtomicU16, Ordering::Relaxed},
};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::{Caller, eventually};

pub const ADMIN_TOKEN: &str = "a-token-for-the-tests";

pub struct Process {
    pub address: String,
    pub admin_address: String,
    /// Its working folder, which holds a standalone server's `flagfall-data`.
    pub folder: TempDir,
    command: Command,
    child: Child,
}

impl Process {
    /// Returns once it is ready.
    pub async fn start(arguments: &[&str]) -> Self {
        let mut process = Self::spawn(arguments);
        process.ready().await;
        process
    }

    pub fn spawn(arguments: &[&str]) -> Self {
        // A loopback address of its own, so that no other test can take its ports, even while it restarts.
        static STARTED: AtomicU16 = AtomicU16::new(0);
        let [.., high, low] = std::process::id().to_be_bytes();
        let number = STARTED.fetch_add(1, Relaxed);
        let host = Ipv4Addr::new(127, 2 + high % 96, low, 1 + (number % 250) as u8);
        let port = 18_080 + number / 250 * 2;
        let address = format!("{host}:{port}");
        let admin_address = format!("{host}:{}", port + 1);
        let folder = tempfile::tempdir().unwrap();
        let log = File::options().create(true).append(true).open(folder.path().join("log")).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_flagfall"));
        command.args(arguments).current_dir(folder.path()).stdout(log.try_clone().unwrap()).stderr(log);
        command.env("FLAGFALL_LISTEN", &address).env("FLAGFALL_ADMIN_LISTEN", &admin_address);
        command.env("FLAGFALL_ADMIN_TOKEN", ADMIN_TOKEN);
        // An engine for each test's server would slow the tests that need none, and a nice one would starve beside them.
        command.env("FLAGFALL_ANALYST", "off").env("FLAGFALL_ENGINE_NICENESS", "0");
        Self { child: command.spawn().unwrap(), command, address, admin_address, folder }
    }

    pub async fn ready(&mut self) {
        let url = format!("http://{}/readyz", self.admin_address);
        eventually("a ready process", async || {
            assert_eq!(self.child.try_wait().unwrap(), None, "{:?} ended", self.command);
            Caller::http().get(&url).send().await.ok().filter(|reply| reply.status() == 200)
        })
        .await;
    }

    pub async fn ended(&mut self) -> ExitStatus {
        eventually("the process to end", async || self.child.try_wait().unwrap()).await
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    pub fn kill(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    /// On the same data and ports. A process that still runs is killed first.
    pub async fn restart(&mut self) {
        self.kill();
        self.child = self.command.spawn().unwrap();
        self.ready().await;
    }

    /// All that it has printed.
    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// Waits until both its log and `/readyz` have these words, and gives the status of `/readyz`.
    pub async fn complains_of(&self, words: &str) -> u16 {
        let url = format!("http://{}/readyz", self.admin_address);
        eventually(words, async || {
            let reply = Caller::http().get(&url).send().await.ok()?;
            let status = reply.status().as_u16();
            (reply.text().await.ok()?.contains(words) && self.log().contains(words)).then_some(status)
        })
        .await
    }

    /// The sum of a metric's series.
    pub async fn metric(&self, name: &str) -> f64 {
        let text = Caller::new(&self.admin_address, "").get("/metrics").await.text;
        let series = text.lines().filter(|line| line.split(['{', ' ']).next() == Some(name));
        series.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("--- the log of {:?}\n{}", self.command.get_args().next().unwrap_or_default(), self.log());
        }
    }
}
