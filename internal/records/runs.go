package records

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"tasidecar/internal/records/database"

	"github.com/google/uuid"
)

// Run is a stored finish. Its Name is the player's latest, and only Store.Run fills in its Trace.
type Run struct {
	ID int64
	Finish
	Holder      string // Name, or empty if another player has taken it since
	Then        Placing
	Season      string // the name of its season; empty for the current one
	Imported    bool
	Batch       int64 // the import that added it; 0 if it was before imports had numbers
	Struck      bool
	Cleared     bool // by a reset of the course
	OldRevision bool // made before the course last began anew
	Hidden      bool // the player is hidden
	Ranks       bool // nothing above keeps it out of the ranking of its season
	HasTrace    bool

	clearedAt int64
	seasonID  int64 // 0 stores it in the current season
}

// runRow is a run as runColumns gives it.
type runRow struct {
	Run
	SplitsJSON          []byte
	ClearedAt, SeasonID int64
}

// provenBound leaves out what rules before 3 stored for a run that the clock ruled, which was no proof.
const provenBound = `CASE WHEN r.method = 'clock' AND r.rules < 3 THEN 0 ELSE r.at_most_ms END`

// zonesOfRun takes the course's for a run from before they were stored.
const zonesOfRun = `CASE WHEN r.zones <> '' THEN r.zones ELSE COALESCE((SELECT zones FROM layouts WHERE course = r.course AND revision = r.revision), '') END`

const runColumns = zonesOfRun + ` AS zones, r.aids, r.id, r.run_key AS key, r.player, p.name, COALESCE(p.holder, '') AS holder, r.course, r.revision, r.at, r.ms AS time, ` + provenBound + ` AS at_most,
	r.splits AS splits_json, r.falls, r.wall_clock_ms AS wall_clock, r.ping_ms AS ping, r.ticks, r.counted, r.method,
	r.protocol, r.client_protocol, r.translator, r.rules, r.imported, r.batch, r.struck, r.cleared AS cleared_at, p.hidden,
	r.season AS season_id, COALESCE((SELECT name FROM boards WHERE id = r.season), '') AS season, NOT ` + onRevision + ` AS old_revision,
	` + ranksInSeason + ` AS ranks, (SELECT COUNT(*) FROM traces WHERE run = r.id) > 0 AS has_trace,
	r.rank_then AS "then.rank", r.previous_best AS "then.previous_best", r.previous_record AS "then.previous_record",
	r.first_finish AS "then.first", r.daily AS "then.daily", r.finishes_then AS "then.finishes", r.medal AS "then.medal", r.previous_medal AS "then.previous_medal"`

const selectRuns = `SELECT ` + runColumns + ` FROM` + runsJoined

func (t *tx) runOf(row runRow) Run {
	r := row.Run
	r.clearedAt, r.seasonID = row.ClearedAt, row.SeasonID
	t.Fail(json.Unmarshal(row.SplitsJSON, &r.Splits))
	for i := range r.Splits {
		r.Splits[i] *= time.Millisecond
	}
	r.Cleared = r.clearedAt != 0
	r.Then.Run = r.ID
	r.Then.markBests(r.Time)
	return r
}

func (t *tx) runs(rest string, args ...any) (runs []Run) {
	for row := range database.Each[runRow](t.Tx, selectRuns+rest, args...) {
		runs = append(runs, t.runOf(row))
	}
	return runs
}

func (t *tx) run(id int64) Run {
	r, found := database.First(t.runs(`WHERE r.id = CAST($1 AS BIGINT)`, id))
	if !found {
		t.Fail(fmt.Errorf("run %d: %w", id, ErrNotFound))
	}
	return r
}

func (t *tx) loadTrace(r *Run) {
	if r.HasTrace {
		t.Row(`SELECT data FROM traces WHERE run = $1`, r.ID)(&r.Trace)
	}
}

// Run returns any run, with its trace if that is still kept. A public page must check Hidden.
func (s *Store) Run(ctx context.Context, id int64) (r Run, err error) {
	err = s.read(ctx, func(t *tx) {
		r = t.run(id)
		t.loadTrace(&r)
	})
	return r, err
}

