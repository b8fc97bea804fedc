package records

import (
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

func (t *tx) addLayout(c Course) {
	if c.Zones != "" {
		t.Exec(`INSERT INTO layouts (course, revision, zones) VALUES ($1, $2, $3) ON CONFLICT (course, revision) DO UPDATE SET zones = $3`, c.ID, c.Revision, c.Zones)
	}
}

// BestSections are a player's on one course, over all seasons, on the revisions that rank. Struck and reset runs do not count.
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
	Revision string
	sections.Stretch
	Time time.Duration
	At   time.Time
}

// attemptsCountAfter is when the course was last reset, or a run of the player's there was struck, since attempts cannot be.
func (t *tx) attemptsCountAfter(who PlayerOnCourse) int64 {
	return t.Number(`SELECT MAX(at) FROM actions a WHERE subject = $2 AND NOT undo AND (
		kind = $3 AND NOT EXISTS (SELECT 1 FROM actions WHERE kind = a.kind AND subject = a.subject AND undo AND detail = a.detail) OR
		kind = $4 AND player = $1 AND EXISTS (SELECT 1 FROM runs WHERE id = a.run AND struck))`, who.Player, who.Course, string(WasReset), string(Struck))
}

// AddSections keeps those that are their player's best.
func (s *Store) AddSections(ctx context.Context, times []SectionTime) error {
	return s.write(ctx, func(t *tx) { t.addSections(times) })
}

// addSections leaves the beaten ones, for when a reset or a strike is undone.
func (t *tx) addSections(times []SectionTime) {
	for _, one := range times {
		args := []any{one.Player, one.Course, one.Revision, one.From, one.To, one.Time.Milliseconds()}
		if t.Number(`SELECT COUNT(*) FROM sections WHERE player = $1 AND course = $2 AND revision = $3 AND from_zone = $4 AND to_zone = $5 AND ms <= $6 AND at > $7`,
			append(args, t.attemptsCountAfter(one.PlayerOnCourse))...) == 0 {
			t.Exec(`INSERT INTO sections (player, course, revision, from_zone, to_zone, ms, at) VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
				append(args, one.At.UnixMilli())...)
		}
	}
}

const (
	selectSections = `SELECT player, course, revision, from_zone AS "from", to_zone AS "to", ms AS time, at FROM sections `

	selectSplits = `SELECT id, revision, ` + zonesOfRun + ` AS zones, ms AS time, splits AS splits_json FROM runs r WHERE `
	// mayHoldABest is a condition on the runs of the player $1 on the course $2.
	mayHoldABest = `player = $1 AND course = $2 AND NOT outdone AND splits <> '[]' AND NOT struck AND cleared = 0 `
)

// markOutdone spares readers all but the few runs that hold a best section, or are the fastest. It compares only the runs
// that count or cease to count together with the new one, so nothing but a strike has to take the marks back.
func (t *tx) markOutdone(latest Run) {
	if len(latest.Splits) == 0 {
		return
	}
	bests, outdone := sections.Bests{}, []int64{}
	var runs []Run
	for row := range database.Each[runRow](t.Tx, selectSplits+mayHoldABest+`AND season = $3 AND revision = $4 AND NOT imported ORDER BY ms, id`,
		latest.Player, latest.Course, latest.seasonID, latest.Revision) {
		runs = append(runs, t.runOf(row))
		bests.Add(runs[len(runs)-1].Sectioned().Sections())
	}
	for i, run := range runs {
		holds := i == 0
		for _, section := range run.Sectioned().Sections() {
			if bests.Of(section.Stretch) == section.Time {
				holds = true
				delete(bests, section.Stretch) // One holder is enough.
			}
		}
		if !holds {
			outdone = append(outdone, run.ID)
		}
	}
	for some := range slices.Chunk(outdone, database.ListLimit) {
		var args database.Arguments
		query := `UPDATE runs SET outdone = TRUE WHERE id IN ` + database.List(&args, some)
		t.Exec(query, args...)
	}
}

// BestSections gives them for each of the courses.
func (s *Store) BestSections(ctx context.Context, player uuid.UUID, courses ...string) (all map[string]BestSections, err error) {
	all = map[string]BestSections{}
	err = s.read(ctx, func(t *tx) {
		for _, id := range courses {
			all[id] = t.bestSections(PlayerOnCourse{player, id})
		}
	})
	return all, err
}

func (t *tx) bestSections(who PlayerOnCourse) BestSections {
	now := Course{ID: who.Course}
	t.Row(`SELECT revision, rank_old, `+zonesOfCourse+` FROM courses c WHERE id = $1`, now.ID)(&now.Revision, &now.RankOldTimes, &now.Zones)
	best, zones := BestSections{Bests: sections.Bests{}}, slices.Sorted(strings.FieldsSeq(now.Zones))
	if len(zones) == 2 {
		return best
	}
	ranking := t.rankingFor(now)
	for row := range database.Each[runRow](t.Tx, selectSplits+mayHoldABest+`ORDER BY ms`, who.Player, who.Course) {
		if !ranking.takes(row.Revision) {
			continue
		}
		cut := t.runOf(row).Sectioned()
		best.Add(cut.Sections())
		if best.Route.Zones == nil && (row.Revision == now.Revision || slices.Equal(zones, slices.Sorted(slices.Values(cut.Zones)))) {
			best.Route = cut
		}
	}
	after := t.attemptsCountAfter(who)
	for one := range database.Each[SectionTime](t.Tx, selectSections+`WHERE player = $1 AND course = $2 AND at > $3`, who.Player, who.Course, after) {
		if ranking.takes(one.Revision) {
			best.Note(one.Stretch, one.Time)
		}
	}
	return best
}
