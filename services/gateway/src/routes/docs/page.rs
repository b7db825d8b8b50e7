//! An OpenAPI document as one page of plain HTML.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::Value;

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Descriptions mark code with backticks.
fn prose(value: &Value) -> Markup {
    html! {
        @for (index, piece) in text(value).split('`').enumerate() {
            @if index % 2 == 1 { code { (piece) } } @else { (piece) }
        }
    }
}

pub(super) fn render(document: &Value) -> String {
    let title = format!("{} {} API", text(&document["info"]["title"]), text(&document["info"]["version"]));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { main {
                h1 { (title) }
                p { (prose(&document["info"]["description"])) }
                nav {
                    @for tag in items(&document["tags"]) { a href={ "#section-" (text(&tag["name"])) } { (text(&tag["name"])) } }
                    @for name in ["ClientMessage", "ServerMessage"] { a href={ "#" (name) } { (name) } }
                    a href="/api/openapi.json" { "openapi.json" }
                }
                @for tag in items(&document["tags"]) { (section(document, tag)) }
                h2 { "Schemas" }
                @for (name, each) in entries(&document["components"]["schemas"]) {
                    h3 id=(name) { (name) }
                    div { (schema(each)) }
                }
            } }
        }
    };
    page.into_string()
}

fn section(document: &Value, tag: &Value) -> Markup {
    html! {
        h2 id={ "section-" (text(&tag["name"])) } { (text(&tag["name"])) }
        p { (prose(&tag["description"])) }
        @for (path, item) in entries(&document["paths"]) {
            @for (method, each) in entries(item).filter(|(_, each)| each["tags"][0] == tag["name"]) {
                (operation(method, path, each))
            }
        }
    }
}

fn operation(method: &str, path: &str, operation: &Value) -> Markup {
    let token = match entries(&operation["security"][0]).next().map(|(scheme, _)| scheme.as_str()) {
        None => "None.",
        Some("adminToken") => "The admin token, as a bearer token.",
        Some(_) => "A player's, as a bearer token.",
    };
    html! {
        details {
            summary { b { (method.to_uppercase()) } " " code { (path) } " " (prose(&operation["summary"])) "." }
            dl {
                dt { "Token" } dd { (token) }
                @for parameter in items(&operation["parameters"]).iter().filter(|each| each["in"] == "query") {
                    dt { code { "?" (text(&parameter["name"])) } } dd { (prose(&parameter["description"])) }
                }
                @if operation["requestBody"].is_object() { dt { "Body" } dd { (content(&operation["requestBody"])) } }
                @for (status, response) in entries(&operation["responses"]) {
                    dt { @if status == "default" { "Error" } @else { (status) } } dd { (content(response)) }
                }
            }
        }
    }
}

fn content(body: &Value) -> Markup {
    html! {
        @for (media_type, each) in entries(&body["content"]) { div { small { (media_type) } " " (schema(&each["schema"])) } }
        @if body["content"].is_null() { "No body." }
    }
}

fn schema(it: &Value) -> Markup {
    let choices = items(&it["oneOf"]);
    html! {
        @if let Some((_, name)) = text(&it["$ref"]).rsplit_once('/') {
            a href={ "#" (name) } { (name) }
        } @else if it["enum"].is_array() {
            (either(items(&it["enum"]), |word| html! { code { (word) } }))
        } @else if choices.iter().any(|choice| choice["properties"].is_object() || choice["allOf"].is_array()) {
            "one of" ul { @for choice in choices { li { (schema(choice)) } } }
        } @else if !choices.is_empty() {
            (either(choices, schema))
        } @else if it["items"].is_object() {
            "list of " (schema(&it["items"]))
        } @else if it["additionalProperties"].is_object() {
            "map to " (schema(&it["additionalProperties"]))
        } @else if it["type"].is_array() {
            (either(items(&it["type"]), |kind| html! { (text(kind)) }))
        } @else if it["type"] != "object" {
            (text(&it["type"]))
        }
        @if it["description"].is_string() { " " small { (prose(&it["description"])) } }
        // A message's `type` is the last part of its schema, and the first thing to know of it.
        @for part in items(&it["allOf"]).iter().rev() { (schema(part)) }
        @if it["properties"].is_object() { (fields(it)) }
    }
}

fn either(choices: &[Value], show: impl Fn(&Value) -> Markup) -> Markup {
    html! { @for (index, choice) in choices.iter().enumerate() { @if index > 0 { " or " } (show(choice)) } }
}

fn fields(object: &Value) -> Markup {
    let mut fields = Vec::from_iter(entries(&object["properties"]));
    fields.sort_by_key(|(name, _)| *name != "type");
    html! {
        dl {
            @for (name, field) in fields {
                dt { code { (name) } @if !items(&object["required"]).iter().any(|it| it == name) { " " small { "optional" } } }
                dd { (schema(field)) }
            }
        }
    }
}
