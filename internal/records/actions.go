package records

import (
	"context"
	"fmt"
	"time"
	"unicode/utf8"

	"tasidecar/internal/records/database"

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
	KeptTimes   ActionKind = "keep"
	BeganAnew   ActionKind = "anew"
)

// Action is a change that somebody made to the rankings.
type Action struct {
	ID   int64
	At   time.Time
	By   Actor
	Kind ActionKind
	Undo bool
	// ToNotify is set until the player has been told of a strike, or of its undoing.
	ToNotify bool

	Subject    string        // a course's id, a season's name, an import's number or a Question's Subject
	Detail     string        // what else it takes to do it again
	Player     uuid.UUID     // for a strike or a hiding
	PlayerName string        // the latest
	Run        int64         // for a strike
	Time       time.Duration // of that run
}

func (t *tx) logAction(a Action) {
	a.By = t.actor
	if utf8.RuneCountInString(a.By.Reason) > MaxReason {
		t.Fail(fmt.Errorf("a reason can have at most %d characters", MaxReason))
	}
	// No two have the same date, which is what a copy of one is known by.
	a.At = time.UnixMilli(max(time.Now().UnixMilli(), t.Number(`SELECT MAX(at) FROM actions`)+1))
	// The player is not told of a strike that is undone before they have heard of it.
	a.ToNotify = a.Kind == Struck && t.Exec(`UPDATE actions SET to_notify = FALSE WHERE to_notify AND run = $1`, a.Run) == 0
	t.insertAction(a)
}

func (t *tx) insertAction(a Action) {
	t.Insert("actions", "id", t.Number(`SELECT MAX(id) FROM actions`)+1, "at", a.At.UnixMilli(),
		"actor", database.Storable(a.By.Name), "reason", database.Storable(a.By.Reason), "kind", string(a.Kind), "undo", a.Undo,
		"run", a.Run, "player", uuid.NullUUID{UUID: a.Player, Valid: a.Player != uuid.Nil}, "subject", a.Subject, "detail", a.Detail, "to_notify", a.ToNotify)
	t.noteEdit() // so that a reader who watches the head comes to look
}

func (t *tx) actions(rest string, args ...any) []Action {
	return database.All[Action](t.Tx, `SELECT a.id, a.at, a.actor AS "by.name", a.reason AS "by.reason", a.kind, a.undo, a.to_notify,
			a.subject, a.detail, a.player, COALESCE(p.name, '') AS player_name, a.run, r.ms AS time
		FROM actions a LEFT JOIN players p ON p.id = a.player LEFT JOIN runs r ON r.id = a.run `+rest, args...)
}

// Actions returns the latest actions, on one player if that is not zero, and how many there are in all. A limit of 0 is no limit.
func (s *Store) Actions(ctx context.Context, player uuid.UUID, limit int) (actions []Action, total int, err error) {
	var args database.Arguments
	var where string
	if player != uuid.Nil {
		where = `WHERE a.player = ` + args.Add(player)
	}
	err = s.read(ctx, func(t *tx) {
		total = int(t.Number(`SELECT COUNT(*) FROM actions a `+where, args...))
		page := args.Page(0, limit)
		actions = t.actions(where+` ORDER BY a.at DESC, a.id DESC`+page, args...)
	})
	return actions, total, err
}

// ToNotify returns the strikes, and undoings of strikes, that their players have yet to hear of, oldest first.
func (s *Store) ToNotify(ctx context.Context) (actions []Action, err error) {
	err = s.read(ctx, func(t *tx) { actions = t.actions(`WHERE a.to_notify ORDER BY a.id`) })
	return actions, err
}

// SetNotified notes that a player has heard of an action.
func (s *Store) SetNotified(ctx context.Context, action int64) error {
	return s.write(ctx, func(t *tx) {
		t.Exec(`UPDATE actions SET to_notify = FALSE WHERE id = $1`, action)
		t.nextChange() // so that another sidecar does not tell them again
	})
}
