-- Times are milliseconds since the Unix epoch, on the database's clock. Flags are 0 or 1.
-- SQLite runs this too, with the comments that name a table option taken as written.

CREATE TABLE players (
    id              id_text PRIMARY KEY,
    name            TEXT    NOT NULL,
    folded_name     id_text NOT NULL UNIQUE,
    kind            TEXT    NOT NULL, -- member, guest or synthetic
    password_hash   TEXT,
    initial_rating  BIGINT  NOT NULL,
    challenges_from TEXT    NOT NULL DEFAULT 'anyone',
    wins            BIGINT  NOT NULL DEFAULT 0,
    draws           BIGINT  NOT NULL DEFAULT 0,
    losses          BIGINT  NOT NULL DEFAULT 0,
    created_at      BIGINT  NOT NULL
);

CREATE TABLE tokens (
    hash       id_text PRIMARY KEY,
    player_id  id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    label      TEXT, -- only a personal API token has one
    created_at BIGINT  NOT NULL,
    revoked_at BIGINT
);
CREATE INDEX tokens_by_player ON tokens (player_id);
CREATE INDEX tokens_revoked ON tokens (revoked_at) WHERE revoked_at IS NOT NULL;

-- A row is a wish. Two players are friends when there is one each way.
CREATE TABLE friendships (
    player_id id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    other_id  id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (player_id, other_id)
);
CREATE INDEX friendships_by_other ON friendships (other_id);

CREATE TABLE blocks (
    player_id id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    other_id  id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (player_id, other_id)
);
CREATE INDEX blocks_by_other ON blocks (other_id);

CREATE TABLE ratings (
    player_id  id_text          NOT NULL REFERENCES players ON DELETE CASCADE,
    speed      TEXT             NOT NULL,
    rating     DOUBLE PRECISION NOT NULL,
    deviation  DOUBLE PRECISION NOT NULL,
    volatility DOUBLE PRECISION NOT NULL,
    games      BIGINT           NOT NULL,
    updated_at BIGINT           NOT NULL,
    PRIMARY KEY (player_id, speed)
);
CREATE INDEX ratings_by_update ON ratings (updated_at);

CREATE TABLE season_gains (
    player_id  id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    speed      TEXT    NOT NULL,
    season     TEXT    NOT NULL, -- a month in UTC, as 2026-12
    gain       BIGINT  NOT NULL,
    PRIMARY KEY (player_id, speed, season)
);

CREATE TABLE challenges (
    id                id_text PRIMARY KEY,
    challenger_id     id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    challenger_device BIGINT  NOT NULL,
    challenger_rating BIGINT  NOT NULL,
    opponent_id       id_text REFERENCES players ON DELETE CASCADE,
    base_ms           BIGINT,
    increment_ms      BIGINT,
    mode              TEXT    NOT NULL,
    color_choice      TEXT    NOT NULL,
    challenger_color  TEXT    NOT NULL,
    fen               TEXT,
    delay_s           BIGINT  NOT NULL,
    status            TEXT    NOT NULL, -- an open one is expired once its time has passed
    expires_at        BIGINT  NOT NULL
);
CREATE INDEX challenges_by_challenger ON challenges (challenger_id, expires_at);
CREATE INDEX challenges_by_opponent ON challenges (opponent_id, expires_at) WHERE opponent_id IS NOT NULL;

-- Each player's latest entry.
CREATE TABLE queue_entries (
    player_id     id_text PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    id            id_text NOT NULL,
    device        BIGINT  NOT NULL,
    base_ms       BIGINT  NOT NULL,
    increment_ms  BIGINT  NOT NULL,
    mode          TEXT    NOT NULL,
    synthetic     BIGINT  NOT NULL,
    slot          BIGINT  NOT NULL,
    region        TEXT    NOT NULL,
    rating        BIGINT  NOT NULL,
    whites        BIGINT  NOT NULL,
    last_opponent id_text,
    status        TEXT    NOT NULL,
    taken         BIGINT  NOT NULL, -- a matchmaker has it in memory
    game_id       id_text,
    joined_at     BIGINT  NOT NULL,
    seen_at       BIGINT  NOT NULL, -- of the request or departure that set expires_at
    expires_at    BIGINT  NOT NULL
);
CREATE INDEX queue_waiting ON queue_entries (expires_at) WHERE status = 'waiting';
CREATE INDEX queue_untaken ON queue_entries (slot) WHERE status = 'waiting' AND taken = 0;
CREATE INDEX queue_by_join ON queue_entries (joined_at);

