-- All nodes run one version. With no default, a node that names none cannot take a lease.
ALTER TABLE nodes ADD COLUMN version text NOT NULL DEFAULT '';
ALTER TABLE nodes ALTER COLUMN version DROP DEFAULT;

-- A node checks this as it starts. This also stops one that wakes after an upgrade.
CREATE FUNCTION one_version() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    other text;
BEGIN
    PERFORM pg_advisory_xact_lock_shared(hashtextextended('migrations', 0));
    IF (SELECT max(version) FROM migrations) > current_setting('patternhall.format', true)::int THEN
        RAISE 'a later version of Patternhall has upgraded the database, and this is %', NEW.version;
    END IF;
    PERFORM pg_advisory_xact_lock(hashtextextended('nodes', 0));
    SELECT version INTO other FROM nodes WHERE version <> NEW.version AND expires > now();
    IF FOUND THEN
        RAISE 'the cluster runs Patternhall %, and this is %', other, NEW.version;
    END IF;
    RETURN NEW;
END $$;

CREATE TRIGGER one_version BEFORE INSERT ON nodes FOR EACH ROW EXECUTE FUNCTION one_version();
