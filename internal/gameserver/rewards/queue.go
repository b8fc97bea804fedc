// Package rewards is the queue of commands that pay players: a finish's rewards and an event's prizes.
//
// The queue is on disk, so it survives a restart, and a command for a player waits until they are here.
// Each is taken off the disk first and sent second, so it runs at most once; after a crash in between,
// the log says what to pay by hand.
package rewards

import (
	"cmp"
	"context"
	"errors"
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

const (
	// maxDue is how many payments, or finishes, are looked at in one go.
	maxDue = 64
	// The payment of a struck run is looked at every struckRest, in case the strike is undone within struckLife.
	struckRest, struckLife = 10 * time.Second, 30 * 24 * time.Hour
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

// Payment is one that has a command to send now.
type Payment struct {
	local.Payment
	// Finish is the run that earned a reward, whose scores the commands may read. It is nil for a prize.
	Finish *records.Run
}

// Queue is for one goroutine: the mirror's, which shares out RCON between scores and payments.
type Queue struct {
	Options
	prizes
	visits   map[uuid.UUID]*visit
	lastPaid map[uuid.UUID]time.Time // for players with payments due
	struck   map[int64]time.Time     // payments that are not looked at until then
	// unsaved is a payment as it should be on a disk that has failed. Nothing else is paid until it is.
	unsaved    *local.Payment
	diskFailed bool
}

// Open returns the queue, and logs the commands that an earlier process may or may not have run.
func Open(ctx context.Context, options Options) *Queue {
	q := &Queue{Options: options, visits: map[uuid.UUID]*visit{}, lastPaid: map[uuid.UUID]time.Time{}, struck: map[int64]time.Time{}}
	interrupted, err := q.Journal.InterruptedPayments(ctx)
	q.noteDisk(err)
	for _, p := range interrupted {
		q.logFor(p).Error("a reward command may not have run before the sidecar stopped, and will not be repeated", "command", p.Sending)
		p.Sending = ""
		q.save(ctx, p)
	}
	return q
}

// Due lists the next payments. Players take turns, so that one who finishes again and again delays only their own.
func (q *Queue) Due(ctx context.Context, terms Terms) ([]*Payment, error) {
	q.followVisits()
	if q.unsaved != nil && !q.save(ctx, *q.unsaved) {
		return nil, nil
	}
	if err := q.billFinishes(ctx, terms); err != nil {
		return nil, err
	}
	if err := q.billPrizes(ctx, terms.Events); err != nil {
		return nil, err
	}
	due, err := q.readDue(ctx)
	turn, count := map[*Payment]int{}, map[uuid.UUID]int{}
	for _, p := range due {
		turn[p] = count[p.Player]
		count[p.Player]++
	}
	maps.DeleteFunc(q.lastPaid, func(player uuid.UUID, _ time.Time) bool { return count[player] == 0 })
	slices.SortStableFunc(due, func(a, b *Payment) int {
		return cmp.Or(turn[a]-turn[b], q.lastPaid[a.Player].Compare(q.lastPaid[b.Player]))
	})
	return due, err
}

func (q *Queue) readDue(ctx context.Context) (due []*Payment, err error) {
	maps.DeleteFunc(q.struck, func(_ int64, until time.Time) bool { return time.Now().After(until) })
	here, skip := q.payable()
	payments, err := q.Journal.DuePayments(ctx, here, slices.AppendSeq(skip, maps.Keys(q.struck)), maxDue)
	if q.noteDisk(err); len(payments) == 0 {
		return nil, nil
	}
	var keys []uuid.UUID
	for _, p := range payments {
		keys = append(keys, p.Run)
	}
	runs, err := q.Store.RunsByKey(ctx, keys...)
	if err != nil {
		return nil, err
	}
	for _, p := range payments {
		switch run, stored := runs[p.Run]; {
		case run.Struck && time.Since(p.At) > struckLife:
			q.logFor(p).Warn("reward commands were not run", "reason", "the run has been struck")
			p.Commands = nil
			q.save(ctx, p)
		case run.Struck, !stored && p.Run != uuid.Nil && time.Since(p.At) < local.JournalLife: // it is being recovered, and any strike with it
			q.struck[p.ID] = time.Now().Add(struckRest)
		case stored:
			due = append(due, &Payment{p, &run})
		default:
			due = append(due, &Payment{Payment: p})
		}
	}
	return due, nil
}

// save reports whether the disk has the payment as it is now.
func (q *Queue) save(ctx context.Context, p local.Payment) bool {
	err := q.Journal.SavePayment(context.WithoutCancel(ctx), p)
	if q.noteDisk(err); err == nil {
		q.diskFailed = false
	}
	if q.unsaved = nil; err != nil && !errors.Is(err, local.ErrNoPayment) {
		q.unsaved = &p
	}
	return err == nil
}

// noteDisk logs the first failure of the journal after a good write.
func (q *Queue) noteDisk(err error) {
	if err != nil && !q.diskFailed && !errors.Is(err, context.Canceled) {
		q.diskFailed = true
		q.Logger.Warn("cannot keep track of rewards; rewards wait", "error", err)
	}
}

func (q *Queue) logFor(p local.Payment) *slog.Logger {
	if p.Event != "" {
		return q.Logger.With("event", p.Event, "player", p.Name, "rank", p.Rank)
	}
	return q.Logger.With("player", p.Name, "course", p.Course, "ms", p.Time.Milliseconds(), "at", p.At)
}
