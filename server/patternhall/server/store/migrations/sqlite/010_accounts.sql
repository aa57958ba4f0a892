-- The order in which a player's devices and passkeys were last used.
ALTER TABLE tokens ADD COLUMN used_ms INTEGER NOT NULL DEFAULT 0;
UPDATE tokens SET used_ms = created_ms;
ALTER TABLE passkeys ADD COLUMN used_ms INTEGER NOT NULL DEFAULT 0;
UPDATE passkeys SET used_ms = created_ms;

-- When a saved game was last opened. It is noted only while `saved_game_days` is set.
ALTER TABLE rooms ADD COLUMN opened_ms INTEGER NOT NULL DEFAULT 0;

-- One player may report another several times.
ALTER TABLE reports RENAME TO single_reports;
CREATE TABLE reports (
    player TEXT NOT NULL,
    reporter TEXT NOT NULL,
    reason TEXT NOT NULL,
    name TEXT NOT NULL,
    room TEXT,
    at_ms INTEGER NOT NULL
);
INSERT INTO reports SELECT * FROM single_reports;
DROP TABLE single_reports;
CREATE INDEX reports_by_player ON reports (player, reason, at_ms);
CREATE INDEX reports_by_reporter ON reports (reporter, player);
CREATE INDEX reports_by_age ON reports (at_ms);

-- Written from `reports`, in the same transaction, so that a page of them is read in its order.
CREATE TABLE reported (
    player TEXT PRIMARY KEY,
    reporters INTEGER NOT NULL,
    total INTEGER NOT NULL,
    latest_ms INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO reported SELECT player, count(*), count(*), max(at_ms) FROM reports GROUP BY player;
CREATE INDEX reported_in_order ON reported (reporters DESC, latest_ms DESC, player);

-- The index of names. `search_name` is the folded name whose endings are in `name_parts`, and is
-- null until they are. `size` is its length.
ALTER TABLE players ADD COLUMN search_name TEXT;
CREATE INDEX players_to_index ON players (id) WHERE search_name IS NULL;
CREATE TABLE name_parts (
    part TEXT NOT NULL,
    size INTEGER NOT NULL,
    player TEXT NOT NULL,
    PRIMARY KEY (part, size, player)
) WITHOUT ROWID;
