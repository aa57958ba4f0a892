-- The quick-match queue. `node` is the process that holds the seeker's connection, and a row with a
-- room stays until that process has collected it.
CREATE TABLE seekers (
    ticket TEXT PRIMARY KEY,
    player TEXT NOT NULL,
    node TEXT,
    game TEXT NOT NULL,
    rating INTEGER NOT NULL,
    mixed INTEGER NOT NULL,
    since_ms INTEGER NOT NULL,
    room TEXT
) WITHOUT ROWID;
CREATE UNIQUE INDEX seekers_waiting ON seekers (player) WHERE room IS NULL;
