ALTER TABLE players ADD COLUMN created_ms bigint NOT NULL DEFAULT 0;
