package records

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/google/uuid"
)

// Run is a stored finish. Its Name is the player's latest, and only Store.Run fills in its Trace.
type Run struct {
	ID int64
	Finish
	Then        Placing
	Season      string // the name of its season; empty for the current one
	Imported    bool
	Batch       int64 // the import that added it; 0 if it was before imports had numbers
	Struck      bool
	Cleared     bool // by a reset of the course
	OldRevision bool // made before the course's zones last changed
	Hidden      bool // the player is hidden
	Ranks       bool // nothing above keeps it out of the ranking of its season
	HasTrace    bool

	clearedAt int64
	seasonID  int64 // 0 stores it in the current season
}

const runColumns = `r.id, r.run_key, r.player, p.name, r.course, r.revision, r.ms, r.at, r.wall_clock_ms, r.ping_ms,
	r.ticks, r.counted, r.method, r.protocol, r.rules, r.splits, r.imported, r.struck, r.cleared,
	r.rank_then, r.previous_best, r.previous_record, c.revision NOT IN ('', r.revision), p.hidden, ` + ranksInSeason + `,
	(SELECT COUNT(*) FROM traces WHERE run = r.id) > 0, r.season, (SELECT name FROM boards WHERE id = r.season), r.batch,
	r.at_most_ms, r.falls, r.client_protocol, r.translator, r.first_finish, r.finishes_then, r.medal, r.previous_medal`

const selectRuns = `SELECT ` + runColumns + ` FROM` + runsJoined

func (t *tx) scanRun(scan scanner) (r Run) {
	var splitsJSON []byte
	scan(&r.ID, &r.Key, &r.Player, &r.Name, &r.Course, &r.Revision, millis{&r.Time}, instant{&r.At}, millis{&r.WallClock},
		millis{&r.Ping}, &r.Ticks, &r.Counted, &r.Method, &r.Protocol, &r.Rules, &splitsJSON, &r.Imported, &r.Struck,
		&r.clearedAt, &r.Then.Rank, millis{&r.Then.PreviousBest}, millis{&r.Then.PreviousRecord}, &r.OldRevision,
		&r.Hidden, &r.Ranks, &r.HasTrace, &r.seasonID, &r.Season, &r.Batch,
		millis{&r.AtMost}, &r.Falls, &r.ClientProtocol, &r.Translator, &r.Then.First, &r.Then.Finishes, &r.Then.Medal, &r.Then.PreviousMedal)
	t.fail(json.Unmarshal(splitsJSON, &r.Splits))
	for i := range r.Splits {
		r.Splits[i] *= time.Millisecond
	}
	r.Cleared = r.clearedAt != 0
	r.Then.Run = r.ID
	r.Then.markBests(r.Time)
	return r
}

func (t *tx) runs(rest string, args ...any) []Run {
	return collect(t, t.scanRun, selectRuns+rest, args...)
}

func (t *tx) run(id int64) Run {
	r, found := first(t.runs(`WHERE r.id = CAST($1 AS BIGINT)`, id))
	if !found {
		t.fail(fmt.Errorf("run %d: %w", id, ErrNotFound))
	}
	return r
}

func (t *tx) loadTrace(r *Run) {
	if r.HasTrace {
		t.row(`SELECT data FROM traces WHERE run = $1`, r.ID)(&r.Trace)
	}
}

// Run returns any run, with its trace if that is still kept. A public page must check Hidden.
func (s *Store) Run(ctx context.Context, id int64) (r Run, err error) {
	err = s.records.read(ctx, func(t *tx) {
		r = t.run(id)
		t.loadTrace(&r)
	})
	return r, err
}

// HistoryQuery picks a page of one player's runs.
type HistoryQuery struct {
	Player        uuid.UUID
	Course        string // empty for all
	Public        bool   // leave out struck and cleared runs, and everything of a hidden player
	Offset, Limit int    // a Limit of 0 is no limit
}

// History returns a page of a player's runs, newest first, and how many there are on all pages.
func (s *Store) History(ctx context.Context, q HistoryQuery) (runs []Run, total int, err error) {
	var args arguments
	where := `WHERE r.player = ` + args.add(q.Player)
	if q.Course != "" {
		// Not a bare column, or SQLite would walk the whole course by date to save a sort.
		where += ` AND r.course || '' = ` + args.add(storable(q.Course))
	}
	if q.Public {
		where += ` AND NOT r.struck AND r.cleared = 0 AND NOT p.hidden`
	}
	err = s.records.read(ctx, func(t *tx) {
		total = int(t.number(`SELECT COUNT(*) FROM`+runsJoined+where, args...))
		page := args.page(q.Offset, q.Limit)
		runs = t.runs(where+` ORDER BY r.at DESC, r.id DESC`+page, args...)
	})
	return runs, total, err
}

// Export visits every run of a course (or of all, if course is empty) in the order stored, from one
// snapshot and without holding them in memory. Runs that do not rank are included: see Run.Ranks.
func (s *Store) Export(ctx context.Context, course string, visit func(Run) error) error {
	return s.records.read(ctx, func(t *tx) {
		t.each(func(scan scanner) {
			if r := t.scanRun(scan); t.err == nil {
				t.fail(visit(r))
			}
		}, selectRuns+`WHERE $1 IN ('', r.course) ORDER BY r.id`, storable(course))
	})
}

func (t *tx) hasRun(key uuid.UUID) bool {
	return t.number(`SELECT 1 FROM runs WHERE run_key = $1`, key) == 1
}
