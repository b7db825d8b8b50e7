//! A player's event stream. To the rest of the site it is one of their sockets.

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use axum::{extract::State, response::Response};
use flagfall_api::{ChallengeStatus, GameView, MoveEvent, ServerMessage, Status};
use flagfall_game::GameId;
use flagfall_http::{Peer, Reply};
use flagfall_lichess::{Compat, Event, Mirror, Source};
use flagfall_link::{Client, Deliveries, Greeting};
use flagfall_model::Challenge;
use tokio::time::{Instant, timeout_at};

use super::{
    challenges::translate_one,
    site_url::SiteUrl,
    stream::{self, End, Outlet, hear},
};
use crate::app::{App, Player, attendance, challenges, games, rematch, streams::Purpose};

/// How often it looks for game streams that another gateway's crash has taken.
const LOOK_EVERY: Duration = Duration::from_secs(2);
/// How long the end of a rated game waits for its rating changes.
const RATINGS_PATIENCE: Duration = Duration::from_secs(3);
/// More than the finished games that a socket follows.
const MAX_REMATCHES: usize = 8;

pub(super) async fn open(State(app): State<App>, player: Player, peer: Peer, site: SiteUrl) -> Reply<Response> {
    stream::open(app, player, peer, Purpose::Events, async |outlet| {
        let Outlet { app, player, open, .. } = &outlet;
        // A bot starts an engine for each `gameStart`, so a token's older stream must not announce games too.
        attendance::dismiss_earlier_streams(app, player, open, None).await;
        let (client, deliveries) = attendance::connect(app, player.caller).await;
        let teller = Teller { outlet: &outlet, site, games: HashMap::new(), rematches: VecDeque::new() };
        let was_cut = outlet.carry(teller.follow(&client, deliveries)).await;
        attendance::disconnect(app, &client, player.id(), was_cut).await;
    })
    .await
}

/// A game whose start has been told, and whose end has not.
struct Started {
    mirror: Mirror,
    source: Source,
    /// Once it is over: when that is told at the latest.
    finish_by: Option<Instant>,
}

struct Teller<'a> {
    outlet: &'a Outlet,
    site: SiteUrl,
    games: HashMap<String, Started>,
    /// The offers that stand.
    rematches: VecDeque<Challenge>,
}

