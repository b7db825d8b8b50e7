//! The routes of tournaments.

use super::route::{Route, route};
use crate::*;

pub(super) fn routes() -> Vec<Route> {
    let of = |method, path, summary| route(&format!("{method} /api/tournaments/{{tournament}}{path}"), summary);
    vec![
        route("POST /api/tournaments", "Make a tournament, and be its arbiter")
            .takes::<TournamentRequest>()
            .creates::<Tournament>(),
        route("POST /api/tournaments/import", "Go on over the board with the event in a TRF file")
            .query("encoding", "Such as `windows-1252`. By default UTF-8.")
            .takes_text("text/plain")
            .creates::<Tournament>(),
        route("GET /api/tournaments", "Coming, running and recent tournaments").public().gives::<TournamentList>(),
        of("GET", "", "A tournament, with a page of its standings")
            .public()
            .query("limit", "1 to 1,000, by default 100.")
            .query("cursor", "The `next_cursor` of the page before.")
            .gives::<Tournament>(),
        of("POST", "/join", "Enter, check in, or come back").takes::<JoinRequest>(),
        of("POST", "/withdraw", "Withdraw, or in an arena pause"),
        of("GET", "/rounds/{round}", "A round's boards").public().gives::<TournamentRound>(),
        of("GET", "/trf", "The complete rounds as TRF26").public().gives_text("text/plain"),
        of("GET", "/pgn", "All games").public().gives_text(media::PGN),
        of("GET", "/csv", "A table")
            .public()
            .query("table", "`standings`, the default, `cross_table` or `pairings`.")
            .gives_text(media::CSV),
        of("PUT", "/settings", "The arbiter changes the plan").takes::<TournamentSettings>().gives::<Tournament>(),
        of("POST", "/entrants", "The arbiter enters a player").takes::<EntrantRequest>(),
        of("PUT", "/entrants/{entrant}", "The arbiter withdraws or checks in a player, or gives byes")
            .takes::<EntrantSettings>(),
        of("GET", "/preview", "For the arbiter: the next round as it would be paired").gives::<TournamentRound>(),
        of("POST", "/start", "The arbiter starts a round, unless it has started")
            .takes::<StartRequest>()
            .gives::<Tournament>(),
        of(
            "PUT",
            "/rounds/{round}/boards/{board}/result",
            "The arbiter enters or corrects a result. It ends a running game",
        )
        .takes::<ResultRequest>()
        .gives::<TournamentBoard>(),
        of("POST", "/rounds/{round}/boards/{board}/time", "The arbiter adds time to a clock").takes::<TimeRequest>(),
        of("POST", "/pause", "The arbiter stops or restarts all clocks, and the pairing")
            .takes::<PauseRequest>()
            .gives::<Tournament>(),
        of("GET", "/evidence", "For the arbiter: what its games show of each player").gives::<EventEvidence>(),
        of("GET", "/evidence/{name}", "The same of one player, game by game").gives::<Evidence>(),
        of("POST", "/finish", "The arbiter ends the tournament now").gives::<Tournament>(),
        of("POST", "/cancel", "The arbiter calls it off").gives::<Tournament>(),
    ]
}
