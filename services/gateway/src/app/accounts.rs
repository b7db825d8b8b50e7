//! Signing up, in and out, and one's own account.

use flagfall_api::{ApiError, Code, ErrorReason};
use flagfall_game::PlayerId;
use flagfall_http::Peer;
use flagfall_model::{Account, Admission, ChallengesFrom, InitialRating, Kind, Name, NewPassword, Person, guest_name};
pub use flagfall_store::SignOut;
use flagfall_store::{Denial, NewAuditEntry, NewPlayer};

use super::{
    actor::Player,
    error::Result,
    gateway::App,
    notices,
    sessions::{new_token, unauthorized},
};

pub struct SignedIn {
    pub token: String,
    pub person: Person,
}

impl SignedIn {
    pub(super) fn of(player: &NewPlayer, token: String) -> Self {
        Self {
            token,
            person: Person { id: player.id, name: player.name.to_string(), kind: player.kind, is_bot: false },
        }
    }
}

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

fn check_new_name(name: &Name) -> Result<()> {
    if name.hides_characters() {
        let message = format!("The name {:?} has characters that show as nothing. Type it anew.", name.as_str());
        Err(ErrorReason::HiddenCharacters.because(message).with_text("name", name).at("name").into())
    } else if name.is_reserved() {
        Err(Denial::NameTaken(name.to_string()).into())
    } else {
        Ok(())
    }
}

/// Makes all of them, or none.
pub(super) async fn create_players(app: &App, players: &[NewPlayer], audit: Option<NewAuditEntry>) -> Result<()> {
    players.iter().try_for_each(|player| check_new_name(&player.name))?;
    Ok(app.directory.create_players(players, audit, app.clock.now()).await?)
}

pub async fn become_guest(app: &App, peer: Peer) -> Result<SignedIn> {
    if !app.config.club.guests {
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
    peer: Peer,
    name: Name,
    password: &NewPassword,
    guest: Option<Player>,
) -> Result<SignedIn> {
    if !app.config.club.sign_up {
        return Err(ErrorReason::SignUpClosed
            .because("Sign-up is closed. Ask the site's administrator for an account.")
            .into());
    }
    app.limits.sign_up(peer)?;
    check_new_name(&name)?;
    let (mut player, token) = new_player(Some(name), Kind::Member, InitialRating::default());
    player.password_hash = Some(app.passwords.hash(&password.0).await?);
    player.id = guest.as_ref().map_or(player.id, Player::id);
    let signed_in = SignedIn::of(&player, token);
    match guest {
        None => create_players(app, &[player], None).await?,
        Some(guest) => {
            app.directory.promote_guest(player, app.clock.now()).await?;
            notices::account_changed(app, &guest).await;
        }
    }
    Ok(signed_in)
}

pub async fn log_in(app: &App, peer: Peer, name: &str, password: &str) -> Result<SignedIn> {
    let wrong = || ErrorReason::WrongLogin.because("The name or the password is wrong.");
    app.limits.login(peer)?;
    // Names are public, so answering sooner for an unknown one gives nothing away.
    let account = app.directory.account_named(&name.parse().map_err(|_| wrong())?).await?.ok_or_else(wrong)?;
    app.limits.password_attempt(peer, account.id)?;
    let stored = app.directory.password_hash(account.id).await?.ok_or_else(wrong)?;
    if !app.passwords.verify(password, &stored).await? {
        return Err(wrong().into());
    }
    if account.admission != Admission::Admitted {
        return Err(ErrorReason::Banned.because("This account is banned. Talk to the site's administrator.").into());
    }
    let (token, hash) = new_token();
    if app.directory.open_session(account.id, &stored, &hash).await? {
        notices::token_made(app, account.id);
        Ok(SignedIn { token, person: account.person() })
    } else {
        Err(wrong().into())
    }
}

pub async fn change_password(
    app: &App,
    player: &Player,
    peer: Peer,
    current: &str,
    new: &NewPassword,
    sign_out: SignOut,
) -> Result<()> {
    player.require_login("change a password")?;
    app.limits.password_attempt(peer, player.id())?;
    if let Some(stored) = app.directory.password_hash(player.id()).await?
        && !app.passwords.verify(current, &stored).await?
    {
        return Err(ErrorReason::WrongPassword.because("The current password is wrong.").at("current_password").into());
    }
    let hash = app.passwords.hash(&new.0).await?;
    let revoked = app.directory.set_password(player.id(), &hash, &player.session.token.hash, sign_out).await?;
    notices::revoked(app, player.id(), revoked).await;
    Ok(())
}

/// As it is now, which a session's copy may not be.
pub async fn own(app: &App, player: &Player) -> Result<Account> {
    Ok(app.directory.rated_account(player.id()).await?.ok_or_else(unauthorized)?.0)
}

pub async fn take_challenges_from(app: &App, player: &Player, from: ChallengesFrom) -> Result<Account> {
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
