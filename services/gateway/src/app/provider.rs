//! Signing in through an OpenID provider: what its word means here. [`super::openid`] gets that word.

use flagfall_api::{ApiError, Code, ErrorReason, ProviderVisit};
use flagfall_game::PlayerId;
use flagfall_http::Peer;
use flagfall_model::{Account, InitialRating, Kind, Name};
use flagfall_store::{Denial, Purpose, StoreError, Ticket, TokenHash};

use super::{
    accounts::{check_chosen_name, new_player},
    actor::Player,
    error::Result,
    gateway::App,
    openid::{Provider, Vouched},
    players,
    proof::{Proof, prove},
    second_factor,
    sessions::new_token,
    settings,
    sign_in::{Arrival, SignedIn, check_admitted, open_session},
};

/// How many numbers are tried after a name that is taken.
const NUMBERED_NAMES: u32 = 9;

fn provider(app: &App) -> Result<&Provider> {
    Ok(app.provider.as_ref().ok_or_else(|| Code::NotFound.because("This site has no OpenID provider."))?)
}

/// The state travels in addresses, and the binding never does. So a link that comes back to another browser is dead.
fn visit_hash(state: &str, binding: &str) -> TokenHash {
    TokenHash::of(&format!("{state} {binding}"))
}

async fn send_off(app: &App, is_fresh: bool, player: Option<PlayerId>) -> Result<ProviderVisit> {
    let departure = provider(app)?.depart(is_fresh).await?;
    let (binding, _) = new_token();
    let ticket = Ticket { player, detail: departure.secrets };
    app.directory.issue_ticket(&visit_hash(&departure.state, &binding), Purpose::Visit, ticket).await?;
    Ok(ProviderVisit { url: departure.url, binding })
}

pub async fn start(app: &App, peer: Peer, is_fresh: bool) -> Result<ProviderVisit> {
    app.limits.login(peer)?;
    send_off(app, is_fresh, None).await
}

pub async fn start_linking(app: &App, player: &Player, proof: Proof) -> Result<ProviderVisit> {
    provider(app)?;
    player.require_account("use a provider")?;
    prove(app, player, proof, "link a provider").await?;
    send_off(app, true, Some(player.id())).await
}

pub async fn finish(app: &App, arrival: Arrival, code: String, state: &str, binding: &str) -> Result<SignedIn> {
    let provider = provider(app)?;
    app.limits.login(arrival.peer)?;
    let visit = app.directory.take_ticket(&visit_hash(state, binding), Purpose::Visit).await?;
    let vouched = provider.receive(code, &visit.detail).await?;
    let settings = &provider.settings;
    let admits = |value: &String| value == "*" || vouched.values.contains(value);
    if !settings.admit.is_empty() && !settings.admit.iter().any(admits) {
        return Err(not_let_in().into());
    }
    let player = match (visit.player, app.directory.holder_of(&vouched.identity).await?) {
        (Some(player), _) => app.directory.link_identity(player, &vouched.identity).await.map(|()| player)?,
        (None, Some(holder)) => holder,
        // Anyone has an account at a large provider, so a closed site must say whom it takes.
        (None, None) if settings.admit.is_empty() && !settings::known(app)?.settings.sign_up => {
            return Err(not_let_in().into());
        }
        (None, None) => sign_up(app, arrival.peer, &vouched).await?,
    };
    let account = admitted(app, player).await?;
    let given = settings.roles.iter().filter(|(value, _)| vouched.values.contains(value));
    app.directory.take_roles_from_provider(player, &Vec::from_iter(given.map(|&(_, role)| role))).await?;
    app.staff.forget();
    match second_factor::check(app, player, None).await {
        Err(refusal) if refusal.code() == Code::Unauthorized => {
            let (ticket, hash) = new_token();
            app.directory
                .issue_ticket(&hash, Purpose::Code, Ticket { player: Some(player), ..Ticket::default() })
                .await?;
            Err(refusal.0.with_text("ticket", ticket).into())
        }
        Err(failure) => Err(failure),
        Ok(()) => open_session(app, arrival, &account, None).await,
    }
}

/// A wrong code leaves the ticket valid.
pub async fn add_code(app: &App, arrival: Arrival, ticket: &str, code: &str) -> Result<SignedIn> {
    app.limits.login(arrival.peer)?;
    let ticket = TokenHash::of(ticket);
    let player = app.directory.ticket(&ticket, Purpose::Code).await?.player.ok_or(Denial::DeadTicket)?;
    second_factor::check(app, player, Some(code)).await?;
    app.directory.take_ticket(&ticket, Purpose::Code).await?;
    open_session(app, arrival, &admitted(app, player).await?, None).await
}

fn not_let_in() -> ApiError {
    ErrorReason::ProviderRefused.because("This site does not let you in with that account. Ask its administrator.")
}

async fn admitted(app: &App, player: PlayerId) -> Result<Account> {
    let (account, _) = players::rated(app, player).await?;
    check_admitted(&account).map(|()| account)
}

/// Under the provider's name for them, or that with a number, or at last a random one.
async fn sign_up(app: &App, peer: Peer, vouched: &Vouched) -> Result<PlayerId> {
    app.limits.sign_up(peer)?;
    let is_usable = |name: &Name| !name.as_str().contains('@') && check_chosen_name(app, name).is_ok();
    let wished = vouched.names.iter().filter_map(|name| name.parse().ok()).find(is_usable);
    let numbered =
        wished.iter().flat_map(|name| (2..=NUMBERED_NAMES).filter_map(move |n| format!("{name} {n}").parse().ok()));
    for name in Vec::from_iter(wished.iter().cloned().chain(numbered).map(Some).chain([None])) {
        let (member, _) = new_player(name, Kind::Member, InitialRating::default());
        let id = member.id;
        match app.directory.sign_up_with(member, &vouched.identity, app.clock.now()).await {
            Err(StoreError::Denied(Denial::NameTaken(_))) => {}
            made => return Ok(made.map(|()| id)?),
        }
    }
    Err(ApiError::unavailable().into())
}
