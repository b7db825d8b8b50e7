//! What anyone may know of the site, and its first start.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Label, Name, NewPassword, PageText, SiteKind, Visibility};

/// What a page needs to know before anyone has signed in.
#[derive(Debug, Serialize, ToSchema)]
pub struct Site {
    pub name: String,
    /// Whether anyone may register. If not, the administrator makes the accounts.
    pub sign_up: bool,
    /// Whether one may play without an account.
    pub guests: bool,
    pub chat: bool,
    /// Present only if chat is limited to these.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub phrases: Option<Vec<String>>,
    pub visibility: Visibility,
    /// Whether only organisers make tournaments.
    pub tournaments_by_organisers: bool,
    /// What to call the OpenID provider, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub provider: Option<String>,
    /// Whether the site sends mail. If not, it asks for no address.
    pub mail: bool,
    /// Those that the operator has written.
    pub pages: Vec<PageName>,
    /// Where the caller queues unless they name another region.
    pub region: String,
    /// Present only if the site runs in several. A socket at a region's URL is near that region's games.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub regions: Option<Vec<RegionDoor>>,
    pub server_now_ms: i64,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RegionDoor {
    pub name: String,
    /// An origin, such as https://sydney.chess.example.
    pub url: String,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PageName {
    Privacy,
    Terms,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct SitePage {
    pub text: PageText,
}

/// Makes the first admin. An account that exists already becomes the admin, given its password.
#[derive(Deserialize, ToSchema)]
pub struct SetupRequest {
    /// What follows `#` in the link.
    pub token: String,
    pub name: Name,
    pub password: NewPassword,
    pub kind: SiteKind,
    pub site_name: Option<Label>,
    pub idle_limit_s: Option<u32>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct SetupLink {
    /// Only a path, if the site has no `--public-url`.
    pub url: String,
}
