package players

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"golang.org/x/time/rate"

	"tasidecar/internal/chat"
	"tasidecar/internal/movement"
	"tasidecar/internal/protocol"
	"tasidecar/internal/proxy"
	"tasidecar/internal/store"
	"tasidecar/timing"
)

// patience bounds a question to the store or the console.
const patience = 5 * time.Second

// session is one connection of a player. Its fields are guarded by player.mu,
// which its exported methods, the proxy's calls, take and the others need.
type session struct {
	*player
	conn     *proxy.Conn
	reader   *movement.Reader
	language chat.Language
	faulted  bool

	pulse pulse
	// timerOff means nothing until timerKnown: the store has answered, or the player has chosen.
	timerOff, timerKnown bool

	bests     map[string]best // by course
	bestsRead time.Time
	// lastCourse is the course of the latest news of any run.
	lastCourse string
	lastRan    footprint

	commandRate *rate.Limiter
	// completingName is set while the server owes the client a list of commands that ours belongs in.
	completingName bool
}

func newSession(p *player, conn *proxy.Conn) *session {
	s := &session{player: p, conn: conn, language: chat.English, bests: map[string]best{}, commandRate: rate.NewLimiter(commandsPerSecond, commandBurst)}
	s.reader = movement.NewReader(conn.Version, s.observe)
	return s
}

// current is false before the player is in the world, and once they have
// joined again on another connection.
func (s *session) current() bool { return s.session == s }

func (s *session) observe(at time.Time, e timing.Event) {
	if e.Kind == timing.Joined {
		s.arrive(at)
	}
	if s.current() {
		s.step(at, e)
		if e.Kind == timing.Move || e.Kind == timing.VehicleMove {
			s.leaveFootprint(at)
		}
		s.schedule(at)
	}
}

func (s *session) arrive(at time.Time) {
	if s.session != nil {
		s.session.depart(at)
	}
	s.session, s.name = s, s.conn.Name
	s.roster.options.Recorder.Seen(s.id, s.name)
	s.roster.options.Mirror.SetOnline(s.id, s.name, true)
	for _, lost := range s.missed {
		s.tellVoid(lost.Course, lost.Reason)
	}
	s.missed = nil
	s.readBests(at)
	s.background(patience, s.readTimerPreference)
}

func (s *session) depart(at time.Time) {
	s.step(at, timing.Event{Kind: timing.Left})
	s.session = nil
	s.pulse.stop()
	s.roster.options.Mirror.SetOnline(s.id, s.name, false)
}

func (s *session) readTimerPreference(ctx context.Context) {
	stored, err := s.roster.options.Store.FindPlayer(ctx, s.id.String())
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		slog.Warn("cannot read a player's preferences", "player", s.conn.Name, "error", err)
	}
	s.locked(func() {
		if !s.timerKnown {
			s.timerOff, s.timerKnown = stored.TimerOff, true
		}
		if s.current() {
			s.schedule(time.Now())
		}
	})
}

// background does work that may wait, off the relay and without the lock.
func (s *session) background(limit time.Duration, work func(context.Context)) {
	s.roster.working.Go(func() {
		defer s.survive()
		ctx, cancel := context.WithTimeout(s.roster.ctx, limit)
		defer cancel()
		work(ctx)
	})
}

// FromClient implements proxy.Observer.
func (s *session) FromClient(at time.Time, kind protocol.Kind, body []byte) proxy.Verdict {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch kind {
	case protocol.Settings, protocol.ConfigurationSettings:
		if locale, err := protocol.ReadLocale(body); err == nil {
			s.language = chat.LanguageOf(locale)
		}
	case protocol.Command:
		return s.typed(at, body)
	case protocol.TabRequest:
		return s.complete(body)
	}
	ours, err := s.reader.FromClient(at, kind, body)
	if err != nil {
		s.fault(at, err)
	}
	return proxy.Verdict{Drop: ours}
}

// FromServer implements proxy.Observer.
func (s *session) FromServer(at time.Time, kind protocol.Kind, body []byte) proxy.Verdict {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch kind {
	case protocol.SystemChat:
		return proxy.Verdict{Drop: s.obeyScript(at, body)}
	case protocol.CommandTree:
		return s.patchTree(body)
	case protocol.TabReply:
		return s.patchCompletions(body)
	}
	if err := s.reader.FromServer(at, kind, body); err != nil {
		s.fault(at, err)
	}
	return proxy.Verdict{}
}

// Fault implements proxy.Observer.
func (s *session) Fault(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault(time.Now(), err)
}

func (s *session) fault(at time.Time, err error) {
	if !s.faulted {
		s.faulted = true
		slog.Warn("cannot read a packet; the player stays connected", "player", s.conn.Name, "version", s.conn.Version.Name, "error", err)
	}
	s.observe(at, timing.Event{Kind: timing.Fault})
}

// Closed implements proxy.Observer.
func (s *session) Closed(at time.Time) {
	s.locked(func() {
		if s.current() {
			s.depart(at)
		}
	})
	s.roster.leave(s.player)
}
