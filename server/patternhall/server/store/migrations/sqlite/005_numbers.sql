-- For counting new players. It is 0 for those who came before this column.
ALTER TABLE players ADD COLUMN created_ms INTEGER NOT NULL DEFAULT 0;
