package records

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/records/database"
)

// Decision is an action in a form that another copy of the records can follow. Sidecars store it as JSON.
type Decision struct {
	At      time.Time  `json:"at"`
	Actor   string     `json:"actor"`
	Reason  string     `json:"reason,omitzero"`
	Kind    ActionKind `json:"kind"`
	Undo    bool       `json:"undo,omitzero"`
	Subject string     `json:"subject,omitzero"`
	Detail  string     `json:"detail,omitzero"`
	Run     uuid.UUID  `json:"run,omitzero"` // its Key
	Player  uuid.UUID  `json:"player,omitzero"`
	Name    string     `json:"name,omitzero"`
}

// Key is the same for a decision in every copy of the records.
func (d Decision) Key() string {
	return fmt.Sprint(d.At.UnixMilli(), " ", d.Kind, " ", d.Undo, " ", d.Subject)
}

// Decisions lists what admins have done, oldest first. An import is not among them, though undoing one is.
func (s *Store) Decisions(ctx context.Context) (decisions []Decision, err error) {
	err = s.read(ctx, func(t *tx) {
		decisions = database.All[Decision](t.Tx, `SELECT a.at, a.actor, a.reason, a.kind, a.undo, a.subject, a.detail, r.run_key AS run, a.player, COALESCE(p.name, '') AS name
			FROM actions a LEFT JOIN players p ON p.id = a.player LEFT JOIN runs r ON r.id = a.run WHERE a.kind <> $1 OR a.undo ORDER BY a.at, a.id`, string(Imported))
	})
	return decisions, err
}

// Recovered counts what Recover has stored again.
type Recovered struct{ Finishes, Decisions int }

// Recover stores again, in the order that they happened, those of the finishes and decisions that the records
// lack. Each list is oldest first. A finish keeps its Then, unless that is zero.
func (s *Store) Recover(ctx context.Context, runs []Run, decisions []Decision) (done Recovered, err error) {
	var resets map[string][]int64
	err = s.read(ctx, func(t *tx) { runs, resets = t.lacking(runs), t.resets() })
	for err == nil && len(runs)+len(decisions) > 0 {
		err = s.write(ctx, func(t *tx) {
			before := done
			for first := true; len(runs)+len(decisions) > 0 && (first || !t.isLate()); first = false {
				if len(decisions) == 0 || len(runs) > 0 && !runs[0].At.Truncate(time.Millisecond).After(decisions[0].At) || isAmong(decisions[0].Run, runs) {
					done.Finishes += t.recoverRun(runs[0], resets[runs[0].Course])
					runs = runs[1:]
				} else {
					done.Decisions += t.recoverDecision(decisions[0])
					decisions = decisions[1:]
				}
			}
			if done != before {
				t.Exec(`UPDATE counters SET rereads = rereads + 1`) // change numbers are being given out a second time
			}
		})
	}
	if err != nil {
		return Recovered{}, err
	}
	return done, nil
}

// isAmong keeps a strike behind its run, whatever the clocks said.
func isAmong(key uuid.UUID, runs []Run) bool {
	return key != uuid.Nil && slices.ContainsFunc(runs, func(r Run) bool { return r.Key == key })
}

func (t *tx) lacking(runs []Run) (lacking []Run) {
	for some := range slices.Chunk(runs, database.ListLimit) {
		var keys []uuid.UUID
		for _, r := range some {
			keys = append(keys, r.Key)
		}
		var args database.Arguments
		list := database.List(&args, keys)
		query := `SELECT run_key FROM runs WHERE run_key IN ` + list + ` UNION ALL SELECT run_key FROM clears WHERE run_key IN ` + list
		stored := database.All[uuid.UUID](t.Tx, query, args...)
		lacking = append(lacking, slices.DeleteFunc(slices.Clone(some), func(r Run) bool { return slices.Contains(stored, r.Key) })...)
	}
	return lacking
}

// resets gives, by course, when those that stand were made. Another sidecar may have recovered them before our runs.
func (t *tx) resets() map[string][]int64 {
	resets := map[string][]int64{}
	for _, a := range t.actions(`WHERE a.kind = $1 ORDER BY a.at`, string(WasReset)) {
		if stamp, _ := strconv.ParseInt(a.Detail, 10, 64); a.Undo {
			resets[a.Subject] = slices.DeleteFunc(resets[a.Subject], func(other int64) bool { return other == stamp })
		} else {
			resets[a.Subject] = append(resets[a.Subject], stamp)
		}
	}
	return resets
}

