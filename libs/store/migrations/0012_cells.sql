-- A site of one cell has no row in any of these.

-- In the directory. The first cell has the id 0, and keeps its games in this database.
CREATE TABLE cells (
    id            BIGINT PRIMARY KEY,
    name          TEXT   NOT NULL UNIQUE,
    region        TEXT   NOT NULL,
    url           TEXT,
    database_url  TEXT UNIQUE,
    redis_url     TEXT   NOT NULL,
    kafka_brokers TEXT   NOT NULL,
    kafka_topic   TEXT   NOT NULL,
    draining      BIGINT NOT NULL,
    entered_at    BIGINT NOT NULL,
    copied_until  BIGINT NOT NULL -- it has every change to an account from before this
);

-- In the directory: the games that are not the first cell's.
CREATE TABLE placements (
    game_id      id_text PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    cell         BIGINT  NOT NULL REFERENCES cells,
    delivered_at BIGINT -- when the cell was known to have its setup
);
CREATE INDEX placements_by_cell ON placements (cell, delivered_at);

CREATE TABLE gateway_regions (
    process_id id_text PRIMARY KEY REFERENCES processes ON DELETE CASCADE,
    region     TEXT    NOT NULL
);

-- In a further cell's database: which cell that is.
CREATE TABLE cell_identity (
    id      BIGINT PRIMARY KEY,
    name    TEXT   NOT NULL,
    removed BIGINT NOT NULL
);

-- There too: when each recent game came, which may be long after it was made.
CREATE TABLE arrivals (
    at      BIGINT  NOT NULL,
    game_id id_text NOT NULL,
    PRIMARY KEY (at, game_id)
);

-- And as of when it has each account, in microseconds, so that a copy which was long on its way undoes no newer one.
CREATE TABLE account_copies (
    player_id id_text PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    read_at   BIGINT  NOT NULL
);
