-- What has happened to a player, until they dismiss it. `other` is the other player of an offer.
CREATE TABLE news (
    player TEXT NOT NULL,
    id TEXT NOT NULL,
    at_ms INTEGER NOT NULL,
    kind TEXT NOT NULL,
    other TEXT,
    room TEXT,
    tournament TEXT,
    reason TEXT,
    sent INTEGER NOT NULL,
    PRIMARY KEY (player, id)
) WITHOUT ROWID;
