//! Challenges: offers of a game, to one player or to whoever has the link.

use flagfall_game::{DeviceId, GameId, Moment, PlayerId};
use flagfall_model::{Admission, Challenge, ChallengeStatus, ChallengesFrom, DeclineReason, Kind, Person, RatingRange};

use super::{
    account_row::lock_players,
    handle::Directory,
    listings,
    players::rated_accounts,
    social::{are_friends, check_not_blocked},
};
use crate::sql::{
    Denial, OPTIONS, Result, Row, Rows, TERMS, Transaction, Value, check_room, options_values, read_terms, sql,
    terms_values, values,
};

const MAX_OPEN: usize = 100;

const MAX_LISTED: usize = 200;
const MAX_IN_LOBBY: usize = 100;

const SELECT: &str = "
    SELECT challenges.id, challenger_id, challenger_device, challenger_rating, opponent_id, color_choice,
        challenger_color, status, expires_at, base_ms, increment_ms, mode, fen, delay_s,
        variant, free_first_move, provisional, public, rating_min, rating_max,
        challenger.name AS challenger_name, challenger.kind AS challenger_kind,
        opponent.name AS opponent_name, opponent.kind AS opponent_kind,
        (SELECT bot FROM marks WHERE player_id = challenger_id) AS challenger_bot,
        (SELECT bot FROM marks WHERE player_id = opponent_id) AS opponent_bot
    FROM challenges JOIN players AS challenger ON challenger.id = challenger_id
        LEFT JOIN players AS opponent ON opponent.id = opponent_id
        LEFT JOIN challenge_options ON challenge_options.challenge_id = challenges.id";

fn read_challenge(row: &Row, now: Moment) -> Result<Challenge> {
    let player = |id: PlayerId, role: &str| -> Result<_> {
        let [name, kind, bot] = ["name", "kind", "bot"].map(|column| format!("{role}_{column}"));
        Ok(Person { id, name: row.get(&name)?, kind: row.parse(&kind)?, is_bot: row.is_set(&bot)? })
    };
    let expires_at = row.moment("expires_at")?;
    Ok(Challenge {
        id: row.parse("id")?,
        challenger: player(row.parse("challenger_id")?, "challenger")?,
        challenger_device: DeviceId(row.int::<i64>("challenger_device")?.cast_unsigned()),
        challenger_rating: row.int("challenger_rating")?,
        opponent: row.maybe_parse("opponent_id")?.map(|id| player(id, "opponent")).transpose()?,
        is_provisional: row.is_set("provisional")?,
        is_public: row.is_set("public")?,
        range: RatingRange { min: row.maybe_int("rating_min")?, max: row.maybe_int("rating_max")? },
        terms: read_terms(row)?,
        color_choice: row.parse("color_choice")?,
        challenger_color: row.color("challenger_color")?,
        status: match row.parse("status")? {
            ChallengeStatus::Open if expires_at <= now => ChallengeStatus::Expired,
            status => status,
        },
        expires_at,
        rematch_of: None,
    })
}

async fn check_challenge(transaction: &mut Transaction, challenge: &Challenge, now: Moment) -> Result<()> {
    let Challenge { challenger, opponent, .. } = challenge;
    let players = Vec::from_iter(opponent.iter().chain([challenger]).map(|person| person.id));
    lock_players(transaction, &players).await?;
    for (account, _) in rated_accounts(transaction, &players).await?.into_values() {
        if account.admission != Admission::Admitted {
            return Err(Denial::NotAdmitted(account.name).into());
        }
        if account.id != challenger.id {
            check_not_blocked(transaction, challenger.id, account.id).await?;
            if account.challenges_from == ChallengesFrom::Friends
                && !are_friends(transaction, challenger.id, account.id).await?
            {
                return Err(Denial::FriendsOnly.into());
            }
        }
    }
    if challenger.kind == Kind::Synthetic {
        return Ok(());
    }
    let open = sql!(
        "SELECT COUNT(*) AS count FROM challenges WHERE challenger_id = ? AND expires_at > ? AND status = 'open'",
        challenger.id,
        now
    );
    check_room(transaction.run(open).await?.count()?, MAX_OPEN, "open challenges")
}

