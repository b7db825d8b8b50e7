//! The flags that say how results are judged and where they go.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use tempfile::NamedTempFile;

use crate::results::{Requirement, Results, html, text};

#[derive(Args)]
#[command(next_help_heading = "Report")]
pub struct Output {
    /// Fail unless this holds for a figure of the report, as in 'p95_ms<150'. May be repeated
    #[arg(long, value_name = "CONDITION")]
    require: Vec<Requirement>,
    /// End with the figures as one line of JSON
    #[arg(long)]
    json: bool,
    /// Write a self-contained report with plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Save all measurements, for `report`
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
}

impl Output {
    pub fn requirements(&self) -> Vec<String> {
        self.require.iter().map(Requirement::to_string).collect()
    }

    /// So that a long run does not end with nowhere to write.
    pub fn check(&self) -> Result<()> {
        self.html.iter().chain(&self.results).try_for_each(|path| draft_of(path).map(drop))
    }

    /// Returns whether the run passed.
    pub fn write(&self, results: &Results) -> Result<bool> {
        let save = |path: &Option<PathBuf>, render: fn(&Results) -> String| match path {
            Some(path) => {
                std::fs::write(path, render(results)).with_context(|| format!("cannot write {}", path.display()))
            }
            None => Ok(()),
        };
        let saved = save(&self.results, |results| serde_json::to_string(results).expect("results are plain data"));
        let saved = saved.and(save(&self.html, html::report));
        println!("{}", text::report(results));
        if self.json {
            println!("{}", text::json_line(results));
        }
        saved.map(|()| results.failures().is_empty())
    }
}

/// A temporary file beside `path`, which can take its place once it is complete.
pub fn draft_of(path: &Path) -> Result<NamedTempFile> {
    ensure!(!path.is_dir(), "{} is a folder, and a file is needed", path.display());
    let folder = std::path::absolute(path)?.with_file_name("");
    NamedTempFile::new_in(folder).with_context(|| format!("cannot write {}", path.display()))
}
