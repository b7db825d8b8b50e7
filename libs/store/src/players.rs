//! Accounts.

use std::collections::{HashMap, HashSet};

use flagfall_api::{self as api, ChallengesFrom, Name, Results};
use flagfall_game::{Moment, PlayerId, RatingKey, Speed};
use skillratings::glicko2::Glicko2Rating;

use crate::{
    Admission, NewAuditEntry, Rating, Ratings, Result, Store, TokenHash,
    row::{Row, Rows},
    sql::{MAX_ROWS, Sql, Transaction, Value, sql, values},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Member,
    Guest,
    /// Made for a load test.
    Synthetic,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Account {
    pub id: PlayerId,
    pub name: String,
    pub kind: Kind,
    pub is_bot: bool,
    pub admission: Admission,
    pub is_muted: bool,
    pub challenges_from: ChallengesFrom,
    pub results: Results,
    pub created_at: Moment,
}

pub struct NewPlayer {
    pub id: PlayerId,
    pub name: Name,
    pub kind: Kind,
    pub rating: i32,
    pub password_hash: Option<String>,
    pub token: TokenHash,
}

#[derive(Debug, PartialEq, Eq)]
pub struct NameTaken(pub Name);

impl Account {
    pub fn player(&self) -> api::Player {
        api::Player {
            id: self.id.to_string(),
            name: self.name.clone(),
            guest: self.kind == Kind::Guest,
            bot: self.is_bot,
        }
    }

    pub fn profile(&self, ratings: &Ratings, now: Moment) -> api::Profile {
        let api::Player { id, name, guest, bot } = self.player();
        let [bullet, blitz, rapid, classical] = Speed::ALL.map(|speed| ratings[RatingKey::Standard(speed)].view(now));
        let ratings = api::Ratings { bullet, blitz, rapid, classical };
        api::Profile { id, name, guest, bot, created_at_ms: self.created_at.0, ratings, results: self.results }
    }

    /// From the columns of `accounts`.
    pub(crate) fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.parse("id")?,
            name: row.get("name")?,
            kind: row.parse("kind")?,
            is_bot: row.flag("bot")?,
            admission: row.parse("admission")?,
            is_muted: row.flag("muted")?,
            challenges_from: row.parse("challenges_from")?,
            results: Results { wins: row.int("wins")?, draws: row.int("draws")?, losses: row.int("losses")? },
            created_at: row.moment("created_at")?,
        })
    }
}

pub(crate) type RatedAccounts = HashMap<PlayerId, (Account, Ratings)>;

fn select_rated(players: &[PlayerId]) -> Sql {
    sql!("SELECT * FROM accounts LEFT JOIN ratings ON player_id = id WHERE id IN ?", Value::list(players))
}

fn read_rated(rows: Vec<Row>) -> Result<RatedAccounts> {
    let mut accounts = RatedAccounts::new();
    for row in rows {
        let account = Account::read(&row)?;
        let initial = Ratings::initial(row.int("initial_rating")?);
        let (_, ratings) = accounts.entry(account.id).or_insert((account, initial));
        if let Some(key) = row.get::<Option<&str>>("speed")?.and_then(|name| name.parse().ok()) {
            let rating = row.get("rating")?;
            let deviation = row.get("deviation")?;
            let volatility = row.get("volatility")?;
            let glicko = Glicko2Rating { rating, deviation, volatility };
            ratings.set(key, Rating { glicko, games: row.int("games")?, updated_at: row.moment("updated_at")? });
        }
    }
    Ok(accounts)
}

pub(crate) async fn rated_accounts(transaction: &mut Transaction, players: &[PlayerId]) -> Result<RatedAccounts> {
    read_rated(transaction.run(select_rated(players)).await?)
}

async fn insert(transaction: &mut Transaction, players: &[NewPlayer], now: Moment) -> Result<Result<(), NameTaken>> {
    let rows = players.iter().map(|player| {
        let name = &player.name;
        let hash = player.password_hash.as_deref();
        values![player.id, name.as_str(), name.folded(), Value::word(player.kind), hash, player.rating, now]
    });
    let insert = sql!(
        "INSERT INTO players (id, name, folded_name, kind, password_hash, initial_rating, created_at)
         VALUES ? ON CONFLICT (folded_name) DO NOTHING RETURNING id",
        Value::rows(rows)
    );
    let made = HashSet::<PlayerId>::from_iter(transaction.run(insert).await?.column("id")?);
    if let Some(refused) = players.iter().find(|player| !made.contains(&player.id)) {
        return Ok(Err(NameTaken(refused.name.clone())));
    }
    let tokens = Value::rows(players.iter().map(|player| values![&player.token, player.id, now]));
    transaction.run(sql!("INSERT INTO tokens (hash, player_id, created_at) VALUES ?", tokens)).await?;
    Ok(Ok(()))
}

impl Store {
    pub async fn rated_account(&self, id: PlayerId) -> Result<Option<(Account, Ratings)>> {
        Ok(self.rated_accounts(&[id]).await?.remove(&id))
    }

    /// Makes all of these players, each with a first token, or none.
    pub async fn create_players(&self, players: &[NewPlayer], now: Moment) -> Result<Result<(), NameTaken>> {
        self.create_players_audited(players, None, now).await
    }

    /// The same, with an entry in the audit log if one is given.
    pub async fn create_players_audited(
        &self,
        players: &[NewPlayer],
        audit: Option<NewAuditEntry>,
        now: Moment,
    ) -> Result<Result<(), NameTaken>> {
        let mut transaction = self.db.begin().await?;
        for some in players.chunks(MAX_ROWS) {
            if let Err(taken) = insert(&mut transaction, some, now).await? {
                return Ok(Err(taken));
            }
        }
        transaction.commit_with(audit).await.map(Ok)
    }

    pub async fn account_named(&self, name: &Name) -> Result<Option<Account>> {
        Ok(self.accounts_named(&[name]).await?.pop().flatten())
    }

    /// In the order of `names`.
    pub async fn accounts_named(&self, names: &[&Name]) -> Result<Vec<Option<Account>>> {
        let folded = Vec::from_iter(names.iter().map(|name| name.folded()));
        let rows = self.db.read(sql!("SELECT * FROM accounts WHERE folded_name IN ?", Value::list(&folded))).await?;
        let read = |row: &Row| Ok((row.get("folded_name")?, Account::read(row)?));
        let found = HashMap::<String, Account>::from_iter(rows.all(read)?);
        Ok(folded.iter().map(|name| found.get(name).cloned()).collect())
    }

    pub async fn rated_accounts(&self, players: &[PlayerId]) -> Result<HashMap<PlayerId, (Account, Ratings)>> {
        read_rated(self.db.read(select_rated(players)).await?)
    }

    /// In the order of `players`.
    pub(crate) async fn listed_accounts(&self, players: &[PlayerId]) -> Result<Vec<(Account, Ratings)>> {
        let mut accounts = self.rated_accounts(players).await?;
        Ok(players.iter().filter_map(|player| accounts.remove(player)).collect())
    }

    pub async fn password_hash(&self, player: PlayerId) -> Result<Option<String>> {
        let rows = self.db.read(sql!("SELECT password_hash FROM players WHERE id = ?", player)).await?;
        Ok(rows.one(|row| row.get("password_hash"))?.flatten())
    }

    pub async fn set_challenges_from(&self, player: PlayerId, from: ChallengesFrom) -> Result<()> {
        let update = sql!("UPDATE players SET challenges_from = ? WHERE id = ?", Value::word(from), player);
        self.db.write(update).await.map(drop)
    }
}
