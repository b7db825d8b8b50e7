//! What a run does. Every subcommand that makes load builds one of these; `run` reads it from a TOML file.

mod loads;
mod tournament;

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use flagfall_formats::lines::Lines;
use serde::{Deserialize, Serialize};

pub use self::loads::{Broadcast, Crowd, LONGEST_FIRST_THINK, Players, Queue, Storm};
pub use self::tournament::{System, Tournament};
use crate::games::source;

const VERSION: u32 = 1;
pub const MAX_SECONDS: u32 = 86_400;
/// They fit in the descriptors that a load process keeps spare.
const MAX_VISITORS: usize = 100;
const USUAL_SECONDS: u32 = 30;
/// Time for the last to join to be paired.
const PAIRING_SECONDS: u32 = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    /// A file must state it.
    #[serde(default)]
    pub version: u32,
    /// Settled by `prepare`, if absent.
    pub seconds: Option<u32>,
    pub warmup_s: u32,
    pub seed: u64,
    /// Conditions on the results, which are the ones to know their figures.
    pub require: Vec<String>,
    pub players: Option<Players>,
    pub queue: Option<Queue>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tournament: Option<Tournament>,
    pub broadcast: Broadcast,
    pub crowds: Vec<Crowd>,
    pub storms: Vec<Storm>,
    /// In each process of players. With any, what they and the viewers are shown is held against the record too.
    pub visitors: usize,
    /// How long a command may go unanswered before its game is given up.
    pub patience_s: u32,
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            version: VERSION,
            seconds: None,
            warmup_s: 2,
            seed: 1,
            require: Vec::new(),
            players: None,
            queue: None,
            tournament: None,
            broadcast: Broadcast::default(),
            crowds: Vec::new(),
            storms: Vec::new(),
            visitors: 0,
            patience_s: 30,
        }
    }
}

impl Scenario {
    /// A file that the scenario names is looked for beside it.
    pub fn read(path: &Path) -> Result<Self> {
        let text = Lines::open(path)?.into_text();
        let mut scenario = text.and_then(|text| Self::parse(&text)).with_context(|| path.display().to_string())?;
        if let Some(file) = scenario.players.as_mut().and_then(|players| players.file.as_mut()) {
            *file = path.with_file_name("").join(&*file);
        }
        Ok(scenario)
    }

    fn parse(text: &str) -> Result<Self> {
        // Before the rest, whose fields may differ in another version.
        match toml::from_str::<toml::Table>(text)?.get("version").and_then(toml::Value::as_integer) {
            Some(version) if version == i64::from(VERSION) => Ok(toml::from_str(text)?),
            Some(version) => bail!("this is version {version} of the scenario format; only {VERSION} can be read"),
            None => bail!("a scenario starts with `version = {VERSION}`"),
        }
    }

    pub fn seconds(&self) -> u32 {
        self.seconds.unwrap_or(USUAL_SECONDS)
    }

    pub fn games(&self) -> usize {
        self.players.as_ref().map_or(0, |players| players.games)
    }

    pub fn viewers(&self) -> usize {
        self.crowds.iter().map(|crowd| crowd.viewers).fold(0, usize::saturating_add)
    }

    /// Beside another load, a tournament's games are kept out of that load's figures.
    pub fn has_tournament_aside(&self) -> bool {
        self.tournament.is_some() && self.has_usual_load()
    }

    fn has_usual_load(&self) -> bool {
        self.players.is_some() || self.queue.is_some() || self.viewers() > 0
    }

    /// Checks everything that can be checked without a server, and fills in what follows from the rest.
    pub fn prepare(mut self) -> Result<Self> {
        if let Some(players) = &mut self.players {
            players.validate()?;
            match &players.file {
                Some(path) if players.follows_recording() => {
                    let extent = source::extent(path)?;
                    // Spare tables, because a replayed game lasts a little longer than the recorded one.
                    players.games = extent.most_live_games * players.multiply * 5 / 4 + 16;
                    self.seconds.get_or_insert((extent.duration_ms as f64 / players.speed / 1_000.0 + 3.0) as u32);
                }
                Some(path) => source::check(path)?,
                None => {}
            }
        }
        if let Some(queue) = &self.queue {
            queue.validate()?;
            let joining_s = queue.join_due(queue.players - 1).as_secs_f64() as u32;
            let seconds = *self.seconds.get_or_insert(joining_s.saturating_add(PAIRING_SECONDS));
            ensure!(joining_s < seconds, "joining takes {joining_s} s at this rate, and the run only {seconds} s");
        }
        if let Some(tournament) = &self.tournament {
            tournament.validate()?;
            self.seconds = self.seconds.or(tournament.longest_s(self.patience_s).filter(|_| !self.has_usual_load()));
        }
        self.validate()?;
        Ok(self)
    }

