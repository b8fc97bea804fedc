-- +goose Up

ALTER TABLE mirror RENAME COLUMN ledger TO state;

-- The player of each finish, so that rewards can be paid in turns.
ALTER TABLE journal ADD COLUMN player TEXT NOT NULL DEFAULT '';
UPDATE journal SET player = finish ->> 'player' WHERE stage <> 'done';

-- A copy of the claims that this sidecar has asked for, in case the records are replaced by older ones.
CREATE TABLE claims (
    claim TEXT PRIMARY KEY,
    owner TEXT NOT NULL
);
