//! The trainer, and adding puzzles from a file. `analyst` tests those that come from the site's games.

use serde_json::{Value, json};

use crate::harness::{Caller, Site, each, unique};

/// Either rook mates.
fn row(id: &str, rating: u16, themes: &str) -> String {
    format!("{id},7k/5ppp/8/8/8/8/5PPP/RR4K1 b - - 0 1,h8g8 a1a8,{rating},80,90,10,{themes},https://lichess.org/x,\n")
}

async fn attempt(player: &Caller, id: &str, uci: &str) -> Value {
    player.post(&format!("/api/puzzles/{id}/attempt"), json!({"moves": [uci]})).await.ok()
}

async fn a_file_is_imported_once_and_only_first_attempts_count(site: Site) {
    let [easy, hard] = [unique("e"), unique("h")];
    let file = [
        flagfall_puzzles::HEADER,
        "\n",
        &row(&easy, 1_150, "zugzwang"),
        "bad,row,of,text\n",
        &row(&hard, 2_400, "zugzwang"),
    ]
    .concat();
    let report = site.administer_list(&["import-puzzles"], &file).await.ok();
    assert_eq!(report, "Added 2 puzzles. Known already: 0. Skipped: 1.\n");
    assert!(site.administer_list(&["import-puzzles"], &file).await.ok().contains("Known already: 2."));
    site.administer_list(&["import-puzzles"], "\nbad,row,of,text").await.fails_with("Skipped row 2: the rating");
    // With its columns reversed and the line ends of an old Mac, and long enough to be sent in two parts.
    let reversed = |row: &str| Vec::from_iter(Vec::from_iter(row.split(',').take(4)).into_iter().rev()).join(",");
    let [header, known] = [flagfall_puzzles::HEADER, &row(&easy, 1_150, "")].map(reversed);
    let long = format!("{header}\r{}bad\r", format!("{known},{}\r", "x".repeat(4_000)).repeat(600));
    assert!(site.administer_list(&["import-puzzles"], &long).await.ok().contains("Known already: 600. Skipped: 1."));

    let [player] = site.players().await;
    let next = async |query| player.get(&format!("/api/puzzles/next?theme=zugzwang{query}")).await.ok();
    assert_eq!(each(&next("").await["puzzles"], "/id"), [&easy]);
    assert_eq!(each(&next("&rating=2300&count=5").await["puzzles"], "/id"), [&hard, &easy]);

    let solved = attempt(&player, &easy, "b1b8").await;
    assert!(solved["solved"] == true && solved["rating_change"].as_i64() > Some(0), "{solved}");
    assert_eq!(each(&next("&rating=1000").await["puzzles"], "/id"), [&hard]);
    let again = attempt(&player, &easy, "a1a2").await;
    assert_eq!([&again["rating_change"], &again["record"]], [&Value::Null, &solved["record"]]);
    let failed = attempt(&player, &hard, "a1a2").await;
    assert!(failed["solved"] == false && failed["rating_change"].as_i64() < Some(0), "{failed}");
    assert_eq!(["streak", "best_streak", "attempts"].map(|name| &failed["record"][name]), [0, 1, 2]);
    let shown = site.visitor.get(&format!("/api/puzzles/{easy}")).await.ok();
    assert!(shown["plays"] == 1 && shown["rating"].as_i64() < Some(1_150), "{shown}");
}

async fn a_new_site_has_a_batch_and_one_daily_puzzle_for_all(site: Site) {
    let batch = site.visitor.get("/api/puzzles/next?count=50").await.ok();
    assert_eq!(std::collections::HashSet::<&str>::from_iter(each(&batch["puzzles"], "/id")).len(), 50);
    let [player] = site.players().await;
    let daily = async |caller: &Caller| caller.get("/api/puzzles/daily").await.ok()["id"].take();
    let [before, theirs, after] = [daily(&site.visitor).await, daily(&player).await, daily(&site.visitor).await];
    // Midnight may fall between two of them.
    assert!(theirs.is_string() && (theirs == before || theirs == after));
    assert_eq!(site.visitor.get("/api/puzzles/next?theme=nonsense").await.code(), "bad_request");
    assert_eq!(site.visitor.get("/api/puzzles/next?mine=true").await.code(), "unauthorized");
}

/// The miner never marks this theme, and no other test imports it.
async fn a_theme_has_no_puzzle_until_one_is_imported(site: Site) {
    let next = async || site.visitor.get("/api/puzzles/next?theme=skewer").await.ok()["puzzles"].take();
    assert_eq!(next().await, json!([]));
    let id = unique("s");
    site.administer_list(&["import-puzzles"], &row(&id, 3_000, "endgame skewer")).await.ok();
    assert_eq!(each(&next().await, "/id"), [&id]);
}

async fn another_seed_gives_other_puzzles_although_none_has_that_rating(site: Site) {
    let mut seen = std::collections::HashSet::new();
    for seed in 0..8 {
        let batch = site.visitor.get(&format!("/api/puzzles/next?rating=100&seed={seed}")).await.ok();
        seen.insert(batch["puzzles"][0]["id"].to_string());
    }
    assert!(seen.len() > 1, "{seen:?}");
}

in_both_modes!(
    another_seed_gives_other_puzzles_although_none_has_that_rating,
    a_theme_has_no_puzzle_until_one_is_imported,
    a_file_is_imported_once_and_only_first_attempts_count,
    a_new_site_has_a_batch_and_one_daily_puzzle_for_all
);
