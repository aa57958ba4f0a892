ALTER TABLE members ADD COLUMN busy integer NOT NULL DEFAULT 0;
CREATE INDEX members_busy ON members (player) WHERE busy = 1;

CREATE TABLE offers (
    room text COLLATE "C" NOT NULL,
    player text COLLATE "C" NOT NULL,
    sender text COLLATE "C" NOT NULL,
    challenge integer NOT NULL,
    address_mark integer,
    PRIMARY KEY (room, player)
);
CREATE INDEX offers_by_player ON offers (player);
CREATE INDEX offers_by_sender ON offers (sender);
