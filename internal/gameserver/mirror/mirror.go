// Package mirror makes a server's scoreboard follow the store's change log, and gives the queue of rewards its turns.
//
// It works in short rounds. Each begins with a serial on the server (serials.go), by which a scoreboard
// that has gone back in time is noticed and placed, and then the kinds of work take turns (plan.go).
// Every write is of the store's present value, so writing again is always harmless.
package mirror

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/gameserver/rewards"
	"tasidecar/internal/records"
	"tasidecar/rcon"
	"tasidecar/scoreboard"
)

const (
	// pollEvery is how often the log is read for changes that came with no Nudge.
	pollEvery = 250 * time.Millisecond
	// checkEvery is how often an idle mirror asks whether the server still has its scores.
	checkEvery = 2 * time.Second
	// After a failure the pause doubles from pollEvery up to maxPause.
	maxPause = 2 * time.Second
	// roundTimeout gives up on a database connection that has died silently.
	roundTimeout = time.Minute
	// A server that starts along with the sidecar gets startupTime to open its RCON port before the log warns.
	startupTime = 5 * time.Minute
)

// Options are the queue's, which has all that the mirror needs too. The Logger may be nil for the default.
type Options = rewards.Options

// Status is how the mirror is doing.
type Status struct {
	Connected bool  // the latest RCON command was answered
	Err       error // why scores are not being written; nil while they are
	Backlog   int   // at most this many players' scores are still to be written; 0 when all is
}

// Mirror's methods are safe for many goroutines and, but for Run and Suspend, never block.
type Mirror struct {
	options Options
	store   *records.Store
	console *console.Console
	scores  *scoreboard.Client
	log     *slog.Logger
	nudged  chan struct{}

	// stepping is held for a whole step, and guards suspended.
	stepping  sync.Mutex
	suspended bool

	// mu guards the two below. It is never held across I/O.
	mu     sync.Mutex
	terms  rewards.Terms
	status Status

	// The rest belongs to Run.
	payments     *rewards.Queue
	progress     *progress
	server       *serverSerials // nil until the server's serials have been read, and after any failure
	work         work
	used         usage
	nextEarlyEnd time.Time // before this, a finish does not cut a round short
	refusals     map[key]int
	serverDue    time.Time // zero once the server has answered
	warned       error     // the failure that the log last told of, while it lasts
	nextCheck    time.Time
	diskFailed   bool
}

// New returns a mirror. Call Configure before Run.
func New(options Options) *Mirror {
	options.Logger = cmp.Or(options.Logger, slog.Default())
	return &Mirror{
		options: options, store: options.Store, console: options.Console, scores: options.Console.Scores(), log: options.Logger,
		nudged: make(chan struct{}, 1), refusals: map[key]int{},
	}
}

// Configure says which courses and events to mirror, and what they pay. A course that is new, or has a new
// short id or medals, is written in full.
func (m *Mirror) Configure(terms rewards.Terms) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.terms = terms
	m.Nudge()
}

// Nudge says that a finish has just been stored, so that it need not wait for the next poll or for a backlog.
func (m *Mirror) Nudge() {
	select {
	case m.nudged <- struct{}{}:
	default:
	}
}

// Suspend waits for the present round, and lets no other begin until resume is called. Rewards wait meanwhile.
func (m *Mirror) Suspend() (resume func()) {
	set := func(suspended bool) {
		m.stepping.Lock()
		defer m.stepping.Unlock()
		m.suspended = suspended
	}
	set(true)
	return func() { set(false) }
}

// Status returns how the latest round went.
func (m *Mirror) Status() Status {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.status
}

// Run works until ctx ends. It logs failures and tries again.
func (m *Mirror) Run(ctx context.Context) {
	m.progress = m.loadProgress(ctx)
	if n := len(m.progress.Snapshots); n > 0 {
		m.work = newWork(m.progress.Snapshots[n-1])
	}
	m.payments = rewards.Open(ctx, m.options)
	m.serverDue = time.Now().Add(startupTime)

	pause := pollEvery
	for {
		busy, err := m.step(ctx)
		if ctx.Err() != nil {
			return
		}
		m.report(err)
		woken := m.nudged
		if err != nil {
			m.server, woken = nil, nil
		} else if pause = pollEvery; busy {
			continue
		}
		select {
		case <-ctx.Done():
			return
		case <-woken:
		case <-time.After(pause):
		}
		if err != nil {
			pause = min(2*pause, maxPause)
		}
	}
}

// step plans and does one round. It reports whether it did anything, in which case there may be more to do.
func (m *Mirror) step(ctx context.Context) (busy bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, roundTimeout)
	defer cancel()
	select {
	case <-m.nudged:
	default:
	}
	m.stepping.Lock()
	defer m.stepping.Unlock()
	if m.suspended {
		return false, nil
	}
	m.mu.Lock()
	terms := m.terms
	m.mu.Unlock()

	// Payments are read before the log, so that the log has the finish of each. They wait while the server is away.
	var due []*rewards.Payment
	if m.server != nil {
		if due, err = m.payments.Due(ctx, terms); err != nil {
			return false, err
		}
	}
	head, err := m.store.Head(ctx)
	if err != nil {
		return false, err
	}
	m.work.head = head.Number
	if m.server == nil || head.LogID != m.progress.LogID || head.Number < m.work.seen {
		if err := m.resume(ctx, head); err != nil {
			return false, err
		}
	}
	if err := m.syncBoards(ctx, terms); err != nil {
		return false, err
	}
	if err := m.follow(ctx); err != nil {
		return false, err
	}
	if err := m.findScored(ctx, due); err != nil {
		return false, err
	}
	return m.write(ctx, due)
}

func (m *Mirror) report(err error) {
	status := Status{Connected: m.console.Connected(), Err: err, Backlog: m.work.size()}
	m.mu.Lock()
	before := m.status
	m.status = status
	m.mu.Unlock()
	if status.Connected {
		m.serverDue = time.Time{}
	}
	network, _ := errors.AsType[*net.OpError](err)
	switch {
	case err == nil:
		if m.warned = nil; before.Err != nil {
			m.log.Info("the scoreboard is being updated again")
		}
	case errors.Is(err, rcon.ErrNotSent) && network != nil && network.Op == "dial" && time.Now().Before(m.serverDue):
		if before.Err == nil {
			m.log.Info("waiting for the server to open its RCON port", "error", err)
		}
	case m.warned == nil || !errors.Is(cause(err), cause(m.warned)):
		m.warned = err
		m.log.Warn("cannot update the scoreboard; play goes on and the scores will catch up", "error", err)
	}
}

// cause sorts errors roughly, so that one outage is one line in the log but a refused password is never hidden by it.
func cause(err error) error {
	for _, kind := range []error{rcon.ErrPassword, rcon.ErrNotSent} {
		if errors.Is(err, kind) {
			return kind
		}
	}
	return nil
}
