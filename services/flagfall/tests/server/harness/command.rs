//! Commands that run to their end, such as `flagfall admin`.

use std::{fs, path::Path};

use tokio::{process::Command, time::timeout};

use super::{PATIENCE, Site};

#[derive(Debug)]
pub struct Ran {
    succeeded: bool,
    stdout: String,
    stderr: String,
}

pub async fn flagfall(folder: &Path, arguments: &[&str]) -> Ran {
    Ran::of(Command::new(env!("CARGO_BIN_EXE_flagfall")).current_dir(folder).args(arguments)).await
}

/// Makes a shell script the program `engine` in this folder, and gives its path.
pub fn engine_of(folder: &Path, script: &str) -> String {
    fs::write(folder.join("script"), format!("#!/bin/sh\ncd {}\n{script}\n", folder.display())).unwrap();
    // Copied, because a program that this process wrote cannot be run while another test's fork still has it open.
    assert!(
        std::process::Command::new("install")
            .current_dir(folder)
            .args(["script", "engine"])
            .status()
            .unwrap()
            .success()
    );
    folder.join("engine").to_str().unwrap().into()
}

impl Ran {
    pub async fn of(command: &mut Command) -> Self {
        let output = timeout(PATIENCE, command.kill_on_drop(true).output()).await.expect("the command ends").unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { succeeded: output.status.success(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// What a success printed.
    #[track_caller]
    pub fn ok(self) -> String {
        assert!(self.succeeded, "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn fails_with(self, words: &str) {
        assert!(!self.succeeded && self.stderr.contains(words), "expected \"{words}\" of {self:?}");
    }
}

impl Site {
    pub async fn administer(&self, arguments: &[&str]) -> Ran {
        let url = format!("http://{}", self.admin.address);
        let server = ["admin", "--admin-url", &url, "--admin-token", &self.admin.token];
        flagfall(&std::env::temp_dir(), &[&server, arguments].concat()).await
    }

    /// The list's file follows the arguments.
    pub async fn administer_list(&self, arguments: &[&str], list: &str) -> Ran {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, list).unwrap();
        self.administer(&[arguments, &[file.path().to_str().unwrap()]].concat()).await
    }
}
