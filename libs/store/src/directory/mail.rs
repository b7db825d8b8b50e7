//! Players' addresses, and the mail that waits to be sent to them.

use flagfall_game::{GameId, Moment, PlayerId};

use super::{
    account_row::lock_players,
    handle::Directory,
    passwords::replace_password,
    tickets::{self, Purpose, Ticket},
    token_hash::TokenHash,
};
use crate::sql::{NOW, Result, Rows, Sql, Value, check_room, sql};

/// Of one kind and for one account, while they are valid. So nobody can be flooded through the site.
const MAX_OPEN_LINKS: usize = 3;
/// Of those that share an address.
const MAX_RECOVERED: usize = 10;
const SENT_AT_ONCE: usize = 10;
const NOTICED_AT_ONCE: usize = 100;
/// Longer than a batch can take, so that no two processes send one mail.
const CLAIMED_MS: u32 = 300_000;
const MAX_TRIES: u32 = 12;

const INSERT: &str = "INSERT INTO outbox (player_id, kind, game_id, address, tries, due_at)";
const KEY: &str = "player_id = ? AND kind = ? AND game_id = ? AND address = ?";

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum MailKind {
    Confirm,
    Recover,
    Move,
}

#[derive(Debug, Clone)]
pub struct Mail {
    pub player: PlayerId,
    pub kind: MailKind,
    /// The game's id, or nothing.
    pub game: String,
    pub address: String,
    /// With this one.
    pub tries: u32,
}

fn keyed(verb: &str, mail: &Mail) -> Sql {
    sql!("{verb} FROM outbox WHERE {KEY}", mail.player, Value::word(mail.kind), &*mail.game, &*mail.address)
}

fn open_links(purpose: &str, player: &str) -> String {
    format!(
        "SELECT COUNT(*) AS count FROM tickets WHERE player_id = {player} AND purpose = '{purpose}' AND expires_at > {NOW}"
    )
}

