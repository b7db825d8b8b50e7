-- When a gateway last said that it cannot reach the shard of this name, although it reaches others.
CREATE TABLE complaints (
    shard TEXT PRIMARY KEY,
    at    BIGINT NOT NULL
);
