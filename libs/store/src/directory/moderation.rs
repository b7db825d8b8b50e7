//! What staff do to accounts.

use flagfall_game::{Moment, PlayerId};
use flagfall_model::{Admission, Name, StaffRole};

use super::{
    audit::NewAuditEntry,
    handle::Directory,
    names::LookAlike,
    passwords::replace_password,
    players::{self, mark},
    queue::cancel_waiting,
    roles, second_factors,
    token_hash::TokenHash,
    tokens::revoke_all,
    tournaments::lock_entered,
};
use crate::sql::{Database, Denial, MAX_ROWS, NOW, Result, Rows, Transaction, Value, sql};

/// Its name is its action in the audit log.
#[derive(Debug, Clone, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum ModerationAction {
    Ban {
        until: Option<Moment>,
    },
    Unban,
    Mute {
        until: Option<Moment>,
    },
    Unmute,
    /// The player is shown the reason.
    Warn,
    Rename(Name),
    ResetPassword {
        hash: String,
    },
    RemoveSecondFactor,
    SetRoles(Vec<StaffRole>),
}

/// Who acts on an account, and why.
#[derive(Debug, Clone, Default)]
pub struct Warrant {
    /// `None` for the admin token.
    pub actor: Option<PlayerId>,
    /// Otherwise an organiser could give an admin a new password.
    pub spares_staff: bool,
    pub reason: String,
}

impl Warrant {
    pub(crate) fn entry(&self, action: &'static str, player: PlayerId) -> NewAuditEntry {
        NewAuditEntry { actor: self.actor, player: Some(player), ..NewAuditEntry::new(action, &*self.reason) }
    }
}

/// Leaves no way for a game of theirs to begin.
pub(crate) async fn shut_out(transaction: &mut Transaction, player: PlayerId, admission: Admission) -> Result<()> {
    transaction.run(mark(player, "admission", Value::word(admission))).await?;
    let cancel = sql!(
        "UPDATE challenges SET status = 'cancelled'
         WHERE (challenger_id = ? OR opponent_id = ?) AND status = 'open' AND expires_at > {NOW}",
        player,
        player
    );
    transaction.run(cancel).await?;
    cancel_waiting(transaction, &[player]).await
}

pub(crate) async fn begin_moderation(db: &Database, player: PlayerId, warrant: &Warrant) -> Result<Transaction> {
    let mut transaction = db.begin().await?;
    lock_entered(&mut transaction, player).await?;
    // A login waits for this lock, so its token is either revoked here or refused.
    transaction.run(sql!("SELECT id FROM players WHERE id = ? FOR UPDATE", player)).await?;
    let select = sql!(
        "SELECT name, admission, (SELECT COUNT(*) FROM roles WHERE player_id = id) AS roles FROM accounts WHERE id = ?",
        player
    );
    for row in transaction.run(select).await? {
        if row.parse::<Admission>("admission")? == Admission::Closed {
            return Err(Denial::NotAdmitted(row.get("name")?).into());
        } else if warrant.spares_staff && row.flag("roles")? {
            return Err(Denial::IsStaff(row.get("name")?).into());
        }
    }
    Ok(transaction)
}

/// Sets when a ban or a mute ends, in place of any earlier time.
async fn set_end(transaction: &mut Transaction, player: PlayerId, kind: &str, until: Option<Moment>) -> Result<()> {
    transaction.run(sql!("DELETE FROM sanctions WHERE player_id = ? AND kind = ?", player, kind)).await?;
    if until.is_some() {
        transaction
            .run(sql!("INSERT INTO sanctions (player_id, kind, ends_at) VALUES (?, ?, ?)", player, kind, until))
            .await?;
    }
    Ok(())
}

