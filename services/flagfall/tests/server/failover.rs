//! A real primary and its synchronous standby, both named in one URL.

use serde_json::{Value, json};
use sqlx::{Connection, Executor, PgConnection};

use crate::harness::{Game, Postgres, Process, Services, Site, eventually};

struct Cluster {
    site: Site,
    game: Game,
    _others: [Process; 2],
    primary: Postgres,
    standby: Postgres,
}

impl Cluster {
    /// With one game, in which both have moved.
    async fn start() -> Self {
        let ((primary, standby), blank) = tokio::join!(Postgres::pair(), Services::blank());
        let database_url = format!("postgres://flagfall@{},{}/postgres", standby.address(), primary.address());
        let services = Services { database_url, ..blank };
        services.database().migrate().await.unwrap();
        let (gateway, shard, fanout) =
            tokio::join!(services.role("gateway", &[]), services.role("shard", &[]), services.role("fanout", &[]));
        let site = Site { watch_address: fanout.address.clone(), ..Site::served_by(gateway) };
        let mut game = site.game(json!({"time_control": "30+0"})).await;
        game.play("e2e4 e7e5").await;
        Self { site, game, _others: [shard, fanout], primary, standby }
    }

    async fn read(&self) -> Value {
        let read = async || Some(self.game.white.get(&self.game.path("")).await).filter(|reply| reply.status != 503);
        eventually("the game", read).await.ok()
    }

    async fn reports(&mut self, metric: &str, value: f64) {
        let gateway = self.site.process();
        eventually(metric, async || (gateway.metric(metric).await == value).then_some(())).await;
    }
}

#[tokio::test]
async fn every_role_finds_the_new_primary_when_the_old_one_dies() {
    let mut cluster = Cluster::start().await;
    cluster.reports("flagfall_database_synchronous", 1.0).await;
    let mut viewer = cluster.site.watch(&cluster.game.id).await;
    cluster.primary.crash().await;
    assert_eq!(cluster.site.process().complains_of("none of the hosts is a primary").await, 200, "it stays ready");
    assert_eq!(cluster.site.visitor.get("/").await.status, 200);

    cluster.standby.promote().await;
    cluster.game.play("g1f3").await;
    viewer.next_where("the move", |message| message["uci"] == "g1f3").await;
    assert!(cluster.read().await["white"]["credited_ms"].as_u64().unwrap() > 0);
    cluster.reports("flagfall_database_up", 1.0).await;
    cluster.reports("flagfall_database_synchronous", 0.0).await;
}

#[tokio::test]
async fn play_goes_on_when_a_silent_primary_is_replaced() {
    let mut cluster = Cluster::start().await;
    cluster.primary.freeze().await;
    cluster.standby.promote().await;
    cluster.game.play("g1f3").await;
    assert_eq!(cluster.read().await["moves"], json!(["e2e4", "e7e5", "g1f3"]));
}

#[tokio::test]
async fn a_primary_that_nobody_has_told_of_the_promotion_is_left() {
    let mut cluster = Cluster::start().await;
    cluster.standby.promote().await;
    cluster.game.play("g1f3").await;
    assert_eq!(cluster.read().await["moves"], json!(["e2e4", "e7e5", "g1f3"]));
}

#[tokio::test]
async fn nobody_is_shown_a_move_whose_wait_for_the_standby_was_cut_short() {
    let mut cluster = Cluster::start().await;
    let mut viewer = cluster.site.watch(&cluster.game.id).await;
    viewer.next_of("game.state").await;
    let mut black = cluster.game.subscribe(&cluster.game.black).await;
    let logged = cluster.primary.count("SELECT COUNT(*) FROM journal").await;
    let lost = cluster.game.next_move("g1f3");
    let [moves, whole] = ["/move", ""].map(|rest| cluster.game.path(rest));

    // The move must reach the shard while its heartbeat is fresh, so a lock holds it there until the standby has gone.
    let mut holder = PgConnection::connect(&cluster.primary.url()).await.unwrap();
    holder.execute("BEGIN; LOCK journal IN SHARE MODE").await.unwrap();
    let held = "SELECT COUNT(*) FROM pg_stat_activity WHERE wait_event = 'relation'";
    let cancel = "SELECT COUNT(pg_cancel_backend(pid)) FROM pg_stat_activity
        WHERE wait_event = 'SyncRep' AND application_name LIKE 'flagfall-append%'";
    let cut_short = async {
        eventually("the append", async || (cluster.primary.count(held).await > 0).then_some(())).await;
        cluster.standby.crash().await;
        holder.execute("ROLLBACK").await.unwrap();
        eventually("its wait", async || (cluster.primary.count(cancel).await > 0).then_some(())).await;
    };
    let (refusal, ()) = tokio::join!(cluster.game.white.post(&moves, lost), cut_short);
    assert_eq!(refusal.code(), "unavailable");
    assert!(cluster.primary.count("SELECT COUNT(*) FROM journal").await > logged, "the primary shows the move");
    for reader in [&cluster.site.visitor, &cluster.game.black] {
        assert_eq!(reader.get(&whole).await.code(), "unavailable");
    }
    assert_eq!(cluster.site.process().complains_of("standby that is away").await, 200);

    cluster.primary.crash().await;
    cluster.standby.start(&[]).await;
    cluster.standby.promote().await;
    assert_eq!(cluster.read().await["moves"], json!(["e2e4", "e7e5"]));
    let mut kept = Game::new(&cluster.game.id, &cluster.game.white, &cluster.game.black);
    drop(["e2e4", "e7e5"].map(|uci| kept.next_move(uci)));
    kept.play("b1c3").await;
    for socket in [&mut viewer, &mut black] {
        let third =
            |message: &Value| message["uci"].as_str().or(message["game"]["moves"][2].as_str()).map(String::from);
        assert_eq!(
            third(&socket.next_where("a third move", |message| third(message).is_some()).await).unwrap(),
            "b1c3"
        );
    }
}

#[tokio::test]
async fn a_url_that_reaches_only_a_standby_is_named_with_its_remedy() {
    let (_primary, standby) = Postgres::pair().await;
    let flags = ["gateway", "--database-url", &standby.url(), "--redis-url", "redis://127.99.0.1:16379"];
    assert_eq!(Process::spawn(&flags).complains_of("point --database-url at the primary").await, 503);
}

#[tokio::test]
async fn a_round_that_is_sent_again_is_not_acknowledged_before_the_standby_has_it() {
    let mut cluster = Cluster::start().await;
    let [white, black] = cluster.site.players().await;
    let pairs = json!([{"white": white.name, "black": black.name}]);
    let round = json!({"pairs": pairs, "time_control": "5+0", "idempotency_key": "once"});
    cluster.site.admin.post("/admin/games", round.clone()).await.ok();
    cluster.standby.crash().await;
    // Nothing tells this from a first attempt that the standby never got.
    assert_eq!(cluster.site.admin.post("/admin/games", round).await.code(), "unavailable");
}
