-- Null until the player chooses: people then allow challenges, and bots do not.
ALTER TABLE players ADD COLUMN challenges integer;

-- Anyone may see the result. Of older games, only the rated ones are known to have been public.
ALTER TABLE members ADD COLUMN public integer NOT NULL DEFAULT 0;
UPDATE members SET public = 1 WHERE rating_change IS NOT NULL;
CREATE INDEX members_public ON members (finished_ms, room) WHERE public = 1;
CREATE INDEX members_public_by_player ON members (player, finished_ms, room) WHERE public = 1;

ALTER TABLE seekers ADD COLUMN ask integer NOT NULL DEFAULT 0;
ALTER TABLE seekers ADD COLUMN delay_ms integer NOT NULL DEFAULT 0;
