//! An engine that makes each search only once, with a file of its answers.

use std::{
    collections::HashMap,
    fs::File,
    io::{Read, Write},
    path::Path,
    time::Duration,
};

use anyhow::{Context, Result};
use flagfall_engine::{Engine, Settings};
use flagfall_fair_play::{LINES, Line, NODES, Reviewed, Turn, review};
use shakmaty::{CastlingMode, Chess, EnPassantMode, Move, fen::Fen, uci::UciMove};

pub struct Cached {
    name: String,
    engine: Engine,
    file: File,
    answers: HashMap<String, Vec<(String, i32)>>,
}

impl Cached {
    pub fn open(program: &Path, cache: &Path) -> Result<Self> {
        let engine =
            Engine::start(&Settings { program: program.into(), patience: Duration::from_secs(600), niceness: 19 })?;
        let unreadable = || format!("cannot use the cache {}", cache.display());
        let mut file = File::options().read(true).append(true).create(true).open(cache).with_context(unreadable)?;
        let mut text = String::new();
        file.read_to_string(&mut text).with_context(unreadable)?;
        let answers = text.lines().map(serde_json::from_str).collect::<Result<_, _>>().with_context(unreadable)?;
        Ok(Self { name: program.display().to_string(), engine, file, answers })
    }

    pub fn review(&mut self, turns: &[Turn]) -> Result<Vec<Reviewed>> {
        review(turns, |position| self.analyse(position, NODES, LINES))
    }

    pub fn best(&mut self, position: &Chess, nodes: u32) -> Result<Move> {
        Ok(self.analyse(position, nodes, 1)?[0].0)
    }

    fn analyse(&mut self, position: &Chess, nodes: u32, lines: usize) -> Result<Vec<Line>> {
        let key = format!("{} {nodes} {lines} {}", self.name, Fen::from_position(position, EnPassantMode::Legal));
        if !self.answers.contains_key(&key) {
            let found = self.engine.analyse(position, nodes, lines)?.into_iter();
            let answer =
                found.map(|(first, worth)| (first.to_uci(CastlingMode::Standard).to_string(), worth)).collect();
            self.file.write_all((serde_json::to_string(&(&key, &answer))? + "\n").as_bytes())?;
            self.answers.insert(key.clone(), answer);
        }
        self.answers[&key].iter().map(|(uci, worth)| Ok((uci.parse::<UciMove>()?.to_move(position)?, *worth))).collect()
    }
}
