package records

import (
	"context"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
)

// MaxReason is the longest reason for an action, in characters.
const MaxReason = 200

// Actor is who changes the rankings, and why.
type Actor struct{ Name, Reason string }

type actorKey struct{}

// WithActor has the actions done with the context logged under the actor's name.
func WithActor(ctx context.Context, actor Actor) context.Context {
	return context.WithValue(ctx, actorKey{}, actor)
}

// ActionKind is what was done.
type ActionKind string

const (
	Struck      ActionKind = "strike"
	Hid         ActionKind = "hide"
	WasReset    ActionKind = "reset"
	SeasonEnded ActionKind = "season end"
	Imported    ActionKind = "import"
)

// Action is a change that somebody made to the rankings.
type Action struct {
	ID   int64
	At   time.Time
	By   Actor
	Kind ActionKind
	Undo bool

	Subject    string        // a course's id, a season's name or an import's number
	Player     uuid.UUID     // for a strike or a hiding
	PlayerName string        // the latest
	Run        int64         // for a strike
	Time       time.Duration // of that run
}

func (t *tx) logAction(a Action) {
	a.By, _ = t.ctx.Value(actorKey{}).(Actor)
	if utf8.RuneCountInString(a.By.Reason) > MaxReason {
		t.fail(fmt.Errorf("a reason can have at most %d characters", MaxReason))
	}
	a.At = time.Now()
	// The player is not told of a strike that is undone before they have heard of it.
	untold := a.Kind == Struck && t.exec(`UPDATE actions SET untold = FALSE WHERE untold AND run = $1`, a.Run) == 0
	t.insertAction(a, untold)
}

func (t *tx) insertAction(a Action, untold bool) {
	t.exec(`INSERT INTO actions (id, at, actor, reason, kind, undo, run, player, subject, untold) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
		t.number(`SELECT MAX(id) FROM actions`)+1, a.At.UnixMilli(), storable(a.By.Name), storable(a.By.Reason), string(a.Kind), a.Undo, a.Run,
		uuid.NullUUID{UUID: a.Player, Valid: a.Player != uuid.Nil}, a.Subject, untold)
}

func (t *tx) actions(rest string, args ...any) []Action {
	return collect(t, func(scan scanner) (a Action) {
		scan(&a.ID, instant{&a.At}, &a.By.Name, &a.By.Reason, &a.Kind, &a.Undo, &a.Subject, &a.Player, &a.PlayerName, &a.Run, millis{&a.Time})
		return a
	}, `SELECT a.id, a.at, a.actor, a.reason, a.kind, a.undo, a.subject, a.player, COALESCE(p.name, ''), a.run, r.ms
		FROM actions a LEFT JOIN players p ON p.id = a.player LEFT JOIN runs r ON r.id = a.run `+rest, args...)
}

// Actions returns the latest actions, on one player if that is not zero, and how many there are in all. A limit of 0 is no limit.
func (s *Store) Actions(ctx context.Context, player uuid.UUID, limit int) (actions []Action, total int, err error) {
	var args arguments
	var where string
	if player != uuid.Nil {
		where = `WHERE a.player = ` + args.add(player)
	}
	err = s.records.read(ctx, func(t *tx) {
		total = int(t.number(`SELECT COUNT(*) FROM actions a `+where, args...))
		page := args.page(0, limit)
		actions = t.actions(where+` ORDER BY a.at DESC, a.id DESC`+page, args...)
	})
	return actions, total, err
}

// Untold returns the strikes, and undoings of strikes, that their players have yet to hear of, oldest first.
func (s *Store) Untold(ctx context.Context) (actions []Action, err error) {
	err = s.records.read(ctx, func(t *tx) { actions = t.actions(`WHERE a.untold ORDER BY a.id`) })
	return actions, err
}

// SetTold notes that a player has heard of an action.
func (s *Store) SetTold(ctx context.Context, action int64) error {
	return s.records.write(ctx, func(t *tx) { t.exec(`UPDATE actions SET untold = FALSE WHERE id = $1`, action) })
}
