//! Secrets that work once and not for long. Only their hashes are stored.

use flagfall_game::PlayerId;

use super::{account_row::lock_players, handle::Directory, token_hash::TokenHash};
use crate::sql::{Denial, NOW, Result, Row, Rows, Sql, Transaction, Value, sql};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Purpose {
    Setup,
    Confirm,
    Recover,
    /// A browser has left for the provider.
    Visit,
    /// It has come back, and the second factor is still to come.
    Code,
}

impl Purpose {
    fn lasts_ms(self) -> u32 {
        60_000
            * match self {
                Self::Setup | Self::Confirm => 24 * 60,
                Self::Recover => 60,
                Self::Visit => 15,
                Self::Code => 5,
            }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Ticket {
    pub player: Option<PlayerId>,
    pub detail: String,
}

const VALID: &str = "hash = ? AND purpose = ? AND expires_at > {now}";

pub(super) fn insert(hash: &TokenHash, purpose: Purpose, Ticket { player, detail }: Ticket) -> Sql {
    sql!(
        "INSERT INTO tickets (hash, purpose, player_id, detail, expires_at) VALUES (?, ?, ?, ?, {NOW} + ?)",
        hash,
        Value::word(purpose),
        player,
        detail,
        purpose.lasts_ms()
    )
}

fn select(hash: &TokenHash, purpose: Purpose) -> Sql {
    sql!("SELECT player_id, detail FROM tickets WHERE {VALID}", hash, Value::word(purpose))
}

fn found(rows: Vec<Row>) -> Result<Ticket> {
    let ticket = rows.one(|row| Ok(Ticket { player: row.maybe_parse("player_id")?, detail: row.get("detail")? }))?;
    Ok(ticket.ok_or(Denial::DeadTicket)?)
}

pub(super) async fn take(transaction: &mut Transaction, hash: &TokenHash, purpose: Purpose) -> Result<Ticket> {
    let delete = sql!("DELETE FROM tickets WHERE {VALID} RETURNING player_id, detail", hash, Value::word(purpose));
    found(transaction.run(delete).await?)
}

/// Locks its player first, as all do who void a player's tickets. Gives them, and its detail.
pub(super) async fn take_players(
    transaction: &mut Transaction,
    hash: &TokenHash,
    purpose: Purpose,
) -> Result<(PlayerId, String)> {
    let player = found(transaction.run(select(hash, purpose)).await?)?.player.ok_or(Denial::DeadTicket)?;
    lock_players(transaction, &[player]).await?;
    Ok((player, take(transaction, hash, purpose).await?.detail))
}

/// For when the account's password or address changes: what was begun with the old one ends.
pub(super) async fn void(transaction: &mut Transaction, player: PlayerId) -> Result<()> {
    transaction.run(sql!("DELETE FROM outbox WHERE player_id = ?", player)).await?;
    transaction.run(sql!("DELETE FROM tickets WHERE player_id = ?", player)).await.map(drop)
}

impl Directory {
    pub async fn issue_ticket(&self, hash: &TokenHash, purpose: Purpose, ticket: Ticket) -> Result<()> {
        self.db.write(insert(hash, purpose, ticket)).await.map(drop)
    }

    /// It stays valid.
    pub async fn ticket(&self, hash: &TokenHash, purpose: Purpose) -> Result<Ticket> {
        found(self.db.read(select(hash, purpose)).await?)
    }

    pub async fn take_ticket(&self, hash: &TokenHash, purpose: Purpose) -> Result<Ticket> {
        let mut transaction = self.db.begin().await?;
        let ticket = take(&mut transaction, hash, purpose).await?;
        transaction.commit().await.map(|()| ticket)
    }

    pub async fn forget_expired_tickets(&self) -> Result<()> {
        self.db.write(sql!("DELETE FROM tickets WHERE expires_at <= {NOW}")).await.map(drop)
    }
}
