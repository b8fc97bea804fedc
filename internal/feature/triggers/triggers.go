// Package triggers runs the commands of on_start, on_checkpoint, on_back and on_leave. They belong to their
// moment, so unlike rewards they are kept only in memory, and dropped when late.
package triggers

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/i18n"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

const (
	// No list of commands is begun after staleAfter, and none goes on past giveUpAfter.
	staleAfter  = 3 * time.Second
	giveUpAfter = 8 * time.Second
	// on_leave may take a kit back, so it waits this much longer for RCON.
	leaveWaits = 10 * time.Minute
	maxWaiting = 1000
)

// triggers holds the commands that wait for RCON.
type triggers struct {
	console *console.Console
	added   chan struct{}
	warning rate.Sometimes

	mu      sync.Mutex // guards waiting; never held across I/O
	waiting []trigger
}

type trigger struct {
	cause    cause
	at       time.Time
	commands []string
}

type cause struct {
	player     uuid.UUID
	course     string
	checkpoint int            // from 1; 0 is the start
	travel     session.Travel // 0 for those two
}

// New gives the hook that follows the players' runs, and the part that sends the commands.
func New(parts feature.Parts) session.Feature {
	t := newTriggers(parts.Console)
	return session.Feature{
		Run: t.run,
		Outcome: func(s *session.Session, _ time.Time, o timing.Outcome) {
			if c := s.Settings().Catalog.ByID(o.Course); c != nil {
				t.add(s.Conn.UUID, s.Conn.Name, c, o)
			}
		},
		Travelled: func(s *session.Session, what session.Travel, c *course.Course) {
			templates := map[session.Travel][]string{session.Returned: c.Commands.OnBack, session.Exited: c.Commands.OnLeave}[what]
			t.queue(cause{player: s.Conn.UUID, course: c.ID, travel: what}, s.Conn.Name, c, templates)
		},
	}
}

func newTriggers(server *console.Console) *triggers {
	return &triggers{console: server, added: make(chan struct{}, 1), warning: rate.Sometimes{Interval: time.Minute}}
}

func (t *triggers) add(player uuid.UUID, name string, c *course.Course, o timing.Outcome) {
	why := cause{player: player, course: c.ID}
	var templates []string
	switch o.Kind {
	case timing.Started:
		templates = c.Commands.OnStart
	case timing.Split:
		templates, why.checkpoint = c.Commands.OnCheckpoint, o.Checkpoint+1
	}
	if len(templates) > 0 {
		t.queue(why, name, c, templates,
			"{checkpoint}", strconv.Itoa(why.checkpoint), "{ms}", strconv.FormatInt(o.Time.Milliseconds(), 10), "{time}", i18n.ClockIf(!o.Untimed, o.Time))
	}
}

// queue takes further placeholders and their values in turn.
func (t *triggers) queue(why cause, name string, c *course.Course, templates []string, values ...string) {
	if len(templates) == 0 || !console.SafeName(name) {
		return
	}
	values = append(values, "{player}", name, "{uuid}", why.player.String(), "{course}", c.ID, "{name}", console.Text(c.Name))
	next := trigger{why, time.Now(), console.Fill(templates, values...)}

	t.mu.Lock()
	defer t.mu.Unlock()
	// Somebody who steps in and out of a start holds one place in the line, however often they do it.
	t.waiting = slices.DeleteFunc(t.waiting, func(earlier trigger) bool { return earlier.cause == why })
	if len(t.waiting) < maxWaiting {
		t.waiting = append(t.waiting, next)
	}
	select {
	case t.added <- struct{}{}:
	default:
	}
}

func (t *triggers) take() (next trigger, ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if ok = len(t.waiting) > 0; ok {
		next, t.waiting = t.waiting[0], t.waiting[1:]
	}
	return next, ok
}

// run sends the commands until ctx ends.
func (t *triggers) run(ctx context.Context) {
	for ctx.Err() == nil {
		next, ok := t.take()
		if !ok {
			select {
			case <-ctx.Done():
			case <-t.added:
			}
			continue
		}
		began := time.Now()
		if err := t.send(ctx, next); err != nil && ctx.Err() == nil {
			t.warning.Do(func() {
				slog.Warn("commands of on_start, on_checkpoint, on_back or on_leave did not run; this is logged once a minute", "course", next.cause.course, "error", err)
			})
		}
		// Resting as long again leaves most of a slow RCON to scores and rewards.
		select {
		case <-ctx.Done():
		case <-time.After(min(time.Since(began), time.Second)):
		}
	}
}

var errStale = errors.New("RCON is too slow for them")

func (t *triggers) send(ctx context.Context, next trigger) (failure error) {
	if next.cause.travel == session.Exited {
		next.at = t.awaitConsole(ctx, next.at)
	}
	if time.Since(next.at) > staleAfter {
		return errStale
	}
	ctx, cancel := context.WithDeadline(ctx, next.at.Add(giveUpAfter))
	defer cancel()
	for _, command := range next.commands {
		reply, err := t.console.Execute(ctx, command)
		slog.Debug("sent a command", "command", command, "reply", reply, "error", err)
		if failure = errors.Join(failure, err); err != nil && !errors.Is(err, console.ErrRefused) {
			break
		}
	}
	return failure
}

// awaitConsole gives when the server answered, or else since.
func (t *triggers) awaitConsole(ctx context.Context, since time.Time) time.Time {
	for time.Since(since) < leaveWaits && ctx.Err() == nil {
		if t.console.Ping(ctx) == nil {
			return time.Now()
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
	return since
}
