-- Release 0.1.0 never reads the format level. Its first write resets every process's heartbeat, so this row stops it.
INSERT INTO processes (id, role, heartbeat_at) VALUES ('format', 'guard', 9000000000000000);

CREATE TRIGGER refuse_older_release BEFORE UPDATE ON processes WHEN old.role = 'guard'
BEGIN
    SELECT RAISE(ABORT, 'a later release of flagfall has opened this database: run that release, or restore a backup from before it');
END;
