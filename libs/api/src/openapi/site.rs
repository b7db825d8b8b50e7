//! The routes of the site's own API.

use super::route::{Route, route};
use crate::*;

pub(super) fn accounts() -> Vec<Route> {
    vec![
        route("POST /api/auth/guest", "Become a guest, who plays casual games only").public().creates::<SignedIn>(),
        route(
            "POST /api/auth/register",
            "Make an account, or with `keep_guest` and a guest's token turn that guest into one",
        )
        .public()
        .takes::<Registration>()
        .creates::<SignedIn>(),
        route("POST /api/auth/login", "Sign in").public().takes::<Login>().gives::<SignedIn>(),
        route("POST /api/auth/logout", "Revoke this token, and close its sockets and streams"),
        route("POST /api/auth/password", "Change the password, and sign other devices out").takes::<PasswordChange>(),
        route("GET /api/me", "One's own account").gives::<Me>(),
        route("PUT /api/me/settings", "Change one's settings").takes::<Settings>().gives::<Me>(),
        route("DELETE /api/me/warnings", "Dismiss one's warnings"),
        route("GET /api/me/export", "All that the site holds about one").gives::<Export>(),
        route("POST /api/me/close", "Close one's account for good. Its games stay, anonymous").takes::<Proof>(),
        route("GET /api/me/games", "One's active games. It starts no clock").gives::<GameList>(),
        route("GET /api/me/tokens", "One's personal tokens").gives::<TokenList>(),
        route("POST /api/me/tokens", "Make a personal token").takes::<TokenRequest>().creates::<PersonalToken>(),
        route("DELETE /api/me/tokens/{token}", "Revoke a personal token, by its id"),
        route("GET /api/me/friends", "Friends, and requests both ways").gives::<FriendList>(),
        route("PUT /api/me/friends/{name}", "Ask to be friends, or accept"),
        route("DELETE /api/me/friends/{name}", "Remove a friend, or decline or withdraw a request"),
        route("GET /api/me/blocks", "Whom one has blocked").gives::<BlockList>(),
        route("PUT /api/me/blocks/{name}", "Block a player"),
        route("DELETE /api/me/blocks/{name}", "Unblock a player"),
        route("GET /api/site", "The site's name and settings, and the server's time").public().gives::<Site>(),
        route("GET /api/site/{page}", "The operator's `privacy` page or `terms`").public().gives::<SitePage>(),
        route("POST /api/setup", "Make the first admin").public().takes::<SetupRequest>().creates::<SignedIn>(),
        route("GET /api/openapi.json", "This document").public().gives_text("application/json"),
        route("GET /api/docs", "This document as a page").public().gives_text("text/html"),
    ]
}

pub(super) fn signing_in() -> Vec<Route> {
    vec![
        route("GET /api/me/sessions", "The devices that are signed in").gives::<SessionList>(),
        route("DELETE /api/me/sessions/{session}", "Sign one of them out"),
        route("POST /api/me/second-factor", "Get a secret for an authenticator app")
            .takes::<Proof>()
            .gives::<SecondFactorSecret>(),
        route("POST /api/me/second-factor/confirm", "Switch it on with the app's code, and sign other devices out")
            .takes::<SecondFactorCode>()
            .gives::<RecoveryCodes>(),
        route("POST /api/me/second-factor/remove", "Switch it off").takes::<SecondFactorRemoval>(),
        route("PUT /api/me/address", "Have a link mailed to a new address, or remove one's own")
            .takes::<AddressChange>(),
        route("PUT /api/me/address/notify", "Choose whether correspondence moves are mailed").takes::<MailWish>(),
        route("POST /api/auth/confirm", "Confirm an address").public().takes::<MailedLink>(),
        route("POST /api/auth/recover", "Ask for a link that sets a password. The answer is the same for any account")
            .public()
            .takes::<RecoveryRequest>(),
        route("POST /api/auth/reset", "Set a password by that link, and revoke all tokens")
            .public()
            .takes::<Recovery>()
            .gives::<Recovered>(),
        route("POST /api/auth/oidc/start", "Begin to sign in through the provider")
            .public()
            .takes::<ProviderStart>()
            .gives::<ProviderVisit>(),
        route("POST /api/me/oidc", "The same, to let the provider sign this account in from now on")
            .takes::<Proof>()
            .gives::<ProviderVisit>(),
        route("POST /api/auth/oidc/finish", "Finish either").public().takes::<ProviderReturn>().gives::<SignedIn>(),
        route("POST /api/auth/oidc/code", "Add the second factor")
            .public()
            .takes::<PendingSignIn>()
            .gives::<SignedIn>(),
    ]
}

pub(super) fn lobby() -> Vec<Route> {
    vec![
        route("POST /api/chess/queue", "Join the queue. A repeat answers 200 with the same entry")
            .takes::<QueueRequest>()
            .creates::<Entry>(),
        route("GET /api/chess/queue/status", "One's latest entry").gives::<Entry>(),
        route("DELETE /api/chess/queue/{entry}", "Leave the queue"),
        route("POST /api/chess/challenges", "Challenge a player, or make a link for anyone")
            .takes::<ChallengeRequest>()
            .creates::<Challenge>(),
        route("GET /api/chess/challenges", "One's open challenges").gives::<ChallengeList>(),
        route("GET /api/chess/challenges/{game}", "A challenge").public().gives::<Challenge>(),
        route("POST /api/chess/challenges/{game}/accept", "Accept a challenge").gives::<GameView>(),
        route("POST /api/chess/challenges/{game}/decline", "Decline a challenge that names one"),
        route("POST /api/chess/challenges/{game}/cancel", "Cancel one's own challenge"),
        route("GET /api/lobby", "Who waits for a game. With a token, blocked players' challenges are left out")
            .public()
            .gives::<Lobby>(),
        route("GET /api/bots", "The bots that are online").public().gives::<BotList>(),
    ]
}

