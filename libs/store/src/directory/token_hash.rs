//! All that is stored of a token, or of any other secret that the site has made up.

use sha2::{Digest, Sha256};

use crate::sql::{Result, Row, Value};

/// Also a personal token's public id: nothing leads back from it to the token.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct TokenHash(pub String);

impl TokenHash {
    /// A token is long and random, so a fast hash is enough.
    pub fn of(token: &str) -> Self {
        Self(format!("{:x}", Sha256::digest(token)))
    }
}

impl From<&TokenHash> for Value {
    fn from(hash: &TokenHash) -> Self {
        hash.0.as_str().into()
    }
}

pub(super) fn read_hash(row: &Row) -> Result<TokenHash> {
    row.get("hash").map(TokenHash)
}
