//! The routes for staff. Most are both on the admin listener and, for the console, on the public one.

use super::route::{Access, Route, route};
use crate::*;

fn for_staff(prefix: &str) -> Vec<Route> {
    let route = |line: &str, summary| route(&line.replacen(' ', &format!(" {prefix}"), 1), summary);
    let moderate = |line, summary| route(line, summary).takes::<Grounds>().gives::<Moderated>();
    let read_list = |line, summary| {
        route(line, summary).takes_text("text/csv").query("encoding", "What CSV was saved in, by default UTF-8.")
    };
    let list = |line, summary| read_list(line, summary).query("dry_run", "`true` checks the list and changes nothing.");
    let columns = "What each column means, with commas between. By default the headings say.";
    vec![
        route("GET /members", "Members and bots, by name, 1,000 at a time")
            .query("cursor", "The `next_cursor` of the page before.")
            .query("search", "Instead, the first 50 with a word that starts so. It may be empty.")
            .query("group", "Instead, this group's.")
            .query("staff", "`true` lists those who have a role instead.")
            .gives::<MemberPage>(),
        list("POST /members", "Import a member list, CSV or .xlsx: all of it, or none")
            .query("update", "`true` updates those who have an account, and reads a column of groups.")
            .query("columns", columns)
            .query("group", "A group to put them all in.")
            .gives::<Import>(),
        read_list("POST /list-preview", "How a member list's columns would be read").gives::<ListPreview>(),
        route("GET /members/{name}", "A member, and their history").gives::<Dossier>(),
        route("POST /members/{name}", "Add a member, with a new password").takes::<NewMember>().gives::<Import>(),
        route("POST /members/{name}/password", "Give a member a new password, and revoke all their tokens")
            .takes::<Grounds>()
            .gives::<PasswordReset>(),
        route("POST /cards", "New passwords for sign-in cards").takes::<CardRequest>().gives::<Cards>(),
        moderate("POST /members/{name}/rename", "Rename a member").takes::<Renaming>(),
        moderate("POST /members/{name}/warn", "Show a player a warning").takes::<WarningRequest>(),
        moderate("POST /members/{name}/ban", "Sign a player out everywhere, and keep them out"),
        moderate("POST /members/{name}/unban", "Let a banned player sign in again"),
        moderate("POST /members/{name}/mute", "Keep a player from chatting"),
        moderate("POST /members/{name}/unmute", "Let a muted player chat again"),
        route("POST /members/{name}/refund", "Give a player's opponents back the rating that they lost")
            .takes::<RefundRequest>()
            .gives::<Refunds>(),
        moderate("POST /members/{name}/close", "Close an account for good. Its games stay, anonymous"),
        moderate("POST /members/{name}/remove-second-factor", "Let a member sign in without their second factor"),
        route("PUT /members/{name}/roles", "Replace a member's roles").takes::<Roles>(),
        route("GET /groups", "All groups").gives::<GroupList>(),
        route("POST /groups/{group}", "Make a group, or add and remove members").takes::<GroupChange>(),
        route("DELETE /groups/{group}", "Delete a group. Its members stay"),
        route("GET /games", "The 1,000 latest running games, as the public sees them").gives::<GameList>(),
        route("POST /games", "Start a round: all of it, or none").takes::<RoundRequest>().creates::<GameList>(),
        route("POST /games/{game}/end", "Abort or adjudicate a game").takes::<Adjudication>(),
        route("POST /games/{game}/correct", "Change what a finished game counts as in its event")
            .takes::<Adjudication>(),
        list("POST /rounds", "Start a round from a pairing list: all of it, or none")
            .query("time_control", "Such as `5+3`, `3d` or `untimed`. It is required.")
            .query("variant", "By default `standard`.")
            .query("mode", "`casual`, the default, or `rated`.")
            .query("strict", "`true` for a tournament's rules: no abort, and byes and forfeits score.")
            .query("no_show_s", "How long a strict game waits for each first move. By default 120.")
            .query("tag", "The event.")
            .query("broadcast_delay_s", "0 to 3,600.")
            .query("simultaneous", "`true` lets a player sit at several boards.")
            .query("idempotency_key", "With the same key, the same list starts only once.")
            .gives::<Round>(),
        route("GET /events/{tag}/results", "An event's results, by board").gives_text(media::CSV),
        route("GET /events/{tag}/standings", "An event's standings").gives_text(media::CSV),
        route("GET /events/{tag}/pgn", "All of an event's games").gives_text(media::PGN),
        route("GET /reports", "The 200 latest open reports, each with its game and chat")
            .query("all", "`true` includes those that are resolved.")
            .gives::<ReportList>(),
        route("POST /reports/{game}/resolve", "Mark a game's reports as dealt with").takes::<Grounds>(),
        route("GET /audit", "What staff have done")
            .query("limit", "1 to 10,000, by default 100.")
            .query("before_ms", "Only entries from before this time.")
            .gives::<AuditLog>(),
        route("GET /cases", "The 200 latest open fair-play cases").gives::<CaseList>(),
        route("GET /members/{name}/evidence", "What a player's latest games show").gives::<Evidence>(),
        route("POST /members/{name}/analyse", "Have a player's latest 20 games analysed before others"),
        route("POST /members/{name}/close-cases", "Mark a player's cases as dealt with").takes::<Grounds>(),
        route("GET /events/{tag}/evidence", "What an event's games show of each player").gives::<EventEvidence>(),
        route("GET /events/{tag}/evidence/{name}", "The same of one player, game by game").gives::<Evidence>(),
        route("POST /puzzles", "Add puzzles from rows of Lichess's file. A bad row is skipped")
            .query("continued", "`true` for a file's later parts, which the audit log leaves out.")
            .takes_text("text/csv")
            .gives::<PuzzleImport>(),
        route("GET /words", "The list that screens names and chat").gives::<Words>(),
        route("PUT /words", "Replace that list").takes::<Words>().gives::<Words>(),
        route("GET /settings", "The site's settings").gives::<SettingsView>(),
        route("PUT /settings", "Change the settings that the body names")
            .takes::<SiteSettings>()
            .gives::<SettingsView>(),
        route("GET /health", "How the site is doing").gives::<Health>(),
        route("GET /backups", "The backups that the site has made").gives::<BackupList>(),
        route("POST /backups", "Start a backup now").gives::<BackupList>(),
        route("GET /backups/{backup}", "Download a backup").gives_text("application/zstd"),
    ]
}

pub(super) fn console() -> Vec<Route> {
    for_staff("/api/console")
}

pub(super) fn routes() -> Vec<Route> {
    let own = [
        route("POST /admin/setup-link", "A one-time link that makes the first admin").gives::<SetupLink>(),
        route("POST /admin/players", "Make up to 1,000 players with a token each: all, or none")
            .takes::<PlayersRequest>()
            .creates::<MadePlayers>(),
        route("DELETE /admin/players/synthetic", "Remove what load tests have left").gives::<Removed>(),
        route("GET /admin/traffic", "Games without names or ids, for a load test to play back")
            .query("from_ms", "The earliest start.")
            .query("to_ms", "The start from which games are left out.")
            .query("cursor", "The `next_cursor` of the page before.")
            .gives::<TrafficPage>(),
    ];
    let probes = [
        route("GET /healthz", "Whether the process is alive"),
        route("GET /readyz", "Whether the process can serve, and if not, why"),
        route("GET /metrics", "Prometheus metrics"),
    ];
    let probes = probes.map(|probe| probe.public().gives_text("text/plain"));
    for_staff("/admin").into_iter().chain(own).map(|route| route.access(Access::Admin)).chain(probes).collect()
}
