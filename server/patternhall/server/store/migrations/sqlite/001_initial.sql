-- Times are Unix milliseconds, days are YYYY-MM-DD in UTC, and flags are 0 or 1.

CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE players (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    bot INTEGER NOT NULL,
    seen_ms INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX players_by_seen ON players (seen_ms);

-- A row with an expiry is a link: a code that is traded, once, for a token.
CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,
    player TEXT NOT NULL,
    created_ms INTEGER NOT NULL,
    expires_ms INTEGER
) WITHOUT ROWID;
CREATE INDEX tokens_by_player ON tokens (player);

-- The subject is a player's id or an address.
CREATE TABLE bans (subject TEXT PRIMARY KEY, reason TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE rooms (
    number INTEGER PRIMARY KEY,
    code TEXT NOT NULL UNIQUE,
    creation_key TEXT,
    created_ms INTEGER NOT NULL,
    finished_ms INTEGER,
    -- Has something to do with nobody connected, so it is loaded when the server starts.
    awake INTEGER NOT NULL,
    has_ai INTEGER NOT NULL,
    -- Loading skips the log's rows between these two: the start and the newest checkpoint.
    skip_after INTEGER NOT NULL,
    skip_before INTEGER NOT NULL,
    summary BLOB NOT NULL
);
CREATE UNIQUE INDEX rooms_by_key ON rooms (creation_key) WHERE creation_key IS NOT NULL;
CREATE INDEX rooms_awake ON rooms (code) WHERE awake = 1;
CREATE INDEX rooms_by_age ON rooms (finished_ms, created_ms);

-- `log` is the truth about a room. The other tables of rooms and results are written from it, in
-- the same transaction. Its rows are kept in order of arrival and indexed by the room's number,
-- because live rooms have neighbouring numbers: a group commit then dirties a few pages, where
-- random codes would dirty one for every move, at three times the cost.
CREATE TABLE log_rows (
    room_number INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    wall_ms INTEGER NOT NULL,
    body BLOB NOT NULL,
    UNIQUE (room_number, seq)
);
CREATE VIEW log AS
    SELECT code AS room, seq, wall_ms, body FROM rooms JOIN log_rows ON room_number = number;
CREATE TRIGGER log_insert INSTEAD OF INSERT ON log BEGIN
    INSERT INTO log_rows
    VALUES ((SELECT number FROM rooms WHERE code = new.room), new.seq, new.wall_ms, new.body);
END;
CREATE TRIGGER log_delete INSTEAD OF DELETE ON log BEGIN
    DELETE FROM log_rows
    WHERE room_number = (SELECT number FROM rooms WHERE code = old.room) AND seq = old.seq;
END;

-- The seat is null for a creator who only watches.
CREATE TABLE members (
    room TEXT NOT NULL,
    player TEXT NOT NULL,
    seat INTEGER,
    finished_ms INTEGER,
    rating_change INTEGER,
    PRIMARY KEY (room, player)
) WITHOUT ROWID;
CREATE INDEX members_by_player ON members (player, finished_ms, room);

CREATE TABLE ratings (
    player TEXT NOT NULL,
    game TEXT NOT NULL,
    bot INTEGER NOT NULL,
    listed INTEGER NOT NULL,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    rating INTEGER NOT NULL,
    games INTEGER NOT NULL,
    PRIMARY KEY (player, game)
) WITHOUT ROWID;
CREATE INDEX ratings_by_rank ON ratings (game, bot, listed, rating);

-- Each player's first attempt of a day. The time is null unless the run was finished.
CREATE TABLE dailies (
    player TEXT NOT NULL,
    day TEXT NOT NULL,
    room TEXT NOT NULL,
    bot INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    listed INTEGER NOT NULL,
    time_ms INTEGER,
    PRIMARY KEY (player, day)
) WITHOUT ROWID;
CREATE INDEX dailies_by_rank ON dailies (day, bot, listed, time_ms);
