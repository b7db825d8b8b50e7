//! The tasks about the site's settings and its word list.

use std::fs;

use anyhow::{Context, Result, anyhow, bail};
use flagfall_api::{Label, SettingsView, SiteSettings, Words};
use flagfall_formats::text::Encoding;
use flagfall_model::folded;
use serde_json::{Map, Value, json};

use super::server::Server;
use crate::output::{Style, count, print};

/// What is typed means what the setting's kind asks for. The server judges the name, and the value's range.
fn setting(text: &str) -> Result<(String, Value)> {
    let (name, typed) = text.split_once('=').with_context(|| format!("write {text} as NAME=VALUE"))?;
    // The flag for `name` is --site-name.
    let name = name.trim().to_lowercase().replace('-', "_").replace("site_name", "name");
    let typed = typed.trim();
    let value = match (json!(SiteSettings::default()).get(&name), &*typed.to_lowercase()) {
        (Some(Value::Bool(_)), "on" | "yes" | "true") => true.into(),
        (Some(Value::Bool(_)), "off" | "no" | "false") => false.into(),
        (Some(Value::Bool(_)), _) => bail!("write {name}=on or {name}=off"),
        (Some(Value::String(_)), word) if name == "visibility" => word.into(),
        (Some(Value::String(_)), _) => typed.strip_prefix('@').map_or(Ok(typed.into()), text_of)?.into(),
        (Some(Value::Null | Value::Number(_)), "none" | "null") => Value::Null,
        (Some(Value::Null | Value::Number(_)), number) => {
            number.parse::<u64>().or(Err(anyhow!("write {name} as a whole number")))?.into()
        }
        _ => serde_json::from_str(typed).unwrap_or(typed.into()),
    };
    Ok((name, value))
}

/// Without the byte order mark and the line ends that an editor may have added.
fn text_of(file: &str) -> Result<String> {
    let bytes = fs::read(file).with_context(|| format!("cannot read {file}"))?;
    let text =
        Encoding::default().decode(&bytes).map_err(|at| anyhow!("{file}: line {}: save it as UTF-8", at.line))?;
    Ok(text.trim_end().into())
}

pub async fn change(server: &Server, style: Style, changes: &[String]) -> Result<()> {
    let changes = changes.iter().map(|text| setting(text)).collect::<Result<Map<_, _>>>()?;
    let SettingsView { settings, fixed } = server.put(&["settings"], &changes).await?.json().await?;
    let all: Map<String, Value> = serde_json::from_value(json!(settings))?;
    let rows = all.into_iter().map(|(name, value)| {
        let shown = match value {
            Value::Null => "none".into(),
            Value::Bool(is_on) => if is_on { "on" } else { "off" }.into(),
            Value::Array(words) => count(words.len(), "word"),
            Value::String(text) if matches!(&*name, "privacy" | "terms") => count(text.chars().count(), "character"),
            Value::String(text) => text,
            other => other.to_string(),
        };
        let note = if fixed.contains(&name) { "set by a flag" } else { "" };
        [name, shown, note.into()]
    });
    style.table(["Setting", "Value", "Note"], rows)
}

pub async fn words(server: &Server, add: Vec<Label>, remove: &[Label]) -> Result<()> {
    let mut list: Words = server.get(&["words"], &[]).await?.json().await?;
    if !add.is_empty() || !remove.is_empty() {
        list.words
            .retain(|word| !add.iter().chain(remove).any(|named| folded(named.as_str()) == folded(word.as_str())));
        list.words.extend(add);
        server.put(&["words"], &list).await?;
    }
    print(String::from_iter(list.words.iter().map(|word| format!("{word}\n"))))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::setting;

    #[test]
    fn a_setting_is_read_as_people_type_it() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "\u{FEFF}We keep\r\ngames.\r\n").unwrap();
        for (typed, name, value) in [
            ("Guests = No", "guests", json!(false)),
            ("site-name=Off", "name", json!("Off")),
            ("visibility=Members", "visibility", json!("members")),
            ("keep_chat_days=None", "keep_chat_days", json!(null)),
            ("backups-kept=2", "backups_kept", json!(2)),
            (&format!("privacy=@{}", file.path().display()), "privacy", json!("We keep\ngames.")),
        ] {
            assert_eq!(setting(typed).unwrap(), (name.into(), value));
        }
        assert_eq!(setting("chat=of").unwrap_err().to_string(), "write chat=on or chat=off");
        assert!(setting("keep_chat_days=30d").unwrap_err().to_string().contains("whole number"));
    }
}
