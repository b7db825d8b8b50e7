//! Taking one's data, and closing one's account.

use axum::{
    body,
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
};
use bytes::Bytes;
use flagfall_api::{
    ApiError, AuditEntry, Export, ExportedAttempt, ExportedGame, ExportedNote, ExportedReport, GameView, Profile,
    Proof, ProviderIdentity, SaidLine, Warning,
};
use flagfall_formats::pgn;
use flagfall_game::Moment;
use flagfall_http::{Body, Peer, Reply, Routes, Shows};
use flagfall_model::VisibleGame;
use futures::{StreamExt, stream};

use super::{account, admin::shown_entry, bodies::encode, friends, sign_in::proof};
use crate::app::{
    App, Player,
    games::ChatLine,
    privacy::{self, Holdings},
};

/// How an export ends, since its games come last.
const END: &[u8] = b"]}";

pub(super) fn routes() -> Routes<App> {
    Routes::default().get("/api/me/export", Shows::OwnGames, export).post("/api/me/close", Shows::NoGame, close)
}

fn without_games(holdings: Holdings, player: &Player, now: Moment) -> Export {
    let Holdings { own, ratings, sessions, tokens, friends, blocked, traces, actions } = holdings;
    let identities =
        traces.identities.into_iter().map(|it| ProviderIdentity { issuer: it.issuer, subject: it.subject });
    let reports = traces.reports.into_iter().map(|it| ExportedReport {
        game_id: it.game.into(),
        at_ms: it.at.0,
        reason: it.reason,
        text: it.text,
    });
    Export {
        profile: Profile::new(&own.account, &ratings, now),
        former_names: own.particulars.former_names.clone(),
        account: account::shown(own),
        identities: identities.collect(),
        sessions: account::devices(sessions, player),
        tokens: tokens.into_iter().map(|token| account::listed(token, None)).collect(),
        friends: friends::shown(friends),
        blocked: blocked.into_iter().map(Into::into).collect(),
        notes: traces.notes.into_iter().map(|(game, text)| ExportedNote { game_id: game.into(), text }).collect(),
        tournaments: traces.tournaments,
        challenges: traces.challenges,
        reports: reports.collect(),
        puzzles: traces
            .puzzles
            .into_iter()
            .map(|(puzzle_id, at, solved)| ExportedAttempt { puzzle_id, at_ms: at.0, solved })
            .collect(),
        examined_games: traces.examined_games,
        warnings: traces.warnings.into_iter().map(|(at, text)| Warning { at_ms: at.0, text }).collect(),
        actions: actions
            .into_iter()
            .map(|it| AuditEntry { actor: None, detail: String::new(), ..shown_entry(it) })
            .collect(),
        games: Vec::new(),
    }
}

/// Each with a comma before it.
fn some_games(games: Vec<(VisibleGame, Vec<ChatLine>)>, now: Moment) -> Vec<u8> {
    let mut json = Vec::new();
    for (visible, chat) in games {
        let chat = chat.into_iter().map(|line| SaidLine { at_ms: line.at.0, from: line.from.into(), text: line.text });
        json.push(b',');
        json.extend(encode(&ExportedGame {
            game: GameView::of(&visible, now),
            pgn: pgn::write(&visible),
            chat: chat.collect(),
        }));
    }
    json
}

/// Reads a page of games only when the client has taken the one before. A failure breaks the download off visibly.
async fn export(State(app): State<App>, player: Player) -> Reply<impl IntoResponse> {
    let head = encode(&without_games(privacy::holdings(&app, &player).await?, &player, app.clock.now()));
    let head = head.slice(..head.len() - END.len());
    let pages = stream::try_unfold(Some((app, player, None, true)), |more| async move {
        let Some((app, player, after, is_first)) = more else { return Ok::<_, ApiError>(None) };
        let (json, next) = privacy::games(&app, &player, after, some_games).await?;
        let still_first = is_first && json.is_empty();
        let json = Bytes::from(json).slice(usize::from(is_first && !still_first)..);
        Ok(Some((json, next.map(|_| (app, player, next, still_first)))))
    });
    let whole = stream::iter([Ok(head)]).chain(pages).chain(stream::iter([Ok(Bytes::from_static(END))]));
    Ok(([(CONTENT_TYPE, "application/json")], body::Body::from_stream(whole)))
}

async fn close(State(app): State<App>, peer: Peer, player: Player, Body(body): Body<Proof>) -> Reply<StatusCode> {
    privacy::close(&app, &player, proof(peer, body.password)).await?;
    Ok(StatusCode::NO_CONTENT)
}
