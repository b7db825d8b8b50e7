-- What a seek asks of its opponent and its colour. It holds only while that entry is the player's latest.
CREATE TABLE entry_wishes (
    owner_id   id_text PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    entry_id   id_text NOT NULL,
    rating_min BIGINT,
    rating_max BIGINT,
    color      TEXT
);

-- Which gateway holds each open stream of a timed game. A row that outlives its gateway tells of a crash.
CREATE TABLE game_streams (
    player_id  id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    device     BIGINT  NOT NULL,
    game_id    id_text NOT NULL,
    process_id TEXT    NOT NULL,
    opened_at  BIGINT  NOT NULL,
    PRIMARY KEY (player_id, device, game_id)
);

-- A token that has no row here has every scope.
CREATE TABLE token_scopes (
    token_hash id_text PRIMARY KEY REFERENCES tokens ON DELETE CASCADE,
    scopes     TEXT    NOT NULL -- separated by commas
);
