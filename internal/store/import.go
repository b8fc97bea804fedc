package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/google/uuid"
)

// MethodImported is the Method of an imported finish that came without one.
const MethodImported = "imported"

// importSpace is the namespace of the UUIDs that an import derives. Stored ids depend on it.
var importSpace = uuid.MustParse("6f1d0c0e-5a7b-4c53-9d0b-7a51decab001")

var errDryRun = errors.New("dry run")

// ImportReport says what an import did, or would do.
type ImportReport struct {
	Added      int
	Duplicates int // already in the store, or earlier in the same import
}

// Import adds finishes from elsewhere, all or none, marked as imported. They earn no rewards and
// rename nobody. Only Name, Course and Time are required:
//
//   - Without a Player, the name means the player who has it now, or else the first to join with it.
//   - Without a Revision, the run belongs to the course's current one.
//   - Without At, it is dated now.
//
// A finish is a duplicate if its Key is stored, or if the player already has that time on that
// course within a minute of At (spreadsheets drop seconds), or at any date when At is zero.
func (s *Store) Import(ctx context.Context, finishes []Finish, dryRun bool) (ImportReport, error) {
	var report ImportReport
	err := s.records.write(ctx, func(t *tx) {
		lastRun := t.number(`SELECT last_run FROM counters`)
		revisions := map[string]string{}
		for _, c := range t.courses() {
			revisions[c.ID] = c.Revision
		}
		type entry struct {
			player uuid.UUID
			course string
		}
		touched := map[entry]bool{}
		var inOrder []entry // so that the scoreboard is written in the order of the rows
		for i, f := range finishes {
			if err := f.tidy(); err != nil {
				t.fail(fmt.Errorf("finish %d: %w", i+1, err))
			}
			if f.Key == uuid.Nil {
				f.Key = importKey(f)
			}
			f.Player = t.importedPlayer(f)
			if t.isDuplicate(f, lastRun) {
				report.Duplicates++
				continue
			}
			f.fillIn()
			if f.Revision == "" {
				f.Revision = revisions[f.Course]
			}
			if f.Method == "" {
				f.Method = MethodImported
			}
			report.Added++
			if e := (entry{f.Player, f.Course}); !touched[e] {
				touched[e], inOrder = true, append(inOrder, e)
				t.ensureCourse(f.Course)
				t.name(f.Player, f.Name, time.UnixMilli(0), false)
			}
			t.insertRun(Run{ID: lastRun + int64(report.Added), Finish: f, Imported: true})
		}
		if dryRun {
			t.fail(errDryRun)
		}
		t.exec(`UPDATE counters SET last_run = last_run + $1`, report.Added)
		for _, e := range inOrder {
			t.restand(e.player, e.course)
		}
	})
	if err != nil && !errors.Is(err, errDryRun) {
		return ImportReport{}, err
	}
	return report, nil
}

// importKey depends only on the row, so that a file is still recognised after its players have changed names.
func importKey(f Finish) uuid.UUID {
	who := f.Player.String()
	if f.Player == uuid.Nil {
		who = strings.ToLower(f.Name)
	}
	return uuid.NewSHA1(importSpace, fmt.Appendf(nil, "run %q %q %d %d", who, f.Course, f.Time.Milliseconds(), f.At.UnixMilli()))
}

// importedPlayer takes a placeholder for no UUID: an export may be older than the adoption of its times.
func (t *tx) importedPlayer(f Finish) uuid.UUID {
	placeholder := placeholderID(f.Name)
	if f.Player != uuid.Nil && f.Player != placeholder {
		return f.Player
	}
	if p, found := t.playerNamed(f.Name); found {
		return p.ID
	}
	return placeholder
}

// isDuplicate is lenient about dates only for runs up to lastRun: one file may well hold two equal times a minute apart.
func (t *tx) isDuplicate(f Finish, lastRun int64) bool {
	from, to := int64(math.MinInt64), int64(math.MaxInt64)
	if !f.At.IsZero() {
		from, to = f.At.Add(-time.Minute).UnixMilli(), f.At.Add(time.Minute).UnixMilli()
	}
	// "+ 0" keeps SQLite on the player's index.
	return t.number(`SELECT 1 FROM runs WHERE run_key = $1 UNION ALL
		SELECT 1 FROM runs WHERE player = $2 AND course = $3 AND ms = $4 AND at + 0 > $5 AND at + 0 < $6 AND id + 0 <= $7 LIMIT 1`,
		f.Key, f.Player, f.Course, f.Time.Milliseconds(), from, to, lastRun) == 1
}
