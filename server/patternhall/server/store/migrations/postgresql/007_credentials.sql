CREATE TABLE recovery_codes (
    player text COLLATE "C" PRIMARY KEY,
    hash text COLLATE "C" NOT NULL UNIQUE,
    created_ms bigint NOT NULL
);

CREATE TABLE passkeys (
    id text COLLATE "C" PRIMARY KEY,
    player text COLLATE "C" NOT NULL,
    origin text NOT NULL,
    public_key bytea NOT NULL,
    sign_count bigint NOT NULL,
    created_ms bigint NOT NULL
);
CREATE INDEX passkeys_by_player ON passkeys (player);
