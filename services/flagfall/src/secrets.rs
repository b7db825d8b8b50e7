//! Secrets from files: `FLAGFALL_ADMIN_TOKEN_FILE` names a file that holds what `FLAGFALL_ADMIN_TOKEN` would.
//!
//! It works for every flag whose variable is hidden from `--help`.

use std::{env, fs::File, io::Read, path::Path};

use anyhow::{Context, Result, ensure};
use clap::Command;

const MAX_BYTES: u64 = 64 << 10;

/// Makes each file's text its flag's default.
pub fn from_files(mut command: Command) -> Result<Command> {
    let secrets = command.get_arguments().filter(|arg| arg.is_hide_env_values_set()).cloned();
    for arg in Vec::from_iter(secrets) {
        let Some(variable) = arg.get_env().map(|name| name.display().to_string()) else { continue };
        let help = format!("{} [file: {variable}_FILE]", arg.get_help().cloned().unwrap_or_default());
        let secret = secret_for(&variable)?;
        command = command.mut_arg(arg.get_id(), |arg| match secret {
            Some(secret) => arg.help(help).default_value(secret).hide_default_value(true).required(false),
            None => arg.help(help),
        });
    }
    for subcommand in command.get_subcommands_mut() {
        *subcommand = from_files(std::mem::take(subcommand))?;
    }
    Ok(command)
}

fn secret_for(variable: &str) -> Result<Option<String>> {
    let Some(path) = env::var_os(format!("{variable}_FILE")).filter(|path| !path.is_empty()) else { return Ok(None) };
    ensure!(env::var_os(variable).is_none(), "both {variable} and {variable}_FILE are set: keep one");
    read(path.as_ref()).map(Some).with_context(|| format!("cannot read {variable}_FILE, {}", path.display()))
}

/// Editors and `echo` add line ends and byte order marks that are no part of the secret.
fn read(path: &Path) -> Result<String> {
    let mut text = String::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_string(&mut text)?;
    ensure!(text.len() as u64 <= MAX_BYTES, "it is over {MAX_BYTES} bytes");
    let secret = text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
    ensure!(!secret.trim().is_empty(), "it is empty");
    Ok(secret.into())
}
