-- Changes that wait for an admin, the sidecars of a network, and work that is done in slices.

-- +goose Up
ALTER TABLE counters ADD COLUMN edits BIGINT NOT NULL DEFAULT 0; -- counts the changes that are neither finishes nor names

ALTER TABLE courses ADD COLUMN secret BOOLEAN NOT NULL DEFAULT TRUE; -- its route, until a sidecar says otherwise
ALTER TABLE courses ADD COLUMN removed TEXT NOT NULL DEFAULT '';     -- 'unasked' or 'answered', once no sidecar has it
ALTER TABLE courses ADD COLUMN anew TEXT NOT NULL DEFAULT '';        -- a layout that an admin lets begin an empty ranking
ALTER TABLE courses ADD COLUMN clash TEXT NOT NULL DEFAULT '';       -- other revisions that were migrated in, until an admin answers

-- Revisions that an admin has said rank together. A list has a space around each item.
CREATE TABLE kept_revisions (
    course     TEXT NOT NULL,
    revision   TEXT NOT NULL,
    ranks_with TEXT NOT NULL,
    PRIMARY KEY (course, revision)
);
ALTER TABLE board_courses ADD COLUMN ranks_with TEXT NOT NULL DEFAULT '';

-- The courses that each sidecar has.
CREATE TABLE declarations (
    course   TEXT NOT NULL,
    sidecar  TEXT NOT NULL,
    revision TEXT NOT NULL,
    secret   BOOLEAN NOT NULL,
    outvoted BOOLEAN NOT NULL, -- an admin has chosen another sidecar's layout
    PRIMARY KEY (course, sidecar)
);

-- The sidecars that may have finishes to bring. Each has stored all that it timed before stored_through.
CREATE TABLE sidecars (
    id             TEXT PRIMARY KEY,
    stored_through BIGINT NOT NULL
);

ALTER TABLE boards ADD COLUMN declared_by TEXT NOT NULL DEFAULT '';
ALTER TABLE boards ADD COLUMN anew TEXT NOT NULL DEFAULT '';      -- terms that an admin lets replace the event's
ALTER TABLE boards ADD COLUMN overruled TEXT NOT NULL DEFAULT ''; -- a list of terms that nobody need be asked about
ALTER TABLE boards ADD COLUMN left_out TEXT NOT NULL DEFAULT '';  -- a list of ranges of runs, migrated in after it had closed

ALTER TABLE runs ADD COLUMN daily BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE actions ADD COLUMN detail TEXT NOT NULL DEFAULT ''; -- what it takes to do it again

-- A player's newest bests and runs, however many they have.
CREATE INDEX standings_of_player ON standings (player, board, best_at);
CREATE INDEX runs_of_player ON runs (player, at, id);

CREATE TABLE jobs (
    id  INTEGER PRIMARY KEY,
    job TEXT NOT NULL -- JSON
);