/// Gives the tokens that this revoked.
async fn take(
    transaction: &mut Transaction,
    player: PlayerId,
    action: &ModerationAction,
    reason: &str,
) -> Result<Vec<TokenHash>> {
    match action {
        ModerationAction::Ban { until } => {
            shut_out(transaction, player, Admission::Banned).await?;
            set_end(transaction, player, "ban", *until).await?;
            return revoke_all(transaction, player).await;
        }
        ModerationAction::ResetPassword { hash } => {
            // Whoever knew the old password may have given their own.
            transaction.run(sql!("DELETE FROM addresses WHERE player_id = ?", player)).await?;
            return replace_password(transaction, player, hash).await;
        }
        ModerationAction::Unban => {
            transaction.run(mark(player, "admission", Value::word(Admission::Admitted))).await?;
            set_end(transaction, player, "ban", None).await
        }
        ModerationAction::Mute { until } => {
            transaction.run(mark(player, "muted", true)).await?;
            set_end(transaction, player, "mute", *until).await
        }
        ModerationAction::Unmute => {
            transaction.run(mark(player, "muted", false)).await?;
            set_end(transaction, player, "mute", None).await
        }
        ModerationAction::Warn => {
            let insert = "INSERT INTO warnings (player_id, at, text, dismissed)";
            transaction
                .run(sql!("{insert} VALUES (?, {NOW}, ?, 0) ON CONFLICT DO NOTHING", player, reason))
                .await
                .map(drop)
        }
        ModerationAction::Rename(name) => {
            let keep = "INSERT INTO former_names (player_id, name) SELECT id, name FROM players WHERE id = ?";
            transaction.run(sql!("{keep} ON CONFLICT DO NOTHING", player)).await?;
            players::rename(transaction, player, name, LookAlike::Allowed).await
        }
        ModerationAction::RemoveSecondFactor => transaction.run(second_factors::remove(player)).await.map(drop),
        ModerationAction::SetRoles(new) => roles::set(transaction, player, new, false).await,
    }?;
    Ok(Vec::new())
}

impl Directory {
    /// Takes the action and logs it, in one transaction. Gives the tokens that this revoked.
    pub async fn moderate(
        &self,
        player: PlayerId,
        action: &ModerationAction,
        warrant: &Warrant,
    ) -> Result<Vec<TokenHash>> {
        let mut transaction = begin_moderation(&self.db, player, warrant).await?;
        let revoked = take(&mut transaction, player, action, &warrant.reason).await?;
        transaction.commit_with(Some(warrant.entry(action.into(), player))).await.map(|()| revoked)
    }

    pub async fn end_sanctions(&self, now: Moment) -> Result<()> {
        let due = "SELECT player_id, kind FROM sanctions JOIN marks USING (player_id)
            WHERE admission <> 'closed' AND ends_at <= ?";
        let warrant = Warrant { reason: "its time was up".into(), ..Warrant::default() };
        for player in self.db.read(sql!("{due} LIMIT 100", now)).await?.column("player_id")? {
            let mut transaction = begin_moderation(&self.db, player, &warrant).await?;
            // A moderator may just have changed it.
            for kind in transaction.run(sql!("{due} AND player_id = ?", now, player)).await?.column::<String>("kind")? {
                let action = if kind == "ban" { ModerationAction::Unban } else { ModerationAction::Unmute };
                take(&mut transaction, player, &action, "").await?;
                transaction.audit(warrant.entry(action.into(), player)).await?;
            }
            transaction.commit().await?;
        }
        Ok(())
    }

    pub async fn dismiss_warnings(&self, player: PlayerId) -> Result<()> {
        self.db.write(sql!("UPDATE warnings SET dismissed = 1 WHERE player_id = ?", player)).await.map(drop)
    }

    pub async fn is_muted(&self, player: PlayerId) -> Result<bool> {
        Ok(!self.db.read(sql!("SELECT muted FROM marks WHERE player_id = ? AND muted = 1", player)).await?.is_empty())
    }

    /// A page of members and bots in the order of their names, and the cursor of the next if there may be one.
    pub async fn members(&self, after: &str) -> Result<(Vec<PlayerId>, Option<String>)> {
        let select = sql!(
            "SELECT id, folded_name FROM accounts WHERE folded_name > ? AND kind = 'member' AND admission <> 'closed'
             ORDER BY folded_name LIMIT {MAX_ROWS}",
            after
        );
        let rows = self.db.read(select).await?;
        let next = rows.get(MAX_ROWS - 1).map(|last| last.get("folded_name")).transpose()?;
        Ok((rows.column("id")?, next))
    }
}
