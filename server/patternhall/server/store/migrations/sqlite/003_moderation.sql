CREATE TABLE blocks (
    player TEXT NOT NULL,
    blocked TEXT NOT NULL,
    created_ms INTEGER NOT NULL,
    PRIMARY KEY (player, blocked)
) WITHOUT ROWID;
CREATE INDEX blocks_by_blocked ON blocks (blocked);