// HistoryQuery picks a page of one player's runs.
type HistoryQuery struct {
	Player        uuid.UUID
	Course        string  // empty for all
	Season        *string // by its name; nil for all
	Public        bool    // leave out struck and cleared runs, and everything of a hidden player
	Offset, Limit int     // a Limit of 0 is no limit
}

// History returns a page of a player's runs, newest first, and how many there are on all pages.
func (s *Store) History(ctx context.Context, q HistoryQuery) (runs []Run, total int, err error) {
	var args database.Arguments
	where := ` WHERE r.player = ` + args.Add(q.Player)
	if q.Course != "" {
		// Not a bare column, or SQLite would walk the whole course by date to save a sort.
		where += ` AND r.course || '' = ` + args.Add(database.Storable(q.Course))
	}
	if q.Public {
		where += ` AND NOT r.struck AND r.cleared = 0 AND NOT (SELECT hidden FROM players WHERE id = $1)`
	}
	err = s.read(ctx, func(t *tx) {
		args, where := slices.Clone(args), where
		if q.Season != nil {
			where += ` AND r.season = ` + args.Add(t.season(*q.Season).ID)
		}
		total = int(t.Number(`SELECT COUNT(*) FROM runs r`+where, args...))
		page := args.Page(q.Offset, q.Limit)
		runs = t.runs(where+` ORDER BY r.at DESC, r.id DESC`+page, args...)
	})
	return runs, total, err
}

// Export visits every run of a course (or of all, if course is empty) in the order stored, from one
// snapshot and without holding them in memory. Runs that do not rank are included: see Run.Ranks.
func (s *Store) Export(ctx context.Context, course string, visit func(Run) error) error {
	return s.read(ctx, func(t *tx) {
		for row := range database.Each[runRow](t.Tx, selectRuns+`WHERE $1 IN ('', r.course) ORDER BY r.id`, database.Storable(course)) {
			if r := t.runOf(row); t.Err() == nil {
				t.Fail(visit(r))
			}
		}
	})
}

func (t *tx) hasRun(key uuid.UUID) bool {
	return t.Number(`SELECT 1 FROM runs WHERE run_key = $1 UNION ALL SELECT 1 FROM clears WHERE run_key = $1`, key) == 1
}

// RunsByKey finds the runs and clears that finishes were stored as. One that the records lack is left out.
func (s *Store) RunsByKey(ctx context.Context, keys ...uuid.UUID) (runs map[uuid.UUID]Run, err error) {
	err = s.read(ctx, func(t *tx) { runs = t.byKey(keys...) })
	return runs, err
}

func (t *tx) byKey(keys ...uuid.UUID) map[uuid.UUID]Run {
	runs := map[uuid.UUID]Run{}
	for some := range slices.Chunk(keys, database.ListLimit) {
		var args database.Arguments
		list := database.List(&args, some)
		for _, r := range append(t.runs(`WHERE r.run_key IN `+list, args...), t.clears(`WHERE c.run_key IN `+list, args...)...) {
			runs[r.Key] = r
		}
	}
	return runs
}

// CountRuns counts them all, whether or not they rank.
func (s *Store) CountRuns(ctx context.Context) (runs int, err error) {
	err = s.read(ctx, func(t *tx) { runs = int(t.Number(`SELECT COUNT(*) FROM runs`)) })
	return runs, err
}

// IsStanding reports whether a run is somebody's best on any board. A closed event keeps those that a reset has since cleared.
func (s *Store) IsStanding(ctx context.Context, r Run) (is bool, err error) {
	err = s.read(ctx, func(t *tx) {
		is = t.Number(`SELECT 1 FROM standings WHERE player = $1 AND course = $2 AND best_run = $3`, r.Player, r.Course, r.ID) == 1
	})
	return is, err
}

// StillRanking gives those of the runs that count in the current season.
func (s *Store) StillRanking(ctx context.Context, runs []int64) (ranking []int64, err error) {
	err = s.read(ctx, func(t *tx) {
		for some := range slices.Chunk(runs, database.ListLimit) {
			var args database.Arguments
			query := `SELECT r.id FROM` + runsJoined + `WHERE r.season = ` + currentSeason + ` AND ` + ranksInSeason + ` AND r.id IN ` + database.List(&args, some)
			ranking = append(ranking, database.All[int64](t.Tx, query, args...)...)
		}
	})
	return ranking, err
}
