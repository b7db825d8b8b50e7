//! Leaderboards. The cache has the order; names and ratings come from the database.

use flagfall_api::{ApiError, Code};
use flagfall_cache::{CacheError, Place, board};
use flagfall_game::RatingKey;
use flagfall_model::{Rating, Region, Season};
use flagfall_telemetry::warn_rarely;

use super::{actor::Actor, error::Result, gateway::App, replaying};

/// How many of the best are read to find those whose rating is not provisional.
const SIFTED: usize = 1_000;

pub enum Scope {
    World,
    Region(Region),
    /// Ranked by the rating gained in it.
    Season(Season),
}

pub struct Leader {
    pub rank: u64,
    pub name: String,
    /// The board's own figure, so that the list is in order even while a change is on its way.
    pub score: i32,
    pub rating: Rating,
}

fn rebuilding() -> ApiError {
    Code::Unavailable.because("The leaderboards are being rebuilt. Try again in a moment.")
}

fn lost(error: CacheError) -> ApiError {
    warn_rarely!(%error, "cannot read a leaderboard");
    rebuilding()
}

/// The best, and the actor's own row if they are on this board.
pub async fn read(
    app: &App,
    actor: &Actor,
    key: RatingKey,
    scope: &Scope,
    limit: usize,
    established_only: bool,
) -> Result<(Vec<Leader>, Option<Leader>)> {
    let name = match scope {
        Scope::World => board::global(key),
        Scope::Region(region) => board::regional(key, region.as_str()),
        Scope::Season(season) => board::seasonal(key, season),
    };
    app.cache.ranked_until().await.map_err(lost)?.ok_or_else(rebuilding)?;
    let top = app.cache.top(&name, if established_only { SIFTED } else { limit }).await.map_err(lost)?;
    let own = match actor.player() {
        Some(player) => app.cache.place(&name, player.id()).await.map_err(lost)?,
        None => None,
    };
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let players = Vec::from_iter(top.iter().chain(&own).map(|place| place.player));
        replayer.cost.add(players.len());
        let accounts = replayer.app.directory.rated_accounts(&players).await?;
        let leader = |place: &Place| {
            let (account, ratings) = accounts.get(&place.player)?;
            Some(Leader { rank: place.rank, name: account.name.clone(), score: place.score, rating: ratings[key] })
        };
        let mut leaders = Vec::from_iter(top.iter().filter_map(leader));
        let mut own = own.as_ref().and_then(leader);
        if established_only {
            let now = replayer.app.clock.now();
            let gone = Vec::from_iter(leaders.extract_if(.., |it| it.rating.is_provisional(now)).map(|it| it.rank));
            own = own.filter(|own| !own.rating.is_provisional(now));
            for leader in leaders.iter_mut().chain(&mut own) {
                leader.rank -= gone.partition_point(|&rank| rank < leader.rank) as u64;
            }
            leaders.truncate(limit);
        }
        Ok((leaders, own))
    });
    read.await
}
