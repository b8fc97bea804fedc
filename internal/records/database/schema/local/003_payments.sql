-- The queue of payments, and all that must survive records that go back in time.

-- +goose Up

-- What the records said of a finish, as JSON, so that a recovery says the same.
ALTER TABLE journal ADD COLUMN placing TEXT NOT NULL DEFAULT '{}';

-- Commands that are owed. A finish is 'done' once it has its row here.
CREATE TABLE payments (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    player  TEXT NOT NULL,
    waits   BOOLEAN NOT NULL, -- every command is for when the player is here
    sending BOOLEAN NOT NULL,
    payment TEXT NOT NULL     -- JSON
);
CREATE INDEX payments_by_player ON payments (player);
CREATE INDEX payments_at_once ON payments (id) WHERE NOT waits;
INSERT INTO payments (player, waits, sending, payment)
SELECT player, FALSE, TRUE, json_object('player', finish ->> 'player', 'name', finish ->> 'name', 'course', finish ->> 'course', 'time', finish -> 'time', 'at', finish ->> 'at')
FROM journal WHERE stage = 'rewarding' AND json_valid(finish);
UPDATE journal SET stage = 'done' WHERE stage = 'rewarding';

-- What is paid once, for good: the journal holds only a week.
CREATE TABLE earned (
    player TEXT NOT NULL,
    course TEXT NOT NULL,
    first  BOOLEAN NOT NULL,
    medal  INTEGER NOT NULL,
    day    TEXT NOT NULL, -- of the latest on_daily
    PRIMARY KEY (player, course)
) WITHOUT ROWID;

-- The prizes of recent events, for winners who come after a later event has taken the id.
CREATE TABLE prizes (
    event  TEXT PRIMARY KEY,
    closes INTEGER NOT NULL,
    terms  TEXT NOT NULL -- JSON
);

-- A copy of what admins have done to the records.
CREATE TABLE decisions (
    key      TEXT PRIMARY KEY,
    at       INTEGER NOT NULL,
    decision TEXT NOT NULL -- JSON
);

-- This file owns claims under a name of its own, so that a new file repeats nothing.
CREATE TABLE owner (name TEXT NOT NULL);
INSERT INTO owner VALUES (lower(hex(randomblob(16))));
ALTER TABLE claims ADD COLUMN fulfilled BOOLEAN NOT NULL DEFAULT FALSE;
