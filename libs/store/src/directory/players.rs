//! Accounts.

use std::collections::{HashMap, HashSet};

use flagfall_game::{Moment, PlayerId};
use flagfall_model::{Account, Admission, ChallengesFrom, Glicko2Rating, Kind, Label, Name, Rating, Ratings};

use super::{
    account_row::{ACCOUNT, lock_players, read_account},
    audit::NewAuditEntry,
    groups,
    handle::Directory,
    names::{self, LookAlike},
    token_hash::TokenHash,
    tournaments::{lock_entered, rename_entrant},
};
use crate::sql::{Denial, MAX_ROWS, NOW, Result, Row, Rows, Sql, Transaction, Value, sql, values};

/// Postgres's and SQLite's codes for a value that is not unique.
const NOT_UNIQUE: [&str; 2] = ["23505", "2067"];

pub struct NewPlayer {
    pub id: PlayerId,
    pub name: Name,
    pub kind: Kind,
    pub rating: i32,
    pub password_hash: Option<String>,
    pub token: TokenHash,
}

/// What a member list comes to.
pub struct Import<'a> {
    pub new: &'a [NewPlayer],
    /// Of those who exist: what each of their ratings starts from.
    pub ratings: &'a [(PlayerId, i32)],
    pub memberships: &'a [(Label, Vec<PlayerId>)],
}

pub(crate) type RatedAccounts = HashMap<PlayerId, (Account, Ratings)>;

fn select_rated(players: &[PlayerId]) -> Sql {
    sql!(
        "SELECT {ACCOUNT}, initial_rating, speed, rating, deviation, volatility, games, updated_at
         FROM accounts LEFT JOIN ratings ON player_id = id WHERE id IN ?",
        Value::list(players)
    )
}

