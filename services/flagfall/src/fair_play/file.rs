//! The games of a PGN file that can be weighed. All are read first, so that a bad one is named before the long wait.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use flagfall_fair_play::{BOOK_MOVES, Game, MAX_PLIES, Ply, TimeControl};
use flagfall_formats::{
    lines::Lines,
    pgn::{Reader, WrittenGame},
};
use shakmaty::ByColor;

use crate::output;

const MAX_GAMES: usize = 100_000;
const MAX_NAME_CHARS: usize = 200;

pub struct Found {
    /// Where it is in the file.
    pub place: String,
    /// Nothing for a player without a name.
    pub seats: ByColor<Option<Seat>>,
    pub game: Game,
}

pub struct Seat {
    pub name: String,
    pub rating: Option<u32>,
}

pub fn read(path: &Path) -> Result<Vec<Found>> {
    let name = path.display();
    let mut reader = Reader::new(Lines::open(path)?);
    let mut games = Vec::new();
    let mut seen = Seen::default();
    while let Some(written) = reader.next_game().with_context(|| name.to_string())? {
        match found(&written).and_then(|found| seen.first_time(&written, found)) {
            Ok(found) => games.push(found),
            Err(error) => eprintln!("Skipped {}", output::inert(&format!("{error:#}"))),
        }
        ensure!(games.len() <= MAX_GAMES, "{name} has over {MAX_GAMES} games");
    }
    ensure!(!games.is_empty(), "{name} has no game that can be analysed");
    Ok(games)
}

fn found(written: &WrittenGame) -> Result<Found> {
    let (line, place) = (written.main_line()?, written.place());
    let seats = ByColor::new_with(|color| {
        Some(Seat { name: written.tag(color.fold_wb("white", "black"))?.into(), rating: written.rating(color) })
    });
    let longest = seats.iter().flatten().map(|seat| seat.name.chars().count()).max();
    let longest = longest.with_context(|| format!("{place}: no White or Black tag names a player"))?;
    ensure!(longest <= MAX_NAME_CHARS, "{place}: a name is over {MAX_NAME_CHARS} characters long");
    let plies = line.playable().take(MAX_PLIES).map(|(played, clock_ms)| Ply { played, clock_ms, is_premove: false });
    let time_control = written.time_control().map(|(base_ms, increment_ms)| TimeControl { base_ms, increment_ms });
    Ok(Found { place, seats, game: Game { plies: plies.collect(), start: line.start, time_control } })
}

/// Files that were joined often overlap, and one good game would pass for several.
#[derive(Default)]
struct Seen {
    hasher: RandomState,
    places: HashMap<u64, String>,
}

impl Seen {
    fn first_time(&mut self, written: &WrittenGame, found: Found) -> Result<Found> {
        let moves = Vec::from_iter(found.game.plies.iter().map(|ply| ply.played));
        // The same two players may well repeat a short game.
        if moves.len() > 2 * BOOK_MOVES as usize {
            let tags = ["white", "black", "date", "round"].map(|name| written.tag(name));
            let first = self.places.entry(self.hasher.hash_one((tags, moves))).or_insert_with(|| found.place.clone());
            if *first != found.place {
                bail!("{}: it repeats {first}", found.place);
            }
        }
        Ok(found)
    }
}
