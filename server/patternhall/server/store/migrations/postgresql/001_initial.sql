-- SQLite's tables, which say what each column means, and those that only nodes need.
-- Keys are collated by their bytes, so that both stores sort alike.

CREATE TABLE meta (name text PRIMARY KEY, value text NOT NULL);

CREATE TABLE players (
    id text COLLATE "C" PRIMARY KEY,
    name text NOT NULL,
    bot integer NOT NULL,
    seen_ms bigint NOT NULL
);
CREATE INDEX players_by_seen ON players (seen_ms);

CREATE TABLE tokens (
    hash text COLLATE "C" PRIMARY KEY,
    player text COLLATE "C" NOT NULL,
    created_ms bigint NOT NULL,
    expires_ms bigint
);
CREATE INDEX tokens_by_player ON tokens (player);

CREATE TABLE bans (subject text COLLATE "C" PRIMARY KEY, reason text NOT NULL);

-- A row is a lease on all of a node's rooms at once. Deleting it frees them.
CREATE TABLE nodes (
    id text COLLATE "C" PRIMARY KEY,
    expires timestamptz NOT NULL,
    takes_rooms boolean NOT NULL
);

-- The node that this connection writes for.
CREATE FUNCTION this_node() RETURNS text LANGUAGE sql STABLE
AS $$ SELECT nullif(current_setting('patternhall.node', true), '') $$;

CREATE TABLE rooms (
    code text COLLATE "C" PRIMARY KEY,
    creation_key text COLLATE "C",
    created_ms bigint NOT NULL,
    finished_ms bigint,
    awake integer NOT NULL,
    has_ai integer NOT NULL,
    skip_after integer NOT NULL,
    skip_before integer NOT NULL,
    summary bytea NOT NULL,
    owner text COLLATE "C" DEFAULT this_node() REFERENCES nodes ON DELETE SET NULL
);
CREATE UNIQUE INDEX rooms_by_key ON rooms (creation_key) WHERE creation_key IS NOT NULL;
CREATE INDEX rooms_orphaned ON rooms (code) WHERE awake = 1 AND owner IS NULL;
CREATE INDEX rooms_by_owner ON rooms (owner) WHERE owner IS NOT NULL;
CREATE INDEX rooms_by_age ON rooms (finished_ms, created_ms);

CREATE TABLE log (
    room text COLLATE "C" NOT NULL,
    seq integer NOT NULL,
    wall_ms bigint NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (room, seq)
);

-- The fence. The lock keeps the node's row from being deleted until this transaction has ended, so
-- whoever owns these rooms next reads a log that this node can no longer add to.
CREATE FUNCTION refuse_former_owner() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM nodes WHERE id = this_node() FOR KEY SHARE;
    IF NOT FOUND OR EXISTS (
        SELECT FROM added
        WHERE (SELECT owner FROM rooms WHERE code = added.room) IS DISTINCT FROM this_node()
    ) THEN
        RAISE 'only the node that owns a room may add to its log' USING ERRCODE = 'PH001';
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER fence AFTER INSERT ON log REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION refuse_former_owner();

CREATE TABLE members (
    room text COLLATE "C" NOT NULL,
    player text COLLATE "C" NOT NULL,
    seat integer,
    finished_ms bigint,
    rating_change integer,
    PRIMARY KEY (room, player)
);
CREATE INDEX members_by_player ON members (player, finished_ms, room);

CREATE TABLE ratings (
    player text COLLATE "C" NOT NULL,
    game text COLLATE "C" NOT NULL,
    bot integer NOT NULL,
    listed integer NOT NULL,
    mu double precision NOT NULL,
    sigma double precision NOT NULL,
    rating integer NOT NULL,
    games integer NOT NULL,
    PRIMARY KEY (player, game)
);
CREATE INDEX ratings_by_rank ON ratings (game, bot, listed, rating);

CREATE TABLE dailies (
    player text COLLATE "C" NOT NULL,
    day text COLLATE "C" NOT NULL,
    room text COLLATE "C" NOT NULL,
    bot integer NOT NULL,
    ended integer NOT NULL,
    listed integer NOT NULL,
    time_ms bigint,
    PRIMARY KEY (player, day)
);
CREATE INDEX dailies_by_rank ON dailies (day, bot, listed, time_ms);

-- The quick-match queue. A row with a room stays until the seeker's node has collected it.
CREATE TABLE seekers (
    ticket text COLLATE "C" PRIMARY KEY,
    player text COLLATE "C" NOT NULL,
    node text COLLATE "C" REFERENCES nodes ON DELETE SET NULL,
    game text NOT NULL,
    rating integer NOT NULL,
    mixed boolean NOT NULL,
    since_ms bigint NOT NULL,
    room text
);
CREATE UNIQUE INDEX seekers_waiting ON seekers (player) WHERE room IS NULL;
