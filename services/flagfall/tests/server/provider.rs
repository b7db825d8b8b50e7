//! What an OpenID provider that errs or lies can do. The browser's tests sign in through a certified one.

use std::{collections::HashMap, time::SystemTime};

use axum::{Form, Json, Router, routing};
use openidconnect::core::{CoreHmacKey, CoreIdToken, CoreJwsSigningAlgorithm};
use reqwest::Url;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::{
    harness::{Caller, Response, Services, Site},
    sign_in::Authenticator,
};

const SECRET: &str = "the secret of this client";

/// It signs whatever claims a code is made of, with the key that they name.
async fn obliging_provider() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let issuer = format!("http://{}", listener.local_addr().unwrap());
    let metadata = json!({
        "issuer": issuer, "authorization_endpoint": format!("{issuer}/ask"), "token_endpoint": format!("{issuer}/token"),
        "jwks_uri": format!("{issuer}/keys"), "response_types_supported": ["code"], "subject_types_supported": ["public"],
        "id_token_signing_alg_values_supported": ["HS256"],
    });
    let token = async |Form(form): Form<HashMap<String, String>>| {
        assert!(form["code_verifier"].len() >= 43);
        let claims: Value = serde_json::from_str(&form["code"]).unwrap();
        let key = CoreHmacKey::new(claims["key"].as_str().unwrap());
        let algorithm = CoreJwsSigningAlgorithm::HmacSha256;
        let token = CoreIdToken::new(serde_json::from_value(claims).unwrap(), &key, algorithm, None, None).unwrap();
        Json(json!({"access_token": "a", "token_type": "Bearer", "id_token": token}))
    };
    let router = Router::new()
        .route("/.well-known/openid-configuration", routing::get(async move || Json(metadata)))
        .route("/keys", routing::get(async || Json(json!({"keys": []}))))
        .route("/token", routing::post(token));
    tokio::spawn(axum::serve(listener, router).into_future());
    issuer
}

fn flags(issuer: &str) -> Vec<&str> {
    let client = ["--oidc-client-id", "chess", "--oidc-client-secret", SECRET];
    [&["--public-url", "https://chess.example", "--oidc-issuer", issuer], &client[..]].concat()
}

/// The body that finishes a visit, with a valid ID token but for these claims.
fn come_back(visit: Response, changes: Value) -> Value {
    let visit = visit.ok();
    let url: Url = visit["url"].as_str().unwrap().parse().unwrap();
    let query: HashMap<_, _> = url.query_pairs().collect();
    assert_eq!(
        [&query["code_challenge_method"], &query["redirect_uri"]],
        ["S256", "https://chess.example/sign-in/callback"]
    );
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let mut claims = json!({
        "iss": url.origin().ascii_serialization(), "aud": "chess", "sub": "1", "iat": now, "exp": now + 600,
        "nonce": query["nonce"], "key": SECRET, "name": "Ann Lee", "email": "ann@example.org", "email_verified": true,
    });
    claims.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    json!({"code": claims.to_string(), "state": query["state"], "binding": visit["binding"]})
}

async fn sign_in(visitor: &Caller, changes: Value) -> Response {
    let body = come_back(visitor.post("/api/auth/oidc/start", Value::Null).await, changes);
    visitor.post("/api/auth/oidc/finish", body).await
}

#[tokio::test]
async fn a_wrong_expired_or_replayed_answer_signs_nobody_in() {
    let issuer = obliging_provider().await;
    let site = Site::standalone(&flags(&issuer)).await;
    let wrongs = [json!({"key": "another"}), json!({"aud": "other"}), json!({"iss": "https://other.example"})];
    for wrong in wrongs.into_iter().chain([json!({"exp": 1_000}), json!({"nonce": "old"}), json!({"nonce": null})]) {
        assert_eq!(sign_in(&site.visitor, wrong.clone()).await.reason(), "provider_refused", "{wrong}");
    }
    assert_eq!(site.admin.get("/admin/members").await.ok()["members"], json!([]));

    let finish = async |body: &Value| site.visitor.post("/api/auth/oidc/finish", body.clone()).await.reason();
    let body = come_back(site.visitor.post("/api/auth/oidc/start", Value::Null).await, json!({}));
    let mut stolen = body.clone();
    stolen["binding"] = "another browser's".into();
    assert_eq!([finish(&stolen).await, finish(&body).await, finish(&body).await], ["dead_link", "ok", "dead_link"]);
}

