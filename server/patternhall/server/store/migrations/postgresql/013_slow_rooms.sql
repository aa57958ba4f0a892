ALTER TABLE rooms ADD COLUMN slow_waiting integer NOT NULL DEFAULT 0;
CREATE INDEX rooms_slow_waiting ON rooms (created_ms) WHERE slow_waiting = 1;
