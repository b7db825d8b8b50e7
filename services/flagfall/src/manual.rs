//! What `--help` says besides the flags, and shell completions.

use std::io::Write;

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;

pub const GUIDE: &str = "\
Running a club:
  flagfall
      Serves http://localhost:8080 to this machine, and keeps its data in ./flagfall-data.
  flagfall --listen 0.0.0.0:8080 --site-name 'Hill School Chess' --sign-up off --guests off
      Serves the whole network. Only those whom you give an account can play.
  flagfall admin import members.csv
      Makes an account for each row, and prints the passwords.
  flagfall admin round pairings.csv --time-control 10+5 --event 'Autumn Cup'
      Starts a game for each row.
  flagfall backup monday.backup
      Copies everything into one file, while games go on.

Run these in the same folder as the server, or give them its --data-dir. Ctrl-C stops the server; the next start \
resumes its games and gives their clocks the lost time back. `flagfall COMMAND --help` explains each command, and the \
site's page /api/docs the API.";

#[derive(Args)]
#[command(after_help = "\
To install them:
  flagfall completions bash > ~/.local/share/bash-completion/completions/flagfall
  flagfall completions fish > ~/.config/fish/completions/flagfall.fish
  flagfall completions zsh > \"${fpath[1]}/_flagfall\"")]
pub struct Completions {
    shell: Shell,
}

pub fn completions(flags: &Completions, mut command: Command) -> Result<()> {
    // The generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(flags.shell, &mut command, "flagfall", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
