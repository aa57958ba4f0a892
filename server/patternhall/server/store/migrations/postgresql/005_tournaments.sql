CREATE TABLE tournaments (
    code text COLLATE "C" PRIMARY KEY,
    title text NOT NULL,
    listed integer NOT NULL,
    version integer NOT NULL,
    organiser text COLLATE "C" NOT NULL,
    creation_key text COLLATE "C",
    created_ms bigint NOT NULL,
    finished_ms bigint,
    entrants integer NOT NULL,
    summary bytea NOT NULL,
    state bytea NOT NULL
);
CREATE UNIQUE INDEX tournaments_by_key ON tournaments (creation_key) WHERE creation_key IS NOT NULL;
CREATE INDEX tournaments_by_age ON tournaments (finished_ms);
CREATE INDEX tournaments_by_organiser ON tournaments (organiser);

CREATE TABLE tournament_members (
    tournament text COLLATE "C" NOT NULL,
    player text COLLATE "C" NOT NULL,
    entered integer NOT NULL,
    place integer,
    PRIMARY KEY (tournament, player)
);
CREATE INDEX tournament_members_by_player ON tournament_members (player);
