// Package records keeps finishes, rankings and a numbered log of changes, in SQLite or PostgreSQL.
//
// Runs are the truth. For each season and event, the standings (a player's best, last and count on a
// course), the bands that make ranks cheap and the totals over its courses are derived from them in
// the same transaction, as is the change log. Where that would take long, a job does it in slices (jobs.go).
package records

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/records/database"
)

// ErrNotFound is wrapped by errors about a run, player or course that the store does not have.
var ErrNotFound = errors.New("not found")

// Options say where the records are.
type Options struct {
	DataDir     string // created if missing
	PostgresURL string // empty for SQLite in DataDir
	// Sidecar tells the sidecar that declares courses and events from the others on a network.
	Sidecar string
}

// Store is safe for many goroutines, and for many processes on the same records.
type Store struct {
	db      *database.DB
	sidecar string
	worker  uuid.UUID // tells its jobs from another process's
	slice   time.Duration
	// leavesJobs is set if a write does not wait for the jobs that it leaves.
	leavesJobs bool
	// finishesWait is nil if that is not known.
	finishesWait func() bool
	histories    *recordHistories
}

// Open succeeds even while the records cannot be used: see [database.OpenRecords].
func Open(ctx context.Context, options Options) (*Store, error) {
	db, err := database.OpenRecords(ctx, options.DataDir, options.PostgresURL)
	if err != nil {
		return nil, err
	}
	return in(db, options.Sidecar), nil
}

// Peek opens the records to read them, and neither makes nor upgrades any: see [database.PeekRecords].
func Peek(ctx context.Context, options Options) (*Store, error) {
	db, err := database.PeekRecords(ctx, options.DataDir, options.PostgresURL)
	if err != nil {
		return nil, err
	}
	return in(db, options.Sidecar), nil
}

// In gives the records in a database that is open.
func In(db *database.DB) *Store { return in(db, "") }

func in(db *database.DB, sidecar string) *Store {
	return &Store{db: db, sidecar: sidecar, worker: uuid.New(), slice: sliceLength, histories: new(recordHistories)}
}

// DB is the database that holds the records.
func (s *Store) DB() *database.DB { return s.db }

// Close closes the database. Close its recorder first.
func (s *Store) Close() error { return s.db.Close() }

// tx is a transaction, with the derived rows that it has yet to bring up to date. Those reach the database
// once, at the end: PostgreSQL takes quadratic time to update one row over and over in a transaction.
type tx struct {
	*database.Tx
	actor   Actor
	worker  uuid.UUID
	sidecar string
	// sliceEnds is when long work stops, and leaves the rest to a job. With zero it never does.
	sliceEnds        time.Time
	leftJobs, edited bool
	lastChange       int64 // 0 until a change is logged
	tallies          map[bandOf]int
	stalePoints      map[ranking]bool
	staleTotals      map[totalOf]bool
	// recording is set while the changes that are logged come from a finish.
	recording bool
	// revisions has the revision of each course that is known to be in a season.
	revisions map[courseInSeason]string
}

func (s *Store) newTx(begun *database.Tx) *tx {
	return &tx{
		Tx: begun, sidecar: s.sidecar, worker: s.worker,
		tallies: map[bandOf]int{}, stalePoints: map[ranking]bool{}, staleTotals: map[totalOf]bool{}, revisions: map[courseInSeason]string{},
	}
}

func (s *Store) read(ctx context.Context, f func(*tx)) error {
	return s.db.Read(ctx, func(begun *database.Tx) { f(s.newTx(begun)) })
}

func (s *Store) write(ctx context.Context, f func(*tx)) error {
	var leftJobs bool
	err := s.db.Write(ctx, func(begun *database.Tx) {
		t := s.newTx(begun)
		t.actor, _ = ctx.Value(actorKey{}).(Actor)
		t.sliceEnds = time.Now().Add(s.slice)
		f(t)
		t.saveRankings()
		t.saveLastChange()
		leftJobs = t.leftJobs
	})
	if err == nil && leftJobs && !s.leavesJobs && s.FinishJobs(ctx) != nil {
		slog.Info("the change is stored; a running sidecar goes on bringing the rankings in line with it")
	}
	return err
}

// Ping tries a write that changes nothing.
func (s *Store) Ping(ctx context.Context) error { return s.write(ctx, func(*tx) {}) }
