-- These are new tables, not new columns, so that release 0.1.0's statements go on working during a rollout.

-- It has one row or none.
CREATE TABLE settings (
    id       BIGINT PRIMARY KEY,
    revision BIGINT NOT NULL,
    body     TEXT   NOT NULL -- JSON
);

-- When each job that only one process should do was last begun.
CREATE TABLE jobs (
    name     id_text PRIMARY KEY,
    begun_at BIGINT  NOT NULL
);

CREATE TABLE roles (
    player_id     id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    role          TEXT    NOT NULL,
    from_provider BIGINT  NOT NULL, -- each sign-in through the provider replaces these
    PRIMARY KEY (player_id, role, from_provider)
);

CREATE TABLE audit_actors (
    at       BIGINT  NOT NULL,
    nonce    BIGINT  NOT NULL,
    actor_id id_text NOT NULL,
    PRIMARY KEY (at, nonce),
    FOREIGN KEY (at, nonce) REFERENCES audit_log ON DELETE CASCADE
);
CREATE INDEX audit_by_player ON audit_log (player_id, at) WHERE player_id IS NOT NULL;

-- These two follow from members' names. A matchmaker adds those that are missing.
CREATE TABLE name_keys (
    search_key id_text NOT NULL, -- the unaccented name from one of its words on
    player_id  id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    whole      BIGINT  NOT NULL,
    PRIMARY KEY (search_key, player_id)
) /* WITHOUT ROWID */;
CREATE INDEX name_keys_by_player ON name_keys (player_id);

-- Of several members whose names look alike, only the first has the row.
CREATE TABLE name_looks (
    look      id_text PRIMARY KEY,
    player_id id_text NOT NULL REFERENCES players ON DELETE CASCADE
) /* WITHOUT ROWID */;
CREATE INDEX name_looks_by_player ON name_looks (player_id);

CREATE TABLE former_names (
    player_id id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    name      TEXT    NOT NULL,
    PRIMARY KEY (player_id, name)
);

CREATE TABLE member_groups (
    id   id_text PRIMARY KEY, -- its folded name
    name TEXT    NOT NULL
);

CREATE TABLE memberships (
    group_id  id_text NOT NULL REFERENCES member_groups ON DELETE CASCADE,
    player_id id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (group_id, player_id)
);
CREATE INDEX memberships_by_player ON memberships (player_id);

-- The bans and mutes that end by themselves.
CREATE TABLE sanctions (
    player_id id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    kind      TEXT    NOT NULL,
    ends_at   BIGINT  NOT NULL,
    PRIMARY KEY (player_id, kind)
);
CREATE INDEX sanctions_by_end ON sanctions (ends_at);

CREATE TABLE warnings (
    player_id id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    at        BIGINT  NOT NULL,
    text      TEXT    NOT NULL,
    dismissed BIGINT  NOT NULL,
    PRIMARY KEY (player_id, at)
);

CREATE TABLE refunds (
    game_id id_text PRIMARY KEY REFERENCES games ON DELETE CASCADE
);

-- No network address is stored, here or elsewhere.
CREATE TABLE session_details (
    token_hash    id_text PRIMARY KEY REFERENCES tokens ON DELETE CASCADE,
    agent         TEXT,
    seen_at       BIGINT NOT NULL,
    idle_limit_ms BIGINT,
    expires_at    BIGINT
);
CREATE INDEX sessions_by_expiry ON session_details (expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE second_factors (
    player_id id_text PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    secret    BYTEA   NOT NULL,
    used_step BIGINT -- of the last code that was taken; null until one has confirmed the secret
);

CREATE TABLE recovery_codes (
    player_id id_text NOT NULL REFERENCES second_factors ON DELETE CASCADE,
    hash      id_text NOT NULL,
    PRIMARY KEY (player_id, hash)
);

CREATE TABLE identities (
    issuer    id_text NOT NULL,
    subject   id_text NOT NULL,
    player_id id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    linked    BIGINT  NOT NULL, -- to an account that was there before
    PRIMARY KEY (issuer, subject)
);
CREATE INDEX identities_by_player ON identities (player_id);

-- Secrets that work once: links, and sign-ins that are under way.
CREATE TABLE tickets (
    hash       id_text PRIMARY KEY,
    purpose    TEXT    NOT NULL,
    player_id  id_text REFERENCES players ON DELETE CASCADE,
    detail     TEXT    NOT NULL,
    expires_at BIGINT  NOT NULL
);
CREATE INDEX tickets_by_player ON tickets (player_id);
CREATE INDEX tickets_by_expiry ON tickets (expires_at);

-- Only confirmed ones. Several accounts may share one, as children do a parent's.
CREATE TABLE addresses (
    player_id id_text PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    address   TEXT    NOT NULL,
    lowered   id_text NOT NULL,
    notify    BIGINT  NOT NULL
);
CREATE INDEX addresses_by_text ON addresses (lowered);

-- A mail's link is made when it is sent, so none is stored here.
CREATE TABLE outbox (
    player_id id_text NOT NULL REFERENCES players ON DELETE CASCADE,
    kind      TEXT    NOT NULL,
    game_id   id_text NOT NULL, -- empty unless it tells of a move
    address   TEXT    NOT NULL,
    tries     BIGINT  NOT NULL,
    due_at    BIGINT  NOT NULL,
    PRIMARY KEY (player_id, kind, game_id)
);
CREATE INDEX outbox_by_due ON outbox (due_at);

-- The last turn of each correspondence game that has been looked at for mail.
CREATE TABLE noticed_turns (
    game_id id_text PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    due_at  BIGINT  NOT NULL,
    plies   BIGINT  NOT NULL
);