impl Directory {
    /// Queues the mail whose link makes this the player's address.
    pub async fn propose_address(&self, player: PlayerId, address: &str) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        let open = open_links("confirm", "?");
        check_room(transaction.run(sql!("{open}", player)).await?.count()?, MAX_OPEN_LINKS, "unopened links in a day")?;
        let queue = sql!(
            "{INSERT} VALUES (?, 'confirm', '', ?, 0, {NOW}) ON CONFLICT (player_id, kind, game_id)
             DO UPDATE SET address = excluded.address, tries = 0, due_at = excluded.due_at",
            player,
            address
        );
        transaction.run(queue).await?;
        transaction.commit().await
    }

    pub async fn confirm_address(&self, ticket: &TokenHash) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        let (player, address) = tickets::take_players(&mut transaction, ticket, Purpose::Confirm).await?;
        let upsert = sql!(
            "INSERT INTO addresses (player_id, address, lowered, notify) VALUES (?, ?, ?, 1)
             ON CONFLICT (player_id) DO UPDATE SET address = excluded.address, lowered = excluded.lowered",
            player,
            &*address,
            address.to_lowercase()
        );
        transaction.run(upsert).await?;
        tickets::void(&mut transaction, player).await?;
        transaction.commit().await
    }

    pub async fn remove_address(&self, player: PlayerId) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        lock_players(&mut transaction, &[player]).await?;
        transaction.run(sql!("DELETE FROM addresses WHERE player_id = ?", player)).await?;
        tickets::void(&mut transaction, player).await?;
        transaction.commit().await
    }

    pub async fn set_notify(&self, player: PlayerId, notify: bool) -> Result<()> {
        self.db.write(sql!("UPDATE addresses SET notify = ? WHERE player_id = ?", notify, player)).await.map(drop)
    }

    /// Queues a link for this player, and for those who have this address.
    pub async fn queue_recovery(&self, player: Option<PlayerId>, address: &str) -> Result<()> {
        let open = open_links("recover", "accounts.id");
        let queue = sql!(
            "{INSERT} SELECT id, 'recover', '', address, 0, {NOW} FROM addresses JOIN accounts ON id = player_id
             WHERE (player_id = ? OR lowered = ?) AND admission = 'admitted' AND ({open}) < {MAX_OPEN_LINKS}
             LIMIT {MAX_RECOVERED} ON CONFLICT DO NOTHING",
            player,
            address.to_lowercase().replace('\0', "")
        );
        self.db.write(queue).await.map(drop)
    }

    /// Gives whose password it was, and the tokens that this revoked.
    pub async fn recover(&self, ticket: &TokenHash, password_hash: &str) -> Result<(PlayerId, Vec<TokenHash>)> {
        let mut transaction = self.db.begin().await?;
        let (player, _) = tickets::take_players(&mut transaction, ticket, Purpose::Recover).await?;
        let revoked = replace_password(&mut transaction, player, password_hash).await?;
        transaction.commit().await.map(|()| (player, revoked))
    }

    /// Some mail that is due, which no other process gets for a while.
    pub async fn claim_mail(&self) -> Result<Vec<Mail>> {
        let due = "SELECT player_id, kind, game_id FROM outbox WHERE due_at <= ?";
        let now = self.db.now().await?;
        if self.db.read(sql!("{due} LIMIT 1", now)).await?.is_empty() {
            return Ok(Vec::new());
        }
        let claim = sql!(
            "UPDATE outbox SET due_at = ?, tries = tries + 1
             WHERE (player_id, kind, game_id) IN ({due} ORDER BY due_at LIMIT {SENT_AT_ONCE} FOR UPDATE SKIP LOCKED)
             RETURNING player_id, kind, game_id, address, tries",
            now + CLAIMED_MS,
            now
        );
        self.db.write(claim).await?.all(|row| {
            Ok(Mail {
                player: row.parse("player_id")?,
                kind: row.parse("kind")?,
                game: row.get("game_id")?,
                address: row.get("address")?,
                tries: row.int("tries")?,
            })
        })
    }

    /// Makes a claimed mail's link valid. Says whether the mail is still wanted: a new password or address voids it.
    pub async fn issue_link(&self, mail: &Mail, hash: &TokenHash, purpose: Purpose) -> Result<bool> {
        let mut transaction = self.db.begin().await?;
        lock_players(&mut transaction, &[mail.player]).await?;
        let is_wanted = !transaction.run(keyed("SELECT tries", mail)).await?.is_empty();
        if is_wanted {
            let ticket = Ticket { player: Some(mail.player), detail: mail.address.clone() };
            transaction.run(tickets::insert(hash, purpose, ticket)).await?;
        }
        transaction.commit().await.map(|()| is_wanted)
    }

    pub async fn forget_mail(&self, mail: &Mail) -> Result<()> {
        self.db.write(keyed("DELETE", mail)).await.map(drop)
    }

    /// Each wait is twice the last, from 2 s, so that it is given up after about an hour.
    pub async fn put_mail_off(&self, mail: &Mail) -> Result<()> {
        if mail.tries >= MAX_TRIES {
            return self.forget_mail(mail).await;
        }
        let update = sql!(
            "UPDATE outbox SET due_at = {NOW} + ? WHERE {KEY}",
            1_000_u32 << mail.tries,
            mail.player,
            Value::word(mail.kind),
            &*mail.game,
            &*mail.address
        );
        self.db.write(update).await.map(drop)
    }

    /// Some correspondence games that have changed, in which someone wants to be told of moves. Each has its deadline.
    pub async fn unnoticed_turns(&self) -> Result<Vec<(GameId, Moment)>> {
        let select = sql!(
            "SELECT id, due_at FROM turns JOIN games ON id = game_id
             WHERE NOT EXISTS (SELECT 1 FROM noticed_turns AS noticed WHERE noticed.game_id = id AND noticed.due_at = turns.due_at)
                 AND EXISTS (SELECT 1 FROM addresses WHERE player_id IN (white_id, black_id) AND notify = 1)
             LIMIT {NOTICED_AT_ONCE}"
        );
        self.db.read(select).await?.all(|row| Ok((row.parse("id")?, row.moment("due_at")?)))
    }

    /// Queues a mail to the player who is to move, if this ply is new, they want that, and they are not here.
    pub async fn notice_turn(&self, game: GameId, due_at: Moment, plies: usize, mover: Option<PlayerId>) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        let note = sql!(
            "INSERT INTO noticed_turns (game_id, due_at, plies) SELECT game_id, ?, ? FROM turns WHERE game_id = ?
             ON CONFLICT (game_id) DO UPDATE SET plies = excluded.plies WHERE noticed_turns.plies <> excluded.plies
             RETURNING game_id",
            due_at,
            plies,
            game
        );
        if !transaction.run(note).await?.is_empty() && plies > 0 {
            let queue = sql!(
                "{INSERT} SELECT player_id, 'move', ?, address, 0, {NOW} FROM addresses WHERE player_id = ? AND notify = 1
                     AND NOT EXISTS (SELECT 1 FROM presence WHERE presence.player_id = addresses.player_id)
                 ON CONFLICT DO NOTHING",
                game, mover
            );
            transaction.run(queue).await?;
        }
        transaction.run(sql!("UPDATE noticed_turns SET due_at = ? WHERE game_id = ?", due_at, game)).await?;
        transaction.commit().await
    }
}
