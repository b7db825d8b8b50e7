//! Players.

use std::collections::{BTreeMap, HashMap};

use flagfall_api::{self as api, Player, Side};
use flagfall_game::{self as game, GameId, Moment, RatingKey};
use flagfall_model::{Account, Ratings, TokenScope};
use serde::Serialize;
use utoipa::ToSchema;

use crate::game::{limit_and_increment, perf_key, variant_key};

/// A player as a game or a challenge names them.
#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = LichessPlayer)]
pub struct Named {
    /// The name in lower case.
    pub id: String,
    pub name: String,
    /// `BOT` for a program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provisional: Option<bool>,
    /// These three are in a status.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub online: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub playing: Option<AtBoard>,
    #[serde(rename = "playingId", skip_serializing_if = "Option::is_none")]
    pub playing_id: Option<String>,
}

/// That a player is in a game with a clock, or with `withGameMetas` which.
#[derive(Debug, Clone, Serialize, ToSchema)]
#[serde(untagged)]
#[schema(as = LichessAtBoard)]
pub enum AtBoard {
    Flag(bool),
    Game { id: String, clock: String, variant: &'static str },
}

impl AtBoard {
    pub fn game(id: GameId, terms: &game::Terms) -> Self {
        let control = terms.timing.control().map(|control| limit_and_increment(api::TimeControl::from(control), 1_000));
        let (limit, increment) = control.unwrap_or_default();
        let clock = format!("{}+{increment}", f64::from(limit) / 60.0);
        Self::Game { id: id.into(), clock, variant: variant_key(terms.variant) }
    }
}

impl Named {
    fn new(name: &str, is_bot: bool) -> Self {
        Self {
            id: name.to_lowercase(),
            name: name.into(),
            title: is_bot.then_some("BOT"),
            rating: None,
            provisional: None,
            online: None,
            playing: None,
            playing_id: None,
        }
    }

    pub fn rated(self, rating: i32, is_provisional: bool) -> Self {
        Self { rating: Some(rating), provisional: is_provisional.then_some(true), ..self }
    }
}

impl From<Player> for Named {
    fn from(player: Player) -> Self {
        Self::new(&player.name, player.bot)
    }
}

impl From<&Side> for Named {
    fn from(side: &Side) -> Self {
        Self::new(&side.name, side.bot).rated(side.rating, side.provisional)
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessUser)]
pub struct User {
    pub id: String,
    pub username: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<&'static str>,
    pub created_at: i64,
    /// Of their profile page. A list has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// By speed, and by each variant that they have a rated game in.
    pub perfs: BTreeMap<String, Performance>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessPerformance)]
pub struct Performance {
    pub rating: i32,
    pub games: u32,
    /// Its deviation.
    pub rd: u32,
    /// How far it has moved over the last 12 games. In a list, 0.
    pub prog: i32,
    /// The rating is provisional.
    pub prov: bool,
}

impl User {
    pub fn new(account: &Account, ratings: &Ratings, progress: &HashMap<RatingKey, i32>, now: Moment) -> Self {
        let Named { id, name: username, title, .. } = Named::new(&account.name, account.is_bot);
        let shown = RatingKey::all().filter(|&key| matches!(key, RatingKey::Standard(_)) || ratings[key].games > 0);
        let perfs = shown.map(|key| {
            let rating = ratings[key];
            let perf = Performance {
                rating: rating.shown(),
                games: rating.games,
                rd: rating.deviation(now),
                prog: progress.get(&key).copied().unwrap_or(0),
                prov: rating.is_provisional(now),
            };
            (perf_key(key).into(), perf)
        });
        Self { id, username, title, created_at: account.created_at.0, url: None, perfs: perfs.collect() }
    }
}

/// Each token that was asked about, with null for one that is not valid.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessTokens, value_type = BTreeMap<String, Grant>)]
pub struct Tokens(pub BTreeMap<String, Option<Grant>>);

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessGrant)]
pub struct Grant {
    pub user_id: String,
    /// Separated by commas.
    pub scopes: String,
    /// Always null: a token lasts until it is revoked.
    pub expires: Option<i64>,
}

impl Grant {
    /// A token that is not limited has every scope.
    pub fn to(name: &str, scopes: Option<&[TokenScope]>) -> Self {
        let scopes = TokenScope::join(scopes.unwrap_or(TokenScope::ALL), ",");
        Self { user_id: Named::new(name, false).id, scopes, expires: None }
    }
}

/// Those of the players asked about who exist.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessStatuses)]
pub struct Statuses(pub Vec<Named>);
