package plugins

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/timing"
)

func openTimingSystem(ctx context.Context, path string) (*Source, error) {
	db, err := openReadOnly(path)
	if err != nil {
		return nil, err
	}
	s := &Source{Plugin: "TimingSystem", db: db, query: `SELECT CAST(f.trackId AS TEXT), f.uuid, COALESCE(p.name, ''), f.time, CAST(f.date AS TEXT), 0, f.isRemoved <> 0
		FROM ts_finishes f LEFT JOIN ts_players p ON p.uuid = f.uuid ORDER BY f.id`}
	if err := s.readTracks(ctx); err != nil {
		return nil, errors.Join(i18n.Error("not_timingsystem", path, err), db.Close())
	}
	return s, nil
}

// region is a row of ts_regions: a box, or a polygon between the box's floor and ceiling.
type region struct {
	id               int64
	index            int
	kind, shape      string
	low, high, spawn string
}

func (s *Source) readTracks(ctx context.Context) error {
	var r region
	var trackID string
	var corner [2]int
	corners, regions := map[int64][][2]int{}, map[string][]region{}
	return errors.Join(
		each(ctx, s.db, `SELECT regionId, x, z FROM ts_points WHERE x NOTNULL AND z NOTNULL ORDER BY id`, []any{&r.id, &corner[0], &corner[1]}, func() error {
			corners[r.id] = append(corners[r.id], corner)
			return nil
		}),
		each(ctx, s.db, `SELECT trackId, id, COALESCE(regionIndex, 0), COALESCE(regionType, ''), regionShape, minP, maxP, spawn
			FROM ts_regions WHERE isRemoved = 0 AND minP NOTNULL AND maxP NOTNULL ORDER BY id`,
			[]any{&trackID, &r.id, &r.index, &r.kind, &r.shape, &r.low, &r.high, &r.spawn}, func() error {
				regions[trackID] = append(regions[trackID], r)
				return nil
			}),
		s.eachTrack(ctx, func(t track) {
			c := t.course()
			c.addRegions(regions[c.Key], corners)
			s.Courses = append(s.Courses, c)
		}),
	)
}

// location reads "world x y z yaw pitch". The place is nil if the text is anything else.
func location(text string) (world string, place *course.Spawn) {
	f := strings.Fields(text)
	if len(f) != 6 {
		return "", nil
	}
	return f[0], &course.Spawn{X: finite(f[1]), Y: finite(f[2]), Z: finite(f[3]), Facing: true, Yaw: math.Remainder(finite(f[4]), 360), Pitch: finite(f[5])}
}

func (c *Course) addRegions(regions []region, corners map[int64][][2]int) {
	var falls timing.Zone
	checkpoints, unknown := map[int]course.Checkpoint{}, map[string]bool{}
	for _, r := range regions {
		zone := c.zoneOf(r, corners[r.id])
		switch r.kind {
		case "START":
			c.Start = append(c.Start, zone...)
		case "END":
			c.Finish = append(c.Finish, zone...)
		case "CHECKPOINT": // regions that share a number are alternatives
			_, spawn := location(r.spawn)
			checkpoints[r.index] = course.Checkpoint{Zone: append(checkpoints[r.index].Zone, zone...), Spawn: spawn}
		case "RESET":
			falls = append(falls, zone...)
		default:
			unknown[r.kind] = true
		}
	}
	if len(unknown) > 0 {
		c.lose("lost_regions", i18n.List(slices.Sorted(maps.Keys(unknown))))
	}
	if len(c.Finish) == 0 {
		c.Finish = c.Start // a lap
	}
	for _, number := range slices.Sorted(maps.Keys(checkpoints)) {
		c.addCheckpoint(number, checkpoints[number])
	}
	if len(falls) > 0 {
		c.Rules["fall_zones"] = falls
	}
}

func (c *Course) zoneOf(r region, corners [][2]int) timing.Zone {
	_, low := location(r.low)
	_, high := location(r.high)
	if low == nil || high == nil {
		return nil
	}
	box := timing.Box{From: low.Block(), To: high.Block()}
	if r.shape != "POLY" {
		return timing.Zone{box}
	}
	if zone := fillPolygon(corners, box.From[1], box.To[1]); len(zone) > 0 {
		return zone
	}
	c.lose("lost_shape", strings.ToLower(r.kind))
	return timing.Zone{box}
}
