-- Seasons and events, and more about each run.

-- +goose Up

-- A board is a season or an event. Each has its own standings, bands and totals.
CREATE TABLE boards (
    id      INTEGER PRIMARY KEY,
    event   TEXT UNIQUE,     -- NULL for a season
    name    TEXT NOT NULL,   -- empty for the current season
    scoring TEXT NOT NULL,
    opens   BIGINT NOT NULL,
    closes  BIGINT NOT NULL  -- 0 for the current season, and for one that an import made
);
INSERT INTO boards VALUES (1, NULL, '', 'points', 0, 0);

-- A board's courses. These follow the config until the board closes, and then stay as they were.
CREATE TABLE board_courses (
    course   TEXT NOT NULL,
    board    INTEGER NOT NULL,
    revision TEXT NOT NULL,
    rank_old BOOLEAN NOT NULL,
    gold     BIGINT NOT NULL DEFAULT 0, -- target times; 0 is none
    silver   BIGINT NOT NULL DEFAULT 0,
    bronze   BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (course, board)
);
INSERT INTO board_courses (course, board, revision, rank_old) SELECT id, 1, revision, rank_old FROM courses;

ALTER TABLE counters ADD COLUMN season INTEGER NOT NULL DEFAULT 1;
ALTER TABLE counters ADD COLUMN rereads BIGINT NOT NULL DEFAULT 0; -- how often readers have had to take the change log from its start again
ALTER TABLE counters ADD COLUMN bounded_run BIGINT NOT NULL DEFAULT 0; -- old runs up to this one have had their at_most_ms worked out

ALTER TABLE players ADD COLUMN ghost TEXT NOT NULL DEFAULT '';
CREATE INDEX players_hidden ON players (id) WHERE hidden;
ALTER TABLE changes ADD COLUMN finish BOOLEAN NOT NULL DEFAULT FALSE;

ALTER TABLE runs ADD COLUMN season INTEGER NOT NULL DEFAULT 1;
ALTER TABLE runs ADD COLUMN batch INTEGER NOT NULL DEFAULT 0; -- in imports, or 0
ALTER TABLE runs ADD COLUMN at_most_ms BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN falls BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN client_protocol BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN translator TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN first_finish BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE runs ADD COLUMN finishes_then BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN medal INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN previous_medal INTEGER NOT NULL DEFAULT 0;

CREATE TABLE board_standings (
    player   TEXT NOT NULL,
    course   TEXT NOT NULL,
    board    INTEGER NOT NULL,
    best_ms  BIGINT NOT NULL,
    best_run INTEGER NOT NULL,
    best_at  BIGINT NOT NULL,
    last_ms  BIGINT NOT NULL,
    last_at  BIGINT NOT NULL,
    finishes BIGINT NOT NULL,
    points   BIGINT NOT NULL,
    PRIMARY KEY (player, course, board)
);
INSERT INTO board_standings
SELECT player, course, 1, best_ms, best_run, at, last_ms, last_at, finishes,
    CASE place WHEN 1 THEN 100 WHEN 2 THEN 80 WHEN 3 THEN 60 WHEN 4 THEN 50 WHEN 5 THEN 45 WHEN 6 THEN 40 WHEN 7 THEN 36 WHEN 8 THEN 32
        WHEN 9 THEN 29 ELSE CASE WHEN place <= 15 THEN 46 - 2 * place WHEN place <= 30 THEN 31 - place ELSE 1 END END
FROM (SELECT s.*, r.at, RANK() OVER (PARTITION BY s.course ORDER BY s.best_ms) AS place FROM standings s JOIN runs r ON r.id = s.best_run) ranked
ORDER BY player, course;
DROP TABLE standings;
ALTER TABLE board_standings RENAME TO standings;
CREATE INDEX standings_in_order ON standings (board, course, best_ms, best_run, best_at);
CREATE INDEX standings_with_points ON standings (board, course, best_ms) WHERE points > 1;

CREATE TABLE board_bands (
    board   INTEGER NOT NULL,
    course  TEXT NOT NULL,
    from_ms BIGINT NOT NULL,
    players BIGINT NOT NULL,
    PRIMARY KEY (board, course, from_ms)
);
INSERT INTO board_bands SELECT 1, course, from_ms, players FROM bands;
DROP TABLE bands;
ALTER TABLE board_bands RENAME TO bands;

-- What each player's standings on a board add up to. Derived from standings.
CREATE TABLE totals (
    player  TEXT NOT NULL,
    board   INTEGER NOT NULL,
    score   BIGINT NOT NULL, -- the lower, the better
    at      BIGINT NOT NULL, -- of the newest best
    points  BIGINT NOT NULL,
    courses BIGINT NOT NULL,
    ms      BIGINT NOT NULL,
    gold    BIGINT NOT NULL,
    silver  BIGINT NOT NULL,
    bronze  BIGINT NOT NULL,
    PRIMARY KEY (player, board)
);
INSERT INTO totals SELECT player, 1, -SUM(points), MAX(best_at), SUM(points), COUNT(*), SUM(best_ms), 0, 0, 0 FROM standings GROUP BY player;
CREATE INDEX totals_in_order ON totals (board, score, at, player);

-- Attempts that did not end in a finish.
CREATE TABLE unfinished (
    player   TEXT NOT NULL,
    season   INTEGER NOT NULL,
    course   TEXT NOT NULL,
    attempts BIGINT NOT NULL,
    PRIMARY KEY (player, season, course)
);

-- How many runners have fallen from each block.
CREATE TABLE falls (
    course   TEXT NOT NULL,
    revision TEXT NOT NULL,
    x        BIGINT NOT NULL,
    y        BIGINT NOT NULL,
    z        BIGINT NOT NULL,
    falls    BIGINT NOT NULL,
    PRIMARY KEY (course, revision, x, y, z)
);

CREATE TABLE imports (
    id     INTEGER PRIMARY KEY,
    at     BIGINT NOT NULL,
    source TEXT NOT NULL,
    undone BOOLEAN NOT NULL
);

-- What must happen only once, among all sidecars, and who has taken it on.
CREATE TABLE claims (
    claim TEXT PRIMARY KEY,
    owner TEXT NOT NULL
);

-- Who did what to the rankings.
CREATE TABLE actions (
    id      INTEGER PRIMARY KEY,
    at      BIGINT NOT NULL,
    actor   TEXT NOT NULL,
    reason  TEXT NOT NULL,
    kind    TEXT NOT NULL,
    undo    BOOLEAN NOT NULL,
    run     INTEGER NOT NULL, -- or 0
    player  TEXT,
    subject TEXT NOT NULL,    -- a course, a season or an import
    untold  BOOLEAN NOT NULL  -- the player has yet to hear of it
);
CREATE INDEX actions_untold ON actions (id) WHERE untold;
