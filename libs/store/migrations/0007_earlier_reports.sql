-- What a side had reported of a game before its latest report.
CREATE TABLE earlier_reports (
    game_id id_text NOT NULL REFERENCES games ON DELETE CASCADE,
    color   TEXT    NOT NULL,
    number  BIGINT  NOT NULL,
    reason  TEXT    NOT NULL,
    text    TEXT,
    at      BIGINT  NOT NULL,
    PRIMARY KEY (game_id, color, number)
);
