//! Signing in and out, and one's own account.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{
    ApiError, Code, GameList, InitialRating, Login, Me, Name, PasswordChange, PersonalToken, Registration, Settings,
    SignedIn, TokenList, TokenRequest, Viewer, guest_name,
};
use flagfall_game::PlayerId;
use flagfall_http::{Body, Peer, Reply, Routes, Segment, Shows};
use flagfall_store::{Admission, Kind, NameTaken, NewAuditEntry, NewPlayer, Token, TokenHash};

use crate::{
    App, Gateway,
    auth::{Player, Session, new_token, unauthorized},
};

const MAX_PERSONAL_TOKENS: usize = 20;

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .post("/api/auth/guest", Shows::NoGame, guest)
        .post("/api/auth/register", Shows::NoGame, register)
        .post("/api/auth/login", Shows::NoGame, login)
        .post("/api/auth/logout", Shows::NoGame, logout)
        .post("/api/auth/password", Shows::NoGame, change_password)
        .get("/api/me", Shows::NoGame, me)
        .put("/api/me/settings", Shows::NoGame, change_settings)
        .get("/api/me/games", Shows::OwnGames, my_games)
        .get("/api/me/tokens", Shows::NoGame, tokens)
        .post("/api/me/tokens", Shows::NoGame, make_token)
        .delete("/api/me/tokens/{token}", Shows::NoGame, revoke_token)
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

impl Gateway {
    /// Makes all of them, or none.
    pub(super) async fn create_players(
        &self,
        players: &[NewPlayer],
        audit: Option<NewAuditEntry>,
    ) -> Result<(), ApiError> {
        if let Some(NewPlayer { name, .. }) = players.iter().find(|player| player.name.hides_characters()) {
            let message = format!("The name {:?} has characters that show as nothing. Type it anew.", name.as_str());
            return Err(Code::BadRequest.because(message));
        }
        let made = match players.iter().find(|player| player.name.is_reserved()) {
            Some(reserved) => Err(NameTaken(reserved.name.clone())),
            None => self.store.create_players_audited(players, audit, self.clock.now()).await?,
        };
        made.map_err(|NameTaken(name)| {
            Code::NameTaken.because(format!("The name \"{name}\" is taken. Choose another."))
        })
    }

    async fn sign_up(&self, player: NewPlayer, token: String) -> Reply<(StatusCode, Json<SignedIn>)> {
        self.create_players(std::slice::from_ref(&player), None).await?;
        let player = flagfall_api::Player {
            id: player.id.to_string(),
            name: player.name.to_string(),
            guest: player.kind == Kind::Guest,
            bot: false,
        };
        Ok((StatusCode::CREATED, Json(SignedIn { token, player })))
    }

    /// Says whether the player had such a token.
    async fn revoke(&self, player: PlayerId, token: TokenHash) -> Result<bool, ApiError> {
        let was_valid = self.store.revoke(player, &token).await?;
        if was_valid {
            self.announce_revoked(player, vec![token]).await;
        }
        Ok(was_valid)
    }
}

/// A leaked personal token must not be able to take the account over.
fn require_login(session: &Session, to: &str) -> Result<(), ApiError> {
    session.require_account(to)?;
    match session.token.label {
        Some(_) => Err(Code::Forbidden.because(format!("A personal token cannot {to}. Log in with your password."))),
        None => Ok(()),
    }
}

async fn guest(State(app): State<App>, peer: Peer) -> Reply<(StatusCode, Json<SignedIn>)> {
    app.config.club.check_guests()?;
    app.limits.sign_up(peer)?;
    let (player, token) = new_player(None, Kind::Guest, InitialRating::default());
    // If the random name was taken, asking again gives another.
    app.sign_up(player, token).await.map_err(|_| ApiError::unavailable().into())
}

async fn register(
    State(app): State<App>,
    peer: Peer,
    Body(body): Body<Registration>,
) -> Reply<(StatusCode, Json<SignedIn>)> {
    app.config.club.check_sign_up()?;
    app.limits.sign_up(peer)?;
    let (player, token) = new_player(Some(body.name), Kind::Member, InitialRating::default());
    app.sign_up(NewPlayer { password_hash: Some(app.passwords.hash(&body.password.0).await?), ..player }, token).await
}

