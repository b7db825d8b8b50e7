//! Reading and changing the site's settings.

use std::sync::Arc;

use flagfall_api::{ApiError, ErrorReason, SettingsView, from_json};
use flagfall_model::{Label, SiteSettings, StaffRole};
use flagfall_store::InForce;
use serde_json::{Map, Value, json};

use super::{actor::Actor, error::Result, format_level, gateway::App};

const MAX_WORDS: usize = 2_000;

/// For a decision that must not go by the defaults.
pub fn known(app: &App) -> Result<Arc<InForce>> {
    Ok(Some(app.settings.get()).filter(|site| site.is_known()).ok_or_else(ApiError::unavailable)?)
}

pub(super) fn screen_name(app: &App, name: &str) -> Result<()> {
    let refusal = || ErrorReason::Screened.because("This site does not allow that name. Choose another.").at("name");
    Ok((!app.settings.get().words.finds(name)).then_some(()).ok_or_else(refusal)?)
}

async fn current(app: &App) -> Result<SiteSettings> {
    app.settings.refresh().await?;
    Ok(app.settings.get().settings.clone())
}

pub async fn view(app: &App, actor: &Actor) -> Result<SettingsView> {
    actor.require(StaffRole::Admin)?;
    let fixed = app.settings.fixed.names().into_iter().map(String::from).collect();
    Ok(SettingsView { settings: current(app).await?, fixed })
}

async fn store(app: &App, actor: &Actor, new: Map<String, Value>) -> Result<()> {
    let wanted: SiteSettings = from_json(json!(new).to_string().as_bytes())?;
    if wanted.words.len() > MAX_WORDS {
        return Err(ApiError::too_many(MAX_WORDS, format!("List at most {MAX_WORDS} words.")).at("words").into());
    }
    let before = json!(current(app).await?);
    let changes = |name: &&str| new.get(*name).is_some_and(|value| *value != before[name]);
    if let Some(name) = app.settings.fixed.names().into_iter().find(changes) {
        return Err(ApiError::invalid(name, "the server was started with a flag that sets it").into());
    }
    // An older release would go on as if nothing had been set.
    format_level::require(app).await?;
    let told = |(name, value): (&String, &Value)| match value {
        Value::Array(_) => name.clone(),
        Value::String(_) if matches!(&**name, "privacy" | "terms") => name.clone(),
        _ => format!("{name}: {value}"),
    };
    let entry = actor.entry("change_settings", Vec::from_iter(new.iter().map(told)).join(", "));
    Ok(app.directory.change_settings(new, entry).await?)
}

/// `new` has some of the fields of [`SiteSettings`].
pub async fn change(app: &App, actor: &Actor, new: Map<String, Value>) -> Result<SettingsView> {
    actor.require(StaffRole::Admin)?;
    if !new.is_empty() {
        store(app, actor, new).await?;
    }
    view(app, actor).await
}

/// The word list, after any new one has replaced it.
pub async fn words(app: &App, actor: &Actor, new: Option<Vec<Label>>) -> Result<Vec<Label>> {
    actor.require(StaffRole::Moderator)?;
    if let Some(words) = new {
        store(app, actor, Map::from_iter([("words".into(), json!(words))])).await?;
    }
    Ok(current(app).await?.words)
}
