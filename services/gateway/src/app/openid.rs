//! OpenID Connect's code flow with PKCE, as its client.

use std::{error::Error, sync::Arc, time::Duration};

use flagfall_api::{ApiError, ErrorReason};
use flagfall_model::StaffRole;
use flagfall_store::Identity;
use flagfall_telemetry::warn_rarely;
use openidconnect::{
    AdditionalClaims, AsyncHttpClient, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet,
    EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IdToken, IssuerUrl, Nonce, OAuth2TokenResponse,
    PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, RequestTokenError, Scope, TokenResponse, UserInfoClaims,
    core::{
        CoreAuthPrompt, CoreAuthenticationFlow, CoreClient, CoreGenderClaim, CoreJweContentEncryptionAlgorithm,
        CoreJwsSigningAlgorithm, CoreProviderMetadata,
    },
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const PATIENCE: Duration = Duration::from_secs(10);
/// How long the provider's addresses and keys are kept.
const KNOWN_FOR: Duration = Duration::from_secs(60);
const MAX_REPLY_BYTES: usize = 1 << 20;

type Client =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;
type Token = IdToken<OtherClaims, CoreGenderClaim, CoreJweContentEncryptionAlgorithm, CoreJwsSigningAlgorithm>;

#[derive(Debug, Serialize, Deserialize)]
struct OtherClaims {
    #[serde(flatten)]
    all: Map<String, Value>,
}

impl AdditionalClaims for OtherClaims {}

pub struct ProviderSettings {
    /// What the page calls it.
    pub name: String,
    pub issuer: String,
    pub client_id: String,
    pub client_secret: Option<String>,
    pub scopes: Vec<String>,
    /// The claim whose values `admit` and `roles` go by. Dots lead into an object.
    pub claim: String,
    pub admit: Vec<String>,
    pub roles: Vec<(String, StaffRole)>,
}

pub struct Provider {
    pub settings: ProviderSettings,
    issuer: IssuerUrl,
    callback: RedirectUrl,
    http: Http,
    known: moka::future::Cache<(), Arc<Client>>,
}

pub(super) struct Departure {
    pub url: String,
    pub state: String,
    /// What [`Provider::receive`] needs.
    pub secrets: String,
}

/// What the provider says of a person.
pub(super) struct Vouched {
    pub identity: Identity,
    /// The best first.
    pub names: Vec<String>,
    /// Of the configured claim.
    pub values: Vec<String>,
}

struct Http(reqwest::Client);

impl<'c> AsyncHttpClient<'c> for Http {
    type Error = std::io::Error;
    type Future = futures::future::BoxFuture<'c, std::io::Result<HttpResponse>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        let failed = std::io::Error::other::<reqwest::Error>;
        Box::pin(async move {
            let mut reply = self.0.execute(request.try_into().map_err(failed)?).await.map_err(failed)?;
            let mut response = HttpResponse::default();
            *response.status_mut() = reply.status();
            *response.headers_mut() = reply.headers().clone();
            while let Some(chunk) = reply.chunk().await.map_err(failed)? {
                response.body_mut().extend(chunk);
                if response.body().len() > MAX_REPLY_BYTES {
                    return Err(std::io::Error::other("its reply is over 1 MiB"));
                }
            }
            Ok(response)
        })
    }
}

fn causes(error: &dyn Error) -> String {
    Vec::from_iter(std::iter::successors(Some(error), |&error| error.source()).map(ToString::to_string)).join(": ")
}

fn down(error: impl Error) -> ApiError {
    warn_rarely!(error = causes(&error), "cannot use the OpenID provider");
    ErrorReason::ProviderDown.because("The sign-in provider does not answer. Try again in a moment.")
}

fn refused(error: impl Error) -> ApiError {
    warn_rarely!(error = causes(&error), "refused what the OpenID provider answered");
    ErrorReason::ProviderRefused.because("The provider's answer is not valid. Start again.")
}

fn values_of(claims: &Value, claim: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    // Anyone can type an address into their profile.
    let is_trusted = claim != "email" || claims["email_verified"] == true;
    match claims.get(claim).or_else(|| claim.split('.').try_fold(claims, |at, key| at.get(key))).filter(|_| is_trusted)
    {
        Some(Value::Array(values)) => values.iter().map(text).collect(),
        value => value.map(text).into_iter().collect(),
    }
}

