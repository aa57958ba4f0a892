-- Ways back to a player whose token is lost.
CREATE TABLE recovery_codes (
    player TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    created_ms INTEGER NOT NULL
) WITHOUT ROWID;

-- The id is WebAuthn's credential id, in base64url. A passkey signs in only at its origin.
CREATE TABLE passkeys (
    id TEXT PRIMARY KEY,
    player TEXT NOT NULL,
    origin TEXT NOT NULL,
    public_key BLOB NOT NULL,
    sign_count INTEGER NOT NULL,
    created_ms INTEGER NOT NULL
);
CREATE INDEX passkeys_by_player ON passkeys (player);
