//! The routes of Lichess's Board and Bot API.

use flagfall_api::{
    media,
    openapi::{Route, Section, route},
};

use crate::*;

pub fn section() -> Section {
    Section::new::<Error>(
        "Lichess",
        "The Board and Bot API. Fields come as a form of either kind, as JSON or in the query.",
        routes(),
    )
}

fn export(route: Route) -> Route {
    route
        .public()
        .query("moves", "`false` leaves them out.")
        .query("tags", "`false` leaves out the PGN's tags.")
        .query("clocks", "The time after each move. By default true for one game, and false for several.")
        .query("pgnInJson", "`true` adds `pgn` to the JSON.")
        .query("lastFen", "`true` adds `lastFen` to the JSON.")
        .gives_text(media::PGN)
}

fn routes() -> Vec<Route> {
    let challenge = |line, summary| {
        route(line, summary)
            .field("rated", "By default false.")
            .field("clock.limit", "In seconds. Without it the game is untimed. With 0, the clocks start at 3 s.")
            .field("clock.increment", "In seconds.")
            .field("days", "For each move of a correspondence game, in place of a clock.")
            .field("variant", "One of Lichess's keys, such as `chess960` or `kingOfTheHill`.")
            .field("color", "`white`, `black` or `random`, the default.")
            .field("fen", "The position to start from.")
            .field("rules", "Only `noGiveTime`, which always holds.")
            .gives::<Challenge>()
    };
    let mut routes = vec![
        route("POST /api/token/test", "Whose these tokens are: up to 1,000, separated by commas")
            .public()
            .takes_text("text/plain")
            .gives::<Tokens>(),
        route("GET /api/account", "One's own account").gives::<User>(),
        route("GET /api/account/playing", "One's active games, the most urgent first")
            .query("nb", "How many: 1 to 50. By default 9.")
            .gives::<Playing>(),
        route("GET /api/user/{name}", "A player").public().gives::<User>(),
        route("GET /api/users/status", "Who is online, and who plays")
            .public()
            .query("ids", "Up to 100 names, separated by commas.")
            .query("withGameIds", "`true` adds `playingId`.")
            .query("withGameMetas", "`true` makes `playing` an object.")
            .gives::<Statuses>(),
        route("POST /api/bot/account/upgrade", "Make an account that has no games a bot, for good").gives::<Done>(),
        route("GET /api/bot/online", "The bots that are online")
            .public()
            .query("nb", "How many: 1 to 512. By default 100.")
            .streams::<User>(),
        route("GET /api/stream/event", "Challenges, and the starts and ends of one's games").streams::<Event>(),
        route("GET /api/challenge", "One's open challenges").gives::<Challenges>(),
        challenge("POST /api/challenge/{name}", "Challenge a player")
            .field("keepAliveStream", "`true` streams the challenge and then its answer. Closing that cancels it."),
        challenge("POST /api/challenge/open", "Challenge whoever opens the link")
            .field("users", "White's and Black's names, with a comma between them. One is the caller's.")
            .field("expiresAt", "In milliseconds, within 14 days."),
        route("GET /api/challenge/{game}/show", "A challenge, open or not").gives::<Challenge>(),
        route("POST /api/challenge/{game}/accept", "Accept a challenge, or the offer of a rematch")
            .query("color", "Accept only if this is the free seat.")
            .gives::<Done>(),
        route("POST /api/challenge/{game}/decline", "Decline a challenge")
            .field("reason", "One of Lichess's keys, such as `later` or `tooFast`.")
            .gives::<Done>(),
        route("POST /api/challenge/{game}/cancel", "Cancel one's own challenge, or abort its game")
            .query("opponentToken", "With it, the game is aborted even if both have moved.")
            .gives::<Done>(),
        route("POST /api/board/seek", "Wait in the queue. A match ends the reply, and closing it leaves the queue")
            .field("time", "In minutes.")
            .field("increment", "In seconds.")
            .field(
                "days",
                "In place of `time`: post a correspondence game to the lobby, or take a like one, and answer at once.",
            )
            .field("variant", "One of Lichess's keys.")
            .field("rated", "By default false.")
            .field("ratingRange", "Of the opponent, as in `1500-1800`.")
            .field("color", "`white`, `black` or `random`, the default.")
            .gives_text(media::NDJSON)
            .gives::<Seek>(),
        export(route("GET /game/export/{game}", "A game as PGN, unless `Accept` asks for JSON")).gives::<Export>(),
        export(route("GET /api/games/user/{name}", "A player's games as PGN, unless `Accept` asks for JSON"))
            .query("since", "Those that began from then on, in milliseconds.")
            .query("until", "Those that began until then.")
            .query("max", "How many. By default all.")
            .query("vs", "Those against this player.")
            .query("rated", "`true` for the rated ones, and `false` for the casual.")
            .query("perfType", "Speeds and variants, separated by commas.")
            .query("color", "Those with this colour.")
            .query("analysed", "`true` finds none, because no analysis is stored.")
            .query("ongoing", "`true` adds those that are not over.")
            .query("finished", "`false` gives only those that are not over.")
            .query("sort", "`dateAsc`, or `dateDesc`, the default.")
            .streams::<Export>(),
    ];
    routes.extend(tournaments());
    for api in ["board", "bot"] {
        let post = |verb, summary| route(&format!("POST /api/{api}/game/{{game}}/{verb}"), summary).gives::<Done>();
        routes.extend([
            route(&format!("GET /api/{api}/game/stream/{{game}}"), "Follow one's game to its end")
                .streams::<GameLine>(),
            post("move/{uci}", "Move. A repeat of one's last move plays nothing")
                .query("offeringDraw", "`true` also offers a draw, or accepts one instead of moving."),
            post("abort", "Abort, until both have moved"),
            post("berserk", "In an arena, before one's first move: halve one's clock"),
            post("resign", "Resign"),
            post("claim-victory", "Claim the game from an opponent who has left"),
            post("claim-draw", "Claim a draw from an opponent who has left"),
            post("draw/{answer}", "`yes` offers or accepts a draw, and `no` declines"),
            post("takeback/{answer}", "`yes` offers or accepts a takeback, and `no` declines"),
            post("chat", "Chat")
                .field("room", "`player`. What is sent to `spectator` is dropped.")
                .field("text", "Up to 500 characters."),
            route(&format!("GET /api/{api}/game/{{game}}/chat"), "The game's chat").gives::<Chat>(),
        ]);
    }
    routes
}

