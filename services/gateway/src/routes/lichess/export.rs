//! Exporting games: one, a player's or a tournament's.

use axum::{
    extract::State,
    http::{
        HeaderMap,
        header::{ACCEPT, CONTENT_TYPE},
    },
    response::{IntoResponse, Response},
};
use flagfall_api::{
    ApiError, Color, Name,
    media::{NDJSON, PGN},
    to_json,
};
use flagfall_formats::pgn::{self, Parts};
use flagfall_game::{GameId, Mode, Moment, PlayerId, RatingKey, TournamentId};
use flagfall_http::{Reply, Segment};
use flagfall_lichess::{Export, perf_key};
use flagfall_model::VisibleGame;

use super::fields::{Fields, OFF, Unsupported};
use crate::{
    app::{
        App,
        careers::{self, Search, Stretch},
        games, players,
        tournaments::Selection,
    },
    routes::{auth::Anyone, bodies::paged, tournaments::all_games},
};

/// `evals`, `accuracy` and `withBookmarked` ask only for what is available, and nothing is.
const UNSUPPORTED: &[Unsupported] =
    &[("literate", OFF, "the server writes no annotations"), ("players", &[], "the server fetches no file of names")];
/// For one game these are on by default, and so are taken to ask for what is available too.
const UNSUPPORTED_FOR_SEVERAL: &[Unsupported] = &[
    ("opening", OFF, "the server has no names of openings"),
    ("division", OFF, "the server does not divide a game into phases"),
];

#[derive(Clone, Copy)]
struct Format {
    is_json: bool,
    parts: Parts,
    with_pgn: bool,
    with_last_fen: bool,
}

impl Format {
    fn read(headers: &HeaderMap, fields: &Fields, is_one_game: bool) -> Result<Self, ApiError> {
        fields.refuse(UNSUPPORTED)?;
        if !is_one_game {
            fields.refuse(UNSUPPORTED_FOR_SEVERAL)?;
        }
        Ok(Self {
            is_json: headers.get(ACCEPT).and_then(|accept| accept.to_str().ok()).is_some_and(|it| it.contains("json")),
            parts: Parts {
                tags: fields.maybe_flag("tags")?.unwrap_or(true),
                moves: fields.maybe_flag("moves")?.unwrap_or(true),
                clocks: fields.maybe_flag("clocks")?.unwrap_or(is_one_game),
            },
            with_pgn: fields.flag("pgnInJson")?,
            with_last_fen: fields.flag("lastFen")?,
        })
    }

    fn write(self, game: &VisibleGame, event: Option<&str>, round: String) -> String {
        let pgn = || pgn::write_parts(game, event, round, self.parts);
        if !self.is_json {
            return pgn();
        }
        let all = Export::new(game);
        let shown = Export {
            moves: all.moves.filter(|_| self.parts.moves),
            clocks: all.clocks.filter(|_| self.parts.clocks),
            last_fen: all.last_fen.filter(|_| self.with_last_fen),
            pgn: self.with_pgn.then(pgn),
            ..all
        };
        to_json(&shown) + "\n"
    }

    fn reply(self, json: &'static str, body: impl IntoResponse) -> Response {
        ([(CONTENT_TYPE, if self.is_json { json } else { PGN })], body).into_response()
    }
}

pub(super) async fn one(
    State(app): State<App>,
    Anyone(actor): Anyone,
    Segment(id): Segment<GameId>,
    headers: HeaderMap,
    fields: Fields,
) -> Reply<Response> {
    let format = Format::read(&headers, &fields, true)?;
    let text = games::replay(&app, &actor, id, move |game, _| format.write(&game, None, "-".into())).await?;
    Ok(format.reply("application/json", text))
}

async fn player_in(app: &App, fields: &Fields, field: &str) -> Reply<Option<PlayerId>> {
    let Some(name) = fields.get::<Name>(field)? else { return Ok(None) };
    Ok(Some(players::named(app, &name).await?.id))
}

fn read_kinds(list: &str) -> Result<Vec<RatingKey>, ApiError> {
    let unknown = || ApiError::invalid("perfType", "list speeds and variants, as in blitz,chess960");
    // The site's fastest speed is bullet.
    let keys = list.split(',').map(str::trim).filter(|&key| key != "ultraBullet");
    keys.map(|key| RatingKey::all().find(|&kind| perf_key(kind) == key).ok_or_else(unknown)).collect()
}

pub(super) async fn of_player(
    State(app): State<App>,
    Anyone(actor): Anyone,
    Segment(name): Segment<Name>,
    headers: HeaderMap,
    fields: Fields,
) -> Reply<Response> {
    let format = Format::read(&headers, &fields, false)?;
    fields.refuse(&[("sort", &["dateAsc", "dateDesc"], "it is dateAsc or dateDesc")])?;
    let with_finished = fields.maybe_flag("finished")?.unwrap_or(true);
    let search = Search {
        player: players::named(&app, &name).await?.id,
        stretch: Stretch {
            since: Moment(fields.get("since")?.unwrap_or(0)),
            until: Moment(fields.get("until")?.unwrap_or(i64::MAX)),
            is_oldest_first: fields.text("sort").is_some_and(|sort| sort.eq_ignore_ascii_case("dateAsc")),
            after: None,
        },
        // No game has a stored analysis.
        most: if fields.flag("analysed")? { 0 } else { fields.count("max", usize::MAX, usize::MAX)? },
        opponent: player_in(&app, &fields, "vs").await?,
        color: fields.get::<Color>("color")?.map(Into::into),
        mode: fields.maybe_flag("rated")?.map(|is_rated| if is_rated { Mode::Rated } else { Mode::Casual }),
        kinds: fields.text("perfType").map(read_kinds).transpose()?,
        with_running: fields.flag("ongoing")? || !with_finished,
        with_finished,
    };
    let body = paged(search, move |search| {
        let (app, actor) = (app.clone(), actor.clone());
        async move { careers::search(&app, &actor, search, move |game| format.write(game, None, "-".into())).await }
    });
    Ok(format.reply(NDJSON, body.await?))
}

/// Lichess gives an arena's games with the latest first, and a Swiss's in the order of its rounds.
pub(super) async fn of_tournament<const IS_LATEST_FIRST: bool>(
    State(app): State<App>,
    Anyone(actor): Anyone,
    Segment(id): Segment<TournamentId>,
    headers: HeaderMap,
    fields: Fields,
) -> Reply<Response> {
    let format = Format::read(&headers, &fields, false)?;
    let selection =
        Selection { player: player_in(&app, &fields, "player").await?, is_latest_first: IS_LATEST_FIRST, after: None };
    let render = move |game: &VisibleGame, name: &str, (round, board): (u32, u32)| {
        format.write(game, Some(name), format!("{round}.{board}"))
    };
    Ok(format.reply(NDJSON, all_games(app, actor, id, selection, render).await?))
}
