//! Signing up, and one's own account.

use flagfall_api::{ApiError, Code, ErrorReason};
use flagfall_game::PlayerId;
use flagfall_http::Peer;
use flagfall_model::{Account, ChallengesFrom, InitialRating, Kind, Name, NewPassword, guest_name};
use flagfall_store::{Denial, NewAuditEntry, NewPlayer, Particulars};
use flagfall_telemetry::warn_rarely;

use super::{
    actor::Player,
    error::Result,
    gateway::App,
    notices,
    sessions::{new_token, unauthorized},
    settings,
    sign_in::{Arrival, SignedIn},
};

/// A player who is yet to be stored, and their first token. Without a name they get a random one.
pub(super) fn new_player(name: Option<Name>, kind: Kind, rating: InitialRating) -> (NewPlayer, String) {
    let id = PlayerId::from_entropy(rand::random());
    let (token, hash) = new_token();
    let name = name.unwrap_or_else(|| {
        let name = match kind {
            Kind::Guest => guest_name(id),
            Kind::Member | Kind::Synthetic => format!("Player-{id}"),
        };
        name.parse().expect("letters and digits make a name")
    });
    (NewPlayer { id, name, kind, rating: rating.0, password_hash: None, token: hash }, token)
}

pub(super) fn check_new_name(name: &Name) -> Result<()> {
    if name.hides_characters() {
        let message = format!("The name {:?} has characters that show as nothing. Type it anew.", name.as_str());
        Err(ErrorReason::HiddenCharacters.because(message).with_text("name", name).at("name").into())
    } else if name.is_reserved() {
        Err(Denial::NameTaken(name.to_string()).into())
    } else {
        Ok(())
    }
}

pub(super) fn check_short(name: &Name) -> Result<()> {
    Ok(name.check_short().map_err(|cause| ApiError::invalid("name", &cause.to_string()))?)
}

/// One that staff give may be longer, and is not screened.
pub(super) fn check_chosen_name(app: &App, name: &Name) -> Result<()> {
    check_short(name)?;
    check_new_name(name)?;
    settings::screen_name(app, name.as_str())
}

/// Makes all of them, or none.
pub(super) async fn create_players(app: &App, players: &[NewPlayer], audit: Option<NewAuditEntry>) -> Result<()> {
    players.iter().filter(|player| player.kind != Kind::Guest).try_for_each(|player| check_new_name(&player.name))?;
    Ok(app.directory.create_players(players, audit, app.clock.now()).await?)
}

pub async fn become_guest(app: &App, peer: Peer) -> Result<SignedIn> {
    let site = settings::known(app)?;
    if !site.admits_guests() {
        return Err(ErrorReason::MembersOnly.because("This site is for its members. Log in to play.").into());
    }
    app.limits.sign_up(peer)?;
    let (player, token) = new_player(None, Kind::Guest, InitialRating::default());
    let signed_in = SignedIn::of(&player, token);
    // If the random name was taken, asking again gives another.
    create_players(app, &[player], None).await.map_err(|_| ApiError::unavailable())?;
    Ok(signed_in)
}

/// With a `guest`, that guest becomes the account.
pub async fn register(
    app: &App,
    arrival: Arrival,
    name: Name,
    password: &NewPassword,
    guest: Option<Player>,
) -> Result<SignedIn> {
    if !settings::known(app)?.settings.sign_up {
        return Err(ErrorReason::SignUpClosed
            .because("Sign-up is closed. Ask the site's administrator for an account.")
            .into());
    }
    app.limits.sign_up(arrival.peer)?;
    check_chosen_name(app, &name)?;
    let (mut player, token) = new_player(Some(name), Kind::Member, InitialRating::default());
    player.password_hash = Some(app.passwords.hash(&password.0).await?);
    player.id = guest.as_ref().map_or(player.id, Player::id);
    let signed_in = SignedIn::of(&player, token);
    let first_token = player.token.clone();
    match guest {
        None => app.directory.sign_up(player, app.clock.now()).await?,
        Some(guest) => {
            app.directory.promote_guest(player, app.clock.now()).await?;
            app.directory.describe_session(&guest.session.token.hash, arrival.device.clone()).await?;
            notices::account_changed(app, &guest).await;
        }
    }
    app.directory.describe_session(&first_token, arrival.device).await?;
    Ok(signed_in)
}

/// One's own account as it is now, which a session's copy may not be.
pub struct Own {
    pub account: Account,
    pub particulars: Particulars,
    pub needs_second_factor: bool,
}

/// A page asks this as it starts, so it also keeps the session from expiring.
pub async fn own(app: &App, player: &Player) -> Result<Own> {
    let (account, _) = app.directory.rated_account(player.id()).await?.ok_or_else(unauthorized)?;
    let mut particulars = app.directory.particulars(player.id()).await?;
    if player.session.token.label.is_some() {
        particulars = Particulars { roles: Vec::new(), address: None, ..particulars };
        if player.session.token.scopes.is_some() {
            particulars.warnings.clear();
        }
    } else if let Err(error) = app.directory.note_session_used(&player.session.token.hash).await {
        // On a full disk a player can still read.
        warn_rarely!(%error, "cannot note that a session is in use");
    }
    let is_asked = app.settings.get().settings.staff_need_second_factor && !particulars.roles.is_empty();
    Ok(Own { account, needs_second_factor: is_asked && !particulars.has_second_factor, particulars })
}

pub async fn dismiss_warnings(app: &App, player: &Player) -> Result<()> {
    Ok(app.directory.dismiss_warnings(player.id()).await?)
}

pub async fn take_challenges_from(app: &App, player: &Player, from: ChallengesFrom) -> Result<Own> {
    app.directory.set_challenges_from(player.id(), from).await?;
    own(app, player).await
}

pub async fn become_bot(app: &App, player: &Player) -> Result<()> {
    player.require_account("become bots")?;
    if !app.directory.upgrade_to_bot(player.id()).await? {
        return Err(Code::Forbidden.because("This account has played games. Make a new one for the bot.").into());
    }
    notices::account_changed(app, player).await;
    Ok(())
}
