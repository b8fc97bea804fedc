-- What belongs to one sidecar, whichever database holds the records.

-- +goose Up

-- Every finish made here, from before it reaches the records until a week after its rewards.
CREATE TABLE journal (
    id      INTEGER PRIMARY KEY,
    run_key TEXT NOT NULL UNIQUE,
    stage   TEXT NOT NULL CHECK (stage IN ('waiting', 'recorded', 'rewarding', 'done')),
    at      INTEGER NOT NULL,
    finish  TEXT NOT NULL, -- JSON
    trace   BLOB
);
CREATE INDEX journal_by_stage ON journal (stage, id);

CREATE TABLE suspended (
    player TEXT PRIMARY KEY,
    state  BLOB NOT NULL
);

CREATE TABLE mirror (
    id     INTEGER PRIMARY KEY CHECK (id = 1),
    ledger BLOB NOT NULL
);
