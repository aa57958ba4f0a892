CREATE TABLE blocks (
    player TEXT NOT NULL,
    blocked TEXT NOT NULL,
    created_ms INTEGER NOT NULL,
    PRIMARY KEY (player, blocked)
) WITHOUT ROWID;
CREATE INDEX blocks_by_blocked ON blocks (blocked);

ALTER TABLE players ADD COLUMN name_locked INTEGER NOT NULL DEFAULT 0;

CREATE TABLE moderators (player TEXT PRIMARY KEY, since_ms INTEGER NOT NULL) WITHOUT ROWID;

-- A ban's subject may now be a network, whose ends are text that sorts as the addresses do.
ALTER TABLE bans ADD COLUMN since_ms INTEGER;
ALTER TABLE bans ADD COLUMN until_ms INTEGER;
ALTER TABLE bans ADD COLUMN first_address TEXT;
ALTER TABLE bans ADD COLUMN last_address TEXT;
CREATE INDEX bans_by_end ON bans (until_ms) WHERE until_ms IS NOT NULL;
CREATE INDEX bans_by_address ON bans (first_address, last_address);

-- `name` is what the player was called at the time.
CREATE TABLE reports (
    player TEXT NOT NULL,
    reporter TEXT NOT NULL,
    reason TEXT NOT NULL,
    name TEXT NOT NULL,
    room TEXT,
    at_ms INTEGER NOT NULL,
    PRIMARY KEY (player, reporter)
) WITHOUT ROWID;
CREATE INDEX reports_by_reporter ON reports (reporter);
CREATE INDEX reports_by_age ON reports (at_ms);

-- The moderation log. The actor is null for the host.
CREATE TABLE audit_log (
    number INTEGER PRIMARY KEY,
    at_ms INTEGER NOT NULL,
    actor TEXT,
    operation TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail TEXT NOT NULL
);
CREATE INDEX audit_log_by_subject ON audit_log (subject);
CREATE INDEX audit_log_by_age ON audit_log (at_ms);