#[tokio::test]
async fn an_account_is_its_subject_and_its_session_alone_sets_no_password() {
    let issuer = obliging_provider().await;
    let services = Services::fresh().await;
    let roles = ["--oidc-claim", "email", "--oidc-roles", "ann@example.org=moderator"];
    let (site, _roles) = services.site(&[&flags(&issuer)[..], &roles].concat()).await;
    let ann = site.visitor.signed_in(&sign_in(&site.visitor, json!({})).await.ok());
    ann.get("/api/console/reports").await.ok();
    let namesake = sign_in(&site.visitor, json!({"sub": "2", "email_verified": false})).await.ok();
    assert_eq!([&*ann.name, namesake["player"]["name"].as_str().unwrap()], ["Ann Lee", "Ann Lee 2"]);
    assert_eq!(site.visitor.signed_in(&namesake).get("/api/me").await.ok()["roles"], json!([]));

    let moved =
        site.visitor.signed_in(&sign_in(&site.visitor, json!({"name": "Ann Roe", "email": "a@b.example"})).await.ok());
    assert_eq!(moved.name, "Ann Lee");
    sqlx::query("UPDATE tokens SET created_at = created_at - 600000").execute(&mut services.sql().await).await.unwrap();
    assert_eq!(moved.get("/api/console/reports").await.reason(), "needs_role");
    assert_eq!(
        moved.post("/api/auth/password", json!({"new_password": "a long password"})).await.reason(),
        "sign_in_again"
    );
    assert_eq!(moved.put("/api/me/address", json!({"address": "a@b.example"})).await.reason(), "sign_in_again");

    let fresh = site.visitor.signed_in(&sign_in(&site.visitor, json!({})).await.ok());
    let app = Authenticator::set_up(&fresh, None).await;
    let refusal: Value = serde_json::from_str(&sign_in(&site.visitor, json!({})).await.text).unwrap();
    let add = async |code: &str| {
        site.visitor
            .post("/api/auth/oidc/code", json!({"ticket": refusal["error"]["args"]["ticket"], "code": code}))
            .await
            .reason()
    };
    assert_eq!(
        [add("1").await, add(&app.code(1)).await, add(&app.recovery_codes[0]).await],
        ["wrong_code", "ok", "dead_link"]
    );
}

#[tokio::test]
async fn a_closed_site_takes_nobody_new_but_a_member_can_link_their_account() {
    let issuer = obliging_provider().await;
    let site = Site::standalone(&flags(&issuer)).await;
    let member = site.register("a long password").await;
    site.administer(&["settings", "sign_up=off"]).await.ok();
    assert_eq!(sign_in(&site.visitor, json!({})).await.reason(), "provider_refused");
    assert_eq!(member.post("/api/me/oidc", Value::Null).await.reason(), "wrong_password");
    let visit = member.post("/api/me/oidc", json!({"password": "a long password"})).await;
    site.visitor.post("/api/auth/oidc/finish", come_back(visit, json!({}))).await.ok();
    assert_eq!(sign_in(&site.visitor, json!({})).await.ok()["player"]["name"], member.name);
    site.administer(&["ban", &member.name]).await.ok();
    assert_eq!(sign_in(&site.visitor, json!({})).await.reason(), "banned");
    site.administer(&["reset-password", &member.name]).await.ok();
    assert_eq!(sign_in(&site.visitor, json!({})).await.reason(), "provider_refused");
}

#[tokio::test]
async fn a_provider_that_hangs_delays_no_game() {
    let silent = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let site = Site::standalone(&flags(&format!("http://{}", silent.local_addr().unwrap()))).await;
    let play = async {
        let held = silent.accept().await.unwrap();
        site.game(json!({})).await.play("e2e4 e7e5").await;
        drop(held);
    };
    let (start, ()) = tokio::join!(site.visitor.post("/api/auth/oidc/start", Value::Null), play);
    assert_eq!(start.reason(), "provider_down");
}
