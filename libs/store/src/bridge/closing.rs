//! Closing an account: all that tells who the player was goes, and their games stay.

use flagfall_game::PlayerId;
use flagfall_model::{Admission, without_name};

use super::handle::Bridge;
use crate::{
    cell::chat,
    directory::{
        TokenHash, Warrant,
        moderation::{begin_moderation, shut_out},
        names::unindex,
        tokens::revoke_all,
        tournaments::rename_entrant,
    },
    sql::{Database, Result, Rows, Sql, Transaction, Value, sql},
};

/// The tables whose rows are one player's alone.
const PERSONAL: [&str; 11] = [
    "addresses",
    "former_names",
    "identities",
    "memberships",
    "notes",
    "outbox",
    "roles",
    "sanctions",
    "second_factors",
    "tickets",
    "warnings",
];
const THEIR_GAMES: &str = "game_id IN (SELECT game_id FROM seats WHERE player_id = ?)";

/// A column in which others may have written a player's name.
struct Mentions {
    table: &'static str,
    key: &'static str,
    column: &'static str,
}

const CHAT: Mentions = Mentions { table: "chat", key: "game_id", column: "text" };
const REPORTS: Mentions = Mentions { table: "reports", key: "game_id", column: "text" };
const EARLIER_REPORTS: Mentions = Mentions { table: "earlier_reports", ..REPORTS };
const AUDIT_LOG: Mentions = Mentions { table: "audit_log", key: "at", column: "detail" };

/// Every name that the player has had, and what stands in their place.
struct Scrubbing<'a> {
    player: PlayerId,
    names: Vec<String>,
    anonymous: &'a str,
}

impl Scrubbing<'_> {
    fn clean(&self, text: &str) -> String {
        self.names.iter().fold(text.into(), |text, name| without_name(&text, name, self.anonymous))
    }

    fn in_their_games(&self) -> Sql {
        sql!("{THEIR_GAMES}", self.player)
    }

    /// It reads outside any transaction, because a long log takes a while and a transaction holds up SQLite's commits.
    async fn updates(&self, db: &Database, Mentions { table, key, column }: Mentions, among: Sql) -> Result<Vec<Sql>> {
        let text = format!("SELECT DISTINCT {key}, {column} FROM {table} WHERE {column} <> '' AND ({})", among.text);
        let rows = db.read(Sql { text, values: among.values }).await?;
        let updates = rows.all(|row| {
            let before: &str = row.get(column)?;
            let place = if key == "at" { Value::from(row.moment(key)?) } else { row.get::<String>(key)?.into() };
            let update =
                |after| sql!("UPDATE {table} SET {column} = ? WHERE {key} = ? AND {column} = ?", after, place, before);
            Ok(Some(self.clean(before)).filter(|after| after != before).map(update))
        });
        Ok(updates?.into_iter().flatten().collect())
    }

    async fn directory_updates(&self, db: &Database) -> Result<Vec<Sql>> {
        let mut updates = Vec::new();
        for mentions in [CHAT, REPORTS, EARLIER_REPORTS] {
            updates.extend(self.updates(db, mentions, self.in_their_games()).await?);
        }
        let mut entries = sql!("player_id = ? OR {THEIR_GAMES}", self.player, self.player);
        for name in &self.names {
            entries.text += " OR REPLACE(LOWER(detail), LOWER(?), '') <> LOWER(detail)";
            entries.values.push(name.as_str().into());
        }
        updates.extend(self.updates(db, AUDIT_LOG, entries).await?);
        Ok(updates)
    }
}

async fn anonymise(transaction: &mut Transaction, player: PlayerId, name: &str) -> Result<()> {
    // No folded name has a space, so none leads to this account again, and its old name is free.
    let rename = sql!(
        "UPDATE players SET name = ?, folded_name = ?, password_hash = NULL WHERE id = ?",
        name,
        format!("closed {player}"),
        player
    );
    let erase = chat::erase("player_id = ?");
    let unsay = sql!("{erase}", player);
    let part = |table| sql!("DELETE FROM {table} WHERE player_id = ? OR other_id = ?", player, player);
    let devices =
        sql!("DELETE FROM session_details WHERE token_hash IN (SELECT hash FROM tokens WHERE player_id = ?)", player);
    let labels = sql!("UPDATE tokens SET label = '' WHERE player_id = ? AND label IS NOT NULL", player);
    let personal = PERSONAL.map(|table| sql!("DELETE FROM {table} WHERE player_id = ?", player));
    for statement in [rename, unsay, devices, labels, part("friendships"), part("blocks")].into_iter().chain(personal) {
        transaction.run(statement).await?;
    }
    unindex(transaction, player).await?;
    rename_entrant(transaction, player, name).await
}

impl Bridge {
    /// Closes the account and logs that, in one transaction. Gives the tokens that this revoked.
    pub async fn close_account(&self, player: PlayerId, anonymous: &str, warrant: &Warrant) -> Result<Vec<TokenHash>> {
        let names = sql!(
            "SELECT name FROM players WHERE id = ? UNION SELECT name FROM former_names WHERE player_id = ?",
            player,
            player
        );
        let scrubbing = Scrubbing { player, names: self.db.read(names).await?.column("name")?, anonymous };
        for cell in self.cells.further() {
            let scrub = async {
                for update in scrubbing.updates(&cell.db, CHAT, scrubbing.in_their_games()).await? {
                    cell.db.write(update).await?;
                }
                Ok(())
            };
            let warn =
                |error| tracing::warn!(%error, "a closed account's name may stay in its opponents' chat in a cell");
            cell.unless_away(scrub).await.unwrap_or_else(warn);
        }
        let updates = scrubbing.directory_updates(&self.db).await?;

        let mut transaction = begin_moderation(&self.db, player, warrant).await?;
        shut_out(&mut transaction, player, Admission::Closed).await?;
        for update in updates {
            transaction.run(update).await?;
        }
        anonymise(&mut transaction, player, anonymous).await?;
        let revoked = revoke_all(&mut transaction, player).await?;
        let warrant = Warrant { reason: scrubbing.clean(&warrant.reason), ..warrant.clone() };
        transaction.commit_with(Some(warrant.entry("close", player))).await.map(|()| revoked)
    }
}
