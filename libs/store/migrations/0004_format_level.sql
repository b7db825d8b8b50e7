-- One row: the newest format that may be written. Raising it ends the rollback to any release that does not know it.
CREATE TABLE format (
    level BIGINT PRIMARY KEY
);
INSERT INTO format (level) VALUES (1);