CREATE TABLE games (
    id           id_text PRIMARY KEY,
    partition_id BIGINT  NOT NULL,
    white_id     id_text NOT NULL,
    white_rating BIGINT  NOT NULL,
    white_device BIGINT,
    black_id     id_text NOT NULL,
    black_rating BIGINT  NOT NULL,
    black_device BIGINT,
    base_ms      BIGINT,
    increment_ms BIGINT,
    mode         TEXT    NOT NULL,
    fen          TEXT,
    origin       TEXT    NOT NULL,
    delay_s      BIGINT  NOT NULL,
    tag          TEXT,
    board        BIGINT,
    listed       BIGINT  NOT NULL, -- neither player is synthetic
    created_at   BIGINT  NOT NULL,
    stage        BIGINT  NOT NULL DEFAULT 0, -- 0 running, 1 ended, 2 settled, 3 packed
    status       TEXT    NOT NULL DEFAULT 'active',
    rates        BIGINT  NOT NULL DEFAULT 0, -- its end changes ratings
    public_at    BIGINT, -- when non-players may know of its end
    white_change BIGINT,
    black_change BIGINT
);
CREATE INDEX games_by_creation ON games (created_at, id);
CREATE INDEX games_running_by_partition ON games (partition_id) WHERE stage = 0;
CREATE INDEX games_running_by_white ON games (white_id) WHERE stage = 0;
CREATE INDEX games_running_by_black ON games (black_id) WHERE stage = 0;
CREATE INDEX games_to_settle ON games (public_at) WHERE stage = 1;
CREATE INDEX games_to_pack ON games (public_at) WHERE stage = 2;
CREATE INDEX games_top ON games ((white_rating + black_rating)) WHERE stage < 2 AND listed = 1;
CREATE INDEX games_by_tag ON games (tag, created_at) WHERE tag IS NOT NULL;
CREATE INDEX games_tagged_by_creation ON games (created_at) WHERE tag IS NOT NULL;

-- Each player's games in order, and what each did to their rating.
CREATE TABLE seats (
    player_id    id_text NOT NULL,
    created_at   BIGINT  NOT NULL,
    game_id      id_text NOT NULL,
    rated_speed  TEXT,
    rated_at     BIGINT,
    rating_after BIGINT,
    PRIMARY KEY (player_id, created_at, game_id)
) /* WITHOUT ROWID */;

-- The log. It has no foreign key, because checking one would double the cost of a move.
CREATE TABLE events (
    game_id id_text NOT NULL,
    seq     BIGINT  NOT NULL,
    body    BYTEA   NOT NULL,
    PRIMARY KEY (game_id, seq)
) /* WITHOUT ROWID */;

CREATE TABLE packed_logs (
    game_id id_text PRIMARY KEY,
    body    BYTEA   NOT NULL
);

CREATE TABLE chat (
    game_id    id_text NOT NULL,
    line       BIGINT  NOT NULL,
    color      TEXT    NOT NULL,
    message_id TEXT    NOT NULL,
    text       TEXT    NOT NULL,
    at         BIGINT  NOT NULL,
    PRIMARY KEY (game_id, line)
);

-- One row for each run of a shard. Deleting it fences that run off.
CREATE TABLE shards (
    id           id_text PRIMARY KEY,
    name         TEXT    NOT NULL UNIQUE,
    address      TEXT    NOT NULL,
    leaving      BIGINT  NOT NULL,
    heartbeat_at BIGINT  NOT NULL,
    served_until BIGINT  NOT NULL -- if this run dies, its games are credited from here
);

CREATE TABLE partitions (
    id         BIGINT PRIMARY KEY,
    owner      id_text REFERENCES shards ON DELETE SET NULL,
    down_since BIGINT -- set until all its games have been credited
);
WITH RECURSIVE ids (id) AS (SELECT 0 UNION ALL SELECT id + 1 FROM ids WHERE id < 255)
INSERT INTO partitions (id) SELECT id FROM ids;

-- One row for each run of a gateway or a matchmaker.
CREATE TABLE processes (
    id           id_text PRIMARY KEY,
    role         TEXT    NOT NULL,
    heartbeat_at BIGINT  NOT NULL
);

-- Who has a socket, and where.
CREATE TABLE presence (
    player_id  id_text NOT NULL,
    process_id id_text NOT NULL REFERENCES processes ON DELETE CASCADE,
    PRIMARY KEY (player_id, process_id)
);
