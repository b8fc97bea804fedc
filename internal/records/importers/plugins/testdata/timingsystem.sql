-- The columns of TimingSystem's tables that we read, with made-up rows.
CREATE TABLE ts_players (uuid TEXT PRIMARY KEY, name TEXT);
CREATE TABLE ts_tracks (id INTEGER PRIMARY KEY, name TEXT, spawn TEXT, type TEXT, isRemoved INTEGER);
CREATE TABLE ts_regions (id INTEGER PRIMARY KEY, trackId INTEGER, regionIndex INTEGER, regionType TEXT, regionShape TEXT, minP TEXT, maxP TEXT, spawn TEXT, isRemoved INTEGER);
CREATE TABLE ts_points (id INTEGER PRIMARY KEY, regionId INTEGER, x INTEGER, z INTEGER);
CREATE TABLE ts_finishes (id INTEGER PRIMARY KEY, trackId INT, uuid TEXT, date INTEGER, time INTEGER, isRemoved INT);

INSERT INTO ts_players VALUES ('0000000a-0000-4000-8000-000000000001', 'Alice');
INSERT INTO ts_tracks VALUES (1, 'Ice Ring', 'world -5.5 64.0 0.5 -90.0 0.0', 'BOAT', 0), (2, 'Gone', 'world 0 0 0 0 0', 'BOAT', 1);
INSERT INTO ts_regions VALUES
    (1, 1, 1, 'START', 'CUBOID', 'world 0.0 64.0 -5.0 0.0 0.0', 'world 1.0 66.0 5.0 0.0 0.0', 'world 0 64 0 0 0', 0),
    (2, 1, 1, 'CHECKPOINT', 'POLY', 'world 50.0 64.0 0.0 0.0 0.0', 'world 52.0 66.0 2.0 0.0 0.0', 'world 50.5 64 0.5 0 0', 0),
    (3, 1, 1, 'CHECKPOINT', 'CUBOID', 'world 60.0 64.0 0.0 0.0 0.0', 'world 60.0 66.0 0.0 0.0 0.0', 'world 60.5 64 0.5 0 0', 0),
    (4, 1, 2, 'CHECKPOINT', 'CUBOID', 'world 70.0 64.0 0.0 0.0 0.0', 'world 70.0 66.0 0.0 0.0 0.0', 'world 70.5 64 0.5 0 0', 1),
    (5, 1, 1, 'RESET', 'CUBOID', 'world 20.0 50.0 -9.0 0.0 0.0', 'world 30.0 55.0 9.0 0.0 0.0', 'world 0 64 0 0 0', 0);
INSERT INTO ts_points VALUES (1, 2, 50, 0), (2, 2, 52, 0), (3, 2, 50, 2);
INSERT INTO ts_finishes VALUES
    (1, 1, '0000000a-0000-4000-8000-000000000001', 1700000000, 61250, 0),
    (2, 1, '0000000a-0000-4000-8000-000000000001', 1700000100, 3050, 1),
    (3, 2, '0000000a-0000-4000-8000-000000000001', 1700000200, 9000, 0);
