//! The open lobby. A gateway reads it only while someone looks, and all who look share that read and its encoding.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use flagfall_api::{Challenge, Lobby, LobbyMessage, Pool, Timing, to_json};
use flagfall_game::PlayerId;
use flagfall_telemetry::warn_rarely;
use tokio::{
    sync::watch,
    time::{Instant, sleep},
};

use super::{actor::Actor, editions::Edition, error::Result, gateway::App};

const READ_EVERY: Duration = Duration::from_secs(2);
/// Counting a large site takes long, and so is done only after this many times as long.
const COUNT_REST: u32 = 50;
/// Sending this much costs as much as replaying one event.
const BYTES_A_UNIT: usize = 256;

/// Reads it anew if it is stale, and says when it next will be.
async fn refresh(app: &App) -> Result<Instant> {
    let mut reading = app.lobby.reading.lock().await;
    let began = Instant::now();
    if began < reading.stale_at {
        return Ok(reading.stale_at);
    }
    let now = app.clock.now();
    if began >= reading.recount_at {
        reading.headcount = app.directory.headcount(now).await?;
        reading.recount_at = began + began.elapsed() * COUNT_REST;
    }
    let pools = app.directory.pools().await?.into_iter().filter_map(|(key, waiting)| {
        Some(Pool {
            time_control: Timing::of(key.timing)?,
            mode: key.mode.into(),
            variant: key.variant.into(),
            waiting,
        })
    });
    let listed = app.directory.public_challenges(now).await?;
    let lobby = Lobby {
        players_online: reading.headcount.players_online,
        games: reading.headcount.games,
        pools: pools.collect(),
        challenges: listed
            .iter()
            .map(|challenge| Challenge::new(challenge, app.config.game_url(challenge.id)))
            .collect(),
    };
    let before = app.lobby.latest.borrow().clone();
    if let Some(change) = lobby.since(&before.lobby) {
        app.lobby.latest.send_replace(Arc::new(Edition {
            number: before.number + 1,
            newcomers: change.challenges.iter().map(|challenge| challenge.challenger.id.clone()).collect(),
            change: to_json(&LobbyMessage::Change(change)).into(),
            whole: to_json(&LobbyMessage::Whole(lobby.clone())).into(),
            lobby,
        }));
    }
    reading.stale_at = began + READ_EVERY;
    Ok(reading.stale_at)
}

/// It never ends.
pub(super) async fn keep_fresh(app: &App) {
    loop {
        let mut pause = READ_EVERY;
        if app.lobby.latest.receiver_count() > 0 {
            match refresh(app).await {
                Ok(stale_at) => pause = stale_at - Instant::now(),
                Err(error) => warn_rarely!(error = %error.0, "cannot read the lobby"),
            }
        }
        sleep(pause).await;
    }
}

/// One viewer's place in the editions.
pub struct Viewer {
    editions: watch::Receiver<Arc<Edition>>,
    /// The players with whom they had a block when they came.
    hidden: Vec<PlayerId>,
    last_told: Option<u64>,
}

impl Viewer {
    pub async fn new(app: &App, player: Option<PlayerId>) -> Result<Self> {
        let hidden = match player {
            Some(player) => app.directory.blocks_either_way(player).await?,
            None => Vec::new(),
        };
        refresh(app).await?;
        Ok(Self { editions: app.lobby.latest.subscribe(), hidden, last_told: None })
    }

    fn hides(&self, player: &str) -> bool {
        self.hidden.iter().any(|hidden| hidden.as_str() == player)
    }

    fn visible(&self, lobby: &Lobby) -> Lobby {
        let mut lobby = lobby.clone();
        lobby.challenges.retain(|challenge| !self.hides(&challenge.challenger.id));
        lobby
    }

    /// Safe to cancel.
    pub async fn changed(&mut self) {
        self.editions.changed().await.expect("the gateway outlives its sockets");
    }

    /// The message that brings this viewer up to date.
    pub fn news(&mut self) -> Bytes {
        let edition = self.editions.borrow_and_update().clone();
        let is_next = self.last_told.replace(edition.number).is_some_and(|last| last + 1 == edition.number);
        if is_next && !edition.newcomers.iter().any(|player| self.hides(player)) {
            edition.change.clone()
        } else if edition.lobby.challenges.iter().any(|challenge| self.hides(&challenge.challenger.id)) {
            to_json(&LobbyMessage::Whole(self.visible(&edition.lobby))).into()
        } else {
            edition.whole.clone()
        }
    }
}

/// The lobby as JSON.
pub async fn read(app: &App, actor: &Actor) -> Result<Bytes> {
    let read = async {
        let viewer = Viewer::new(app, actor.player().map(|player| player.id())).await?;
        let lobby = viewer.visible(&viewer.editions.borrow().lobby);
        Ok(to_json(&lobby).into())
    };
    app.readers.meter(actor.payer(), BYTES_A_UNIT, read).await
}
