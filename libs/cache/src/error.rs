//! Why the cache could not answer.

#[derive(Debug, thiserror::Error)]
#[error("Redis: {0}")]
pub struct CacheError(#[from] redis::RedisError);

pub type Result<T> = std::result::Result<T, CacheError>;
