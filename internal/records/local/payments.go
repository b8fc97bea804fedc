package local

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
)

// Payment is the commands that are still owed for one finish, or for one place in an event.
type Payment struct {
	ID     int64     `json:"id,omitzero"`
	Player uuid.UUID `json:"player"`
	Name   string    `json:"name"` // as it was then
	At     time.Time `json:"at"`

	Run    uuid.UUID     `json:"run,omitzero"` // the finish's Key
	Course string        `json:"course,omitzero"`
	Time   time.Duration `json:"time,omitzero"`
	Event  string        `json:"event,omitzero"`
	Rank   int           `json:"rank,omitzero"`

	Commands []Command `json:"commands"`
	// Sending is set while a command is with the server. It is no longer among Commands.
	Sending string `json:"sending,omitzero"`
	// Failures counts the visits at which the server did not find the player.
	Failures int `json:"failures,omitzero"`
}

// Command still has its {player}, since a name can change.
type Command struct {
	Text string `json:"text"`
	// Waits is set if it is of no use unless the player is on this server.
	Waits bool `json:"waits,omitzero"`
}

func (p Payment) waits() bool {
	return !slices.ContainsFunc(p.Commands, func(c Command) bool { return !c.Waits })
}

func addPayment(t *database.Tx, p Payment) {
	if len(p.Commands) > 0 {
		t.Exec(`INSERT INTO payments (player, waits, sending, payment) VALUES ($1, $2, FALSE, $3)`, p.Player, p.waits(), encode(t, p))
	}
}

// Bill adds the payment of each finish that is still Unbilled. earns gets the run without
// what this sidecar has paid for before, which records that went back in time may not know.
func (f *File) Bill(ctx context.Context, runs []records.Run, earns func(records.Run) Payment) error {
	return f.Write(ctx, func(t *database.Tx) {
		for _, r := range runs {
			if t.Exec(`UPDATE journal SET stage = 'done' WHERE run_key = $1 AND stage = 'recorded'`, r.Key) > 0 {
				r.Then = noteEarned(t, r)
				addPayment(t, earns(r))
			}
		}
		t.Exec(`DELETE FROM journal WHERE at < $1 AND id IN (SELECT id FROM journal WHERE stage = 'done' ORDER BY id LIMIT $2)`,
			time.Now().Add(-JournalLife).UnixMilli(), 2*len(runs))
	})
}

// noteEarned returns what is new.
func noteEarned(t *database.Tx, r records.Run) records.Placing {
	var first bool
	var medal course.Medal
	var day string
	t.Row(`SELECT first, medal, day FROM earned WHERE player = $1 AND course = $2`, r.Player, r.Course)(&first, &medal, &day)
	p, today := r.Then, r.At.Local().Format(time.DateOnly)
	p.First, p.Daily, p.PreviousMedal = p.First && !first, p.Daily && day != today, max(p.PreviousMedal, medal)
	if p.Daily {
		day = today
	}
	if p.First || p.Daily || p.Medal > medal {
		t.Exec(`INSERT OR REPLACE INTO earned (player, course, first, medal, day) VALUES ($1, $2, $3, $4, $5)`, r.Player, r.Course, first || p.First || p.Daily, int(max(medal, p.Medal)), day)
	}
	return p
}

const paymentWithID = `json_set(payment, '$.id', id)`

// DuePayments returns those with a command that can be sent while the given players are here, but for
// the ones to skip. They come in turns: every player's oldest, then their second, and so on.
func (f *File) DuePayments(ctx context.Context, here []uuid.UUID, skip []int64, limit int) ([]Payment, error) {
	lists, err := json.Marshal(map[string]any{"here": append([]uuid.UUID{}, here...), "skip": append([]int64{}, skip...)})
	if err != nil {
		return nil, err
	}
	return decodeAll[Payment](ctx, f, `SELECT `+paymentWithID+` FROM payments
		WHERE id IN (SELECT id FROM payments WHERE NOT waits UNION SELECT id FROM payments WHERE player IN (SELECT value FROM json_each($1, '$.here')))
			AND id NOT IN (SELECT value FROM json_each($1, '$.skip'))
		ORDER BY ROW_NUMBER() OVER (PARTITION BY player ORDER BY id), id LIMIT $2`, string(lists), limit)
}

// InterruptedPayments returns those that had a command with the server when they were last saved.
func (f *File) InterruptedPayments(ctx context.Context) ([]Payment, error) {
	return decodeAll[Payment](ctx, f, `SELECT `+paymentWithID+` FROM payments WHERE sending ORDER BY id`)
}

// ErrNoPayment says that the file is no longer the one that a payment was read from.
var ErrNoPayment = errors.New("the payment is no longer in " + database.LocalFile)

// SavePayment keeps what is left of a payment, or deletes it if that is nothing.
func (f *File) SavePayment(ctx context.Context, p Payment) error {
	return f.Write(ctx, func(t *database.Tx) {
		var rows int
		if len(p.Commands) == 0 && p.Sending == "" {
			rows = t.Exec(`DELETE FROM payments WHERE id = $1 AND player = $2`, p.ID, p.Player)
		} else {
			rows = t.Exec(`UPDATE payments SET waits = $3, sending = $4, payment = $5 WHERE id = $1 AND player = $2`, p.ID, p.Player, p.waits(), p.Sending != "", encode(t, p))
		}
		if rows == 0 {
			t.Fail(ErrNoPayment)
		}
	})
}

// SavePrizes remembers an event, and forgets those that closed before a moment.
func (f *File) SavePrizes(ctx context.Context, e course.Event, keepFrom time.Time) error {
	return f.Write(ctx, func(t *database.Tx) {
		t.Exec(`DELETE FROM prizes WHERE closes < $1`, keepFrom.UnixMilli())
		t.Exec(`INSERT OR REPLACE INTO prizes (event, closes, terms) VALUES ($1, $2, $3)`, e.Key(), e.To.UnixMilli(), encode(t, e))
	})
}

// Prizes returns the events that SavePrizes has kept.
func (f *File) Prizes(ctx context.Context) ([]course.Event, error) {
	return decodeAll[course.Event](ctx, f, `SELECT terms FROM prizes`)
}
