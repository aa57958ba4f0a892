-- It has no clock and has not started, so it waits outside memory until it expires (R2).
ALTER TABLE rooms ADD COLUMN slow_waiting INTEGER NOT NULL DEFAULT 0;
CREATE INDEX rooms_slow_waiting ON rooms (created_ms) WHERE slow_waiting = 1;