    fn validate(&self) -> Result<()> {
        let has_load = self.has_usual_load() || self.tournament.is_some();
        ensure!(has_load, "there is no load: add [players], [queue], [tournament] or [[crowds]]");
        within("`seconds`", self.seconds(), 1..=MAX_SECONDS)?;
        within("`warmup_s`", self.warmup_s, 0..=3_600)?;
        within("`patience_s`", self.patience_s, 1..=3_600)?;
        within("`visitors`", self.visitors, 0..=MAX_VISITORS)?;
        ensure!(self.visitors == 0 || self.players.is_some(), "visitors need [players] to look at");
        if self.viewers() > 0 {
            within("`viewers`", self.viewers(), 1..=loads::MAX_CLIENTS)?;
            self.broadcast.validate(self.seconds())?;
        }
        for at_s in self.crowds.iter().filter_map(|crowd| crowd.at_s) {
            within("a crowd's `at_s`", at_s, 0..=self.seconds() - 1)?;
        }
        for storm in &self.storms {
            within("a storm's `at_s`", storm.at_s, 0..=self.seconds() - 1)?;
            within("a storm's `sockets` (two a game)", storm.sockets, 1..=2 * self.games())?;
        }
        Ok(())
    }
}

fn within<T: PartialOrd + Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    ensure!(range.contains(&value), "{name} must be from {} to {}, not {value}", range.start(), range.end());
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    fn prepared(text: &str) -> Result<Scenario, String> {
        Scenario::parse(text).and_then(Scenario::prepare).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn the_example_is_valid() {
        let scenario = prepared(include_str!("../../scenarios/launch.toml")).unwrap();
        assert!(scenario.players.is_some() && scenario.queue.is_some() && scenario.viewers() > 0);
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, message) in [
            ("[players]", "starts with `version = 1`"),
            ("version = 2\nnovelty = 1", "version 2"),
            ("version = 1", "there is no load"),
            ("version = 1\n[players]\ngame = 5", "unknown field `game`"),
            ("version = 1\n[players]\nrate = 1", "`rate` for 100 games must be from 5 to"),
            ("version = 1\n[players]\n[[storms]]\nsockets = 201\nat_s = 1", "must be from 1 to 200, not 201"),
            ("version = 1\nseconds = 5\n[queue]\nrate = 100", "joining takes 9 s"),
        ] {
            let error = prepared(text).unwrap_err();
            assert!(error.contains(message), "{text}: {error}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_numbers_are_refused_or_make_a_schedule(
            numbers in prop::array::uniform6("0|1|7|500|-1|0\\.5|1e-300|1e300|nan|inf|9223372036854775807"),
        ) {
            let [seconds, games, rate, joins, board_rate, viewers] = &numbers;
            let valid = "version = 1\nseconds = 60\n[players]\ngames = 10\nrate = 10\n[queue]\nrate = 99\n\
                [broadcast]\nboard_rate = 2\n[[crowds]]\nviewers = 3";
            for (old, new) in [("60", seconds), ("games = 10", games), ("rate = 10", rate), ("99", joins),
                ("= 2", board_rate), ("= 3", viewers)]
            {
                let name = old.trim_end_matches(char::is_numeric);
                let Ok(scenario) = prepared(&valid.replace(old, &format!("{name}{new}"))) else { continue };
                let queue = scenario.queue.as_ref().unwrap();
                prop_assert!(queue.join_due(queue.players - 1).as_secs() < scenario.seconds().into());
                prop_assert!(scenario.broadcast.plies_due(0, scenario.seconds()) <= 2_002);
                let sent = serde_json::to_string(&scenario).unwrap();
                prop_assert_eq!(serde_json::from_str::<Scenario>(&sent).unwrap(), scenario);
            }
        }
    }
}