async fn login(State(app): State<App>, peer: Peer, Body(body): Body<Login>) -> Reply<Json<SignedIn>> {
    let wrong = || Code::Unauthorized.because("The name or the password is wrong.");
    app.limits.login(peer)?;
    // Names are public, so answering sooner for an unknown one gives nothing away.
    let account = app.store.account_named(&body.name.parse().map_err(|_| wrong())?).await?.ok_or_else(wrong)?;
    app.limits.password_attempt(peer, account.id)?;
    let stored = app.store.password_hash(account.id).await?.ok_or_else(wrong)?;
    if !app.passwords.verify(&body.password, &stored).await? {
        return Err(wrong().into());
    }
    if account.admission != Admission::Admitted {
        return Err(Code::Forbidden.because("This account is banned. Talk to the site's administrator.").into());
    }
    let (token, hash) = new_token();
    if app.store.open_session(account.id, &stored, &hash).await? {
        Ok(Json(SignedIn { token, player: account.player() }))
    } else {
        Err(wrong().into())
    }
}

async fn logout(State(app): State<App>, Player { session, .. }: Player) -> Reply<StatusCode> {
    app.revoke(session.account.id, session.token.hash.clone()).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn change_password(
    State(app): State<App>,
    peer: Peer,
    Player { session, .. }: Player,
    Body(body): Body<PasswordChange>,
) -> Reply<StatusCode> {
    require_login(&session, "change a password")?;
    let player = session.account.id;
    app.limits.password_attempt(peer, player)?;
    if let Some(stored) = app.store.password_hash(player).await?
        && !app.passwords.verify(&body.current_password.unwrap_or_default(), &stored).await?
    {
        return Err(Code::Forbidden.because("The current password is wrong.").into());
    }
    let hash = app.passwords.hash(&body.new_password.0).await?;
    let signed_out = app.store.set_password(player, &hash, Some(&session.token.hash)).await?;
    app.announce_revoked(player, signed_out).await;
    Ok(StatusCode::NO_CONTENT)
}

async fn me(State(app): State<App>, Player { caller, .. }: Player) -> Reply<Json<Me>> {
    let (account, _) = app.store.rated_account(caller.player).await?.ok_or_else(unauthorized)?;
    Ok(Json(Me { player: account.player(), settings: Settings { challenges_from: account.challenges_from } }))
}

async fn change_settings(app: State<App>, player: Player, Body(settings): Body<Settings>) -> Reply<Json<Me>> {
    app.store.set_challenges_from(player.caller.player, settings.challenges_from).await?;
    me(app, player).await
}

async fn my_games(State(app): State<App>, Player { caller, .. }: Player) -> Reply<Json<GameList>> {
    let ids = app.running_games.ask(caller.player).await?;
    Ok(Json(GameList { games: app.game_views(&ids, Viewer::Player(caller.player)).await? }))
}

fn listed(token: Token, secret: Option<String>) -> PersonalToken {
    PersonalToken {
        id: token.hash.0,
        label: token.label.unwrap_or_default(),
        created_at_ms: token.created_at.0,
        token: secret,
    }
}

async fn tokens(State(app): State<App>, Player { caller, .. }: Player) -> Reply<Json<TokenList>> {
    let tokens = app.store.personal_tokens(caller.player).await?;
    Ok(Json(TokenList { tokens: tokens.into_iter().map(|token| listed(token, None)).collect() }))
}

async fn make_token(
    State(app): State<App>,
    Player { session, caller }: Player,
    Body(body): Body<TokenRequest>,
) -> Reply<(StatusCode, Json<PersonalToken>)> {
    require_login(&session, "make a token")?;
    if app.store.personal_tokens(caller.player).await?.len() >= MAX_PERSONAL_TOKENS {
        return Err(Code::Forbidden
            .because(format!("You may have {MAX_PERSONAL_TOKENS} tokens. Revoke one first."))
            .into());
    }
    let (secret, hash) = new_token();
    let token = Token { hash, label: Some(body.label.to_string()), created_at: app.clock.now() };
    app.store.add_personal_token(caller.player, &token).await?;
    Ok((StatusCode::CREATED, Json(listed(token, Some(secret)))))
}

async fn revoke_token(
    State(app): State<App>,
    Player { session, caller }: Player,
    Segment(id): Segment<flagfall_api::ClientId>,
) -> Reply<StatusCode> {
    require_login(&session, "revoke a token")?;
    if app.revoke(caller.player, TokenHash(id.to_string())).await? {
        Ok(StatusCode::NO_CONTENT)
    } else {
        Err(Code::NotFound.because("You have no token with this id.").into())
    }
}
