-- These are new tables, not new columns: on Postgres, a new column breaks the `SELECT *` that a process of the release
-- before has prepared.

-- What sets a player apart. Most have no row.
CREATE TABLE marks (
    player_id  id_text PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    bot        BIGINT  NOT NULL DEFAULT 0,
    admission  TEXT    NOT NULL DEFAULT 'admitted', -- or banned, or closed
    muted      BIGINT  NOT NULL DEFAULT 0,
    changed_at BIGINT  NOT NULL
);
CREATE INDEX marks_by_change ON marks (changed_at);

CREATE VIEW accounts AS
SELECT players.*, COALESCE(bot, 0) AS bot, COALESCE(admission, 'admitted') AS admission, COALESCE(muted, 0) AS muted
FROM players LEFT JOIN marks ON marks.player_id = players.id;

CREATE TABLE reports (
    game_id  id_text NOT NULL REFERENCES games ON DELETE CASCADE,
    color    TEXT    NOT NULL, -- the side that reports the other
    reason   TEXT    NOT NULL,
    text     TEXT,
    at       BIGINT  NOT NULL,
    resolved BIGINT  NOT NULL,
    PRIMARY KEY (game_id, color)
);
CREATE INDEX reports_by_time ON reports (at);

-- It names players by id alone, so that a closed account is anonymous here too.
CREATE TABLE audit_log (
    at        BIGINT NOT NULL,
    nonce     BIGINT NOT NULL,
    action    TEXT   NOT NULL,
    player_id id_text,
    game_id   id_text,
    detail    TEXT   NOT NULL,
    PRIMARY KEY (at, nonce)
);

CREATE TABLE decline_reasons (
    challenge_id id_text PRIMARY KEY REFERENCES challenges ON DELETE CASCADE,
    reason       TEXT    NOT NULL
);

-- A Lichess client opened a game's stream while another device held the seat at this epoch.
CREATE TABLE seat_wishes (
    game_id id_text NOT NULL REFERENCES games ON DELETE CASCADE,
    device  BIGINT  NOT NULL,
    epoch   BIGINT  NOT NULL,
    PRIMARY KEY (game_id, device)
);
