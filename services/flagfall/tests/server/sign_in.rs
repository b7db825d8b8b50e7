//! Names at sign-up and sign-in, sessions, and the second factor.

use std::time::SystemTime;

use serde_json::{Value, json};
use totp_rs::Totp;

use crate::harness::{Caller, Site, each, eventually, unique};

const PASSWORD: &str = "a long password";

in_both_modes!(
    a_second_factor_takes_each_code_once,
    a_session_is_listed_until_it_is_ended_or_has_been_idle,
    a_name_may_not_look_like_another_and_is_found_without_accents_while_that_is_clear,
);

pub struct Authenticator {
    totp: Totp,
    confirmed_at_s: u64,
    pub recovery_codes: Vec<String>,
}

impl Authenticator {
    pub async fn set_up(member: &Caller, password: Option<&str>) -> Self {
        let secret = member.post("/api/me/second-factor", json!({"password": password})).await.ok();
        let totp = Totp::from_url(secret["uri"].as_str().unwrap()).unwrap();
        let mut app = Self {
            totp,
            confirmed_at_s: SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs(),
            recovery_codes: Vec::new(),
        };
        assert_eq!(
            member.post("/api/me/second-factor/confirm", json!({"code": app.code(10)})).await.reason(),
            "wrong_code"
        );
        let confirmed = member.post("/api/me/second-factor/confirm", json!({"code": app.code(0)})).await.ok();
        app.recovery_codes = serde_json::from_value(confirmed["recovery_codes"].clone()).unwrap();
        app
    }

    /// That many steps after the one that confirmed it.
    pub fn code(&self, steps: u64) -> String {
        self.totp.generate(self.confirmed_at_s + 30 * steps).to_string()
    }
}

async fn a_second_factor_takes_each_code_once(site: Site) {
    let member = site.register(PASSWORD).await;
    let elsewhere = site.visitor.signed_in(&site.log_in(&member.name, PASSWORD).await.ok());
    assert_eq!(member.post("/api/me/second-factor", Value::Null).await.reason(), "wrong_password");
    let app = Authenticator::set_up(&member, Some(PASSWORD)).await;
    eventually("the other device to be signed out", async || {
        (elsewhere.get("/api/me").await.status == 401).then_some(())
    })
    .await;

    let log_in = async |code: &str| {
        site.visitor
            .post("/api/auth/login", json!({"name": member.name, "password": PASSWORD, "code": code}))
            .await
            .reason()
    };
    assert_eq!([log_in("").await, log_in(&app.code(0)).await], ["code_needed", "wrong_code"]);
    let next = app.code(1);
    assert_eq!([log_in(&format!("{} {}", &next[..3], &next[3..])).await, log_in(&next).await], ["ok", "wrong_code"]);
    let spare = app.recovery_codes[0].to_uppercase();
    assert_eq!(log_in(&spare).await, "ok");
    // From here on, another address has attempts at the password left.
    let remove = async |code: &str| {
        member
            .elsewhere()
            .post("/api/me/second-factor/remove", json!({"password": PASSWORD, "code": code}))
            .await
            .reason()
    };
    assert_eq!([remove(&spare).await, remove(&app.recovery_codes[1]).await], ["wrong_code", "ok"]);
    assert_eq!(member.get("/api/me").await.ok()["has_second_factor"], false);
}

async fn a_session_is_listed_until_it_is_ended_or_has_been_idle(site: Site) {
    let member = site.register(PASSWORD).await;
    let log_in = async |idle_limit_s: u32| {
        let body = json!({"name": member.name, "password": PASSWORD, "idle_limit_s": idle_limit_s});
        let request =
            site.visitor.request("POST".parse().unwrap(), "/api/auth/login", &body).header("user-agent", "Phone");
        site.visitor.signed_in(&request.send().await.unwrap().json().await.unwrap())
    };
    let brief = log_in(1).await;
    eventually("the session to expire", async || (brief.get("/api/me/friends").await.status == 401).then_some(()))
        .await;

    let phone = log_in(3_600).await;
    let mut socket = phone.socket().await;
    let sessions = member.get("/api/me/sessions").await.ok()["sessions"].take();
    assert_eq!(each(&sessions, "/id").len(), 2);
    assert_eq!(
        json!([sessions[0]["agent"], sessions[0]["current"], sessions[1]["current"]]),
        json!(["Phone", false, true])
    );
    member.delete(&format!("/api/me/sessions/{}", each(&sessions, "/id")[0])).await.ok();
    assert_eq!(socket.close_code().await, 1008);
}

async fn a_name_may_not_look_like_another_and_is_found_without_accents_while_that_is_clear(site: Site) {
    let id = unique("");
    let register = async |name: &str| {
        let body = json!({"name": format!("{name}{id}"), "password": PASSWORD});
        site.visitor.post("/api/auth/register", body).await.reason()
    };
    let log_in = async |name: &str| site.log_in(&format!("{name}{id}"), PASSWORD).await.reason();
    assert_eq!(
        [register("José").await, register("Jоsé").await, register("Guest-").await],
        ["ok", "name_taken", "name_taken"]
    );
    assert_eq!(log_in("JOSE").await, "ok");
    assert_eq!([register("Josè").await, log_in("jose").await, log_in("josè").await], ["ok", "wrong_login", "ok"]);

    let common = json!({"name": unique("m"), "password": "Password123", "refuse_common": true});
    assert_eq!(site.visitor.post("/api/auth/register", common).await.reason(), "common_password");
}
