//! A real `flagfall standalone`, and the load tool pointed at it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

const TOKEN: &str = "a-token-for-the-load-tests";

pub struct Server {
    folder: TempDir,
    host: Ipv4Addr,
    process: Child,
}

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Server {
    pub fn start() -> Self {
        // A loopback address of its own, so that no other test can take its ports, even while it restarts.
        static STARTED: AtomicU8 = AtomicU8::new(0);
        let [.., high, low] = std::process::id().to_be_bytes();
        let host = Ipv4Addr::new(127, 100 + STARTED.fetch_add(1, Ordering::Relaxed), high, low);
        let folder = tempfile::tempdir().unwrap();
        Self { process: spawn(host, &folder.path().join("data")), folder, host }
    }

    /// Runs in the server's temporary folder, so files need no path.
    pub fn tool(&self, arguments: &str) -> Command {
        let mut command = tool(self.folder.path(), arguments);
        command.env("FLAGFALL_URL", format!("{}:18080", self.host)).env("FLAGFALL_ADMIN_TOKEN", TOKEN);
        command.env("FLAGFALL_ADMIN_URL", self.admin_url()).env("FLAGFALL_WARMUP_S", "0");
        command.env("FLAGFALL_SERVER_PID", self.process.id().to_string());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        self.tool(arguments).output().unwrap().into()
    }

    pub fn admin_url(&self) -> String {
        format!("{}:18081", self.host)
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn back_up(&self) {
        self.signal(Signal::STOP);
        let copied = Command::new("cp").arg("-r").arg(self.file("data")).arg(self.file("backup")).status();
        self.signal(Signal::CONT);
        assert!(copied.unwrap().success());
    }

    /// Crashes, and starts again on the data in this folder.
    pub fn restart_from(&mut self, data: &str) {
        self.kill();
        self.process = spawn(self.host, &self.file(data));
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }

    fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

fn spawn(host: Ipv4Addr, data: &Path) -> Child {
    let mut command = Command::new(server_binary());
    command.args(["standalone", "--admin-token", TOKEN, "--data-dir"]).arg(data);
    command.args(["--listen", &format!("{host}:18080"), "--admin-listen", &format!("{host}:18081")]);
    let mut process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let began = Instant::now();
    while !is_ready(host).unwrap_or(false) {
        if process.try_wait().unwrap().is_some() || began.elapsed() > Duration::from_secs(60) {
            process.kill().unwrap();
            panic!("{command:?} did not become ready: {:?}", process.wait());
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    process
}

fn is_ready(host: Ipv4Addr) -> std::io::Result<bool> {
    let mut stream = TcpStream::connect((host, 18081))?;
    let mut reply = String::new();
    stream.write_all(b"GET /readyz HTTP/1.0\r\n\r\n")?;
    stream.read_to_string(&mut reply)?;
    Ok(reply.split(' ').nth(1) == Some("200"))
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn server_binary() -> PathBuf {
    repository().join(std::env::var_os("FLAGFALL_BIN").expect("FLAGFALL_BIN names the server; `make test` sets it"))
}

pub fn tool(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flagfall-loadtest"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

/// Shows `on_progress` each line of stderr as it comes.
pub fn follow(mut command: Command, mut on_progress: impl FnMut(&str)) -> Outcome {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let stderr = lines.inspect(|line| on_progress(line)).collect::<Vec<_>>().join("\n");
    Outcome { stderr, ..child.wait_with_output().unwrap().into() }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits_with(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.stderr, self.stdout);
        self
    }

    #[track_caller]
    pub fn figure(&self, name: &str) -> f64 {
        let line: Value = serde_json::from_str(self.stdout.lines().last().unwrap()).unwrap();
        line[name].as_f64().unwrap_or_else(|| panic!("no {name} in {line}"))
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "{text:?}:\n{}\n{}",
            self.stderr,
            self.stdout
        );
        self
    }
}
