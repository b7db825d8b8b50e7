//! How a request may come, and that none of its fields is dropped.

use reqwest::Method;
use serde_json::{Value, json};

use super::{assert_refused_by_name, pick};
use crate::harness::Site;

#[tokio::test]
async fn a_multipart_form_is_read_and_a_broken_one_refused() {
    let site = Site::standalone(&[]).await;
    let [ann] = site.players().await;
    let fields = [("rated", "true"), ("clock.limit", "180"), ("clock.increment", "2")];
    let parts = fields
        .map(|(name, value)| format!("--x\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n"));
    let send = async |body: String| {
        let request = ann.request(Method::POST, "/api/challenge/open", &Value::Null);
        request.header("content-type", "multipart/form-data; boundary=x").body(body).send().await.unwrap()
    };
    let made: Value = send(parts.concat() + "--x--\r\n").await.json().await.unwrap();
    assert_eq!(pick(&made, "rated timeControl/show"), json!([true, "3+2"]));
    assert_eq!(send(parts.concat()).await.status(), 400);
}

#[tokio::test]
async fn another_sites_page_may_call_these_routes_and_no_others() {
    let site = Site::standalone(&[]).await;
    let [ann] = site.players().await;
    let from_afar = async |caller: &crate::harness::Caller, method, path| {
        let request = caller.request(method, path, &Value::Null).header("origin", "https://board.example");
        let request = request.header("access-control-request-method", "POST");
        let reply = request.header("access-control-request-headers", "authorization").send().await.unwrap();
        let header = |name| reply.headers().get(name).map(|value| value.to_str().unwrap());
        json!([reply.status().as_u16(), header("access-control-allow-origin"), header("access-control-allow-headers")])
    };
    for path in ["/api/account", "/api/board/game/x/move/e2e4", "/api/tournament/"] {
        assert_eq!(from_afar(&site.visitor, Method::OPTIONS, path).await, json!([200, "*", "authorization"]));
    }
    assert_eq!(from_afar(&ann, Method::GET, "/api/account").await, json!([200, "*", null]));
    assert_eq!(from_afar(&site.visitor, Method::GET, "/api/account").await, json!([401, "*", null]));
    assert_eq!(from_afar(&ann, Method::GET, "/api/me").await, json!([200, null, null]));
    assert_eq!(from_afar(&site.visitor, Method::OPTIONS, "/api/me").await[1], Value::Null);
}

#[tokio::test]
async fn what_cannot_be_honoured_is_refused_by_name_unless_it_asks_for_nothing() {
    let site = Site::standalone(&[]).await;
    let game = site.game(json!({})).await;
    let ann = &game.white;
    let arena = "/api/tournament?clockTime=3&clockIncrement=0&minutes=20&";
    let swiss = "/api/swiss/new/club?clock.limit=60&clock.increment=0&nbRounds=3&";
    let games = format!("/api/games/user/{}?", ann.name);
    let usual = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    for (method, path, field, refused, harmless) in [
        (Method::POST, "/api/challenge/open?", "rules", "noGiveTime,noAbort", "noGiveTime"),
        (Method::POST, "/api/challenge/open?", "name", "Final", ""),
        (Method::POST, "/api/board/seek?days=3&", "time", "5", "0"),
        (Method::POST, &*format!("/api/bot/game/{}/chat?text=hi&", game.id), "room", "hall", "spectator"),
        (Method::POST, arena, "berserkable", "false", "True"),
        (Method::POST, arena, "streakable", "false", "true"),
        (Method::POST, arena, "conditions.allowList", "ann,ben", ""),
        (Method::POST, arena, "conditions.nbRatedGame.nb", "10", "0"),
        (Method::POST, arena, "teamBattleByTeam", "club", ""),
        (Method::POST, arena, "position", "4k3/8/8/8/8/8/8/4K2R w K -", usual),
        (Method::POST, swiss, "forbiddenPairings", "ann ben", ""),
        (Method::POST, swiss, "chatFor", "30", "20"),
        (Method::GET, &*format!("/api/user/{}?", ann.name), "rank", "true", "false"),
        (Method::GET, &*format!("/game/export/{}?", game.id), "literate", "true", "false"),
        (Method::GET, &*games, "opening", "true", "false"),
        (Method::GET, &*games, "perfType", "puzzle", "ultraBullet"),
        (Method::GET, &*games, "sort", "best", "dateDesc"),
    ] {
        let send = async |value| ann.call(method.clone(), &format!("{path}{field}={value}"), Value::Null).await;
        assert_refused_by_name(send(refused).await, field);
        assert_eq!(send(harmless).await.status, 200, "{field}");
    }
}
