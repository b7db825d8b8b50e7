//! The trainer, and adding puzzles from a file.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    io::Cursor,
};

use bytes::Bytes;
use flagfall_api::{ApiError, Code, PuzzleImport, SkippedRow};
use flagfall_formats::lines::Lines;
use flagfall_game::{DAY_MS, GameId};
use flagfall_model::{Kind, StaffRole};
use flagfall_puzzles::{Layout, Puzzle, Theme, starter};
use flagfall_store::{FIRST_PUZZLE_RATING, Wanted};
pub use flagfall_store::{PuzzleRecord, StoredPuzzle};

use super::{
    actor::{Actor, Player},
    error::Result,
    gateway::App,
    replaying,
};

const DAILY_RATINGS: [u16; 7] = [1_100, 1_400, 1_200, 1_500, 1_300, 1_600, 1_700];
const MAX_FAULTS: usize = 100;
/// What choosing costs its reader, and each puzzle besides.
const COST: (usize, usize) = (2_000, 20);

pub struct Wish {
    pub count: usize,
    pub theme: Option<Theme>,
    pub is_from_own_games: bool,
    pub rating: Option<u16>,
    pub seed: u64,
}

/// At the first use, so that a site without puzzlers stores none.
async fn stock(app: &App) -> Result<()> {
    let add = async || app.directory.add_puzzles(&starter()).await.map(drop);
    Ok(app.has_starter_puzzles.get_or_try_init(add).await.copied()?)
}

/// A place among the ids, which are letters and digits as games' are.
fn place(seed: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    GameId::from_entropy(u128::from(hasher.finish()) * 0x1_0000_0001).to_string()
}

pub async fn next(app: &App, actor: &Actor, wish: Wish) -> Result<(Vec<StoredPuzzle>, Option<PuzzleRecord>)> {
    stock(app).await?;
    let player = actor.player().map(Player::id);
    if wish.is_from_own_games && player.is_none() {
        return Err(Code::Unauthorized.because("Sign in to get puzzles from your own games.").into());
    }
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let directory = &replayer.app.directory;
        replayer.cost.add(COST.0 + COST.1 * wish.count);
        let record = match player {
            Some(player) => Some(directory.puzzle_record(player).await?),
            None => None,
        };
        let own_rating = record.map(|record| record.rating.shown().clamp(1, 4_000) as u16);
        let rating = wish.rating.or(own_rating).unwrap_or(FIRST_PUZZLE_RATING);
        let start = place((player, record.map(|record| record.rating.games), wish.seed));
        let choose = async |new_to| {
            let wanted = Wanted { themes: wish.theme.into_iter().collect(), new_to, count: wish.count };
            match player.filter(|_| wish.is_from_own_games) {
                Some(player) => directory.puzzles_of(player, &wanted).await,
                None => directory.puzzles_near(rating, &start, &wanted).await,
            }
        };
        let mut ids = choose(player).await?;
        if ids.is_empty() && player.is_some() {
            ids = choose(None).await?;
        }
        Ok((directory.puzzles(&ids, player).await?, record))
    });
    read.await
}

pub async fn find(app: &App, actor: &Actor, id: &str) -> Result<StoredPuzzle> {
    stock(app).await?;
    let found = app.directory.puzzles(&[id.into()], actor.player().map(Player::id)).await?.pop();
    Ok(found.ok_or_else(|| Code::NotFound.because("There is no puzzle with this id."))?)
}

pub async fn daily(app: &App, actor: &Actor) -> Result<StoredPuzzle> {
    stock(app).await?;
    let day = app.clock.now().0 / i64::from(DAY_MS);
    if app.directory.daily_puzzle(day).await?.is_none() {
        let wanted = Wanted { themes: Default::default(), new_to: None, count: 30 };
        let near = app.directory.puzzles_near(DAILY_RATINGS[day as usize % 7], &place(day), &wanted).await?;
        let chosen = near.get(day as usize / 7 % near.len().max(1)).ok_or_else(ApiError::unavailable)?;
        app.directory.choose_daily_puzzle(day, chosen).await?;
    }
    find(app, actor, &app.directory.daily_puzzle(day).await?.unwrap_or_default()).await
}

/// Says whether it is solved, and gives the player's record and what this did to their rating.
pub async fn attempt(
    app: &App,
    player: &Player,
    id: &str,
    moves: &[String],
) -> Result<(bool, PuzzleRecord, Option<i32>)> {
    let is_solved = find(app, &Actor::Player(player.clone()), id).await?.puzzle.is_solved_by(moves);
    let account = &player.session.account;
    let rates_puzzle = account.kind == Kind::Member && !account.is_bot;
    let (record, change) =
        app.directory.note_attempt(player.id(), id, is_solved, rates_puzzle, app.clock.now()).await?;
    Ok((is_solved, record, change))
}

fn read_rows(rows: Bytes) -> Result<(Vec<Puzzle>, PuzzleImport)> {
    let (mut puzzles, mut report) = (Vec::new(), PuzzleImport::default());
    let (mut lines, mut line, mut layout) = (Lines::new(Cursor::new(rows)), String::new(), Layout::default());
    while lines.read(&mut line).map_err(|cause| Code::BadRequest.because(format!("Nothing was added: {cause}.")))? {
        match layout.read(&line) {
            Ok(puzzle) => puzzles.extend(puzzle),
            Err(cause) => {
                report.skipped += 1;
                let fault = SkippedRow { row: lines.number(), cause };
                report.faults.extend((report.skipped <= MAX_FAULTS).then_some(fault));
            }
        }
    }
    Ok((puzzles, report))
}

/// A large file comes in parts, of which only the first is logged.
pub async fn import(app: &App, actor: &Actor, rows: Bytes, is_continued: bool) -> Result<PuzzleImport> {
    actor.require(StaffRole::Admin)?;
    let read = tokio::task::spawn_blocking(move || read_rows(rows));
    let (puzzles, report) = read.await.map_err(|_| ApiError::unavailable())??;
    if !is_continued {
        app.directory.audit(actor.entry("import_puzzles", "")).await?;
    }
    let added = app.directory.add_puzzles(&puzzles).await?;
    Ok(PuzzleImport { added, known: puzzles.len() - added, ..report })
}
