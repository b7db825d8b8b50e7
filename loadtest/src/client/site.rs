//! The deployment under test, and the check that it is one.

use std::fmt;
use std::rc::Rc;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use reqwest::Url;
use serde::{Deserialize, Serialize};

use super::{Api, Dialer, Refusal};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    /// Players are spread over these.
    pub urls: Vec<BaseUrl>,
    /// And spectators over these.
    pub watch_urls: Vec<BaseUrl>,
    pub admin_url: BaseUrl,
    pub admin_token: String,
    pub has_cells: bool,
    /// Empty unless there are several.
    pub regions: Vec<Region>,
    /// Between any two regions.
    pub round_trip_ms: u64,
}

/// The ways into a site that lead to only one of its regions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Region {
    pub name: String,
    pub urls: Vec<BaseUrl>,
    pub admin_url: BaseUrl,
}

/// An HTTP or HTTPS URL with no slash at its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BaseUrl(String);

impl Site {
    /// Good for admin routes only.
    pub fn new(admin_url: BaseUrl, admin_token: String) -> Self {
        let (urls, watch_urls, regions) = Default::default();
        Self { urls, watch_urls, admin_url, admin_token, has_cells: false, regions, round_trip_ms: 0 }
    }

    pub fn seen_from(&self, region: &Region) -> Self {
        Self { urls: region.urls.clone(), admin_url: region.admin_url.clone(), ..self.clone() }
    }

    /// Has one synthetic player made, and signs in with it at every URL.
    pub async fn check(&self) -> Result<()> {
        let api = Api::impatient(self.clone())?;
        let player = api.make_players(&[None]).await.map_err(|error| self.explain_admin_error(error))?.remove(0);
        let dialer = Rc::new(Dialer::new(&self.urls, 0).await?);
        for (turn, url) in self.urls.iter().enumerate() {
            let greeting = dialer.clone().greeting(turn, player.socket_path()).await;
            let greeting = greeting.with_context(|| format!("--url {url} does not serve flagfall's players"))?;
            ensure!(greeting, "--url {url} does not know the players of --admin-url {}", self.admin_url);
        }
        Ok(())
    }

    pub fn explain_admin_error(&self, error: anyhow::Error) -> anyhow::Error {
        match Refusal::status_of(&error) {
            Some(401 | 403) => error.context("the admin token was refused"),
            _ => error.context(format!("--admin-url {} is not a working admin listener of flagfall", self.admin_url)),
        }
    }
}

impl FromStr for BaseUrl {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let url = Url::parse(&if text.contains("://") { text.to_owned() } else { format!("http://{text}") })?;
        ensure!(matches!(url.scheme(), "http" | "https"), "a URL starts with http:// or https://");
        ensure!(url.query().is_none() && url.fragment().is_none(), "leave out what follows `?` or `#`");
        Ok(Self(url.as_str().trim_end_matches('/').to_owned()))
    }
}

impl fmt::Display for BaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_may_be_typed_loosely() {
        for typed in ["http://localhost:8080", " localhost:8080", "HTTP://LocalHost:8080/"] {
            assert_eq!(typed.parse::<BaseUrl>().unwrap().to_string(), "http://localhost:8080");
        }
        assert!("postgres://localhost".parse::<BaseUrl>().is_err());
    }
}
