//! A running flagfall, as its players and its administrator reach it.

use serde_json::{Value, json};

use super::{
    Caller, Game, Process, Response, Socket, eventually, process::ADMIN_TOKEN, services::cluster_setting, unique,
};

pub struct Site {
    pub admin: Caller,
    /// Has no token.
    pub visitor: Caller,
    /// Where spectators' sockets go.
    pub watch_address: String,
    /// The standalone server or the gateway, unless this is the shared cluster.
    pub process: Option<Process>,
}

impl Site {
    pub async fn standalone(flags: &[&str]) -> Self {
        Self::served_by(Process::start(&[&["standalone"], flags].concat()).await)
    }

    pub fn served_by(process: Process) -> Self {
        Self {
            admin: Caller::new(&process.admin_address, ADMIN_TOKEN),
            visitor: Caller::new(&process.address, ""),
            watch_address: process.address.clone(),
            process: Some(process),
        }
    }

    /// Through its load balancer. Other tests use it at the same time.
    pub fn shared_cluster() -> Self {
        let address = |name| cluster_setting(name).trim_start_matches("http://").to_owned();
        Self {
            admin: Caller::new(&address("admin_url"), &cluster_setting("admin_token")),
            visitor: Caller::new(&address("url"), ""),
            watch_address: address("url"),
            process: None,
        }
    }

    pub fn process(&mut self) -> &mut Process {
        self.process.as_mut().expect("the shared cluster's processes are not a test's to touch")
    }

    /// Members who have no password.
    pub async fn players<const N: usize>(&self) -> [Caller; N] {
        self.rated_players([1_500; N]).await
    }

    pub async fn rated_players<const N: usize>(&self, ratings: [i32; N]) -> [Caller; N] {
        let players = Vec::from_iter(ratings.map(|rating| json!({"name": unique("p"), "rating": rating})));
        let made = self.admin.post("/admin/players", json!({"players": players})).await.ok();
        std::array::from_fn(|index| self.visitor.signed_in(&made["players"][index]))
    }

    pub async fn register(&self, password: &str) -> Caller {
        let body = json!({"name": unique("m"), "password": password});
        self.visitor.signed_in(&self.visitor.post("/api/auth/register", body).await.ok())
    }

    /// A member who has this role, and no password.
    pub async fn staff(&self, role: &str) -> Caller {
        let [member] = self.players().await;
        self.admin.put(&format!("/admin/members/{}/roles", member.name), json!({"roles": [role]})).await.ok();
        member
    }

    pub async fn log_in(&self, name: &str, password: &str) -> Response {
        self.visitor.post("/api/auth/login", json!({"name": name, "password": password})).await
    }

    /// Between two new players.
    pub async fn game(&self, terms: Value) -> Game {
        let [white, black] = self.players().await;
        self.game_between(&white, &black, terms).await
    }

    /// `terms` are fields of `/admin/games`. Without them the game is a casual 5+3.
    pub async fn game_between(&self, white: &Caller, black: &Caller, terms: Value) -> Game {
        let mut round = json!({"pairs": [{"white": white.name, "black": black.name}], "time_control": "5+3"});
        round.as_object_mut().unwrap().extend(terms.as_object().unwrap().clone());
        // A site refuses new games while one commit takes a second, as it may beside other tests' writes.
        let start = async || {
            Some(self.admin.post("/admin/games", round.clone()).await).filter(|it| it.reason() != "server_busy")
        };
        let started = eventually("room for a game", start).await.ok();
        Game::new(started["games"][0]["game_id"].as_str().unwrap(), white, black)
    }

    /// `what` follows `/ws/watch/`.
    pub async fn watch(&self, what: &str) -> Socket {
        Socket::open(&format!("ws://{}/ws/watch/{what}", self.watch_address)).await
    }
}
