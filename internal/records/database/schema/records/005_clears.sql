-- What players keep of a course, beside times.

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