impl Directory {
    pub async fn create_challenge(&self, challenge: &Challenge, now: Moment) -> Result<()> {
        let mut row = values![
            challenge.id,
            challenge.challenger.id,
            challenge.challenger_device,
            challenge.challenger_rating,
            challenge.opponent.as_ref().map(|opponent| opponent.id),
            Value::word(challenge.color_choice),
            challenge.challenger_color,
            Value::word(challenge.status),
            challenge.expires_at,
        ];
        row.extend(terms_values(&challenge.terms));
        let insert = sql!(
            "INSERT INTO challenges (id, challenger_id, challenger_device, challenger_rating, opponent_id, color_choice,
                 challenger_color, status, expires_at, {TERMS}) VALUES ?",
            Value::rows([row])
        );
        let mut transaction = self.db.begin().await?;
        check_challenge(&mut transaction, challenge, now).await?;
        transaction.run(insert).await?;
        let Challenge { id, is_provisional, is_public, range, terms, .. } = challenge;
        let row = [values![*id, *is_provisional, *is_public, range.min, range.max], options_values(terms)].concat();
        let insert = sql!(
            "INSERT INTO challenge_options (challenge_id, provisional, public, rating_min, rating_max, {OPTIONS}) VALUES ?",
            Value::rows([row])
        );
        transaction.run(insert).await?;
        if *is_public && challenge.challenger.kind != Kind::Synthetic {
            listings::add(&mut transaction, challenge, now).await?;
        }
        transaction.commit().await
    }

    /// Declines or cancels it, and says whether it was open.
    pub async fn close_challenge(
        &self,
        id: GameId,
        status: ChallengeStatus,
        reason: Option<DeclineReason>,
        now: Moment,
    ) -> Result<bool> {
        let mut transaction = self.db.begin().await?;
        if !close(&mut transaction, id, status, now).await? {
            return Ok(false);
        }
        let reasons = Value::rows(reason.map(|reason| values![id, Value::word(reason)]));
        transaction
            .run(sql!("INSERT INTO decline_reasons (challenge_id, reason) VALUES ? ON CONFLICT DO NOTHING", reasons))
            .await?;
        transaction.commit().await.map(|()| true)
    }

    pub async fn decline_reason(&self, challenge: GameId) -> Result<DeclineReason> {
        let rows = self.db.read(sql!("SELECT reason FROM decline_reasons WHERE challenge_id = ?", challenge)).await?;
        Ok(rows.one(|row| row.parse("reason"))?.unwrap_or_default())
    }

    pub async fn challenge(&self, id: GameId, now: Moment) -> Result<Option<Challenge>> {
        self.db.read(sql!("{SELECT} WHERE challenges.id = ?", id)).await?.one(|row| read_challenge(row, now))
    }

    /// What the lobby shows, newest first.
    pub async fn public_challenges(&self, now: Moment) -> Result<Vec<Challenge>> {
        let select = sql!(
            "{SELECT} JOIN listings ON listings.challenge_id = challenges.id WHERE expires_at > ? AND status = 'open'
             ORDER BY listed_at DESC LIMIT {MAX_IN_LOBBY}",
            now
        );
        self.db.read(select).await?.all(|row| read_challenge(row, now))
    }

    /// From and to this player, newest first. Those that a block now stands in the way of are left out.
    pub async fn open_challenges(&self, player: PlayerId, now: Moment) -> Result<Vec<Challenge>> {
        let select = sql!(
            "{SELECT} WHERE (challenger_id = ? OR opponent_id = ?) AND expires_at > ? AND status = 'open'
                 AND NOT EXISTS (SELECT 1 FROM blocks WHERE player_id = challenger_id AND other_id = opponent_id)
                 AND NOT EXISTS (SELECT 1 FROM blocks WHERE player_id = opponent_id AND other_id = challenger_id)
             ORDER BY challenger_id = ? DESC, expires_at DESC LIMIT {MAX_LISTED}",
            player,
            player,
            now,
            player
        );
        self.db.read(select).await?.all(|row| read_challenge(row, now))
    }
}

/// Says whether it was open.
pub(crate) async fn close(
    transaction: &mut Transaction,
    id: GameId,
    status: ChallengeStatus,
    now: Moment,
) -> Result<bool> {
    let update = sql!(
        "UPDATE challenges SET status = ? WHERE id = ? AND status = 'open' AND expires_at > ?
         RETURNING (SELECT public FROM challenge_options WHERE challenge_id = id) AS public",
        Value::word(status),
        id,
        now
    );
    let was_public = transaction.run(update).await?.one(|row| row.is_set("public"))?;
    if was_public == Some(true) {
        transaction.run(sql!("DELETE FROM listings WHERE challenge_id = ?", id)).await?;
    }
    Ok(was_public.is_some())
}
