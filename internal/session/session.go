package session

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/proxy"
	"tasidecar/internal/session/movement"
	"tasidecar/timing"
)

// QueryTimeout bounds a question to the store or the console.
const QueryTimeout = 5 * time.Second

// Session is one connection of a player. Its methods need the player's lock
// unless they say otherwise. Hooks and verbs have it; other work asks for it with Later.
type Session struct {
	// Conn never changes, and needs no lock.
	Conn *Conn

	player   *player
	reader   *movement.Reader
	language atomic.Pointer[i18n.Language]
	// ready is set once the client has had its chance to name its language. whenReady waits for that.
	ready     bool
	whenReady []func()
	faulted   bool
	situation situation

	// features is the roster's own slice, until one of them is switched off.
	features []*Feature
	states   []any
	schedule schedule

	// lastCourse is the course of the latest news of any run.
	lastCourse  string
	commandRate *rate.Limiter
	toldTooFast time.Time
	// completingName is set while the server owes the client a list of commands that ours belongs in.
	completingName bool
}

func newSession(p *player, conn *proxy.Conn) *Session {
	s := &Session{player: p, commandRate: rate.NewLimiter(commandsPerSecond, commandBurst)}
	s.Conn = &Conn{Conn: conn, guard: &p.roster.guard, stopped: p.roster.guard.stoppedFor(conn.UUID)}
	s.language.Store(new(i18n.English))
	s.reader = movement.NewReader(conn.Version, s.Observe)
	if auth := p.roster.options.Auth; auth.Mode == config.AuthUpstream {
		s.reader.BehindProxy(auth.Translator)
	}
	s.features, s.schedule.updated = p.roster.features, make([]time.Time, len(p.roster.features))
	return s
}

// Current is false before the player is in the world, after they have left, and
// once they have joined again on another connection.
func (s *Session) Current() bool { return s.player.session == s }

// Settings needs no lock.
func (s *Session) Settings() *Settings { return s.player.settings() }

// Language is the client's. It needs no lock.
func (s *Session) Language() i18n.Language { return *s.language.Load() }

// WhenReady does work now, or once the language is known. Before 1.20.2 a client names that only after it has joined.
func (s *Session) WhenReady(work func()) {
	if s.ready {
		work()
	} else {
		s.whenReady = append(s.whenReady, work)
	}
}

func (s *Session) becomeReady() {
	defer s.player.recoverPanic()
	waiting := s.whenReady
	s.ready, s.whenReady = true, nil
	for _, work := range waiting {
		work()
	}
}

// Ping is the round trip to the client, or 0 before any probe has been answered.
func (s *Session) Ping() time.Duration { return s.reader.Ping() }

// Facing is the last that the client reported, in degrees.
func (s *Session) Facing() (yaw, pitch float32) { return s.reader.Facing() }

// Timer reads the player's timing state. Only Observe changes it.
func (s *Session) Timer() timing.View { return s.player.timer.View() }

// ScriptNamesWorlds reports whether a script has ever named a world for this player.
func (s *Session) ScriptNamesWorlds() bool { return s.player.worldNamed }

// Runs gives the runs in progress, oldest first, until the next call.
func (s *Session) Runs(at time.Time) []timing.Progress { return s.player.runs(at) }

// Missed lists, during the Arrived hook, the runs that ended while the player was offline.
func (s *Session) Missed() []LostRun { return s.player.missed }

// Observe gives the timer an input, and the features its outcomes.
func (s *Session) Observe(at time.Time, in timing.Input) {
	s.situation.note(in)
	s.Conn.heard(at, in)
	if in.Kind == timing.Joined {
		s.arrive(at)
	}
	if !s.Current() {
		return
	}
	if !s.ready && (in.Kind == timing.TeleportAnswered || in.Kind == timing.Move) {
		s.becomeReady()
	}
	if in.Kind == timing.ActivityChanged {
		s.noteAids(at)
	}
	s.player.step(at, in)
	s.notify(func(f *Feature) {
		if f.Input != nil {
			f.Input(s, at, in)
		}
	})
	if s.reader.WantsProbe() {
		s.Conn.Flush()
	}
	if s.schedule.stale || !isRoutine(in.Kind) {
		s.reschedule(at)
	} else {
		s.setAlarm(at)
	}
}

// isRoutine reports whether an input comes many times a second, and is no news by itself.
func isRoutine(kind timing.InputKind) bool {
	return kind == timing.Move || kind == timing.Idle || kind == timing.TickEnd || kind == timing.ProbeAnswered || kind == timing.CaughtUp
}

func (s *Session) arrive(at time.Time) {
	p := s.player
	if p.session != nil {
		p.session.depart(at)
	}
	if !slices.Contains(p.inWorld, s) {
		p.inWorld = append(p.inWorld, s)
	}
	p.session, p.name = s, s.Conn.Name
	p.roster.online.Store(p.id, s)
	p.roster.options.Recorder.Seen(p.id, p.name)
	s.notify(func(f *Feature) {
		if f.Arrived != nil {
			f.Arrived(s, at)
		}
	})
	p.missed = nil
}

func (s *Session) depart(at time.Time) {
	s.player.step(at, timing.Input{Kind: timing.Left})
	s.notify(func(f *Feature) {
		if f.Left != nil {
			f.Left(s, at)
		}
	})
	s.player.aids.note(at, nil)
	s.player.session = nil
	s.player.roster.online.Delete(s.player.id)
	s.schedule.stop()
}

func (s *Session) show(at time.Time, outcome timing.Outcome) {
	s.lastCourse, s.schedule.stale = outcome.Course, true
	s.notify(func(f *Feature) {
		if f.Outcome != nil {
			f.Outcome(s, at, outcome)
		}
	})
}

// locked does work under the player's lock, and then asks the features' intervals again.
func (s *Session) locked(work func()) {
	s.player.locked(func() {
		work()
		s.reschedule(time.Now())
	})
}

// Later has work done under the player's lock, and returns without waiting for it. So it can be called
// from anywhere, and is how background work ends if it changes the session.
func (s *Session) Later(work func()) {
	s.player.roster.working.Go(func() { s.locked(work) })
}

// After is Later with a wait, and does nothing if this connection is no longer the one being timed.
func (s *Session) After(wait time.Duration, work func()) {
	s.Background(wait, func(ctx context.Context) {
		<-ctx.Done()
		s.Later(func() {
			if s.Current() {
				work()
			}
		})
	})
}

// Background does work that may wait, off the relay and without the lock.
func (s *Session) Background(timeout time.Duration, work func(context.Context)) {
	r := s.player.roster
	r.working.Go(func() {
		defer s.player.recoverPanic()
		ctx, cancel := context.WithTimeout(r.ctx, timeout)
		defer cancel()
		work(ctx)
	})
}
