-- A process names the level that it knows in its application_name. Release 0.1.0 knows level 1, names none and never
-- reads the table, so only the database can keep it from joining, and from packing logs that it would damage.
CREATE FUNCTION format_level_of(application TEXT) RETURNS BIGINT LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN application = 'flagfall' THEN 1
        ELSE CAST(substring(application FROM '^flagfall level ([0-9]{1,9})$') AS BIGINT) END
$$;

CREATE FUNCTION refuse_older_release() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    known  BIGINT := format_level_of(current_setting('application_name'));
    stored BIGINT;
BEGIN
    -- A shard's appends come under the name of its run, which was checked when it joined.
    IF known IS NULL THEN
        RETURN NULL;
    END IF;
    -- The lock makes this wait for a raise that is under way.
    SELECT level INTO stored FROM format FOR SHARE;
    IF known < stored THEN
        RAISE 'the database has format level %, and this release knows only level %: run a later release', stored, known;
    END IF;
    RETURN NULL;
END
$$;

CREATE TRIGGER refuse_older_release BEFORE INSERT ON shards EXECUTE FUNCTION refuse_older_release();
CREATE TRIGGER refuse_older_release BEFORE INSERT ON processes EXECUTE FUNCTION refuse_older_release();
CREATE TRIGGER refuse_older_release BEFORE INSERT ON packed_logs EXECUTE FUNCTION refuse_older_release();
