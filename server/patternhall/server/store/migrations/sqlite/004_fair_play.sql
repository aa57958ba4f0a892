-- Set for the player whose idleness or absence aborted the game.
ALTER TABLE members ADD COLUMN aborted INTEGER NOT NULL DEFAULT 0;

-- The game time that a run against the clock is known to have reached.
ALTER TABLE rooms ADD COLUMN reached_ms INTEGER NOT NULL DEFAULT 0;

-- While a rating is provisional, `opponents` has the ids that it rests on, with commas between.
ALTER TABLE ratings ADD COLUMN provisional INTEGER NOT NULL DEFAULT 1;
ALTER TABLE ratings ADD COLUMN opponents TEXT NOT NULL DEFAULT '';

-- Earlier ratings get their opponents from the history. A summary holds the name of its game.
-- A rated game whose record is gone is taken to have had an opponent of its own.
UPDATE ratings SET (provisional, opponents) = (
    SELECT
        CASE WHEN count(DISTINCT theirs.player) + ratings.games - count(*) < 5 THEN 1 ELSE 0 END,
        coalesce(group_concat(DISTINCT theirs.player), '')
    FROM members AS own
    JOIN members AS theirs ON theirs.room = own.room AND theirs.player <> own.player
    JOIN rooms ON code = own.room
    WHERE own.player = ratings.player AND own.rating_change IS NOT NULL
        AND instr(summary, CAST(ratings.game AS BLOB)) > 0
);
UPDATE ratings SET opponents = '' WHERE provisional = 0;

DROP INDEX ratings_by_rank;
CREATE INDEX ratings_by_rank ON ratings (game, bot, listed, provisional, rating DESC, player DESC);