impl Teller<'_> {
    async fn follow(mut self, client: &Client, deliveries: Deliveries) -> Result<(), End> {
        let Outlet { app, player, .. } = self.outlet;
        attendance::attend(app, client, player.id(), player.session.token.hash.clone(), Greeting::State).await?;
        let open = challenges::open(app, player).await?;
        if let Some(game) = rematch::last_game(app, player).await? {
            attendance::subscribe(app, client, game).await;
        }
        self.outlet.send_empty_line().await?;
        for challenge in open.iter().rev() {
            self.tell(challenge).await?;
        }

        let mut look_at = Instant::now() + LOOK_EVERY;
        loop {
            let wake_at = self.games.values().filter_map(|game| game.finish_by).fold(look_at, Instant::min);
            if let Ok(message) = timeout_at(wake_at, hear(&deliveries)).await {
                self.hear(message?, &open).await?;
            }
            self.tell_ends().await?;
            if look_at <= Instant::now() {
                self.restart_lost_games().await?;
                look_at = Instant::now() + LOOK_EVERY;
            }
        }
    }

    async fn hear(&mut self, message: ServerMessage, told_at_first: &[Challenge]) -> Result<(), End> {
        let Outlet { app, player, .. } = self.outlet;
        match message {
            ServerMessage::Challenge { challenge } => {
                let is_repeat = challenge.status == ChallengeStatus::Open
                    && told_at_first.iter().any(|told| told.id.as_str() == challenge.challenge_id);
                if let Some(id) = challenge.challenge_id.parse().ok().filter(|_| !is_repeat) {
                    self.tell(&Challenge { status: challenge.status, ..challenges::find(app, id).await? }).await?;
                }
            }
            ServerMessage::Rematch { game_id, offer } => {
                let Ok(game) = game_id.parse::<GameId>() else { return Ok(()) };
                let challenge = rematch::as_challenge(app, player, game, offer.into()).await?;
                self.tell(&challenge).await?;
                self.take_rematch(challenge.id);
                self.rematches.truncate(MAX_REMATCHES - 1);
                self.rematches.push_front(challenge);
            }
            ServerMessage::RematchOff { game_id } => {
                if let Some(offer) = game_id.parse().ok().and_then(|game: GameId| self.take_rematch(game.rematch())) {
                    self.tell(&Challenge { status: ChallengeStatus::Cancelled, ..offer }).await?;
                }
            }
            // Even if it is over already: a bot that has accepted keeps a place free until it is told of the start.
            ServerMessage::Matched { game_id, game, .. } if !self.games.contains_key(&game_id) => {
                self.start(*game).await?
            }
            // A new owner sends the state again, and that is no second start.
            ServerMessage::State { game_id, game }
                if !self.games.contains_key(&game_id) && game.status == Status::Active =>
            {
                self.start(*game).await?;
            }
            ServerMessage::State { ref game_id, .. }
            | ServerMessage::Move(MoveEvent { ref game_id, .. })
            | ServerMessage::Ended { ref game_id, .. }
            | ServerMessage::Rated { ref game_id, .. } => {
                if let Some(game) = self.games.get_mut(game_id) {
                    game.mirror.hear(message);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn take_rematch(&mut self, id: GameId) -> Option<Challenge> {
        self.rematches.remove(self.rematches.iter().position(|offer| offer.id == id)?)
    }

    async fn start(&mut self, game: GameView) -> Result<(), End> {
        let Outlet { app, player, .. } = self.outlet;
        let Ok(id) = game.game_id.parse::<GameId>() else { return Ok(()) };
        self.take_rematch(id);
        // The start matters more than its source.
        let source = games::own(app, player, id).await.map(|(setup, _)| Source::of(&setup)).unwrap_or_default();
        let mirror = Mirror::new(game, player.id());
        self.outlet.send(&Event::GameStart { game: mirror.brief(source) }).await?;
        self.games.insert(id.into(), Started { mirror, source, finish_by: None });
        Ok(())
    }

    async fn tell_ends(&mut self) -> Result<(), End> {
        let now = Instant::now();
        let is_due = |_: &String, Started { mirror, finish_by, .. }: &mut Started| {
            mirror.is_over() && (!mirror.awaits_ratings() || *finish_by.get_or_insert(now + RATINGS_PATIENCE) <= now)
        };
        for (_, Started { mirror, source, .. }) in Vec::from_iter(self.games.extract_if(is_due)) {
            self.outlet.send(&Event::GameFinish { game: mirror.brief(source) }).await?;
        }
        Ok(())
    }

    /// lichess-bot leaves a game when its stream breaks, and returns only on a new `gameStart`.
    async fn restart_lost_games(&self) -> Result<(), End> {
        let Outlet { app, player, open, .. } = self.outlet;
        if !self.games.values().any(|game| game.mirror.has_clock()) {
            return Ok(());
        }
        // After a failure, the next look finds them.
        for id in attendance::lost_game_streams(app, player, open.opened_at).await.unwrap_or_default() {
            if let Some(Started { mirror, source, finish_by: None }) = self.games.get(id.as_str()) {
                self.outlet.send(&Event::GameStart { game: mirror.brief(*source) }).await?;
            }
        }
        Ok(())
    }

    async fn tell(&self, challenge: &Challenge) -> Result<(), End> {
        let event: fn(_) -> Event = match challenge.status {
            ChallengeStatus::Open => |challenge| Event::Challenge { challenge, compat: Compat::BOTH },
            ChallengeStatus::Declined => |challenge| Event::ChallengeDeclined { challenge },
            ChallengeStatus::Cancelled | ChallengeStatus::Expired => |challenge| Event::ChallengeCanceled { challenge },
            ChallengeStatus::Accepted => return Ok(()),
        };
        let Outlet { app, player, .. } = self.outlet;
        self.outlet.send(&event(Box::new(translate_one(app, player, &self.site, challenge).await?))).await
    }
}