fn tournaments() -> Vec<Route> {
    let create = |line, summary| {
        route(line, summary)
            .field("name", "By default the maker's.")
            .field("rated", "By default true.")
            .field("variant", "One of Lichess's keys.")
            .field("password", "Its entry code.")
            .field("conditions.minRating.rating", "The lowest rating that may enter.")
            .field("conditions.maxRating.rating", "The highest.")
            .field("conditions.teamMember.teamId", "The name of the group whose members alone may enter.")
            .field("conditions.bots", "`false` keeps bots out.")
    };
    let mut routes = vec![
        route("GET /api/tournament", "Coming, running and recent arenas").public().gives::<Arenas>(),
        create("POST /api/tournament", "Make an arena")
            .field("clockTime", "In minutes.")
            .field("clockIncrement", "In seconds.")
            .field("minutes", "How long it lasts.")
            .field("waitMinutes", "Until it starts. By default 5.")
            .field("startDate", "When it starts instead, in milliseconds.")
            .gives::<Arena>(),
        route("GET /api/tournament/{tournament}", "An arena, with ten rows of its standings")
            .public()
            .query("page", "From 1.")
            .gives::<Arena>(),
        route("GET /api/team/{team}/swiss", "Coming, running and recent Swiss tournaments, whatever the team")
            .public()
            .query("max", "How many. By default 100.")
            .query("status", "`created`, `started` or `finished`.")
            .query("createdBy", "The arbiter's name.")
            .query("name", "The tournament's.")
            .streams::<Swiss>(),
        create("POST /api/swiss/new/{team}", "Make a Swiss, whatever the team")
            .field("clock.limit", "In seconds.")
            .field("clock.increment", "In seconds.")
            .field("nbRounds", "1 to 99.")
            .field("startsAt", "In milliseconds. By default in 10 minutes.")
            .field("roundInterval", "In seconds. By default 60. With 99999999, the arbiter starts each round.")
            .gives::<Swiss>(),
        route("GET /api/swiss/{tournament}", "A Swiss").public().gives::<Swiss>(),
    ];
    for api in ["tournament", "swiss"] {
        let of = |method, verb, summary| route(&format!("{method} /api/{api}/{{tournament}}/{verb}"), summary);
        routes.extend([
            of("POST", "join", "Enter")
                .field("password", "The entry code.")
                .field("team", "In a team match.")
                .gives::<Done>(),
            of("POST", "withdraw", "Withdraw, or in an arena pause").gives::<Done>(),
            of("POST", "terminate", "The arbiter ends it now").gives::<Done>(),
            of("GET", "results", "The standings")
                .public()
                .query("nb", "How many rows.")
                .query("sheet", "`true` adds each game's score.")
                .streams::<Placing>(),
            export(of("GET", "games", "All games as PGN, unless `Accept` asks for JSON"))
                .query("player", "Only this player's.")
                .streams::<Export>(),
        ]);
    }
    routes
}
