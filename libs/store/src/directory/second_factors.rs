//! Authenticator apps' secrets, and the recovery codes that stand in for them.

use flagfall_game::PlayerId;

use super::{
    handle::Directory,
    token_hash::TokenHash,
    tokens::{SignOut, revoke_others},
};
use crate::sql::{Result, Rows, Sql, Value, sql, values};

pub struct SecondFactor {
    pub secret: Vec<u8>,
    pub is_confirmed: bool,
}

pub(super) fn remove(player: PlayerId) -> Sql {
    sql!("DELETE FROM second_factors WHERE player_id = ?", player)
}

impl Directory {
    pub async fn second_factor(&self, player: PlayerId) -> Result<Option<SecondFactor>> {
        let rows =
            self.db.read(sql!("SELECT secret, used_step FROM second_factors WHERE player_id = ?", player)).await?;
        rows.one(|row| {
            Ok(SecondFactor { secret: row.get("secret")?, is_confirmed: row.maybe_int::<i64>("used_step")?.is_some() })
        })
    }

    /// Says whether it was stored, which it is not in place of a confirmed one.
    pub async fn propose_second_factor(&self, player: PlayerId, secret: &[u8]) -> Result<bool> {
        let upsert = sql!(
            "INSERT INTO second_factors (player_id, secret) VALUES (?, ?) ON CONFLICT (player_id)
             DO UPDATE SET secret = excluded.secret WHERE second_factors.used_step IS NULL RETURNING player_id",
            player,
            Value::Blob(secret.into())
        );
        Ok(!self.db.write(upsert).await?.is_empty())
    }

    /// Signs out every device but `keep`, since none of them has shown a code, and gives their tokens. `None` if this
    /// is not the secret that waits.
    pub async fn confirm_second_factor(
        &self,
        player: PlayerId,
        (secret, step): (&[u8], u64),
        recovery_codes: &[TokenHash],
        keep: &TokenHash,
    ) -> Result<Option<Vec<TokenHash>>> {
        let mut transaction = self.db.begin().await?;
        let confirm = sql!(
            "UPDATE second_factors SET used_step = ? WHERE player_id = ? AND secret = ? AND used_step IS NULL RETURNING player_id",
            step.cast_signed(),
            player,
            Value::Blob(secret.into())
        );
        if transaction.run(confirm).await?.is_empty() {
            return Ok(None);
        }
        let codes = Value::rows(recovery_codes.iter().map(|hash| values![player, hash]));
        transaction.run(sql!("INSERT INTO recovery_codes (player_id, hash) VALUES ?", codes)).await?;
        let revoked = revoke_others(&mut transaction, player, keep, SignOut::Devices).await?;
        transaction.commit().await.map(|()| Some(revoked))
    }

    /// Says whether no code of this step or a later one had been taken.
    pub async fn use_step(&self, player: PlayerId, step: u64) -> Result<bool> {
        let step = step.cast_signed();
        let update =
            "UPDATE second_factors SET used_step = ? WHERE player_id = ? AND used_step < ? RETURNING player_id";
        Ok(!self.db.write(sql!("{update}", step, player, step)).await?.is_empty())
    }

    /// Says whether the player had it.
    pub async fn use_recovery_code(&self, player: PlayerId, code: &TokenHash) -> Result<bool> {
        let delete = sql!("DELETE FROM recovery_codes WHERE player_id = ? AND hash = ? RETURNING hash", player, code);
        Ok(!self.db.write(delete).await?.is_empty())
    }

    pub async fn remove_second_factor(&self, player: PlayerId) -> Result<()> {
        self.db.write(remove(player)).await.map(drop)
    }
}
