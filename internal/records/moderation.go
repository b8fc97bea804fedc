package records

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/google/uuid"
)

// SetStruck takes a run off the rankings or puts it back, and reports whether that changed anything.
func (s *Store) SetStruck(ctx context.Context, run int64, struck bool) (changed bool, err error) {
	err = s.write(ctx, func(t *tx) {
		r := t.run(run)
		if changed = r.Struck != struck; changed {
			t.setStruck(r, struck)
			t.logAction(Action{Kind: Struck, Undo: !struck, Subject: r.Course, Player: r.Player, Run: r.ID})
		}
	})
	return changed, err
}

func (t *tx) setStruck(r Run, struck bool) {
	t.Exec(`UPDATE runs SET struck = $2 WHERE id = $1`, r.ID, struck)
	t.Exec(`UPDATE runs SET outdone = FALSE WHERE player = $1 AND course = $2 AND outdone`, r.Player, r.Course) // This one may have outdone them.
	t.logChange(r.Player, r.Course)                                                                             // in a past season too, for the count of courses cleared
	t.rebuildStandings(r.Player, t.rankingsByCourse(r.Course))
}

// SetHidden takes a player off every ranking and scoreboard or puts them back, and reports whether
// that changed anything. A hidden player's finishes are still stored.
func (s *Store) SetHidden(ctx context.Context, player uuid.UUID, hidden bool) (changed bool, err error) {
	err = s.write(ctx, func(t *tx) {
		p, found := t.player(player)
		if !found {
			t.Fail(fmt.Errorf("player %s: %w", player, ErrNotFound))
		}
		if changed = p.Hidden != hidden; changed {
			t.setHidden(player, hidden)
			t.logAction(Action{Kind: Hid, Undo: !hidden, Player: player})
		}
	})
	return changed, err
}

func (t *tx) setHidden(player uuid.UUID, hidden bool) {
	t.Exec(`UPDATE players SET hidden = $2 WHERE id = $1`, player, hidden)
	t.logPlayer(player)
	t.start(job{Kind: rankPlayer, Player: player})
}

// Reset takes the current season's runs so far off a course's ranking, and returns how many.
func (s *Store) Reset(ctx context.Context, course string) (runs int, err error) {
	return s.markCleared(ctx, course, false)
}

// UndoReset brings back the runs of a course's latest reset, beside any made since, and returns
// how many: 0 if there is no reset to undo. Calling it again undoes the reset before that.
func (s *Store) UndoReset(ctx context.Context, course string) (runs int, err error) {
	return s.markCleared(ctx, course, true)
}

func (s *Store) markCleared(ctx context.Context, course string, undo bool) (runs int, err error) {
	var j job
	err = s.writeAfterJobs(ctx, func(t *tx) {
		j = job{Kind: markCleared, Course: t.course(course).ID, Board: t.currentSeason(), Through: t.Number(`SELECT last_run FROM counters`)}
		latest := t.Number(`SELECT MAX(cleared) FROM runs WHERE course = $1 AND season = $2`, j.Course, j.Board)
		if undo {
			j.Old = latest
		} else {
			j.New = max(time.Now().UnixMilli(), latest+1)
		}
		if runs = 0; j.Old != j.New {
			runs = int(t.Number(`SELECT COUNT(*) FROM runs WHERE course = $1 AND season = $2 AND cleared = $3`, j.Course, j.Board, j.Old))
		}
	}, func(t *tx) {
		if runs > 0 {
			t.logAction(Action{Kind: WasReset, Undo: undo, Subject: j.Course, Detail: strconv.FormatInt(max(j.Old, j.New), 10)})
			t.start(j)
		}
	})
	return runs, err
}
