ALTER TABLE tokens ADD COLUMN used_ms bigint NOT NULL DEFAULT 0;
UPDATE tokens SET used_ms = created_ms;
ALTER TABLE passkeys ADD COLUMN used_ms bigint NOT NULL DEFAULT 0;
UPDATE passkeys SET used_ms = created_ms;

ALTER TABLE rooms ADD COLUMN opened_ms bigint NOT NULL DEFAULT 0;

-- Without a primary key, logical replication needs the whole row to name it.
ALTER TABLE reports DROP CONSTRAINT reports_pkey, REPLICA IDENTITY FULL;
DROP INDEX reports_by_reporter;
CREATE INDEX reports_by_player ON reports (player, reason, at_ms);
CREATE INDEX reports_by_reporter ON reports (reporter, player);

CREATE TABLE reported (
    player text COLLATE "C" PRIMARY KEY,
    reporters integer NOT NULL,
    total integer NOT NULL,
    latest_ms bigint NOT NULL
);
INSERT INTO reported SELECT player, count(*), count(*), max(at_ms) FROM reports GROUP BY player;
CREATE INDEX reported_in_order ON reported (reporters DESC, latest_ms DESC, player);

ALTER TABLE players ADD COLUMN search_name text COLLATE "C";
CREATE INDEX players_to_index ON players (id) WHERE search_name IS NULL;
CREATE TABLE name_parts (
    part text COLLATE "C" NOT NULL,
    size integer NOT NULL,
    player text COLLATE "C" NOT NULL,
    PRIMARY KEY (part, size, player)
);
