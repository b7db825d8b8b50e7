//! Backups, restores and the move to Postgres, judged by what the API says before and after.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::harness::{FOOLS_MATE, Game, Process, Services, Site, flagfall};

/// A club with a rated game that has ended and one that runs.
struct Club {
    site: Site,
    ended: Game,
    running: Game,
}

impl Club {
    async fn new() -> Self {
        let site = Site::standalone(&["--pack-after-s", "0"]).await;
        let mut ended = site.game(json!({"mode": "rated"})).await;
        let mut running = site.game(json!({})).await;
        ended.white.post(&format!("/api/board/game/{}/chat", ended.id), json!({"text": "丁 'gl' ?"})).await.ok();
        ended.play(FOOLS_MATE).await;
        ended.settled().await;
        ended.white.post(&ended.path("/report"), json!({"reason": "cheating"})).await.ok();
        site.administer(&["mute", &ended.white.name]).await.ok();
        running.play("e2e4 e7e5").await;
        Self { site, ended, running }
    }

    fn folder(&self) -> &Path {
        self.site.process.as_ref().unwrap().folder.path()
    }

    /// Every player, rating, finished game, report and audit entry, as this site tells them.
    async fn facts(&self, site: &Site) -> Value {
        let mut reports = site.admin.get("/admin/reports").await.ok();
        reports["reports"][0]["game"]["server_now_ms"].take();
        let [members, audit] = [site.admin.get("/admin/members").await.ok(), site.admin.get("/admin/audit").await.ok()];
        json!([members, audit, reports, site.visitor.get(&self.ended.path("/pgn")).await.text])
    }

    /// The running game goes on there with the same tokens, and was given the time between back.
    async fn plays_on(&mut self, site: &Site) {
        self.running.white = self.running.white.through(&site.visitor.address);
        self.running.play("g1f3").await;
        let game = self.running.white.get(&self.running.path("")).await.ok();
        assert!(game["move_count"] == 3 && game["white"]["credited_ms"].as_u64() > Some(0), "{game}");
    }
}

async fn serve(folder: &Path) -> Site {
    Site::served_by(Process::start(&["--data-dir", folder.to_str().unwrap()]).await)
}

#[tokio::test]
async fn a_backup_taken_during_play_restores_everything() {
    let mut club = Club::new().await;
    let facts = club.facts(&club.site).await;
    let busy = &club.running;
    let chatter = async {
        for _ in 0..20 {
            busy.black.post(&format!("/api/board/game/{}/chat", busy.id), json!({"text": "hm"})).await.ok();
        }
    };
    let (backup, ()) = tokio::join!(flagfall(club.folder(), &["backup", "monday"]), chatter);
    assert!(backup.ok().contains("players: 4, ratings: 2, games: 2"));
    flagfall(club.folder(), &["backup", "monday"]).await.fails_with("exists already");

    flagfall(club.folder(), &["restore", "monday", "--data-dir", "new"]).await.ok();
    let restored = serve(&club.folder().join("new")).await;
    assert_eq!(club.facts(&restored).await, facts);
    club.plays_on(&restored).await;
}

#[tokio::test]
async fn a_restore_overwrites_nothing_unasked_and_refuses_a_damaged_backup() {
    let mut club = Club::new().await;
    let folder = club.folder().to_owned();
    let facts = club.facts(&club.site).await;
    flagfall(&folder, &["backup", "good"]).await.ok();
    let [latecomer] = club.site.players().await;
    flagfall(&folder, &["restore", "good", "--replace"]).await.fails_with("another flagfall is using");
    club.site.process().kill();
    flagfall(&folder, &["restore", "good"]).await.fails_with("add --replace");

    let good = fs::read(folder.join("good")).unwrap();
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 1;
    let nothing = zstd::encode_all(&[][..], 0).unwrap();
    for damaged in [&flipped[..], &good[..good.len() - 1], b"name,rating\n", &[], &nothing] {
        fs::write(folder.join("bad"), damaged).unwrap();
        flagfall(&folder, &["restore", "bad", "--replace"]).await.fails_with("it is damaged");
    }

    let printed = flagfall(&folder, &["restore", "good", "--replace"]).await.ok();
    club.site.process().restart().await;
    assert_eq!(club.facts(&club.site).await, facts);
    let aside = printed.lines().next().unwrap().split_once(" now in ").unwrap().1.trim_end_matches('.');
    let earlier = serve(Path::new(aside)).await;
    assert_eq!(latecomer.through(&earlier.visitor.address).get("/api/me").await.code(), "ok");
}

#[tokio::test]
async fn a_club_moves_to_postgres_and_a_backup_brings_it_back() {
    let mut club = Club::new().await;
    let services = Services::fresh().await;
    let folder = club.folder().to_owned();
    let facts = club.facts(&club.site).await;
    let on_postgres =
        async |task: &[&str]| flagfall(&folder, &[task, &["--database-url", &services.database_url]].concat()).await;
    on_postgres(&["move"]).await.fails_with("another flagfall is using");
    club.site.process().kill();
    assert!(on_postgres(&["move"]).await.ok().contains("players: 4, ratings: 2, games: 2"));
    on_postgres(&["move"]).await.fails_with("already holds 4 players");
    on_postgres(&["backup", "moved"]).await.ok();
    on_postgres(&["restore", "moved", "--replace", "--data-dir", "new"]).await.fails_with("keep one");
    on_postgres(&["restore", "moved"]).await.fails_with("add --replace");
    on_postgres(&["restore", "moved", "--replace"]).await.ok();

    let (_shard, gateway) = tokio::join!(services.role("shard", &[]), services.role("gateway", &[]));
    let cluster = Site::served_by(gateway);
    assert_eq!(club.facts(&cluster).await, facts);
    club.plays_on(&cluster).await;
    on_postgres(&["restore", "moved", "--replace"]).await.fails_with("stop all its roles");

    on_postgres(&["backup", "live"]).await.ok();
    flagfall(&folder, &["restore", "live", "--data-dir", "back"]).await.ok();
    let back = serve(&folder.join("back")).await;
    assert_eq!(club.facts(&back).await, facts);
    assert_eq!(back.visitor.get(&club.running.path("")).await.ok()["move_count"], 3);
}

#[tokio::test]
async fn a_small_file_that_unpacks_to_much_is_refused_before_it_is_written_out() {
    let folder = tempfile::tempdir().unwrap();
    let mebibyte = zstd::encode_all(&vec![0; 1 << 20][..], 0).unwrap();
    fs::write(folder.path().join("bomb"), mebibyte.repeat(2_048)).unwrap();
    let mut restore = tokio::process::Command::new("sh");
    let limited = r#"ulimit -f 2048 && exec "$0" restore bomb"#;
    restore.current_dir(&folder).args(["-c", limited, env!("CARGO_BIN_EXE_flagfall")]);
    crate::harness::Ran::of(&mut restore).await.fails_with("is no flagfall backup");
}
