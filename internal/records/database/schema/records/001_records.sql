-- The same text serves SQLite and PostgreSQL. Instants are Unix milliseconds.

-- +goose Up

-- One row. Every writer locks it first, so that changes commit in the order of their numbers.
CREATE TABLE counters (
    lineage     TEXT NOT NULL, -- names this change log; a copy gets another
    last_run    BIGINT NOT NULL,
    last_change BIGINT NOT NULL
);
INSERT INTO counters VALUES ('', 0, 0);

CREATE TABLE players (
    id        TEXT PRIMARY KEY,
    name      TEXT NOT NULL,
    folded    TEXT NOT NULL, -- the name in lower case
    holder    TEXT UNIQUE,   -- the name, or NULL once another player has taken it
    named_at  BIGINT NOT NULL,
    hidden    BOOLEAN NOT NULL DEFAULT FALSE,
    timer_off BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX players_by_name ON players (folded);

CREATE TABLE courses (
    id       TEXT PRIMARY KEY,
    name     TEXT NOT NULL,
    revision TEXT NOT NULL, -- empty until a sidecar declares the course
    rank_old BOOLEAN NOT NULL
);

CREATE TABLE runs (
    id              INTEGER PRIMARY KEY,
    run_key         TEXT NOT NULL UNIQUE,
    player          TEXT NOT NULL,
    course          TEXT NOT NULL,
    revision        TEXT NOT NULL,
    ms              BIGINT NOT NULL,
    at              BIGINT NOT NULL,
    wall_clock_ms   BIGINT NOT NULL,
    ping_ms         BIGINT NOT NULL,
    ticks           BIGINT NOT NULL,
    counted         BIGINT NOT NULL,
    method          TEXT NOT NULL,
    protocol        BIGINT NOT NULL,
    rules           BIGINT NOT NULL,
    splits          TEXT NOT NULL, -- a JSON array of milliseconds
    imported        BOOLEAN NOT NULL,
    struck          BOOLEAN NOT NULL,
    cleared         BIGINT NOT NULL, -- when a reset of the course took it off, or 0
    -- How things stood at the finish, so that a repeated delivery gets the same answer. 0 is none.
    rank_then       BIGINT NOT NULL,
    previous_best   BIGINT NOT NULL,
    previous_record BIGINT NOT NULL
);
CREATE INDEX runs_by_player ON runs (player, course, ms);
CREATE INDEX runs_by_date ON runs (course, at);

CREATE TABLE traces (
    run     INTEGER PRIMARY KEY,
    expires BIGINT, -- NULL is never
    data    BYTEA NOT NULL
);
CREATE INDEX traces_by_expiry ON traces (expires) WHERE expires IS NOT NULL;

-- What each player's ranking runs on a course come to. Derived from runs.
CREATE TABLE standings (
    player   TEXT NOT NULL,
    course   TEXT NOT NULL,
    best_ms  BIGINT NOT NULL,
    best_run INTEGER NOT NULL,
    last_ms  BIGINT NOT NULL,
    last_at  BIGINT NOT NULL,
    finishes BIGINT NOT NULL,
    PRIMARY KEY (player, course)
);
CREATE INDEX standings_in_order ON standings (course, best_ms, best_run);

-- How many bests lie in each narrow band of times, so that a rank needs no count of all players.
CREATE TABLE bands (
    course  TEXT NOT NULL,
    from_ms BIGINT NOT NULL,
    players BIGINT NOT NULL,
    PRIMARY KEY (course, from_ms)
);

-- The change log. Only the newest entry for a holder and course is kept.
CREATE TABLE changes (
    holder TEXT NOT NULL,
    course TEXT NOT NULL,
    number BIGINT NOT NULL,
    PRIMARY KEY (holder, course)
);
CREATE INDEX changes_in_order ON changes (number);
