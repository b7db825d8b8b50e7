//! An engine's process, as questions and answers with limits. It knows nothing of chess.

use std::{
    env,
    io::{BufRead, BufReader, Read, Write},
    path::Path,
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    thread,
    time::{Duration, Instant},
};

use crate::Fault;

const MAX_LINE_BYTES: usize = 16 << 10;
const MAX_LINES_IN_AN_ANSWER: usize = 10_000;
const MAX_UNREAD_LINES: usize = 256;

/// Debian puts Stockfish in `/usr/games`, and leaves that off the path of root and of services.
pub fn search_path() -> std::ffi::OsString {
    Vec::from_iter(env::var_os("PATH").into_iter().chain(["/usr/games".into()])).join(":".as_ref())
}

pub struct Process {
    child: Child,
    input: ChildStdin,
    output: Receiver<Result<String, Fault>>,
}

impl Process {
    pub fn spawn(program: &Path, niceness: i32) -> Result<Self, Fault> {
        let mut command = Command::new(program);
        command.env("PATH", search_path()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // On Linux a priority is one thread's. Inherited from the start, it holds for all that the engine makes.
        let spawner = thread::spawn(move || {
            if cfg!(target_os = "linux") {
                rustix::process::setpriority_process(None, niceness).ok();
            }
            command.spawn()
        });
        let mut child = spawner.join().expect("spawning does not panic").map_err(Fault::Missing)?;
        let (input, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (lines, output) = mpsc::sync_channel(MAX_UNREAD_LINES);
        thread::spawn(move || forward(stdout, lines));
        Ok(Self { child, input, output })
    }

    /// Sends the commands, and gives `hear` each line until it has its answer.
    pub fn ask<T>(
        &mut self,
        commands: &str,
        patience: Duration,
        mut hear: impl FnMut(&str) -> Result<Option<T>, Fault>,
    ) -> Result<T, Fault> {
        // An engine that takes no input shows why below, by its end or its silence.
        self.input.write_all(format!("{commands}\n").as_bytes()).ok();
        let question = commands.lines().last().unwrap_or_default();
        let asked = Instant::now();
        let mut line = String::new();
        for _ in 0..MAX_LINES_IN_AN_ANSWER {
            line = match self.output.recv_timeout(patience.saturating_sub(asked.elapsed())) {
                Ok(line) => line?,
                Err(RecvTimeoutError::Timeout) => return Err(Fault::Hung { question: question.into(), patience }),
                Err(RecvTimeoutError::Disconnected) => {
                    self.child.kill().ok();
                    return Err(self.child.wait().map_or_else(Fault::Missing, Fault::Crashed));
                }
            };
            if let Some(answer) = hear(&line)? {
                return Ok(answer);
            }
        }
        Err(Fault::nonsense(&format!("{MAX_LINES_IN_AN_ANSWER} lines without an answer to `{question}`"), &line))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// A read from a pipe has no time limit, so it has a thread.
fn forward(stdout: ChildStdout, lines: SyncSender<Result<String, Fault>>) {
    let mut stdout = BufReader::new(stdout);
    let mut bytes = Vec::new();
    while let Ok(length @ 1..) = stdout.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes) {
        let line = String::from_utf8_lossy(&bytes).trim_end().to_owned();
        let line = match length {
            MAX_LINE_BYTES => Err(Fault::nonsense(&format!("a line of over {} KiB", MAX_LINE_BYTES >> 10), &line)),
            _ => Ok(line),
        };
        if lines.send(line).is_err() {
            return;
        }
        bytes.clear();
    }
}
