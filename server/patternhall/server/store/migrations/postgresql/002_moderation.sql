CREATE TABLE blocks (
    player text COLLATE "C" NOT NULL,
    blocked text COLLATE "C" NOT NULL,
    created_ms bigint NOT NULL,
    PRIMARY KEY (player, blocked)
);
CREATE INDEX blocks_by_blocked ON blocks (blocked);
