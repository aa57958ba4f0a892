CREATE TABLE news (
    player text COLLATE "C" NOT NULL,
    id text COLLATE "C" NOT NULL,
    at_ms bigint NOT NULL,
    kind text NOT NULL,
    other text COLLATE "C",
    room text COLLATE "C",
    tournament text COLLATE "C",
    reason text,
    sent integer NOT NULL,
    PRIMARY KEY (player, id)
);
