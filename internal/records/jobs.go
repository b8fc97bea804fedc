package records

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/records/database"
)

// job is the rest of a change that touches too many standings for one transaction. It is stored, so any
// process can go on with it after a crash. Doing a part twice is harmless.
type job struct {
	Kind jobKind `json:"kind"`

	// Board and Course pick the runs whose players are visited. Without a Course it is all the board's.
	Board  int64  `json:"board,omitzero"`
	Course string `json:"course,omitzero"`
	// Old and New are values of a column of those runs, as far as the run numbered Through.
	Old     int64 `json:"old,omitzero"`
	New     int64 `json:"new,omitzero"`
	Through int64 `json:"through,omitzero"`

	Player      uuid.UUID `json:"player,omitzero"`
	Placeholder uuid.UUID `json:"placeholder,omitzero"`

	// Done is how far it has come. Courses are taken by id, and their runs by date.
	Done progress `json:"done"`
	// Worker is the store that last saved it, at Saved.
	Worker uuid.UUID `json:"worker"`
	Saved  time.Time `json:"saved"`
}

type progress struct {
	Course string `json:"course"`
	At     int64  `json:"at"`
	Run    int64  `json:"run"`
}

type jobKind string

const (
	rankAgain   jobKind = "rank"   // derives a board's standings again
	countMedals jobKind = "medals" // adds up its totals again
	markCleared jobKind = "clear"  // changes runs.cleared: a reset, or its undoing
	moveSeason  jobKind = "move"   // takes a season's runs to the season New
	rankPlayer  jobKind = "player" // derives all of Player's standings again, taking over any Placeholder's runs
	sweepBoard  jobKind = "sweep"  // deletes what is left of a board
)

// start does as much of a job as the slice has time for, and stores the rest.
func (t *tx) start(j job) {
	if t.isLate() || !t.advance(&j) {
		t.saveJob(t.Number(`SELECT MAX(id) FROM jobs`)+1, j)
		t.leftJobs = true
	}
}

// advance reports whether the job is done.
func (t *tx) advance(j *job) bool {
	switch j.Kind {
	case rankPlayer:
		return t.visitCourses(j)
	case sweepBoard:
		return t.sweep(j.Board)
	default:
		return t.visitPlayers(j)
	}
}

func (t *tx) saveJob(id int64, j job) {
	j.Worker, j.Saved = t.worker, time.Now()
	text, err := json.Marshal(j)
	t.Fail(err)
	t.Exec(`INSERT INTO jobs (id, job) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET job = $2`, id, string(text))
}

type storedJob struct {
	id int64
	job
}

// jobs lists those that are left, oldest first.
func (t *tx) jobs() (jobs []storedJob) {
	for row := range database.Each[struct {
		ID  int64
		Job []byte
	}](t.Tx, `SELECT id, job FROM jobs ORDER BY id`) {
		j := storedJob{id: row.ID}
		t.Fail(json.Unmarshal(row.Job, &j.job))
		jobs = append(jobs, j)
	}
	return jobs
}

func (t *tx) hasJobs() bool { return t.Number(`SELECT 1 FROM jobs LIMIT 1`) == 1 }

func (t *tx) doJobs() (more bool) {
	for _, j := range t.jobs() {
		if !t.advance(&j.job) {
			t.saveJob(j.id, j.job)
			return true
		}
		t.Exec(`DELETE FROM jobs WHERE id = $1`, j.id)
		if t.noteEdit(); t.isLate() {
			return true
		}
	}
	return false
}

// FinishJobs returns once the rankings are in line with every change so far. Others can write meanwhile.
func (s *Store) FinishJobs(ctx context.Context) error {
	return s.finishJobsUnless(ctx, func(storedJob) bool { return false })
}

// abandonedAfter is how long a job lies untouched before another process takes it up.
const abandonedAfter = 5 * time.Second

// ResumeJobs is FinishJobs, unless another process is at them: two would leave finishes no pause.
// Between slices it also gives way for as long as finishes wait, up to longestPause.
func (s *Store) ResumeJobs(ctx context.Context, finishesWait func() bool) error {
	polite := *s
	polite.finishesWait = finishesWait
	return polite.finishJobsUnless(ctx, func(j storedJob) bool { return j.Worker != s.worker && time.Since(j.Saved).Abs() < abandonedAfter })
}

func (s *Store) finishJobsUnless(ctx context.Context, taken func(storedJob) bool) error {
	var jobs []storedJob
	limited, cancel := context.WithTimeout(ctx, sliceTimeout)
	defer cancel()
	if err := s.read(limited, func(t *tx) { jobs = t.jobs() }); err != nil || len(jobs) == 0 || slices.ContainsFunc(jobs, taken) {
		return err
	}
	return s.writeInSlices(ctx, (*tx).doJobs)
}

// LeavingJobs gives the same store, but its writes return before their jobs are done. Somebody must call ResumeJobs.
func (s *Store) LeavingJobs() *Store {
	other := *s
	other.leavesJobs = true
	return &other
}

// writeAfterJobs is for a change that cannot be mixed with an earlier one that is half done.
// look comes first, and holds up nobody.
func (s *Store) writeAfterJobs(ctx context.Context, look, change func(*tx)) error {
	for {
		if err := s.FinishJobs(ctx); err != nil {
			return err
		}
		var edits int64
		if err := s.read(ctx, func(t *tx) { edits = t.head().Edits; look(t) }); err != nil {
			return err
		}
		var changed bool
		err := s.write(ctx, func(t *tx) {
			if changed = !t.hasJobs() && t.head().Edits == edits; changed {
				change(t)
			}
		})
		if err != nil || changed {
			return err
		}
	}
}
