//! Makes up players of ten games each, and prints how many are flagged.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use flagfall_fair_play::{Evidence, Model, Player, Reviewed};
use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};

use crate::sample::Side;

const GAMES: usize = 10;
/// A player's games are drawn from so many of one speed that are next to each other in rating.
const NEIGHBOURS: usize = 30;
const DRAWS: usize = 10_000;

type Weighed = (Player, Evidence);

pub fn of_sides(sides: &[Side]) -> Result<()> {
    let weighed = Vec::from_iter(sides.iter().map(|side| (side.player, side.weigh(Model::fitted()))));
    let speeds = by_speed(weighed, |(player, _)| *player);
    let drawn = draw(&speeds)?;
    let apart = Vec::from_iter(speeds.iter().flat_map(|sides| sides.chunks_exact(GAMES)).map(<[_]>::to_vec));
    println!("From {} sides of games.", sides.len());
    print_row("sharing no game", &Vec::from_iter(&apart));
    print_rows(&drawn);
    Ok(())
}

/// An engine's moves do not depend on who uses it, so any player can have played these games.
pub fn of_games_by_anyone(games: &[Vec<Reviewed>], players: &[Player]) -> Result<()> {
    ensure!(games.len() >= GAMES, "a player needs {GAMES} games, and there are {}", games.len());
    let mut rng = StdRng::seed_from_u64(2);
    let drawn = draw(&by_speed(players.to_vec(), |player| *player))?.into_iter().map(|players| {
        let own = players.into_iter().zip(games.choose_multiple(&mut rng, GAMES));
        own.map(|(player, moves)| (player, Evidence::weigh(Model::fitted(), player, moves))).collect()
    });
    println!("From {} games.", games.len());
    print_rows(&Vec::from_iter(drawn));
    Ok(())
}

fn by_speed<T>(mut all: Vec<T>, player: impl Fn(&T) -> Player) -> Vec<Vec<T>> {
    all.sort_by_key(|one| player(one).rating);
    let mut speeds = BTreeMap::<_, Vec<T>>::new();
    all.into_iter().for_each(|one| speeds.entry(speed(player(&one))).or_default().push(one));
    speeds.into_values().collect()
}

fn draw<T: Copy>(speeds: &[Vec<T>]) -> Result<Vec<Vec<T>>> {
    let windows = Vec::from_iter(speeds.iter().flat_map(|sides| sides.windows(NEIGHBOURS)));
    ensure!(!windows.is_empty(), "too few games: no speed has {NEIGHBOURS} sides");
    let mut rng = StdRng::seed_from_u64(1);
    let evenly = (0..DRAWS).map(|draw| windows[draw * windows.len() / DRAWS]);
    Ok(evenly.map(|window| window.choose_multiple(&mut rng, GAMES).copied().collect()).collect())
}

fn speed(Player { time_control, .. }: Player) -> &'static str {
    match (u64::from(time_control.base_ms) + 40 * u64::from(time_control.increment_ms)) / 1_000 {
        ..180 => "bullet",
        180..480 => "blitz",
        _ => "rapid or slower",
    }
}

fn print_rows(players: &[Vec<Weighed>]) {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for games in players {
        let band = match games.iter().map(|(player, _)| player.rating).sum::<u32>() / GAMES as u32 {
            ..1_400 => "1399 or less",
            1_400..1_800 => "1400 to 1799",
            1_800..2_200 => "1800 to 2199",
            _ => "2200 or more",
        };
        for group in ["all", band, speed(games[0].0)] {
            groups.entry(group).or_default().push(games);
        }
    }
    groups.iter().for_each(|(group, players)| print_row(group, players));
}

fn print_row(group: &str, players: &[&Vec<Weighed>]) {
    let sums = Vec::from_iter(players.iter().map(|games| games.iter().map(|(_, game)| *game).sum::<Evidence>()));
    let mean = |value: &dyn Fn(&Evidence) -> f64| sums.iter().map(value).sum::<f64>() / sums.len() as f64;
    let score = mean(&|sum| sum.assess().score);
    println!(
        "{group:16} {:5} players, {:6.2}% flagged, {:5.2}% without enough games, {:3.0} moves, score {score:5.2} ± {:.2}",
        sums.len(),
        100.0 * mean(&|sum| sum.assess().is_flagged.into()),
        100.0 * mean(&|sum| sum.assess().chance.is_none().into()),
        mean(&|sum| sum.moves.into()),
        mean(&|sum| (sum.assess().score - score).powi(2)).sqrt(),
    );
}
