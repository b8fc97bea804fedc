package records

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course/sections"
	"tasidecar/internal/records/database"
)

// Sectioned gives the finish as one to compare, without a path. If its zones are not known, only its revision has the same.
func (f Finish) Sectioned() sections.Run {
	r := sections.Run{Zones: strings.Fields(f.Zones), Splits: f.Splits, Time: f.Time}
	switch {
	case len(r.Zones) == len(r.Splits)+2:
	case len(r.Zones) > 2 && len(r.Splits) == 0: // imported
		r.Zones = []string{r.Zones[0], r.Zones[len(r.Zones)-1]}
	default:
		r.Zones = []string{f.Revision + " start"}
		for i := range r.Splits {
			r.Zones = append(r.Zones, fmt.Sprint(f.Revision, " ", i, "/", len(r.Splits)))
		}
		r.Zones = append(r.Zones, f.Revision+" finish")
	}
	return r
}

// BestSections are a player's on one course, over all seasons. Struck and reset runs do not count, nor attempts before a reset.
type BestSections struct {
	sections.Bests
	// Route is their fastest run with splits on the course as it is now, or has no zones.
	Route sections.Run
}

// SumOfBest is 0 until they have finished a course that has checkpoints.
func (b BestSections) SumOfBest() time.Duration { return b.Sum(b.Route) }

// SectionTime is one of an attempt that did not finish.
type SectionTime struct {
	PlayerOnCourse
	sections.Stretch
	Time time.Duration
	At   time.Time
}

// latestReset stands in a query for when the course $2 was last reset, or 0.
const latestReset = `(SELECT COALESCE(MAX(at), 0) FROM actions a WHERE kind = '` + string(WasReset) + `' AND subject = $2 AND NOT undo AND NOT EXISTS (
	SELECT 1 FROM actions WHERE kind = a.kind AND subject = a.subject AND undo AND detail = a.detail))`

// AddSections keeps those that are their player's best.
func (s *Store) AddSections(ctx context.Context, times []SectionTime) error {
	return s.write(ctx, func(t *tx) { t.addSections(times) })
}

func (t *tx) addSections(times []SectionTime) {
	for _, one := range times {
		t.Exec(`INSERT INTO sections (player, course, from_zone, to_zone, ms, at) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (player, course, from_zone, to_zone)
			DO UPDATE SET ms = $5, at = $6 WHERE sections.ms > $5 OR sections.at <= `+latestReset,
			one.Player, one.Course, one.From, one.To, one.Time.Milliseconds(), one.At.UnixMilli())
	}
}

const selectSections = `SELECT player, course, from_zone AS "from", to_zone AS "to", ms AS time, at FROM sections `

// BestSections reads all the player's runs on the courses, so a strike, and its undoing, need no bookkeeping.
func (s *Store) BestSections(ctx context.Context, player uuid.UUID, courses ...string) (all map[string]BestSections, err error) {
	all = map[string]BestSections{}
	err = s.read(ctx, func(t *tx) {
		for _, id := range courses {
			all[id] = t.bestSections(player, id)
		}
	})
	return all, err
}

func (t *tx) bestSections(player uuid.UUID, id string) BestSections {
	var now Course
	t.Row(`SELECT revision, zones FROM courses WHERE id = $1`, id)(&now.Revision, &now.Zones)
	best, zones := BestSections{Bests: sections.Bests{}}, slices.Sorted(strings.FieldsSeq(now.Zones))
	if len(zones) == 2 {
		return best
	}
	for row := range database.Each[runRow](t.Tx, `SELECT revision, zones, ms AS time, splits AS splits_json FROM runs
		WHERE player = $1 AND course = $2 AND splits <> '[]' AND NOT struck AND cleared = 0 ORDER BY ms`, player, id) {
		run := t.runOf(row)
		if run.Revision == now.Revision {
			run.Zones = cmp.Or(run.Zones, now.Zones)
		}
		cut := run.Sectioned()
		best.Add(cut.Sections())
		if best.Route.Zones == nil && (run.Revision == now.Revision || slices.Equal(zones, slices.Sorted(slices.Values(cut.Zones)))) {
			best.Route = cut
		}
	}
	for one := range database.Each[SectionTime](t.Tx, selectSections+`WHERE player = $1 AND course = $2 AND at > `+latestReset, player, id) {
		best.Note(one.Stretch, one.Time)
	}
	return best
}
