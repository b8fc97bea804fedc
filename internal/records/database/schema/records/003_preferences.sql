-- Features keep their own settings for a player, under names of their own.

-- +goose Up
CREATE TABLE preferences (
    player TEXT NOT NULL,
    name   TEXT NOT NULL,
    value  TEXT NOT NULL, -- never empty: the default has no row
    PRIMARY KEY (player, name)
);
INSERT INTO preferences SELECT id, 'timer', 'off' FROM players WHERE timer_off;
INSERT INTO preferences SELECT id, 'ghost', ghost FROM players WHERE ghost <> '';
ALTER TABLE players DROP COLUMN timer_off;
ALTER TABLE players DROP COLUMN ghost;

ALTER TABLE actions RENAME COLUMN untold TO to_notify;
DROP INDEX actions_untold;
CREATE INDEX actions_to_notify ON actions (id) WHERE to_notify;
