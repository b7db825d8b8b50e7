//! What finished games add up to: profiles, histories, leaderboards and events.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{GameView, Status};

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Profile {
    pub id: String,
    pub name: String,
    pub guest: bool,
    /// Present, and true, for a program.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bot: bool,
    pub created_at_ms: i64,
    pub ratings: Ratings,
    /// Of casual games too.
    pub results: Results,
}

/// The bots that are online.
#[derive(Debug, Serialize, ToSchema)]
pub struct BotList {
    pub bots: Vec<Profile>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Ratings {
    pub bullet: Rating,
    pub blitz: Rating,
    pub rapid: Rating,
    pub classical: Rating,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Rating {
    pub rating: i32,
    pub games: u32,
    pub provisional: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Results {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RatingHistory {
    /// Oldest first.
    pub points: Vec<RatingPoint>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RatingPoint {
    pub at_ms: i64,
    pub rating: i32,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct HistoryPage {
    pub games: Vec<GameView>,
    #[schema(required)]
    pub next_cursor: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Leaderboard {
    pub players: Vec<Leader>,
    /// The caller's own row, if they sent a token and are on this board.
    #[schema(required)]
    pub me: Option<Leader>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Leader {
    pub rank: u64,
    pub name: String,
    pub rating: i32,
    pub provisional: bool,
    /// On a season's board: the rating gained in that month.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gain: Option<i32>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct EventList {
    pub events: Vec<EventSummary>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct EventSummary {
    pub tag: String,
    pub game_count: usize,
    pub live_count: usize,
    /// Best first.
    pub standings: Vec<Standing>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Standing {
    pub rank: usize,
    pub name: String,
    pub points: f64,
    #[serde(flatten)]
    pub results: Results,
}

impl Results {
    fn half_points(self) -> u32 {
        2 * self.wins + self.draws
    }
}

impl EventSummary {
    /// Adds up an event's games, each given as White's name, Black's name and the status that the public may know.
    pub fn new(tag: String, games: &[(String, String, Status)]) -> Self {
        let mut totals = HashMap::<&str, Results>::new();
        for (white, black, status) in games {
            for (name, win) in [(white, Status::WhiteWon), (black, Status::BlackWon)] {
                let results = totals.entry(name).or_default();
                match status {
                    Status::Active | Status::Aborted => {}
                    Status::Draw => results.draws += 1,
                    decided if *decided == win => results.wins += 1,
                    Status::WhiteWon | Status::BlackWon => results.losses += 1,
                }
            }
        }
        let mut totals = Vec::from_iter(totals);
        totals.sort_by_key(|&(name, results)| (std::cmp::Reverse(results.half_points()), name));
        let standings = totals.iter().map(|&(name, results)| Standing {
            rank: 1 + totals.partition_point(|(_, other)| other.half_points() > results.half_points()),
            name: name.into(),
            points: f64::from(results.half_points()) / 2.0,
            results,
        });
        Self {
            tag,
            game_count: games.len(),
            live_count: games.iter().filter(|(.., status)| *status == Status::Active).count(),
            standings: standings.collect(),
        }
    }
}
