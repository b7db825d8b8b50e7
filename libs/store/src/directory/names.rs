//! Finding members by what their names are like: to search, to sign in without accents, and to refuse a look-alike.

use std::collections::HashSet;

use flagfall_game::PlayerId;
use flagfall_model::{Account, Name, unaccented};

use super::{
    account_row::{ACCOUNT, lock_players, read_account},
    handle::Directory,
};
use crate::sql::{Denial, MAX_ROWS, Result, Rows, Transaction, Value, sql, values};

const MAX_FOUND: usize = 50;
const INDEXED_AT_ONCE: usize = 200;

/// Whether a name may look like another member's. One that staff give may: a class can have an Ian and a Lan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum LookAlike {
    Allowed,
    Refused,
}

pub(super) async fn index(transaction: &mut Transaction, names: &[(PlayerId, &Name)], alike: LookAlike) -> Result<()> {
    let keys = names.iter().flat_map(|&(player, name)| {
        name.search_keys().into_iter().enumerate().map(move |(word, key)| values![key, player, word == 0])
    });
    let insert = "INSERT INTO name_keys (search_key, player_id, whole) VALUES ? ON CONFLICT DO NOTHING";
    transaction.run(sql!("{insert}", Value::rows(keys))).await?;

    let mut looks =
        Vec::from_iter(names.iter().flat_map(|&(id, name)| name.looks().into_iter().map(move |it| (it, id, name))));
    // In one order, so that two transactions cannot wait for each other.
    looks.sort_by(|one, other| one.0.cmp(&other.0));
    let insert = sql!(
        "INSERT INTO name_looks (look, player_id) VALUES ? ON CONFLICT DO NOTHING RETURNING look",
        Value::rows(looks.iter().map(|(look, player, _)| values![&**look, *player]))
    );
    let free = HashSet::<String>::from_iter(transaction.run(insert).await?.column("look")?);
    match looks.iter().find(|(look, ..)| alike == LookAlike::Refused && !free.contains(look)) {
        Some((.., name)) => Err(Denial::NameTaken(name.to_string()).into()),
        None => Ok(()),
    }
}

pub(super) async fn unindex(transaction: &mut Transaction, player: PlayerId) -> Result<()> {
    transaction.run(sql!("DELETE FROM name_keys WHERE player_id = ?", player)).await?;
    transaction.run(sql!("DELETE FROM name_looks WHERE player_id = ?", player)).await.map(drop)
}

impl Directory {
    /// Whoever has this name, or else the one member who has it but for accents.
    pub async fn account_meant(&self, name: &Name) -> Result<Option<Account>> {
        if let Some(account) = self.account_named(name).await? {
            return Ok(Some(account));
        }
        let select = sql!(
            "SELECT {ACCOUNT} FROM name_keys JOIN accounts ON id = player_id
             WHERE search_key = ? AND whole = 1 LIMIT {MAX_FOUND}",
            unaccented(name.as_str())
        );
        Ok(name.meant(self.db.read(select).await?.all(read_account)?, |account| &account.name))
    }

    /// The first members who have a word in their name from which it starts so.
    pub async fn search_members(&self, text: &str) -> Result<Vec<PlayerId>> {
        let start = unaccented(text).replace('\0', "");
        let select = sql!(
            "SELECT player_id FROM name_keys WHERE search_key >= ? AND search_key < ? AND whole >= ?
             ORDER BY search_key LIMIT {MAX_FOUND}",
            &*start,
            format!("{start}{}", char::MAX),
            start.is_empty()
        );
        let mut seen = HashSet::new();
        Ok(self.db.read(select).await?.column("player_id")?.into_iter().filter(|&id| seen.insert(id)).collect())
    }

    /// Indexes some of the members after this id whom an older release has made. Gives the id to go on after.
    pub async fn index_names(&self, after: &str) -> Result<Option<String>> {
        let select = sql!(
            "SELECT id, kind, (SELECT COUNT(*) FROM name_keys WHERE player_id = id) AS count FROM players
             WHERE id > ? ORDER BY id LIMIT {MAX_ROWS}",
            after
        );
        let page = self.db.read(select).await?;
        let lacking =
            page.all(|row| Ok((row.parse("id")?, row.get::<&str>("kind")? == "member" && !row.flag("count")?)))?;
        let lacking = Vec::<PlayerId>::from_iter(lacking.into_iter().filter_map(|(id, lacks)| lacks.then_some(id)));
        for some in lacking.chunks(INDEXED_AT_ONCE) {
            let mut transaction = self.db.begin().await?;
            lock_players(&mut transaction, some).await?;
            let select =
                sql!("SELECT id, name FROM accounts WHERE id IN ? AND admission <> 'closed'", Value::list(some));
            let read =
                transaction.run(select).await?.all(|row| Ok((row.parse("id")?, row.parse::<Name>("name").ok())))?;
            let names = Vec::from_iter(read.iter().filter_map(|(id, name)| Some((*id, name.as_ref()?))));
            index(&mut transaction, &names, LookAlike::Allowed).await?;
            transaction.commit().await?;
        }
        page.get(MAX_ROWS - 1).map(|last| last.get("id")).transpose()
    }
}
