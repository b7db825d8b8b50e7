//! Challenges: offers of a game, to one player or to whoever has the link.

use flagfall_api::{self as api, ChallengeStatus, ColorChoice};
use flagfall_game::{ByColor, Color, DeviceId, GameId, Moment, Origin, PlayerId, Terms};

use crate::{
    Kind, NewGame, NewSeat, Result, StartedGame, Store, games,
    row::{Row, Rows},
    sql::{Value, sql, values},
    terms::{TERMS, read_terms, terms_values},
};

const MAX_LISTED: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Challenge {
    pub id: GameId,
    pub challenger: (PlayerId, api::Player),
    pub challenger_device: DeviceId,
    pub challenger_rating: i32,
    pub opponent: Option<(PlayerId, api::Player)>,
    pub terms: Terms,
    pub color_choice: ColorChoice,
    /// Drawn at once if the choice is random.
    pub challenger_color: Color,
    pub status: ChallengeStatus,
    pub expires_at: Moment,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Acceptance {
    Started(StartedGame),
    NotOpen,
}

const SELECT: &str = "
    SELECT challenges.*, challenger.name AS challenger_name, challenger.kind AS challenger_kind,
        opponent.name AS opponent_name, opponent.kind AS opponent_kind,
        (SELECT bot FROM marks WHERE player_id = challenger_id) AS challenger_bot,
        (SELECT bot FROM marks WHERE player_id = opponent_id) AS opponent_bot
    FROM challenges JOIN players AS challenger ON challenger.id = challenger_id
        LEFT JOIN players AS opponent ON opponent.id = opponent_id";

fn read_challenge(row: &Row, now: Moment) -> Result<Challenge> {
    let player = |id: PlayerId, role: &str| -> Result<_> {
        let [name, kind, bot] = ["name", "kind", "bot"].map(|column| format!("{role}_{column}"));
        let guest = row.parse::<Kind>(&kind)? == Kind::Guest;
        let bot = row.maybe_int(&bot)? == Some(1);
        Ok((id, api::Player { id: id.to_string(), name: row.get(&name)?, guest, bot }))
    };
    let expires_at = row.moment("expires_at")?;
    Ok(Challenge {
        id: row.parse("id")?,
        challenger: player(row.parse("challenger_id")?, "challenger")?,
        challenger_device: DeviceId(row.int::<i64>("challenger_device")?.cast_unsigned()),
        challenger_rating: row.int("challenger_rating")?,
        opponent: row.maybe_parse("opponent_id")?.map(|id| player(id, "opponent")).transpose()?,
        terms: read_terms(row)?,
        color_choice: row.parse("color_choice")?,
        challenger_color: row.parse::<api::Color>("challenger_color")?.into(),
        status: match row.parse("status")? {
            ChallengeStatus::Open if expires_at <= now => ChallengeStatus::Expired,
            status => status,
        },
        expires_at,
    })
}

impl Store {
    pub async fn create_challenge(&self, challenge: &Challenge) -> Result<()> {
        let mut row = values![
            challenge.id,
            challenge.challenger.0,
            challenge.challenger_device,
            challenge.challenger_rating,
            challenge.opponent.as_ref().map(|opponent| opponent.0),
            Value::word(challenge.color_choice),
            Value::word(api::Color::from(challenge.challenger_color)),
            Value::word(challenge.status),
            challenge.expires_at,
        ];
        row.extend(terms_values(&challenge.terms));
        let insert = sql!(
            "INSERT INTO challenges (id, challenger_id, challenger_device, challenger_rating, opponent_id, color_choice,
                 challenger_color, status, expires_at, {TERMS}) VALUES ?",
            Value::rows([row])
        );
        self.db.write(insert).await.map(drop)
    }

    pub async fn challenge(&self, id: GameId, now: Moment) -> Result<Option<Challenge>> {
        self.db.read(sql!("{SELECT} WHERE challenges.id = ?", id)).await?.one(|row| read_challenge(row, now))
    }

    /// From and to this player, newest first.
    pub async fn open_challenges(&self, player: PlayerId, now: Moment) -> Result<Vec<Challenge>> {
        let select = sql!(
            "{SELECT} WHERE (challenger_id = ? OR opponent_id = ?) AND expires_at > ? AND status = 'open'
             ORDER BY challenger_id = ? DESC, expires_at DESC LIMIT {MAX_LISTED}",
            player,
            player,
            now,
            player
        );
        self.db.read(select).await?.all(|row| read_challenge(row, now))
    }

    /// Declines or cancels it, and says whether it was open.
    pub async fn close_challenge(&self, id: GameId, status: ChallengeStatus, now: Moment) -> Result<bool> {
        Ok(!self.db.write(close(id, status, now)).await?.is_empty())
    }

    /// Of all who accept at once, one starts the game.
    pub async fn accept_challenge(&self, challenge: &Challenge, seat: NewSeat, now: Moment) -> Result<Acceptance> {
        let mut transaction = self.db.begin().await?;
        if transaction.run(close(challenge.id, ChallengeStatus::Accepted, now)).await?.is_empty() {
            return Ok(Acceptance::NotOpen);
        }
        let challenger = NewSeat { player: challenge.challenger.0, device: Some(challenge.challenger_device) };
        let seats = ByColor::new_with(|color| if color == challenge.challenger_color { challenger } else { seat });
        let game =
            NewGame { id: challenge.id, seats, terms: challenge.terms.clone(), origin: Origin::Challenge, tag: None };
        let started = games::start(&mut transaction, vec![game], now).await?;
        transaction.commit().await?;
        Ok(started.first().map_or(Acceptance::NotOpen, |setup| Acceptance::Started(setup.into())))
    }
}

fn close(id: GameId, status: ChallengeStatus, now: Moment) -> crate::sql::Sql {
    sql!(
        "UPDATE challenges SET status = ? WHERE id = ? AND status = 'open' AND expires_at > ? RETURNING id",
        Value::word(status),
        id,
        now
    )
}
