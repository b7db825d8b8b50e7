-- The finished games that wait for an analyst.
CREATE TABLE analysis_jobs (
    game_id  id_text PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    priority BIGINT  NOT NULL, -- 0 reported, 1 of an event, 2 a sample
    due_at   BIGINT  NOT NULL, -- while an analyst has it, when its lease ends
    tries    BIGINT  NOT NULL
);
CREATE INDEX analysis_jobs_in_order ON analysis_jobs (priority, due_at);

-- One side of one game. Both texts are JSON.
CREATE TABLE analyses (
    game_id    id_text NOT NULL REFERENCES games ON DELETE CASCADE,
    player_id  id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    created_at BIGINT  NOT NULL, -- the game's
    evidence   TEXT    NOT NULL,
    moves      TEXT    NOT NULL,
    PRIMARY KEY (game_id, player_id)
);
CREATE INDEX analyses_by_player ON analyses (player_id, created_at);

CREATE TABLE focus_losses (
    player_id id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    game_id   id_text NOT NULL,
    ply       BIGINT  NOT NULL,
    at        BIGINT  NOT NULL,
    PRIMARY KEY (player_id, game_id, ply)
) /* WITHOUT ROWID */;

-- What a player has done in one game that counts against them if they keep doing it. It is kept for a week.
CREATE TABLE incidents (
    player_id id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    kind      TEXT    NOT NULL,
    game_id   id_text NOT NULL,
    other_id  id_text NOT NULL, -- whom a quick loss was to, and otherwise empty
    at        BIGINT  NOT NULL,
    PRIMARY KEY (player_id, kind, game_id)
);

CREATE TABLE cases (
    player_id id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    kind      TEXT    NOT NULL,
    opened_at BIGINT  NOT NULL,
    closed_at BIGINT, -- only later games can open it again
    PRIMARY KEY (player_id, kind)
);
CREATE INDEX cases_open ON cases (opened_at) WHERE closed_at IS NULL;

CREATE TABLE queue_holds (
    player_id id_text PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    ends_at   BIGINT  NOT NULL
);

CREATE TABLE puzzles (
    id        id_text PRIMARY KEY,
    fen       TEXT    NOT NULL,
    moves     TEXT    NOT NULL,
    rating    BIGINT  NOT NULL,
    deviation BIGINT  NOT NULL,
    band      BIGINT  NOT NULL, -- its rating in fifties, so that a file in the order of its ids fills few pages at a time
    themes    BIGINT  NOT NULL, -- a bit for each
    plays     BIGINT  NOT NULL
) /* WITHOUT ROWID */;
CREATE INDEX puzzles_by_band ON puzzles (band, id, themes);

CREATE TABLE puzzle_sources (
    puzzle_id id_text NOT NULL REFERENCES puzzles ON DELETE CASCADE,
    game_id   id_text NOT NULL REFERENCES games ON DELETE CASCADE,
    plies     BIGINT  NOT NULL,
    PRIMARY KEY (puzzle_id, game_id)
);
CREATE INDEX puzzle_sources_by_game ON puzzle_sources (game_id);

CREATE TABLE daily_puzzles (
    day       BIGINT  PRIMARY KEY, -- since the Unix epoch
    puzzle_id id_text NOT NULL
);

-- Only a player's first at each.
CREATE TABLE puzzle_attempts (
    player_id id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    puzzle_id id_text NOT NULL,
    at        BIGINT  NOT NULL,
    solved    BIGINT  NOT NULL,
    PRIMARY KEY (player_id, puzzle_id)
) /* WITHOUT ROWID */;

CREATE TABLE puzzle_records (
    player_id   id_text          PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    rating      DOUBLE PRECISION NOT NULL,
    deviation   DOUBLE PRECISION NOT NULL,
    volatility  DOUBLE PRECISION NOT NULL,
    attempts    BIGINT           NOT NULL,
    streak      BIGINT           NOT NULL,
    best_streak BIGINT           NOT NULL,
    updated_at  BIGINT           NOT NULL
);