impl Provider {
    /// It asks the provider nothing yet, so a site starts while that is down.
    pub fn new(settings: ProviderSettings, public_url: &str) -> Result<Self, String> {
        let issuer =
            IssuerUrl::new(settings.issuer.clone()).map_err(|why| format!("--oidc-issuer is not valid: {why}"))?;
        let callback = RedirectUrl::new(format!("{public_url}/sign-in/callback")).map_err(|why| why.to_string())?;
        let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).timeout(PATIENCE).build();
        let known = moka::future::Cache::builder().time_to_live(KNOWN_FOR).build();
        Ok(Self { settings, issuer, callback, http: Http(http.map_err(|why| causes(&why))?), known })
    }

    async fn client(&self) -> Result<Arc<Client>, ApiError> {
        let discover = async {
            let metadata = CoreProviderMetadata::discover_async(self.issuer.clone(), &self.http).await.map_err(down)?;
            let id = ClientId::new(self.settings.client_id.clone());
            let secret = self.settings.client_secret.clone().map(ClientSecret::new);
            Ok(Arc::new(
                CoreClient::from_provider_metadata(metadata, id, secret).set_redirect_uri(self.callback.clone()),
            ))
        };
        self.known.try_get_with((), discover).await.map_err(Arc::unwrap_or_clone)
    }

    pub(super) async fn depart(&self, is_fresh: bool) -> Result<Departure, ApiError> {
        let client = self.client().await?;
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let scopes = ["profile".into()].into_iter().chain(self.settings.scopes.clone()).map(Scope::new);
        let request = client
            .authorize_url(CoreAuthenticationFlow::AuthorizationCode, CsrfToken::new_random, Nonce::new_random)
            .add_scopes(scopes)
            .set_pkce_challenge(challenge);
        let (url, state, nonce) = if is_fresh { request.add_prompt(CoreAuthPrompt::Login) } else { request }.url();
        let secrets = format!("{} {}", verifier.secret(), nonce.secret());
        Ok(Departure { url: url.into(), state: state.into_secret(), secrets })
    }

    pub(super) async fn receive(&self, code: String, secrets: &str) -> Result<Vouched, ApiError> {
        let client = self.client().await?;
        let (verifier, nonce) = secrets.split_once(' ').unwrap_or_default();
        let exchange = client.exchange_code(AuthorizationCode::new(code)).map_err(down)?;
        let tokens = exchange.set_pkce_verifier(PkceCodeVerifier::new(verifier.into())).request_async(&self.http).await;
        let tokens = tokens.map_err(|error| match error {
            RequestTokenError::Request(_) => down(error),
            _ => refused(error),
        })?;
        // Read again, as a type that keeps the claims which are not standard.
        let token: Token = tokens.id_token().map(ToString::to_string).unwrap_or_default().parse().map_err(refused)?;
        let claims = token.claims(&client.id_token_verifier(), &Nonce::new(nonce.into())).map_err(refused)?;
        let subject = claims.subject().clone();

        let mut said = vec![serde_json::to_value(claims).map_err(refused)?];
        if let Ok(request) = client.user_info(tokens.access_token().clone(), Some(subject.clone())) {
            let info: UserInfoClaims<OtherClaims, CoreGenderClaim> =
                request.request_async(&self.http).await.map_err(down)?;
            said.push(serde_json::to_value(info).map_err(refused)?);
        }
        let all = |claim: &str| Vec::from_iter(said.iter().flat_map(|claims| values_of(claims, claim)));
        Ok(Vouched {
            identity: Identity { issuer: claims.issuer().to_string(), subject: subject.to_string() },
            names: [all("preferred_username"), all("name")].concat(),
            values: all(&self.settings.claim),
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_claim_is_a_text_or_a_list_at_any_depth_and_an_address_counts_only_if_verified() {
        let claims =
            json!({"hd": "school.example", "realm": {"roles": ["a", "b"]}, "x.y": true, "email": "a@b.example"});
        assert_eq!(values_of(&claims, "hd"), ["school.example"]);
        assert_eq!(values_of(&claims, "realm.roles"), ["a", "b"]);
        assert_eq!(values_of(&claims, "x.y"), ["true"]);
        assert!(values_of(&claims, "email").is_empty() && values_of(&claims, "groups").is_empty());
    }
}
