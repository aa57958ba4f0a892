-- `state` is the truth about a tournament, and its summary and members are written from it.
-- A change is stored only on top of the version that it was made from.
CREATE TABLE tournaments (
    code TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    listed INTEGER NOT NULL,
    version INTEGER NOT NULL,
    organiser TEXT NOT NULL,
    creation_key TEXT,
    created_ms INTEGER NOT NULL,
    finished_ms INTEGER,
    entrants INTEGER NOT NULL,
    summary BLOB NOT NULL,
    state BLOB NOT NULL
);
CREATE UNIQUE INDEX tournaments_by_key ON tournaments (creation_key) WHERE creation_key IS NOT NULL;
CREATE INDEX tournaments_by_age ON tournaments (finished_ms);
CREATE INDEX tournaments_by_organiser ON tournaments (organiser);

-- The organiser and the entrants. `entered` is 0 for one who has left, and `place` is the final rank.
CREATE TABLE tournament_members (
    tournament TEXT NOT NULL,
    player TEXT NOT NULL,
    entered INTEGER NOT NULL,
    place INTEGER,
    PRIMARY KEY (tournament, player)
) WITHOUT ROWID;
CREATE INDEX tournament_members_by_player ON tournament_members (player);