pub(super) fn games() -> Vec<Route> {
    let post = |verb, summary| route(&format!("POST /api/chess/games/{{game}}/{verb}"), summary);
    let write = |verb, summary| post(verb, summary).takes::<WriteRequest>().gives::<GameView>();
    let offer = |verb, summary| post(verb, summary).takes::<OfferRequest>().gives::<GameView>();
    vec![
        route("GET /api/chess/games/{game}", "A game. For its players it is current").public().gives::<GameView>(),
        route("GET /api/chess/games/{game}/moves", "A game's moves").public().gives::<MoveList>(),
        route("GET /api/chess/games/{game}/pgn", "A game as PGN").public().gives_text(media::PGN),
        route("GET /api/chess/games/{game}/score", "What its players had scored against each other before it")
            .gives::<Score>(),
        post("move", "Move").takes::<MoveRequest>().gives::<MoveEvent>(),
        write("resign", "Resign"),
        write("abort", "Abort, until both have moved"),
        write("claim", "Claim the game from an opponent who has left"),
        write("berserk", "In an arena, before one's first move: halve one's clock and drop the increment"),
        write("takeover", "Take the seat's lease for this device"),
        offer("draw", "Offer, accept or decline a draw"),
        offer("takeback", "Offer, accept or decline a takeback"),
        route("GET /api/chess/games/{game}/conditional", "One's conditional moves").gives::<Conditional>(),
        route("PUT /api/chess/games/{game}/conditional", "Replace one's conditional moves")
            .takes::<Conditional>()
            .gives::<Conditional>(),
        route("GET /api/chess/games/{game}/note", "One's private note on a game").gives::<Note>(),
        route("PUT /api/chess/games/{game}/note", "Replace that note").takes::<Note>().gives::<Note>(),
        post("focus", "Say that the page lost the focus during one's turn").takes::<FocusLoss>(),
        post("report", "Report the opponent. A second report keeps the first as `earlier`").takes::<ReportRequest>(),
    ]
}

pub(super) fn records() -> Vec<Route> {
    let routes = [
        route("GET /api/players/{name}", "A profile").gives::<Profile>(),
        route("GET /api/players/{name}/games", "A player's finished games, the latest first")
            .query("limit", "1 to 100, by default 20.")
            .query("cursor", "The `next_cursor` of the page before.")
            .gives::<HistoryPage>(),
        route("GET /api/players/{name}/pgn", "All of a player's finished games").gives_text(media::PGN),
        route("GET /api/players/{name}/ratings/{speed}", "A rating over time").gives::<RatingHistory>(),
        route("GET /api/leaderboards/{speed}", "A leaderboard")
            .query("limit", "1 to 200, by default 50.")
            .query("region", "Only those who last queued there.")
            .query("season", "A month such as `2026-12`, or `current`: rank by the rating gained in it.")
            .query("established", "`true` leaves out provisional ratings.")
            .gives::<Leaderboard>(),
        route("GET /api/groups", "All groups of members").gives::<GroupList>(),
        route("GET /api/groups/{group}", "A group's members, the best first")
            .query("speed", "The rating to rank by, by default `rapid`.")
            .gives::<Group>(),
        route("GET /api/chess/games", "The highest-rated live games")
            .query("tag", "An event, whose games are listed instead.")
            .query("variants", "`true` lists games of every variant, and not only of standard chess.")
            .gives::<GameList>(),
        route("GET /api/chess/events", "Live and recent events").gives::<EventList>(),
        route("GET /api/chess/events/{tag}", "An event's standings").gives::<EventSummary>(),
        route("GET /api/chess/events/{tag}/pgn", "An event's games").gives_text(media::PGN),
    ];
    routes.map(Route::public).into()
}

pub(super) fn puzzles() -> Vec<Route> {
    vec![
        route("GET /api/puzzles/next", "Puzzles to solve. They stay the same until one is attempted")
            .public()
            .query("count", "1 to 50, by default 1.")
            .query("theme", "Only those with this `Theme`.")
            .query("mine", "`true` takes only those from one's own games, the latest first.")
            .query("rating", "To aim at. By default the player's own, or a visitor's 1200.")
            .query("seed", "Any number. Another gives other puzzles.")
            .gives::<PuzzleBatch>(),
        route("GET /api/puzzles/daily", "The puzzle of the day, by UTC").public().gives::<Puzzle>(),
        route("GET /api/puzzles/{puzzle}", "A puzzle").public().gives::<Puzzle>(),
        route("POST /api/puzzles/{puzzle}/attempt", "Hand in one's moves")
            .takes::<PuzzleAttempt>()
            .gives::<PuzzleResult>(),
    ]
}

pub(super) fn sockets() -> Vec<Route> {
    let watch = |line, summary| {
        route(line, summary)
            .query("token", "On a members-only site, a member's token.")
            .query("auth", "Or `true`, to send it in a first message `auth`.")
    };
    let routes = [
        route("GET /ws/chess", "Play: send `ClientMessage`, receive `ServerMessage`")
            .query("token", "A player's token, unless the first message is `auth`.")
            .query("device_id", "Names the device. Without it, the token is the device."),
        route("GET /ws/lobby", "Follow the lobby: send `LobbyRequest`, receive `LobbyMessage`"),
        watch("GET /ws/watch/{game}", "Watch a game: receive `ServerMessage`"),
        watch("GET /ws/watch/tv", "Watch the highest-rated live game: receive `ServerMessage`"),
        watch("GET /ws/watch/event/{tag}", "Watch every board of an event: receive `ServerMessage`"),
    ];
    routes.map(|route| route.public().status(101)).into()
}