fn read_rated(rows: Vec<Row>) -> Result<RatedAccounts> {
    let mut accounts = RatedAccounts::new();
    for row in rows {
        let account = read_account(&row)?;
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

pub(crate) fn mark(player: PlayerId, column: &'static str, value: impl Into<Value>) -> Sql {
    sql!(
        "INSERT INTO marks (player_id, {column}, changed_at) VALUES (?, ?, {NOW})
         ON CONFLICT (player_id) DO UPDATE SET {column} = excluded.{column}, changed_at = excluded.changed_at",
        player,
        value.into()
    )
}

pub(super) async fn insert(
    transaction: &mut Transaction,
    players: &[NewPlayer],
    alike: LookAlike,
    now: Moment,
) -> Result<()> {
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
        return Err(Denial::NameTaken(refused.name.to_string()).into());
    }
    let members = players.iter().filter(|player| player.kind == Kind::Member);
    names::index(transaction, &Vec::from_iter(members.map(|member| (member.id, &member.name))), alike).await?;
    transaction.run(insert_first_tokens(players, now)).await.map(drop)
}

/// The player's tournaments must be locked already.
pub(super) async fn rename(
    transaction: &mut Transaction,
    player: PlayerId,
    name: &Name,
    alike: LookAlike,
) -> Result<()> {
    let update =
        sql!("UPDATE players SET name = ?, folded_name = ? WHERE id = ?", name.as_str(), name.folded(), player);
    match transaction.run(update).await {
        Err(error) if NOT_UNIQUE.iter().any(|code| error.has_code(code)) => {
            Err(Denial::NameTaken(name.to_string()).into())
        }
        updated => updated.map(drop),
    }?;
    // The mark's time is how the owners of their games learn of the new name.
    let touch = sql!(
        "INSERT INTO marks (player_id, changed_at) VALUES (?, {NOW})
         ON CONFLICT (player_id) DO UPDATE SET changed_at = excluded.changed_at",
        player
    );
    transaction.run(touch).await?;
    names::unindex(transaction, player).await?;
    names::index(transaction, &[(player, name)], alike).await?;
    rename_entrant(transaction, player, name.as_str()).await
}

fn insert_first_tokens(players: &[NewPlayer], now: Moment) -> Sql {
    let tokens = Value::rows(players.iter().map(|player| values![&player.token, player.id, now]));
    sql!("INSERT INTO tokens (hash, player_id, created_at) VALUES ?", tokens)
}

impl Directory {
    pub async fn rated_account(&self, id: PlayerId) -> Result<Option<(Account, Ratings)>> {
        Ok(self.rated_accounts(&[id]).await?.remove(&id))
    }

    /// Makes all of these players, each with a first token, or none.
    pub async fn create_players(&self, players: &[NewPlayer], audit: Option<NewAuditEntry>, now: Moment) -> Result<()> {
        self.import(Import { new: players, ratings: &[], memberships: &[] }, audit, now).await
    }

    /// All of it, or none.
    pub async fn import(&self, import: Import<'_>, audit: Option<NewAuditEntry>, now: Moment) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        for some in import.new.chunks(MAX_ROWS) {
            insert(&mut transaction, some, LookAlike::Allowed, now).await?;
        }
        lock_players(&mut transaction, &Vec::from_iter(import.ratings.iter().map(|&(player, _)| player))).await?;
        for some in import.ratings.chunks(MAX_ROWS) {
            let update = sql!(
                "WITH new (id, rating) AS (VALUES ?)
                 UPDATE players SET initial_rating = new.rating FROM new WHERE players.id = new.id",
                Value::rows(some.iter().map(|&(player, rating)| values![player, rating]))
            );
            transaction.run(update).await?;
        }
        for (group, players) in import.memberships {
            groups::add(&mut transaction, group, players).await?;
        }
        transaction.commit_with(audit).await
    }

    /// For one who has chosen their name, which must then look like no other.
    pub async fn sign_up(&self, member: NewPlayer, now: Moment) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        insert(&mut transaction, &[member], LookAlike::Refused, now).await?;
        transaction.commit().await
    }

    /// Gives the guest with this id a name, a password and one more token.
    pub async fn promote_guest(&self, member: NewPlayer, now: Moment) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        lock_entered(&mut transaction, member.id).await?;
        let update = sql!(
            "UPDATE players SET kind = ?, password_hash = ? WHERE id = ? AND kind = 'guest' RETURNING id",
            Value::word(member.kind),
            member.password_hash.as_deref(),
            member.id
        );
        if transaction.run(update).await?.is_empty() {
            return Err(Denial::NotAGuest.into());
        }
        rename(&mut transaction, member.id, &member.name, LookAlike::Refused).await?;
        let admission = sql!("SELECT admission FROM marks WHERE player_id = ?", member.id);
        if transaction.run(admission).await?.column::<Admission>("admission")? != [Admission::Admitted] {
            return Err(Denial::NotAdmitted(member.name.to_string()).into());
        }
        transaction.run(insert_first_tokens(&[member], now)).await?;
        transaction.commit().await
    }

    pub async fn account_named(&self, name: &Name) -> Result<Option<Account>> {
        Ok(self.accounts_named(&[name]).await?.pop().flatten())
    }

    /// In the order of `names`.
    pub async fn accounts_named(&self, names: &[&Name]) -> Result<Vec<Option<Account>>> {
        let folded = Vec::from_iter(names.iter().map(|name| name.folded()));
        let rows = self
            .db
            .read(sql!("SELECT {ACCOUNT}, folded_name FROM accounts WHERE folded_name IN ?", Value::list(&folded)))
            .await?;
        let read = |row: &Row| Ok((row.get("folded_name")?, read_account(row)?));
        let found = HashMap::<String, Account>::from_iter(rows.all(read)?);
        Ok(folded.iter().map(|name| found.get(name).cloned()).collect())
    }

    pub async fn rated_accounts(&self, players: &[PlayerId]) -> Result<HashMap<PlayerId, (Account, Ratings)>> {
        read_rated(self.db.read(select_rated(players)).await?)
    }

    /// In the order of `players`.
    pub async fn listed_accounts(&self, players: &[PlayerId]) -> Result<Vec<(Account, Ratings)>> {
        let mut accounts = self.rated_accounts(players).await?;
        Ok(players.iter().filter_map(|player| accounts.remove(player)).collect())
    }

    pub async fn set_challenges_from(&self, player: PlayerId, from: ChallengesFrom) -> Result<()> {
        let update = sql!("UPDATE players SET challenges_from = ? WHERE id = ?", Value::word(from), player);
        self.db.write(update).await.map(drop)
    }
}
