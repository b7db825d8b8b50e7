//! The OpenAPI document describes the routes that there are.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::harness::{Site, declared};

/// Every role serves these beside its own routes.
const PROBES: [&str; 3] = ["/healthz", "/readyz", "/metrics"];

fn operations(document: &Value) -> Vec<(String, &str, &Value)> {
    let paths = document["paths"].as_object().unwrap().iter();
    let each = paths.flat_map(|(path, item)| item.as_object().unwrap().iter().map(move |operation| (path, operation)));
    each.map(|(path, (method, operation))| (method.to_uppercase(), &**path, operation)).collect()
}

#[test]
fn the_document_has_every_route_and_no_other() {
    let document = serde_json::to_value(flagfall_gateway::openapi_document()).unwrap();
    let described = operations(&document).into_iter().map(|(method, path, operation)| {
        (method, path.to_owned(), operation["security"][0].get("adminToken").is_some())
    });
    let served = declared()
        .into_iter()
        .map(|route| (route.method.to_string(), route.path.clone(), route.path.starts_with("/admin/")));
    let served = BTreeSet::from_iter(served.chain(PROBES.map(|path| ("GET".into(), path.into(), false))));
    let differences = Vec::from_iter(BTreeSet::from_iter(described).symmetric_difference(&served).cloned());
    assert_eq!(differences, [], "correct libs/api/src/openapi/, and run `make openapi`");
}

#[tokio::test]
async fn a_route_asks_for_a_token_if_and_only_if_the_document_says_so() {
    let site = Site::standalone(&[]).await;
    let document = site.visitor.get("/api/openapi.json").await.ok();
    for (method, path, operation) in operations(&document) {
        let listener = if operation["tags"][0] == "Administration" { &site.admin } else { &site.visitor };
        let nobody = site.visitor.through(&listener.address);
        let reply = nobody.call(method.parse().unwrap(), &path.replace(['{', '}'], ""), Value::Null).await;
        let needs_token = !operation["security"][0].as_object().unwrap().is_empty();
        assert_eq!(reply.status == 401, needs_token, "{method} {path}: {reply:?}");
    }
}

#[tokio::test]
async fn the_page_shows_every_route_and_schema_and_loads_nothing() {
    let site = Site::standalone(&[]).await;
    let document = site.visitor.get("/api/openapi.json").await;
    let page = site.visitor.get("/api/docs").await.text;
    let references = Vec::from_iter(document.text.split("#/components/schemas/").skip(1));
    for name in references.iter().map(|rest| rest.split('"').next().unwrap()).chain(["ClientMessage", "ServerMessage"])
    {
        assert!(page.contains(&format!("<h3 id=\"{name}\">")), "{name}");
    }
    for (method, path, _) in operations(&document.ok()) {
        assert!(page.contains(&format!("<b>{method}</b> <code>{path}</code>")), "{method} {path}");
    }
    assert!(["<script", "<link", "src=", "url(", "href=\"http"].iter().all(|load| !page.contains(load)));
}
