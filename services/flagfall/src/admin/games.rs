//! The tasks about rounds and games.

use anyhow::Result;
use clap::{Args, ValueEnum, value_parser};
use flagfall_api::{self as api, Adjudication, ClientId, GameList, Remark, Tag, Verdict};
use flagfall_game::{GameId, Variant};

use super::server::{List, Server};
use crate::output::{Style, count, note_ignored, print, time};

#[derive(Args)]
pub struct Round {
    #[command(flatten)]
    pub list: List,
    /// Minutes plus seconds a move, such as 10+5; days a move, such as 3d; or untimed
    #[arg(long, value_name = "CLOCK")]
    pub time_control: String,
    /// Such as chess960 or crazyhouse. In Chess960, all boards get the same position
    #[arg(long, value_name = "NAME")]
    pub variant: Option<Variant>,
    /// The event's name. Its rounds share standings and a page for spectators
    #[arg(long, value_name = "NAME")]
    pub event: Option<Tag>,
    /// Let the games change ratings
    #[arg(long)]
    pub rated: bool,
    /// How far behind the players everyone else sees the games
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u16).range(..=3_600), value_name = "SECONDS")]
    pub delay_s: u16,
    /// A tournament's rules: nobody can abort or take back, a missed first move loses, and a bye scores a point
    #[arg(long)]
    pub strict: bool,
    /// How long a strict game waits for each first move [default: 120]
    #[arg(long, requires = "strict", value_parser = value_parser!(u16).range(1..=3_600), value_name = "SECONDS")]
    pub no_show_s: Option<u16>,
    /// Let one player sit at several boards
    #[arg(long)]
    pub simultaneous: bool,
    /// A name of your choosing for this round, such as spring-open-3. Run again with it, the command starts nothing new
    #[arg(long, value_name = "TEXT")]
    pub key: Option<ClientId>,
}

#[derive(Args)]
pub struct Case {
    /// A game's id, or its link
    #[arg(value_parser = game)]
    pub game: GameId,
    /// For the audit log
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<Remark>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Winner {
    #[value(alias = "1-0")]
    White,
    #[value(alias = "0-1")]
    Black,
    #[value(aliases = ["1/2-1/2", "1/2", "½-½"])]
    Draw,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Form {
    Results,
    Standings,
    Pgn,
}

impl From<Winner> for Verdict {
    fn from(winner: Winner) -> Self {
        match winner {
            Winner::White => Self::WhiteWon,
            Winner::Black => Self::BlackWon,
            Winner::Draw => Self::Draw,
        }
    }
}

fn game(text: &str) -> Result<GameId, flagfall_game::InvalidId> {
    let path = text.trim().split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
    path.rsplit('/').next().unwrap_or_default().parse()
}

pub async fn start_round(server: &Server, style: Style, round: Round) -> Result<()> {
    let delay_s = round.delay_s.to_string();
    let simultaneous = round.simultaneous.to_string();
    let no_show_s = round.no_show_s.map(|seconds| seconds.to_string());
    let mut query = vec![
        ("time_control", &*round.time_control),
        ("mode", if round.rated { "rated" } else { "casual" }),
        ("broadcast_delay_s", &*delay_s),
        ("simultaneous", &*simultaneous),
    ];
    query.extend(round.variant.map(|variant| ("variant", variant.name())));
    query.extend(round.strict.then_some(("strict", "true")));
    query.extend(no_show_s.as_deref().map(|seconds| ("no_show_s", seconds)));
    query.extend(round.event.as_ref().map(|event| ("tag", event.as_str())));
    query.extend(round.key.as_ref().map(|key| ("idempotency_key", key.as_str())));
    let api::Round { boards, byes, not_paired, already_playing, ignored_columns } =
        server.post_list("rounds", &round.list, &query).await?;
    let games = count(boards.len(), "game");
    let rows = boards.into_iter().zip(1..).map(|(board, number): (_, u32)| {
        [number.to_string(), board.white, board.black, board.game_id.unwrap_or_default()]
    });
    style.table(["Board", "White", "Black", "Game"], rows)?;
    note_ignored(&ignored_columns);
    if !byes.is_empty() {
        let worth = if round.strict { "a point" } else { "no point here" };
        eprintln!("A bye, which scores {worth}: {}.", byes.join(", "));
    }
    if !not_paired.is_empty() {
        eprintln!("Not paired, and so without a game or a point: {}.", not_paired.join(", "));
    }
    if !already_playing.is_empty() {
        eprintln!("Still in another game with a clock, and so at two boards: {}.", already_playing.join(", "));
    }
    if round.list.dry_run {
        eprintln!("The list is good, and would start {games}. Nothing was changed.");
    } else {
        eprintln!("Started {games}.");
    }
    Ok(())
}

pub async fn list(server: &Server, style: Style) -> Result<()> {
    let GameList { games } = server.get(&["games"], &[]).await?.json().await?;
    let rows = games.into_iter().map(|game| {
        let moves = game.move_count.div_ceil(2).to_string();
        let event = game.tag.unwrap_or_default();
        [game.game_id, game.white.name, game.black.name, moves, time(game.created_at_ms), event]
    });
    style.table(["Game", "White", "Black", "Moves", "Began", "Event"], rows)
}

pub async fn end(server: &Server, Case { game, reason }: Case, result: Verdict) -> Result<()> {
    server.post(&["games", game.as_str(), "end"], &Adjudication { result, reason, idempotency_key: None }).await?;
    print(format!("Game {game} is {}.\n", in_words(result)))
}

pub async fn correct(server: &Server, Case { game, reason }: Case, result: Verdict) -> Result<()> {
    server.post(&["games", game.as_str(), "correct"], &Adjudication { result, reason, idempotency_key: None }).await?;
    print(format!("In its event, game {game} counts as {}.\n", in_words(result)))
}

fn in_words(result: Verdict) -> &'static str {
    match result {
        Verdict::WhiteWon => "won by White",
        Verdict::BlackWon => "won by Black",
        Verdict::Draw => "drawn",
        Verdict::Aborted => "aborted",
    }
}

pub async fn export(server: &Server, event: &Tag, form: Form) -> Result<()> {
    let form = match form {
        Form::Results => "results",
        Form::Standings => "standings",
        Form::Pgn => "pgn",
    };
    print(server.get(&["events", event.as_str(), form], &[]).await?.bytes().await?)
}
