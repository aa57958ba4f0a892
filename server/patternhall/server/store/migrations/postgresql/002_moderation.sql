CREATE TABLE blocks (
    player text COLLATE "C" NOT NULL,
    blocked text COLLATE "C" NOT NULL,
    created_ms bigint NOT NULL,
    PRIMARY KEY (player, blocked)
);
CREATE INDEX blocks_by_blocked ON blocks (blocked);

ALTER TABLE players ADD COLUMN name_locked integer NOT NULL DEFAULT 0;

CREATE TABLE moderators (player text COLLATE "C" PRIMARY KEY, since_ms bigint NOT NULL);

ALTER TABLE bans
    ADD COLUMN since_ms bigint,
    ADD COLUMN until_ms bigint,
    ADD COLUMN first_address text COLLATE "C",
    ADD COLUMN last_address text COLLATE "C";
CREATE INDEX bans_by_end ON bans (until_ms) WHERE until_ms IS NOT NULL;
CREATE INDEX bans_by_address ON bans (first_address, last_address);

CREATE TABLE reports (
    player text COLLATE "C" NOT NULL,
    reporter text COLLATE "C" NOT NULL,
    reason text NOT NULL,
    name text NOT NULL,
    room text COLLATE "C",
    at_ms bigint NOT NULL,
    PRIMARY KEY (player, reporter)
);
CREATE INDEX reports_by_reporter ON reports (reporter);
CREATE INDEX reports_by_age ON reports (at_ms);

CREATE TABLE audit_log (
    number bigint PRIMARY KEY,
    at_ms bigint NOT NULL,
    actor text COLLATE "C",
    operation text NOT NULL,
    subject text COLLATE "C" NOT NULL,
    detail text NOT NULL
);
CREATE INDEX audit_log_by_subject ON audit_log (subject);
CREATE INDEX audit_log_by_age ON audit_log (at_ms);
