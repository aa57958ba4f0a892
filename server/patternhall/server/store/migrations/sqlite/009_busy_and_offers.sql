-- This room makes the player busy (R7).
ALTER TABLE members ADD COLUMN busy INTEGER NOT NULL DEFAULT 0;
CREATE INDEX members_busy ON members (player) WHERE busy = 1;

-- The seats that waiting rooms keep for players who have yet to answer: challenges and rematches.
CREATE TABLE offers (
    room TEXT NOT NULL,
    player TEXT NOT NULL,
    sender TEXT NOT NULL,
    challenge INTEGER NOT NULL,
    -- Equal for challenges to this player from one address, and too short to name the address.
    address_mark INTEGER,
    PRIMARY KEY (room, player)
) WITHOUT ROWID;
CREATE INDEX offers_by_player ON offers (player);
CREATE INDEX offers_by_sender ON offers (sender);
