// Package events runs the config's tournaments in the game: announcements, standings, prizes and an
// objective. The store does the ranking.
//
// Whatever must happen once is claimed in the records first, which holds over a restart and among the
// sidecars of a network. A crash right after a claim loses the announcement or prize; nothing repeats it.
package events

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/feature/discord"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

const (
	pollEvery = time.Second
	// pollTimeout gives up on a database connection that has died silently.
	pollTimeout = time.Minute
	// resultDelay lets the last finishes reach the records, from other sidecars too.
	resultDelay = 5 * time.Second
	// A result is announced within announceLife of the close. Prizes are paid, and the objective is kept, for prizeLife.
	announceLife = 24 * time.Hour
	prizeLife    = 30 * 24 * time.Hour
)

// Options are the other parts of the service.
type Options struct {
	Store    *records.Store
	Recorder *records.Recorder
	Console  *console.Console
	Roster   *session.Roster
	Discord  *discord.Webhook // may be nil
	Settings func() *session.Settings
	DataDir  string
}

// Events follows the events of the current settings.
type Events struct {
	Options

	// The rest belongs to Run.
	process string          // owns this process's claims
	server  string          // tells this sidecar from the others on a network, over restarts too
	claimed map[string]bool // names whose claim has been answered
	checked map[entrant]bool
	payout  *payout
}

// New returns events that do nothing until Run.
func New(options Options) *Events {
	return &Events{Options: options, process: uuid.NewString(), claimed: map[string]bool{}, checked: map[entrant]bool{}}
}

// Run works until ctx ends.
func (e *Events) Run(ctx context.Context) {
	scores := &objectives{Options: e.Options}
	var running sync.WaitGroup
	running.Go(func() { poll(ctx, "cannot update the events' objectives; they will catch up", scores.update) })
	poll(ctx, "cannot announce events or pay their prizes; they wait", e.update)
	running.Wait()
	if p := e.payout; p != nil && len(p.unsent) > 0 {
		p.log.Error("stopping with commands of a prize unsent; run them by hand", "commands", p.unsent)
	}
}

// poll repeats work, and logs when it begins to fail.
func poll(ctx context.Context, failure string, work func(context.Context) error) {
	for failing := false; ; {
		limited, cancel := context.WithTimeout(ctx, pollTimeout)
		err := work(limited)
		cancel()
		if err != nil && !failing && ctx.Err() == nil {
			slog.Warn(failure, "error", err)
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-time.After(pollEvery):
		}
	}
}

func (e *Events) update(ctx context.Context) error {
	now := time.Now()
	current, err := e.current(ctx, now)
	if err != nil {
		return err
	}
	online := e.online()
	var final []course.Event
	for _, event := range current {
		switch {
		case now.Before(event.To):
			err = errors.Join(err, e.announceOpening(ctx, event, len(online) > 0))
		// A finish that still waits on this sidecar's disk may change the result.
		case now.Sub(event.To) >= resultDelay && e.Recorder.Unsaved() == 0:
			final = append(final, event)
			if now.Sub(event.To) < announceLife {
				err = errors.Join(err, e.announceResult(ctx, event, len(online) > 0), e.postResult(ctx, event))
			}
		}
	}
	return errors.Join(err, e.payPrizes(ctx, final, online))
}

// current lists the events that are open or lately closed. It leaves out one that the store does not
// yet rank as the config has it, as just after a reload.
func (o Options) current(ctx context.Context, now time.Time) ([]course.Event, error) {
	events := slices.DeleteFunc(slices.Clone(o.Settings().Catalog.Events()), func(event course.Event) bool {
		return now.Before(event.From) || now.Sub(event.To) > prizeLife
	})
	if len(events) == 0 {
		return nil, nil
	}
	ranked, err := o.Store.Events(ctx)
	return slices.DeleteFunc(events, func(event course.Event) bool {
		courses := slices.Compact(slices.Sorted(slices.Values(event.Courses)))
		return !slices.ContainsFunc(ranked, func(r records.Event) bool {
			return r.ID == event.ID && r.From.UnixMilli() == event.From.UnixMilli() && r.To.UnixMilli() == event.To.UnixMilli() &&
				string(r.Scoring) == string(event.Scoring) && slices.Equal(r.Courses, courses)
		})
	}), err
}

// online gives the names of the players who are in the game here.
func (o Options) online() map[uuid.UUID]string {
	names := map[uuid.UUID]string{}
	o.Roster.Each(func(s *session.Session) { names[s.Conn.UUID] = s.Conn.Name })
	return names
}

// standings gives a page of an event's board, and the row of one player.
func (o Options) standings(ctx context.Context, event course.Event, offset, limit int, player uuid.UUID) (records.Page, error) {
	return o.Store.Board(ctx, records.BoardQuery{Board: records.Board{Event: event.ID}, Offset: offset, Limit: limit, Player: player})
}

// claim reports true once for a name, among all sidecars and for good.
func (e *Events) claim(ctx context.Context, name string) (bool, error) {
	if e.claimed[name] {
		return false, nil
	}
	won, err := e.Store.Claim(ctx, "event "+name, e.process)
	e.claimed[name] = err == nil
	return won, err
}
