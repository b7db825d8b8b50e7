//! Ways to sign in besides a password, and to get back in without one.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::NewPassword;

/// Shows that the account's owner is there, and not only their session. An account without a password gives none, and
/// must have signed in through its provider in the last 5 minutes.
#[derive(Deserialize, ToSchema)]
pub struct Proof {
    pub password: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct SessionList {
    /// The latest first.
    pub sessions: Vec<SignedInDevice>,
}

#[derive(Serialize, ToSchema)]
pub struct SignedInDevice {
    pub id: String,
    /// The `User-Agent` that signed in.
    #[schema(required)]
    pub agent: Option<String>,
    pub created_at_ms: i64,
    pub seen_at_ms: i64,
    #[schema(required)]
    pub expires_at_ms: Option<i64>,
    /// It is the one that asks.
    pub current: bool,
}

#[derive(Serialize, ToSchema)]
pub struct SecondFactorSecret {
    /// In Base32, for typing into an app.
    pub secret: String,
    /// An `otpauth:` address, for a QR code.
    pub uri: String,
}

#[derive(Deserialize, ToSchema)]
pub struct SecondFactorCode {
    pub code: String,
}

#[derive(Serialize, ToSchema)]
pub struct RecoveryCodes {
    /// Each stands in for the app's code once. They are shown only now.
    pub recovery_codes: Vec<String>,
}

#[derive(Deserialize, ToSchema)]
pub struct SecondFactorRemoval {
    pub password: Option<String>,
    pub code: String,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Address {
    pub address: String,
    /// Whether a correspondence move that finds the player away is mailed.
    pub notify: bool,
}

#[derive(Deserialize, ToSchema)]
pub struct AddressChange {
    /// It counts once its link has been opened. Null removes the address.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schema(required)]
    pub address: Option<String>,
    pub password: Option<String>,
}

#[derive(Deserialize, ToSchema)]
pub struct MailWish {
    pub notify: bool,
}

#[derive(Deserialize, ToSchema)]
pub struct MailedLink {
    /// What follows `#` in the link.
    pub token: String,
}

#[derive(Deserialize, ToSchema)]
pub struct RecoveryRequest {
    /// A name or an address.
    pub account: String,
}

#[derive(Deserialize, ToSchema)]
pub struct Recovery {
    /// What follows `#` in the link.
    pub token: String,
    pub new_password: NewPassword,
}

#[derive(Serialize, ToSchema)]
pub struct Recovered {
    /// To sign in with.
    pub name: String,
}

#[derive(Deserialize, ToSchema)]
pub struct ProviderStart {
    /// Has the provider ask who they are, even if it knows.
    pub fresh: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct ProviderVisit {
    /// Where to send the browser. It comes back to `/sign-in/callback`.
    pub url: String,
    /// Keep it until then. It shows that the browser which comes back is the one that left.
    pub binding: String,
}

#[derive(Deserialize, ToSchema)]
pub struct ProviderReturn {
    pub code: String,
    pub state: String,
    pub binding: String,
    pub idle_limit_s: Option<u32>,
}

/// Finishes a sign-in through the provider that was refused with `code_needed`.
#[derive(Deserialize, ToSchema)]
pub struct PendingSignIn {
    /// That error's argument.
    pub ticket: String,
    pub code: String,
    pub idle_limit_s: Option<u32>,
}
