//! The OpenAPI document may grow, but a program that was written against a released one must keep working.

use serde_json::{Value, json};

use super::{releases, unpack};

const PROSE: [&str; 6] = ["description", "summary", "title", "example", "info", "tags"];

/// Release 0.1.0 wrote `perf` in these as an object, where Lichess's clients expect text.
const CORRECTED: &str = "/components/schemas/LichessOwnGame/";

/// What `now` has lost of `then`, or demands beyond it. `requests` has every schema that a client sends.
fn breaks(then: &Value, now: &Value, place: &str, requests: &[String]) -> Vec<String> {
    match (then, now) {
        // A schema may gain an alternative, as an enum may gain a value.
        (Value::Object(old), Value::Object(new)) if new.contains_key("oneOf") && old.contains_key("$ref") => {
            breaks(&json!([then]), &new["oneOf"], place, requests)
        }
        (Value::Object(old), Value::Object(new)) => {
            let is_prose = |key: &str| PROSE.contains(&key) && !place.ends_with("/properties");
            let kept = old.iter().filter(|(key, _)| !is_prose(key));
            let mut found = Vec::from_iter(kept.flat_map(|(key, old)| {
                breaks(old, new.get(key).unwrap_or(&Value::Null), &format!("{place}/{key}"), requests)
            }));
            let is_request = requests.iter().any(|name| place.split('/').any(|part| part == name));
            let demands = |schema: &Value| schema["required"].as_array().map_or(0, Vec::len);
            found.extend((is_request && demands(now) > demands(then)).then(|| format!("{place} requires more")));
            found
        }
        (Value::Array(old), Value::Array(new)) => {
            let is_lost = |old: &&Value| new.iter().all(|new| !breaks(old, new, place, requests).is_empty());
            let is_demanded =
                |new: &&Value| new["required"] == true && old.iter().all(|old| old["name"] != new["name"]);
            old.iter()
                .filter(is_lost)
                .chain(new.iter().filter(is_demanded))
                .map(|item| format!("{place}: {item}"))
                .collect()
        }
        _ if then == now => Vec::new(),
        _ => vec![format!("{place} was {then}, and is {now}")],
    }
}

fn schemas_named_in(value: &Value) -> Vec<String> {
    let text = value.to_string();
    text.split("#/components/schemas/").skip(1).map(|rest| rest.split('"').next().unwrap().into()).collect()
}

fn compare(then: &Value, now: &Value) -> Vec<String> {
    let operations = then["paths"].as_object().unwrap().values().flat_map(|item| item.as_object().unwrap().values());
    let mut requests = Vec::from_iter(operations.flat_map(|operation| schemas_named_in(&operation["requestBody"])));
    requests.push("ClientMessage".into());
    for _depth in 0..3 {
        let schemas = requests.iter().map(|name| &then["components"]["schemas"][name]);
        requests.extend(Vec::from_iter(schemas.flat_map(schemas_named_in)));
        requests.sort_unstable();
        requests.dedup();
    }
    breaks(then, now, "", &requests)
}

fn current() -> Value {
    serde_json::to_value(flagfall_gateway::openapi_document()).unwrap()
}

#[test]
fn the_document_breaks_nothing_that_was_released() {
    for release in releases() {
        let then = unpack(&release, "openapi.json");
        let mut found = compare(&serde_json::from_slice(&then).unwrap(), &current());
        found.retain(|it| !(release.ends_with("0.1.0") && it.starts_with(CORRECTED)));
        assert_eq!(found, [""; 0]);
    }
}

#[test]
fn a_lost_route_field_or_value_and_a_new_demand_are_breaks_and_an_addition_is_none() {
    let breaks_after = |pointer: &str, new: Value| {
        let mut changed = current();
        *changed.pointer_mut(pointer).unwrap() = new;
        compare(&current(), &changed).len()
    };
    assert_eq!(breaks_after("/paths/~1api~1me", json!({})), 1);
    assert_eq!(breaks_after("/components/schemas/Game/properties/fen/type", json!("integer")), 1);
    assert_eq!(breaks_after("/components/schemas/Color/enum", json!(["white"])), 1);
    assert_eq!(breaks_after("/components/schemas/QueueRequest/required", json!(["time_control", "mode"])), 1);
    assert_eq!(breaks_after("/components/schemas/Color/enum", json!(["white", "black", "red"])), 0);
    let either = |name| json!({"oneOf": [{"$ref": format!("#/components/schemas/{name}")}, {"type": "integer"}]});
    assert_eq!(
        ["Color", "Mode"].map(|name| breaks_after("/components/schemas/Game/properties/turn", either(name))),
        [0, 1]
    );
}
