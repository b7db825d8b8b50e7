//! Fair-play evidence: a tournament's for its arbiter, what a page reports, and how all of it is written out.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{
    self as api, AnalysedGame, AnalysedMove, AssessedPlayer, Assessment, EventEvidence, FocusLoss, Incident,
    MoveChoice, Name,
};
use flagfall_fair_play::Evidence;
use flagfall_game::{GameId, TournamentId};
use flagfall_http::{Body, Reply, Routes, Segment, Shows};

use crate::app::{
    Actor, App, Player,
    fair_play::{self, Analysis, Case, Event},
};

/// The normal curve says nothing reliable about smaller chances.
const LEAST_CHANCE: f64 = 1e-6;
const MAX_PLAYERS: usize = 200;

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .get("/api/tournaments/{tournament}/evidence", Shows::SettledGames, of_tournament)
        .get("/api/tournaments/{tournament}/evidence/{name}", Shows::SettledGames, of_entrant)
        .post("/api/chess/games/{game}/focus", Shows::NoGame, note_focus_loss)
}

fn assessed(evidence: Evidence) -> Assessment {
    let assessment = evidence.assess();
    let a_move = |sum: f64| sum / f64::from(evidence.moves.max(1));
    Assessment {
        games: evidence.games,
        moves: evidence.moves,
        score: assessment.score,
        chance: assessment.chance.map(|chance| chance.max(LEAST_CHANCE)),
        flagged: assessment.is_flagged,
        agreement: a_move(evidence.agreement.seen),
        expected_agreement: a_move(evidence.agreement.expected),
        loss: a_move(evidence.loss.seen),
        expected_loss: a_move(evidence.loss.expected),
        timing_score: assessment.timing,
    }
}

pub(super) fn shown_case(Case { name, kind, opened_at }: Case) -> api::Case {
    api::Case { name, kind, opened_at_ms: opened_at.0 }
}

fn shown_game(analysis: Analysis) -> AnalysedGame {
    let moves = analysis.moves.iter().map(|it| AnalysedMove {
        ply: it.ply,
        think_ms: it.think_ms,
        lost_focus: analysis.focus_losses.contains(&it.ply),
        choice: it.choice.map(|(best, loss, difficulty)| MoveChoice {
            best,
            loss: loss.into(),
            difficulty: difficulty.into(),
        }),
    });
    AnalysedGame {
        moves: moves.collect(),
        game_id: analysis.game.into(),
        created_at_ms: analysis.created_at.0,
        color: analysis.color.into(),
        rating: analysis.rating,
        opponent: analysis.opponent,
        status: analysis.status,
        assessment: assessed(analysis.evidence),
    }
}

pub(super) async fn of_player(
    app: &App,
    actor: &Actor,
    name: &Name,
    event: Option<Event>,
) -> Reply<Json<api::Evidence>> {
    let file = fair_play::file(app, actor, name, event).await?;
    let incidents =
        file.incidents.into_iter().map(|(kind, game, at)| Incident { kind, game_id: game.into(), at_ms: at.0 });
    Ok(Json(api::Evidence {
        name: file.name,
        assessment: assessed(file.games.iter().map(|game| game.evidence).sum()),
        games: file.games.into_iter().map(shown_game).collect(),
        waiting_games: file.waiting_games,
        cases: file.cases.into_iter().map(shown_case).collect(),
        incidents: incidents.collect(),
    }))
}

pub(super) async fn of_event(app: &App, actor: &Actor, event: Event) -> Reply<Json<EventEvidence>> {
    let (sums, progress) = fair_play::of_event(app, actor, event).await?;
    let mut players =
        Vec::from_iter(sums.into_iter().map(|(name, sum)| AssessedPlayer { name, assessment: assessed(sum) }));
    players.sort_by(|one, other| {
        let [ours, theirs] = [one, other].map(|it| &it.assessment);
        let by_games = theirs.chance.is_some().cmp(&ours.chance.is_some());
        by_games.then(theirs.score.total_cmp(&ours.score)).then_with(|| one.name.cmp(&other.name))
    });
    players.truncate(MAX_PLAYERS);
    Ok(Json(EventEvidence { players, waiting_games: progress.waiting_games, has_analyst: progress.has_analyst }))
}

async fn of_tournament(
    State(app): State<App>,
    player: Player,
    Segment(id): Segment<TournamentId>,
) -> Reply<Json<EventEvidence>> {
    let event = Event::of_tournament(&app, &player, id).await?;
    of_event(&app, &Actor::Player(player), event).await
}

async fn of_entrant(
    State(app): State<App>,
    player: Player,
    Segment((id, name)): Segment<(TournamentId, Name)>,
) -> Reply<Json<api::Evidence>> {
    let event = Event::of_tournament(&app, &player, id).await?;
    of_player(&app, &Actor::Player(player), &name, Some(event)).await
}

async fn note_focus_loss(
    State(app): State<App>,
    player: Player,
    Segment(game): Segment<GameId>,
    Body(body): Body<FocusLoss>,
) -> Reply<StatusCode> {
    fair_play::note_focus_loss(&app, &player, game, body.ply).await?;
    Ok(StatusCode::NO_CONTENT)
}
