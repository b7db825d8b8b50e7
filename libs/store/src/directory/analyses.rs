//! What an engine has made of each side of a game, and the page's losses of focus.

use std::collections::HashMap;

use flagfall_fair_play::Evidence;
use flagfall_game::{Color, GameId, Moment, PlayerId};
use flagfall_model::{CaseKind, Status};
use flagfall_puzzles::Mined;
use serde::{Deserialize, Serialize};

use super::{cases, handle::Directory, puzzles};
use crate::sql::{NOW, Result, Rows, Value, sql};

const MAX_SHOWN: usize = 30;
/// Each new game is another chance of a false alarm, so a case needs more games than an assessment does.
const GAMES_FOR_A_CASE: (u32, usize) = (5, MAX_SHOWN);
const MAX_SIDES_OF_AN_EVENT: usize = 50_000;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WeighedMove {
    /// Counted from 1.
    pub ply: usize,
    pub think_ms: Option<u32>,
    /// Whether it was the engine's, its loss, and its difficulty. `None` unless it counted.
    pub choice: Option<(bool, f32, f32)>,
}

pub struct NewAnalysis {
    pub player: PlayerId,
    pub evidence: Evidence,
    pub moves: Vec<WeighedMove>,
}

pub struct Analysis {
    pub game: GameId,
    pub created_at: Moment,
    pub color: Color,
    pub rating: i32,
    pub opponent: String,
    pub status: Status,
    pub evidence: Evidence,
    pub moves: Vec<WeighedMove>,
    pub focus_losses: Vec<usize>,
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it is plain data")
}

impl Directory {
    /// Stores a job's results, opens any case that they make, and ends the job, all in one transaction. It is safe to
    /// repeat. A closed account gets nothing.
    pub async fn finish_job(&self, game: GameId, sides: &[NewAnalysis], mined: &[Mined]) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        transaction.run(sql!("DELETE FROM analysis_jobs WHERE game_id = ?", game)).await?;
        for NewAnalysis { player, evidence, moves } in sides {
            let insert = sql!(
                "INSERT INTO analyses (game_id, player_id, created_at, evidence, moves)
                 SELECT games.id, accounts.id, games.created_at, ?, ? FROM games, accounts
                 WHERE games.id = ? AND accounts.id = ? AND admission <> 'closed' ON CONFLICT DO NOTHING",
                json(evidence),
                json(moves),
                game,
                *player
            );
            transaction.run(insert).await?;
            let (least, most) = GAMES_FOR_A_CASE;
            let since = cases::CLOSED_AT;
            let latest = sql!(
                "SELECT evidence FROM analyses WHERE player_id = ? AND created_at > {since} ORDER BY created_at DESC LIMIT {most}",
                *player,
                *player,
                Value::word(CaseKind::Engine)
            );
            let sum: Evidence = transaction.run(latest).await?.all(|row| row.json("evidence"))?.into_iter().sum();
            if sum.telling_games >= least && sum.assess().is_flagged {
                transaction.run(cases::open(*player, CaseKind::Engine)).await?;
            }
        }
        puzzles::add_mined(&mut transaction, game, mined).await?;
        transaction.commit().await
    }

    /// The latest first, of all their games or of one event's.
    pub async fn analyses(&self, player: PlayerId, tag: Option<&str>) -> Result<Vec<Analysis>> {
        let select = sql!(
            "SELECT id, games.created_at, white_id, white_rating, black_rating, status, evidence, moves,
                 (SELECT name FROM players WHERE players.id IN (white_id, black_id) AND players.id <> player_id) AS opponent
             FROM analyses JOIN games ON id = game_id WHERE player_id = ? AND (? = 1 OR tag = ?)
             ORDER BY analyses.created_at DESC LIMIT {MAX_SHOWN}",
            player, tag.is_none(), tag
        );
        let rows = self.db.read(select).await?;
        let games = Value::list(rows.column::<GameId>("id")?);
        let losses = self
            .db
            .read(sql!("SELECT game_id, ply FROM focus_losses WHERE player_id = ? AND game_id IN ?", player, games))
            .await?;
        let losses: Vec<(GameId, usize)> = losses.all(|row| Ok((row.parse("game_id")?, row.int("ply")?)))?;
        rows.all(|row| {
            let game = row.parse("id")?;
            let color = Color::from_white(row.parse::<PlayerId>("white_id")? == player);
            Ok(Analysis {
                game,
                created_at: row.moment("created_at")?,
                color,
                rating: row.int(color.fold_wb("white_rating", "black_rating"))?,
                opponent: row.get("opponent")?,
                status: row.parse("status")?,
                evidence: row.json("evidence")?,
                moves: row.json("moves")?,
                focus_losses: losses.iter().filter(|loss| loss.0 == game).map(|loss| loss.1).collect(),
            })
        })
    }

    /// The sum for each player of an event, by name.
    pub async fn event_evidence(&self, tag: &str) -> Result<HashMap<String, Evidence>> {
        let select = sql!(
            "SELECT name, evidence FROM games JOIN analyses ON game_id = games.id JOIN players ON players.id = player_id
             WHERE tag = ? LIMIT {MAX_SIDES_OF_AN_EVENT}",
            tag
        );
        let mut sums = HashMap::<String, Evidence>::new();
        for row in self.db.read(select).await? {
            let sum = sums.entry(row.get("name")?).or_default();
            *sum = *sum + row.json("evidence")?;
        }
        Ok(sums)
    }

    pub async fn note_focus_loss(&self, player: PlayerId, game: GameId, ply: u16) -> Result<()> {
        let insert = "INSERT INTO focus_losses (player_id, game_id, ply, at)";
        self.db
            .write(sql!("{insert} VALUES (?, ?, ?, {NOW}) ON CONFLICT DO NOTHING", player, game, ply))
            .await
            .map(drop)
    }
}
