package records

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
)

// SetStruck takes a run off the rankings or puts it back, and reports whether that changed anything.
func (s *Store) SetStruck(ctx context.Context, run int64, struck bool) (changed bool, err error) {
	err = s.write(ctx, func(t *tx) {
		r := t.run(run)
		if changed = r.Struck != struck; changed {
			t.Exec(`UPDATE runs SET struck = $2 WHERE id = $1`, r.ID, struck)
			t.rebuildStandings(r.Player, t.rankingsByCourse(r.Course))
			t.logAction(Action{Kind: Struck, Undo: !struck, Subject: r.Course, Player: r.Player, Run: r.ID})
		}
	})
	return changed, err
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
			t.Exec(`UPDATE players SET hidden = $2 WHERE id = $1`, player, hidden)
			t.rebuildPlayer(player)
			t.logAction(Action{Kind: Hid, Undo: !hidden, Player: player})
		}
	})
	return changed, err
}

// Reset takes the current season's runs so far off a course's ranking, and returns how many.
func (s *Store) Reset(ctx context.Context, course string) (runs int, err error) {
	err = s.write(ctx, func(t *tx) {
		id := t.course(course).ID
		stamp := max(time.Now().UnixMilli(), t.latestReset(id)+1)
		if runs = t.Exec(`UPDATE runs SET cleared = $2 WHERE course = $1 AND cleared = 0 AND season = `+currentSeason, id, stamp); runs > 0 {
			t.rebuildCourse(id)
			t.logAction(Action{Kind: WasReset, Subject: id})
		}
	})
	return runs, err
}

// UndoReset brings back the runs of a course's latest reset, beside any made since, and returns
// how many: 0 if there is no reset to undo. Calling it again undoes the reset before that.
func (s *Store) UndoReset(ctx context.Context, course string) (runs int, err error) {
	err = s.write(ctx, func(t *tx) {
		id := t.course(course).ID
		if stamp := t.latestReset(id); stamp != 0 {
			runs = t.Exec(`UPDATE runs SET cleared = 0 WHERE course = $1 AND cleared = $2 AND season = `+currentSeason, id, stamp)
			t.rebuildCourse(id)
			t.logAction(Action{Kind: WasReset, Undo: true, Subject: id})
		}
	})
	return runs, err
}

func (t *tx) latestReset(course string) int64 {
	return t.Number(`SELECT MAX(cleared) FROM runs WHERE course = $1 AND season = `+currentSeason, course)
}
