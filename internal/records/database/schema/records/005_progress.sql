-- What players keep of a course beside times, and more about each run.

-- +goose Up

-- Finishes of resumed runs, which have no time.
CREATE TABLE clears (
    run_key      TEXT PRIMARY KEY,
    player       TEXT NOT NULL,
    course       TEXT NOT NULL,
    at           BIGINT NOT NULL,
    first_finish BOOLEAN NOT NULL,
    daily        BOOLEAN NOT NULL
);
CREATE INDEX clears_by_player ON clears (player, course);

-- How far a player has come on a course since they last finished it.
CREATE TABLE progress (
    player   TEXT NOT NULL,
    course   TEXT NOT NULL,
    progress TEXT NOT NULL, -- JSON
    PRIMARY KEY (player, course)
);

-- zones has a key for the start, each checkpoint and the finish, with spaces between. It is empty in older runs.
CREATE TABLE layouts (
    course   TEXT NOT NULL,
    revision TEXT NOT NULL,
    zones    TEXT NOT NULL,
    PRIMARY KEY (course, revision)
);
ALTER TABLE runs ADD COLUMN zones TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN aids TEXT NOT NULL DEFAULT '';          -- its effects and vehicles, or 'none'; empty if not known
ALTER TABLE runs ADD COLUMN outdone BOOLEAN NOT NULL DEFAULT FALSE; -- it is known to hold none of its player's best sections
CREATE INDEX runs_with_best_sections ON runs (player, course, ms) WHERE NOT outdone AND splits <> '[]';

-- Each section that was a player's best among their attempts that did not finish. The others are in the runs' splits.
CREATE TABLE sections (
    player    TEXT NOT NULL,
    course    TEXT NOT NULL,
    revision  TEXT NOT NULL,
    from_zone TEXT NOT NULL,
    to_zone   TEXT NOT NULL,
    ms        BIGINT NOT NULL,
    at        BIGINT NOT NULL,
    PRIMARY KEY (player, course, revision, from_zone, to_zone, ms, at)
);
