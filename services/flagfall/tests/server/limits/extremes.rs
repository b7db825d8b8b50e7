//! No route fails on a value that is too long, too large or not text, or stores one.

use flagfall_http::Shows;
use futures::{StreamExt, stream};
use serde_json::{Map, Value, json};
use sqlx::AssertSqlSafe;

use crate::harness::{Scene, Services, declared, eventually, unique};

/// Longer than any text that the site keeps, and short enough for a request's head.
fn long_text() -> String {
    "q".repeat(25_000)
}

fn extremes() -> [Value; 6] {
    [json!(long_text()), json!("a\0b"), json!(-1), json!(u32::MAX), json!(i64::MAX), json!(i64::MIN)]
}

fn in_url(value: &Value) -> String {
    value.as_str().map_or(value.to_string(), |text| text.replace('\0', "%00"))
}

/// Each field of an object's schema, and whether it is a list.
fn fields_of(document: &Value, schema: &Value) -> Vec<(String, bool)> {
    if let Some(pointer) = schema["$ref"].as_str() {
        return fields_of(document, document.pointer(&pointer[1..]).unwrap());
    }
    let own = schema["properties"].as_object().into_iter().flatten();
    let parts = ["allOf", "oneOf"].into_iter().flat_map(|key| schema[key].as_array().into_iter().flatten());
    own.map(|(name, field)| (name.clone(), field["items"].is_object()))
        .chain(parts.flat_map(|part| fields_of(document, part)))
        .collect()
}

/// Sound requests, but for one extreme value in the path, the query or the body.
async fn spoilt_requests(scene: &Scene, document: &Value, method: &str, template: &str) -> Vec<(String, Value)> {
    let operation = &document["paths"][template][method.to_lowercase()];
    let contents = operation["requestBody"]["content"].as_object().into_iter().flatten();
    let fields = Vec::from_iter(contents.take(1).flat_map(|(_, content)| fields_of(document, &content["schema"])));
    let (white, black) = (&scene.game.white.name, &scene.game.black.name);
    let for_staff = json!({
        "pairs": [{"white": white, "black": black}], "names": [white], "players": [{}], "new_name": unique("n"),
        "result": "draw", "reason": "a reason",
    });
    let known = [if template.starts_with("/admin") { for_staff } else { Value::Null }, scene.body()];
    let sound_field =
        |(name, _): &(String, bool)| Some((name.clone(), known.iter().find_map(|it| it.get(name))?.clone()));
    let mut sound = Map::from_iter(fields.iter().filter_map(sound_field));
    if template.starts_with("/api/challenge") {
        sound.remove("color");
    }

    let path = scene.fill(template).await;
    let in_query = operation["parameters"].as_array().into_iter().flatten().filter(|it| it["in"] == "query");
    let mut requests = Vec::new();
    for value in extremes() {
        for (index, _) in template.split('/').enumerate().filter(|(_, part)| part.starts_with('{')) {
            let mut parts = Vec::from_iter(path.split('/').map(String::from));
            parts[index] = in_url(&value);
            requests.push((parts.join("/"), sound.clone().into()));
        }
        for name in in_query.clone().map(|parameter| parameter["name"].as_str().unwrap()) {
            requests.push((format!("{path}?{name}={}", in_url(&value)), sound.clone().into()));
        }
        for (name, is_list) in &fields {
            let mut body = sound.clone();
            body.insert(name.clone(), if *is_list { json!([value]) } else { value.clone() });
            requests.push((path.clone(), body.into()));
        }
    }
    requests
}

/// On Postgres, which fails a statement for a NUL or a number beyond its column. A debug build stops at an overflow.
#[tokio::test]
async fn no_extreme_value_in_any_place_of_any_route_fails_the_server_or_is_stored() {
    let services = Services::fresh().await;
    let (site, _roles) = services.site(&[]).await;
    site.admin.post("/admin/groups/club", json!({})).await.ok();
    let is_ranked = async || (site.visitor.get("/api/leaderboards/blitz").await.status == 200).then_some(());
    eventually("the leaderboards", is_ranked).await;
    let document = serde_json::to_value(flagfall_gateway::openapi_document()).unwrap();

    // The console has the admin listener's handlers.
    let routes =
        declared().into_iter().filter(|it| !it.path.starts_with("/ws/") && !it.path.starts_with("/api/console"));
    let walk = stream::iter(routes).map(async |route| {
        let scene = Scene::new(&site).await;
        let caller = if route.shows == Shows::AdminOnly { &site.admin } else { &scene.game.white }.elsewhere();
        let mut answers = Vec::new();
        for (path, body) in spoilt_requests(&scene, &document, route.method.as_str(), &route.path).await {
            let body = if route.method == "GET" { Value::Null } else { body };
            let request = format!("{} {path} {body}", route.method).replace(&long_text(), "…");
            let status = async || {
                let reply = caller.request(route.method.clone(), &path, &body).send().await;
                let reply = reply.unwrap_or_else(|error| panic!("{request}: {}", error.without_url()));
                let status = reply.status();
                // Beside other tests a commit may take a second, and new games are then refused.
                (status != 503 || !reply.text().await.unwrap().contains("server_busy")).then_some(status)
            };
            answers.push((eventually("room on the server", status).await, request));
        }
        answers
    });
    let answers = walk.buffered(4).concat().await;
    assert!(answers.len() > 2_000, "only {} requests", answers.len());
    let failures = Vec::from_iter(answers.iter().filter(|(status, _)| status.is_server_error()));
    assert!(failures.is_empty(), "{failures:#?}");

    // The terms may be this long, and show that the search can find something.
    site.admin.put("/admin/settings", json!({"terms": "q".repeat(1_000)})).await.ok();
    let mut sql = services.sql().await;
    let tables = sqlx::query_scalar::<_, String>("SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'");
    let mut storing = Vec::new();
    for table in tables.fetch_all(&mut sql).await.unwrap() {
        let search = format!("SELECT count(*) FROM {table} AS whole WHERE whole::text LIKE '%{}%'", "q".repeat(1_000));
        let rows: i64 = sqlx::query_scalar(AssertSqlSafe(search)).fetch_one(&mut sql).await.unwrap();
        storing.extend((rows > 0).then_some(table));
    }
    assert_eq!(storing, ["settings"]);
}
