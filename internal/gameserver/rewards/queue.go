// Package rewards is the queue of commands that pay players: a finish's rewards and an event's prizes.
//
// What is owed follows from what is on disk, so it survives a restart. Each payment is noted on disk
// first and sent second, so it runs at most once; after a crash in between, the log says what to pay by hand.
package rewards

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/records"
	"tasidecar/internal/records/local"
	"tasidecar/internal/records/recorder"
)

// Options are what a Queue needs.
type Options struct {
	Store    *records.Store
	Journal  *local.File
	Recorder *recorder.Recorder
	Console  *console.Console
	Logger   *slog.Logger
	// Online gives the names of the players who are in the game here.
	Online func() map[uuid.UUID]string
	// OnPrize is told when a prize is about to be paid. It must not wait.
	OnPrize func(player uuid.UUID, event course.Event, rank int)
}

// Terms say what is paid for what.
type Terms struct {
	Courses []*course.Course
	Events  []course.Event
	// Commands are for finishes on a course that has since been removed.
	Commands course.Commands
}

// Payment is what one finish, or one place in an event, has earned.
type Payment struct {
	Player uuid.UUID
	// Finish is the run that earned a reward, whose scores the commands may read. It is nil for a prize.
	Finish *records.Run
	// Commands are those still to be sent.
	Commands []string

	log *slog.Logger
	// begin notes on disk that the commands are about to be sent. It reports true at most once, ever.
	begin func(context.Context) bool
}

// Queue is for one goroutine: the mirror's, which shares out RCON between scores and payments.
type Queue struct {
	Options
	paying      *Payment                // begun, with commands still to send
	lastPaid    map[uuid.UUID]time.Time // for players with payments due
	prizeless   map[entrant]bool
	diskFailed  bool
	claimFailed time.Time // zero unless the latest claim of a prize failed
}

// Open returns the queue, and logs the rewards that an earlier process began and did not end.
func Open(ctx context.Context, options Options) *Queue {
	q := &Queue{Options: options, lastPaid: map[uuid.UUID]time.Time{}, prizeless: map[entrant]bool{}}
	interrupted, err := q.Journal.Oldest(ctx, local.Rewarding, local.NoLimit)
	q.noteDisk(err)
	for _, f := range interrupted {
		q.logFor(f).Error("the reward commands of a finish may not have run before the sidecar stopped, and will not be repeated")
		q.advance(ctx, local.Rewarding, local.Done, f.Key)
	}
	return q
}

// Close logs what a stop leaves unsent.
func (q *Queue) Close() {
	if p := q.paying; p != nil && len(p.Commands) > 0 {
		p.log.Error("stopping with commands unsent; run them by hand", "commands", p.Commands)
	}
}

// Due lists the next payments. Players take turns, so that one who finishes again and again delays only their own.
func (q *Queue) Due(ctx context.Context, terms Terms) ([]*Payment, error) {
	rewards, err := q.dueRewards(ctx, terms)
	if err != nil {
		return nil, err
	}
	prizes, err := q.duePrizes(ctx, terms.Events)
	if err != nil {
		return nil, err
	}
	due, turn, count := append(prizes, rewards...), map[*Payment]int{}, map[uuid.UUID]int{}
	for _, p := range due {
		turn[p] = count[p.Player]
		count[p.Player]++
	}
	maps.DeleteFunc(q.lastPaid, func(player uuid.UUID, _ time.Time) bool { return count[player] == 0 })
	slices.SortStableFunc(due, func(a, b *Payment) int {
		return cmp.Or(turn[a]-turn[b], q.lastPaid[a.Player].Compare(q.lastPaid[b.Player]))
	})
	return due, nil
}

// Pay runs a payment's commands, and reports whether it began to. That cannot be taken back, so make sure
// first that the server answers. After an error, call Continue before anything else is paid.
func (q *Queue) Pay(ctx context.Context, p *Payment) (begun bool, err error) {
	if !p.begin(ctx) {
		return false, nil
	}
	q.paying, q.lastPaid[p.Player] = p, time.Now()
	return true, q.Continue(ctx)
}

// Continue sends what is left of the payment in progress, if there is one.
func (q *Queue) Continue(ctx context.Context) (err error) {
	p := q.paying
	if p == nil {
		return nil
	}
	if p.Commands, err = q.Console.RunOnce(ctx, p.log, p.Commands); err != nil {
		return err
	}
	if q.paying = nil; p.Finish != nil {
		q.advance(context.WithoutCancel(ctx), local.Rewarding, local.Done, p.Finish.Key)
	}
	return nil
}
