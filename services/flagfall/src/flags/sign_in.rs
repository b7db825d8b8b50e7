//! The flags for an OpenID provider and a mail server, and the adapters that they open.

use anyhow::{Context, Result, anyhow};
use clap::Args;
use flagfall_gateway::{Mailer, Provider, ProviderSettings};
use flagfall_model::StaffRole;

use super::values::given;

#[derive(Args, Clone)]
#[command(next_help_heading = "Signing in (both need --public-url)")]
pub struct SignIn {
    /// An OpenID provider's issuer, exactly as it spells it. It must allow PUBLIC_URL/sign-in/callback
    #[arg(long, env = "FLAGFALL_OIDC_ISSUER", value_name = "URL")]
    oidc_issuer: Option<String>,
    /// What the provider calls this site
    #[arg(long, env = "FLAGFALL_OIDC_CLIENT_ID", value_name = "ID")]
    oidc_client_id: Option<String>,
    /// That client's secret
    #[arg(long, env = "FLAGFALL_OIDC_CLIENT_SECRET", hide_env_values = true, value_name = "SECRET")]
    oidc_client_secret: Option<String>,
    /// What follows "Sign in with" [default: the issuer's host]
    #[arg(long, env = "FLAGFALL_OIDC_NAME", value_name = "NAME")]
    oidc_name: Option<String>,
    /// Scopes to ask for besides openid and profile
    #[arg(long, env = "FLAGFALL_OIDC_SCOPES", value_delimiter = ',', value_name = "SCOPE,…")]
    oidc_scopes: Vec<String>,
    /// The claim that the next two go by, such as groups, hd or realm_access.roles
    #[arg(long, env = "FLAGFALL_OIDC_CLAIM", default_value = "groups", value_name = "NAME")]
    oidc_claim: String,
    /// Only those with one of these values get in, or with * all. Without it, new people get in while sign-up is on
    #[arg(long, env = "FLAGFALL_OIDC_ADMIT", value_delimiter = ',', value_name = "VALUE,…")]
    oidc_admit: Vec<String>,
    /// The values that grant roles, such as teachers=organiser,it=admin
    #[arg(long, env = "FLAGFALL_OIDC_ROLES", value_delimiter = ',', value_name = "VALUE=ROLE,…")]
    oidc_roles: Vec<String>,
    /// A mail server, as smtps://USER:PASSWORD@HOST or smtp://USER:PASSWORD@HOST:587?tls=required
    #[arg(long, env = "FLAGFALL_SMTP_URL", hide_env_values = true, value_name = "URL")]
    smtp_url: Option<String>,
    /// Who the site's mail is from, such as "Chess Club <chess@example.org>"
    #[arg(long, env = "FLAGFALL_MAIL_FROM", value_name = "ADDRESS")]
    mail_from: Option<String>,
}

fn items(list: &[String]) -> Vec<String> {
    list.iter().map(|item| item.trim().to_owned()).filter(|item| !item.is_empty()).collect()
}

fn grant(text: &str) -> Option<(String, StaffRole)> {
    let (value, role) = text.rsplit_once('=')?;
    Some((value.trim().into(), role.trim().parse().ok()?))
}

impl SignIn {
    pub fn provider(&self, public_url: Option<&str>) -> Result<Option<Provider>> {
        let Some(issuer) = given(&self.oidc_issuer).map(str::trim) else { return Ok(None) };
        let public_url =
            public_url.context("--oidc-issuer needs --public-url, to which the provider sends people back")?;
        let roles = items(&self.oidc_roles).iter().map(|text| grant(text)).collect::<Option<_>>();
        let settings = ProviderSettings {
            name: given(&self.oidc_name).or(issuer.split('/').nth(2)).unwrap_or(issuer).into(),
            issuer: issuer.into(),
            client_id: given(&self.oidc_client_id).context("--oidc-issuer needs --oidc-client-id")?.trim().into(),
            client_secret: given(&self.oidc_client_secret).map(String::from),
            scopes: items(&self.oidc_scopes),
            claim: self.oidc_claim.trim().into(),
            admit: items(&self.oidc_admit),
            roles: roles.context("--oidc-roles is not valid: write VALUE=organiser, =moderator or =admin")?,
        };
        Provider::new(settings, public_url).map(Some).map_err(|why| anyhow!(why))
    }

    pub fn mailer(&self, public_url: Option<&str>) -> Result<Option<Mailer>> {
        let Some(url) = given(&self.smtp_url) else { return Ok(None) };
        public_url.context("--smtp-url needs --public-url, with which mailed links start")?;
        let from = given(&self.mail_from).context("--smtp-url needs --mail-from")?;
        Mailer::new(url, from).map(Some).map_err(|why| anyhow!(why))
    }
}
