//! The queue. A gateway only writes an entry; a matchmaker pairs it.

use flagfall_api::Code;
use flagfall_game::{EntryId, Moment, Terms};
use flagfall_model::{EntryStatus, Region, Wish};
use flagfall_pairing::PoolKey;
pub use flagfall_store::QueueEntry;
use flagfall_store::{Activity, NewEntry};

use super::{
    actor::Player,
    error::Result,
    format_level,
    gateway::App,
    sessions::unauthorized,
    starting::{check_mode, check_room, checked_terms},
};

pub struct Search {
    /// With a time control, and from the usual start.
    pub terms: Terms,
    pub region: Option<Region>,
    pub default_region: Region,
    pub wish: Wish,
}

/// The player's entry, and whether this request made it.
pub async fn join(app: &App, player: &Player, search: Search) -> Result<(QueueEntry, bool)> {
    if player.session.account.is_bot {
        return Err(Code::Forbidden.because("Bots play by challenge only.").into());
    }
    check_mode(player, search.terms.mode)?;
    let Terms { timing, variant, mode, free_first_move, .. } = checked_terms(app, search.terms).await?;
    let has_wish = search.wish != Wish::default();
    if has_wish {
        format_level::require(app).await?;
    }
    check_room(app)?;
    let id = EntryId::from_entropy(rand::random());
    let names_region = search.region.is_some();
    let pool = PoolKey { timing, variant, mode, synthetic: player.session.is_synthetic() };
    let region = search.region.unwrap_or(search.default_region).to_string();
    let entry = NewEntry {
        id,
        player: player.id(),
        device: player.caller.device,
        pool,
        free_first_move,
        wish: search.wish,
        region: region.clone(),
    };
    let mut latest = app.joins.ask(entry.clone()).await?.ok_or_else(unauthorized)?;
    if let Some(game) = latest.game.filter(|_| latest.entry.id != id)
        && !app.bridge.catch_up(&[game]).await.is_empty()
    {
        latest = app.joins.ask(entry).await?.ok_or_else(unauthorized)?;
    }
    // A retry may have come through a gateway with another default region.
    let is_same = latest.entry.pool == pool && (latest.entry.region == region || !names_region) && !has_wish;
    match latest.status {
        _ if latest.entry.id == id => Ok((latest, true)),
        EntryStatus::Waiting if is_same => Ok((latest, false)),
        EntryStatus::Waiting => {
            let message = format!("You are waiting for another game. Cancel entry {} first.", latest.entry.id);
            Err(Code::AlreadyQueued.because(message).into())
        }
        _ => {
            Err(Code::AlreadyPlaying.because("Your last game from the queue is still running. Finish it first.").into())
        }
    }
}

pub async fn latest_entry(app: &App, player: &Player) -> Result<QueueEntry> {
    let latest = app.directory.queue_entry(player.id()).await?;
    Ok(latest.ok_or_else(|| Code::NotFound.because("You have not joined the queue yet."))?)
}

/// Until when the player is not paired, for having left too many games.
pub async fn held_until(app: &App, player: &Player) -> Result<Option<Moment>> {
    if player.session.is_synthetic() { Ok(None) } else { Ok(app.directory.held_until(player.id()).await?) }
}

/// Keeps an entry from expiring, and says whether it still waits.
pub async fn keep_waiting(app: &App, player: &Player, id: EntryId) -> Result<bool> {
    app.hub.note(player.id(), Activity::Request(app.clock.now()));
    let latest = app.directory.queue_entry(player.id()).await?;
    Ok(latest.is_some_and(|latest| latest.entry.id == id && latest.status == EntryStatus::Waiting))
}

pub async fn leave(app: &App, player: &Player, id: EntryId) -> Result<()> {
    match app.directory.leave_queue(player.id(), id).await? {
        None => Err(Code::NotFound.because("That is not your latest entry in the queue.").into()),
        Some(EntryStatus::Matched) => {
            Err(Code::AlreadyMatched.because("You already have an opponent. Open the game.").into())
        }
        Some(_) => Ok(()),
    }
}
