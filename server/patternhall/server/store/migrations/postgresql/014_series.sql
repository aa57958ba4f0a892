ALTER TABLE tournaments ADD COLUMN description text NOT NULL DEFAULT '';
-- `series` is the code of its first event, and `event_number` counts from 1 within it.
ALTER TABLE tournaments ADD COLUMN series text COLLATE "C" NOT NULL DEFAULT '';
ALTER TABLE tournaments ADD COLUMN event_number integer NOT NULL DEFAULT 1;
ALTER TABLE tournaments ADD COLUMN began integer NOT NULL DEFAULT 0;
UPDATE tournaments SET series = code;
UPDATE tournaments SET began = 1
WHERE code IN (SELECT tournament FROM tournament_members WHERE place IS NOT NULL);
CREATE INDEX tournaments_by_series ON tournaments (series, event_number);
CREATE INDEX tournaments_to_look_back_on ON tournaments (finished_ms, code)
WHERE listed = 1 AND began = 1;

-- Decided rounds, which `state` then leaves empty. They change with its version.
CREATE TABLE tournament_rounds (
    tournament text COLLATE "C" NOT NULL,
    number integer NOT NULL,
    pairings bytea NOT NULL,
    PRIMARY KEY (tournament, number)
);

CREATE TABLE admissions (
    series text COLLATE "C" NOT NULL,
    player text COLLATE "C" NOT NULL,
    PRIMARY KEY (series, player)
);
CREATE INDEX admissions_by_player ON admissions (player);

-- While a rating is provisional: on how many days it was played for, and the last, since 1970.
ALTER TABLE ratings ADD COLUMN days integer NOT NULL DEFAULT 0;
ALTER TABLE ratings ADD COLUMN last_day integer NOT NULL DEFAULT 0;
