//! Addresses, recovery and notices of moves, through a real mail server.

use std::process::Stdio;

use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, BufReader, Lines},
    net::TcpListener,
    process::{Child, ChildStdout, Command},
    time::timeout,
};

use crate::harness::{Caller, PATIENCE, Services, Site, eventually};

const PASSWORD: &str = "a long password";
const NEW_PASSWORD: &str = "the knight is on the rim";

struct Inbox {
    _server: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Inbox {
    async fn open(address: &str) -> Self {
        let mut python = Command::new("python3");
        python.args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/smtp_server.py"), address]);
        let mut server = python.stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
        let mut inbox = Self { lines: BufReader::new(server.stdout.take().unwrap()).lines(), _server: server };
        inbox.next().await;
        inbox
    }

    async fn next(&mut self) -> Value {
        let line = timeout(PATIENCE, self.lines.next_line()).await.expect("a mail comes");
        serde_json::from_str(&line.unwrap().expect("the mail server runs")).unwrap()
    }

    /// What follows this in the next mail's link.
    async fn link(&mut self, to: &str, path: &str) -> String {
        let mail = self.next().await;
        assert_eq!(mail["to"], json!([to]));
        let (_, rest) = mail["body"].as_str().unwrap().split_once(&format!("https://chess.example{path}")).unwrap();
        rest.split_whitespace().next().unwrap().into()
    }

    async fn confirm(&mut self, member: &Caller, address: &str) {
        member.put("/api/me/address", json!({"address": address, "password": PASSWORD})).await.ok();
        let token = json!({"token": self.link(address, "/confirm#").await});
        member.post("/api/auth/confirm", token.clone()).await.ok();
        assert_eq!(member.post("/api/auth/confirm", token).await.reason(), "dead_link");
    }
}

/// Each test has a host of its own, so nothing else takes the port.
async fn free_port(host: &str) -> (TcpListener, String) {
    let listener = TcpListener::bind((host, 0)).await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    (listener, address)
}

fn flags(url: &str) -> [&str; 6] {
    ["--smtp-url", url, "--mail-from", "Chess Club <chess@example.org>", "--public-url", "https://chess.example"]
}

#[tokio::test]
async fn a_password_is_recovered_once_through_a_confirmed_address() {
    let (_, address) = free_port("127.98.0.1").await;
    let mut inbox = Inbox::open(&address).await;
    let services = Services::fresh().await;
    let (site, _roles) = services.site(&flags(&format!("smtp://{address}"))).await;
    let member = site.register(PASSWORD).await;
    let change = async |body| member.put("/api/me/address", body).await.reason();
    assert_eq!(change(json!({"address": "ann@example.org"})).await, "wrong_password");
    assert_eq!(
        change(json!({"address": "a@example.org\r\nBcc: b@example.org", "password": PASSWORD})).await,
        "invalid_field"
    );
    inbox.confirm(&member, "Ann@example.org").await;

    let ask = async |account: &str| {
        let reply = site.visitor.post("/api/auth/recover", json!({"account": account})).await;
        assert_eq!((reply.status, &*reply.text), (204, ""));
    };
    let reset = async |token: &str| {
        site.visitor.post("/api/auth/reset", json!({"token": token, "new_password": NEW_PASSWORD})).await.reason()
    };
    ask("nobody@example.org").await;
    ask(" ANN@example.org ").await;
    let expired = inbox.link("Ann@example.org", "/recover#").await;
    sqlx::query("UPDATE tickets SET expires_at = expires_at - 3600000")
        .execute(&mut services.sql().await)
        .await
        .unwrap();
    assert_eq!([reset(&expired).await, reset("ff_0").await], ["dead_link"; 2]);

    let is_sent = async || (site.admin.get("/admin/health").await.ok()["waiting_mails"] == 0).then_some(());
    eventually("the outbox to be empty", is_sent).await;
    ask(&member.name).await;
    let token = inbox.link("Ann@example.org", "/recover#").await;
    assert_eq!([reset(&token).await, reset(&token).await], ["ok", "dead_link"]);
    assert_eq!(member.get("/api/me").await.status, 401);
    assert_eq!(site.log_in(&member.name, PASSWORD).await.status, 401);
    site.log_in(&member.name, NEW_PASSWORD).await.ok();
}

#[tokio::test]
async fn mail_waits_for_a_server_that_is_down_and_a_correspondence_move_is_mailed() {
    let (silent, address) = free_port("127.98.0.2").await;
    let site = Site::standalone(&flags(&format!("smtp://{address}"))).await;
    let member = site.register(PASSWORD).await;
    member.put("/api/me/address", json!({"address": "bo@example.org", "password": PASSWORD})).await.ok();
    let held = silent.accept().await.unwrap();
    let [opponent] = site.players().await;
    let mut game = site.game_between(&opponent, &member, json!({"time_control": "3d"})).await;
    game.play("e2e4").await;
    drop((silent, held));

    let mut inbox = Inbox::open(&address).await;
    member.post("/api/auth/confirm", json!({"token": inbox.link("bo@example.org", "/confirm#").await})).await.ok();
    assert_eq!(inbox.link("bo@example.org", "/game/").await, game.id);
}
