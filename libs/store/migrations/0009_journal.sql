-- One row for each commit of a shard's run, with the new events of all its games.
CREATE TABLE journal (
    run    id_text NOT NULL,
    number BIGINT  NOT NULL,
    games  id_text NOT NULL, -- their ids, one after the other
    body   BYTEA   NOT NULL,
    PRIMARY KEY (run, number)
);