func (t *tx) recoverRun(r Run, resets []int64) (recovered int) {
	if t.hasRun(r.Key) {
		return 0
	}
	if i := slices.IndexFunc(resets, func(stamp int64) bool { return stamp >= r.At.UnixMilli() }); i >= 0 && t.seasonAt(r.At) == t.seasonAt(time.UnixMilli(resets[i])) {
		r.clearedAt = resets[i]
	}
	placed := t.place(r)
	if r.Then != (Placing{}) { // what it earned then is what must not be earned again
		placed.Then = r.Then
	}
	t.insertRun(placed)
	return 1
}

func (t *tx) recoverDecision(d Decision) (recovered int) {
	if t.Number(`SELECT 1 FROM actions WHERE at = $1 AND kind = $2 AND undo = $3 AND subject = $4`, d.At.UnixMilli(), string(d.Kind), d.Undo, d.Subject) == 1 {
		return 0
	}
	defer func(ends time.Time) { t.sliceEnds = ends }(t.sliceEnds)
	t.takeTime()
	t.doJobs()
	a := Action{At: d.At, By: Actor{d.Actor, d.Reason}, Kind: d.Kind, Undo: d.Undo, Subject: d.Subject, Detail: d.Detail}
	if !t.redo(d, &a) {
		return 0
	}
	t.insertAction(a)
	return 1
}

// redo reports whether the records have what a decision was about, and fills in the action's run and player.
func (t *tx) redo(d Decision, a *Action) bool {
	instant, _ := strconv.ParseInt(d.Detail, 10, 64)
	// Somebody may have decided otherwise since the records went back.
	isLatest := func() bool {
		return t.Number(`SELECT 1 FROM actions WHERE kind = $1 AND run = $2 AND player = $3 AND at > $4`, string(a.Kind), a.Run, a.Player, a.At.UnixMilli()) == 0
	}
	switch d.Kind {
	case Struck:
		r, found := database.First(t.runs(`WHERE r.run_key = $1`, d.Run))
		if a.Run, a.Player = r.ID, r.Player; found && isLatest() {
			t.setStruck(r, !d.Undo)
		}
		return found
	case Hid:
		a.Player = t.importedPlayer(Finish{Player: d.Player, Name: d.Name})
		if _, found := t.player(a.Player); !found {
			t.name(a.Player, d.Name, d.At, false)
		}
		if isLatest() {
			t.setHidden(a.Player, !d.Undo)
		}
	case WasReset:
		if d.Undo {
			// An action of format 2 does not say which reset it undid, but that was the latest.
			latest := t.Number(`SELECT MAX(cleared) FROM runs WHERE course = $1 AND cleared <= $2`, d.Subject, d.At.UnixMilli())
			t.Exec(`UPDATE runs SET cleared = 0 WHERE course = $1 AND cleared = $2`, d.Subject, cmp.Or(instant, latest))
		} else {
			t.Exec(`UPDATE runs SET cleared = $2 WHERE course = $1 AND cleared = 0 AND at <= $2 AND season = $3`, d.Subject, cmp.Or(instant, d.At.UnixMilli()), t.seasonAt(d.At))
		}
		t.rebuildCourse(d.Subject)
	case SeasonEnded:
		return t.redoSeasonEnd(d, cmp.Or(instant, d.At.UnixMilli()))
	case Imported:
		batch := t.Number(`SELECT id FROM imports WHERE at = $1 AND NOT undone`, instant)
		if batch != 0 {
			t.undoImport(batch)
		}
		return batch != 0
	case KeptTimes, BeganAnew:
		t.answer(*a)
		t.redoLayout(d.Subject)
	}
	return true
}

// redoLayout makes at once a change that was allowed, since the later ones may have needed no answer.
func (t *tx) redoLayout(course string) {
	if c := t.storedCourses(course)[course]; c.Anew != "" {
		next := c.Course
		next.Revision, next.RankOldTimes, next.Zones = c.Anew, false, ""
		t.declare(c, next)
	}
}

func (t *tx) redoSeasonEnd(d Decision, closes int64) bool {
	if d.Undo {
		last, found := t.lastEnded()
		if found = found && last.Name == d.Subject; found {
			t.reopenSeason(last)
		}
		return found
	}
	if _, taken := t.findSeason(d.Subject); taken || closes < t.season("").Opens {
		return false
	}
	t.saveRankings()
	old := t.endSeason(d.Subject, closes)
	const since = ` WHERE season = $1 AND at >= $2 AND NOT imported`
	courses := database.All[string](t.Tx, `SELECT DISTINCT course || '' FROM runs`+since, old.ID, old.Closes)
	t.Exec(`UPDATE runs SET season = `+currentSeason+since, old.ID, old.Closes)
	for _, course := range courses {
		t.rebuildCourse(course)
	}
	return true
}
