//! `record`: turns a deployment's own log into a traffic file.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use jiff::Timestamp;
use reqwest::{Method, Url};
use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;

use super::output::draft_of;
use super::target::Admin;
use crate::client::Api;
use crate::games::traffic::{Header, RecordedGame};
use crate::games::{Ending, TimeControl, source};

#[derive(Args)]
pub struct Record {
    /// The traffic file to write. Its name ends in .jsonl
    file: PathBuf,
    /// Take games that began at this time or later, as in 2030-01-31T20:00:00Z
    #[arg(long, value_name = "TIME")]
    from: Timestamp,
    /// And before this one [default: now]
    #[arg(long, value_name = "TIME")]
    to: Option<Timestamp>,
    #[command(flatten)]
    admin: Admin,
}

#[derive(Deserialize)]
struct Page {
    games: Vec<LoggedGame>,
    next_cursor: Option<String>,
}

#[derive(Deserialize)]
struct LoggedGame {
    started_at_ms: u64,
    time_control: Option<TimeControl>,
    mode: String,
    initial_fen: Option<String>,
    moves: Vec<LoggedMove>,
    ended_at_ms: Option<u64>,
    status: String,
    reason: Option<String>,
}

#[derive(Deserialize)]
struct LoggedMove {
    uci: UciMove,
    at_ms: u64,
}

impl Record {
    pub async fn execute(self) -> Result<()> {
        let from = self.from;
        let to = self.to.unwrap_or_else(Timestamp::now);
        ensure!(from < to, "--from {from} is not before --to {to}");
        let is_plain = self.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"));
        ensure!(is_plain, "the name of a traffic file ends in .jsonl, which is how `replay` tells it from PGN");
        let site = self.admin.site()?;
        let api = Api::impatient(site.clone())?;
        let mut draft = BufWriter::new(draft_of(&self.file)?);
        write_line(&mut draft, &Header::current())?;
        let mut games = 0;
        let mut first_start_ms = None;
        let mut cursor = None;
        loop {
            let page = api.admin(Method::GET, &page_path(from, to, cursor)?, None).await;
            let Page { games: logged, next_cursor } = page.map_err(|error| site.explain_admin_error(error))?;
            for game in logged {
                let origin_ms = *first_start_ms.get_or_insert(game.started_at_ms);
                write_line(&mut draft, &game.recorded(origin_ms))?;
                games += 1;
            }
            cursor = next_cursor;
            if cursor.is_none() {
                break;
            }
        }
        ensure!(games > 0, "no game began from {from} to {to}");
        draft.into_inner()?.persist(&self.file)?;
        let extent = source::extent(&self.file)?;
        println!(
            "Recorded {games} games over {} s, up to {} at once",
            extent.duration_ms / 1_000,
            extent.most_live_games
        );
        Ok(())
    }
}

fn page_path(from: Timestamp, to: Timestamp, cursor: Option<String>) -> Result<String> {
    let range = [("from_ms", from), ("to_ms", to)].map(|(name, time)| (name, time.as_millisecond().to_string()));
    let url = Url::parse_with_params("query:", range.into_iter().chain(cursor.map(|cursor| ("cursor", cursor))))?;
    Ok(format!("traffic?{}", url.query().unwrap_or_default()))
}

fn write_line(file: &mut impl Write, value: &impl Serialize) -> Result<()> {
    serde_json::to_writer(&mut *file, value)?;
    Ok(writeln!(file)?)
}

impl LoggedGame {
    /// Times become relative, so that the file does not say when a game was played.
    fn recorded(self, origin_ms: u64) -> RecordedGame {
        let mut last_ms = self.started_at_ms;
        let mut since_last = |at_ms: u64| {
            let gap_ms = at_ms.saturating_sub(std::mem::replace(&mut last_ms, at_ms));
            u32::try_from(gap_ms).unwrap_or(u32::MAX)
        };
        let ending = match (self.reason.as_deref().unwrap_or_default(), self.status.as_str()) {
            (_, "aborted") => Ending::Abort,
            ("timeout" | "timeout_vs_insufficient_material", _) => Ending::Flag,
            ("resign" | "disconnect_forfeit", "white_won") => Ending::BlackResigns,
            ("resign" | "disconnect_forfeit", "black_won") => Ending::WhiteResigns,
            ("resign" | "disconnect_forfeit" | "agreement", _) => Ending::Agreement,
            _ => Ending::Rule,
        };
        RecordedGame {
            start_ms: self.started_at_ms.saturating_sub(origin_ms),
            time_control: self.time_control,
            rated: self.mode == "rated",
            fen: self.initial_fen.filter(|fen| *fen != shakmaty::fen::Fen::default().to_string()),
            moves: self.moves.iter().map(|logged| (logged.uci, since_last(logged.at_ms))).collect(),
            ending,
            ending_after_ms: self.ended_at_ms.map_or(0, since_last),
        }
    }
}
