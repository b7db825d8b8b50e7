//! Tokens. Only their hashes are stored, so a copy of the database signs nobody in.

use std::collections::HashMap;

use flagfall_game::{Moment, PlayerId};
use flagfall_model::{Account, TokenScope};

use super::{
    account_row::{ACCOUNT, lock_players, read_account},
    handle::Directory,
    token_hash::{TokenHash, read_hash},
};
use crate::sql::{NOW, Result, Row, Rows, Transaction, Value, check_room, sql};

const MAX_PERSONAL_TOKENS: usize = 20;

/// How many devices stay signed in. One more signs the oldest out.
const MAX_SESSIONS: usize = 50;

const SCOPES: &str = "(SELECT scopes FROM token_scopes WHERE token_hash = hash) AS scopes";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub hash: TokenHash,
    /// Only a personal API token has one.
    pub label: Option<String>,
    /// `None` if it is not limited.
    pub scopes: Option<Vec<TokenScope>>,
    pub created_at: Moment,
}

impl Token {
    /// Whether it is not limited, or has one of these.
    pub fn allows(&self, any_of: &[TokenScope]) -> bool {
        self.scopes.as_ref().is_none_or(|own| any_of.iter().any(|scope| own.contains(scope)))
    }
}

/// Which tokens a new password revokes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SignOut {
    Devices,
    /// Personal tokens too.
    Everything,
}

fn read_token(row: &Row) -> Result<Token> {
    // A later release's scope allows nothing in this one.
    let known = |names: &str| names.split(',').filter_map(|name| name.parse().ok()).collect();
    Ok(Token {
        hash: read_hash(row)?,
        label: row.get("label")?,
        scopes: row.get::<Option<&str>>("scopes")?.map(known),
        created_at: row.moment("token_created_at")?,
    })
}

pub(crate) async fn revoke_all(transaction: &mut Transaction, player: PlayerId) -> Result<Vec<TokenHash>> {
    revoke_others(transaction, player, &TokenHash(String::new()), SignOut::Everything).await
}

pub(super) async fn revoke_others(
    transaction: &mut Transaction,
    player: PlayerId,
    keep: &TokenHash,
    sign_out: SignOut,
) -> Result<Vec<TokenHash>> {
    let which = match sign_out {
        SignOut::Devices => "label IS NULL",
        SignOut::Everything => "true",
    };
    let revoke = sql!(
        "UPDATE tokens SET revoked_at = {NOW}
         WHERE player_id = ? AND {which} AND revoked_at IS NULL AND hash <> ? RETURNING hash",
        player,
        keep
    );
    transaction.run(revoke).await?.all(read_hash)
}

impl Directory {
    /// Those of these tokens that are valid, each with its account.
    pub async fn authenticate(&self, hashes: &[TokenHash]) -> Result<HashMap<TokenHash, (Token, Account)>> {
        let select = sql!(
            "SELECT {ACCOUNT}, hash, label, {SCOPES}, tokens.created_at AS token_created_at
             FROM tokens JOIN accounts ON id = player_id
             WHERE hash IN ? AND revoked_at IS NULL AND admission = 'admitted'",
            Value::list(hashes.iter().map(|hash| &hash.0))
        );
        let read = |row: &Row| Ok((read_hash(row)?, (read_token(row)?, read_account(row)?)));
        Ok(self.db.read(select).await?.all(read)?.into_iter().collect())
    }

    /// Signs a device in, unless the player is shut out, or the password has changed since it was checked against `password_hash`.
    pub async fn open_session(&self, player: PlayerId, password_hash: Option<&str>, token: &TokenHash) -> Result<bool> {
        let mut transaction = self.db.begin().await?;
        let check = sql!(
            "SELECT id FROM accounts WHERE id = ? AND admission = 'admitted' AND (? = 1 OR password_hash = ?)",
            player,
            password_hash.is_none(),
            password_hash
        );
        lock_players(&mut transaction, &[player]).await?;
        if transaction.run(check).await?.is_empty() {
            return Ok(false);
        }
        let sessions = "player_id = ? AND label IS NULL AND revoked_at IS NULL";
        let make_room = sql!(
            "UPDATE tokens SET revoked_at = {NOW} WHERE {sessions}
                 AND hash NOT IN (SELECT hash FROM tokens WHERE {sessions} ORDER BY created_at DESC LIMIT ?)",
            player,
            player,
            MAX_SESSIONS - 1
        );
        transaction.run(make_room).await?;
        let insert = sql!("INSERT INTO tokens (hash, player_id, created_at) VALUES (?, ?, {NOW})", token, player);
        transaction.run(insert).await?;
        transaction.commit().await.map(|()| true)
    }

    pub async fn add_personal_token(&self, player: PlayerId, token: &Token) -> Result<()> {
        let insert = sql!(
            "INSERT INTO tokens (hash, player_id, label, created_at) VALUES (?, ?, ?, ?)",
            &token.hash,
            player,
            token.label.as_deref(),
            token.created_at
        );
        let held = sql!(
            "SELECT COUNT(*) AS count FROM tokens WHERE player_id = ? AND label IS NOT NULL AND revoked_at IS NULL",
            player
        );
        let mut transaction = self.db.begin().await?;
        lock_players(&mut transaction, &[player]).await?;
        check_room(transaction.run(held).await?.count()?, MAX_PERSONAL_TOKENS, "tokens")?;
        transaction.run(insert).await?;
        if let Some(scopes) = &token.scopes {
            let limit = sql!(
                "INSERT INTO token_scopes (token_hash, scopes) VALUES (?, ?)",
                &token.hash,
                TokenScope::join(scopes, ",")
            );
            transaction.run(limit).await?;
        }
        transaction.commit().await
    }

    pub async fn personal_tokens(&self, player: PlayerId) -> Result<Vec<Token>> {
        let select = sql!(
            "SELECT hash, label, {SCOPES}, created_at AS token_created_at FROM tokens
             WHERE player_id = ? AND label IS NOT NULL AND revoked_at IS NULL ORDER BY created_at",
            player
        );
        self.db.read(select).await?.all(read_token)
    }

    /// Says whether the player had such a token.
    pub async fn revoke(&self, player: PlayerId, token: &TokenHash) -> Result<bool> {
        let update = sql!(
            "UPDATE tokens SET revoked_at = {NOW} WHERE hash = ? AND player_id = ? AND revoked_at IS NULL RETURNING hash",
            token,
            player
        );
        Ok(!self.db.write(update).await?.is_empty())
    }

    pub async fn revoked_since(&self, since: Moment) -> Result<Vec<(PlayerId, TokenHash)>> {
        let select = sql!("SELECT player_id, hash FROM tokens WHERE revoked_at >= ?", since);
        self.db.read(select).await?.all(|row| Ok((row.parse("player_id")?, read_hash(row)?)))
    }

    /// A revoked token is kept only until every gateway and every cell has seen that it is.
    pub async fn forget_revoked(&self, before: Moment) -> Result<()> {
        let delete = sql!(
            "DELETE FROM tokens WHERE revoked_at < ?
                 AND NOT EXISTS (SELECT 1 FROM cells WHERE id <> 0 AND copied_until <= revoked_at)",
            before
        );
        self.db.write(delete).await.map(drop)
    }
}
