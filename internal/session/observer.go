package session

import (
	"log/slog"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/proxy"
	"tasidecar/timing"
)

// observer is a session as the proxy sees it. Its methods take the player's lock.
type observer struct{ s *Session }

func (o observer) FromClient(at time.Time, kind protocol.Kind, body []byte) proxy.Verdict {
	s := o.s
	s.player.mu.Lock()
	defer s.player.mu.Unlock()
	switch kind {
	case protocol.Settings, protocol.ConfigurationSettings:
		if locale, err := protocol.ReadLocale(body); err == nil {
			s.language.Store(new(i18n.LanguageOf(locale)))
			s.becomeReady()
		}
	case protocol.Command, protocol.SignedCommand:
		return s.typed(at, kind, body)
	case protocol.TabRequest:
		return s.complete(body)
	}
	ours, err := s.reader.FromClient(at, kind, body)
	if err != nil {
		s.fault(at, err)
	}
	s.notify(func(f *Feature) {
		if !ours && f.FromClient != nil && f.FromClient(s, at, kind, body) {
			ours = true
		}
	})
	return proxy.Verdict{Drop: ours}
}

func (o observer) FromServer(at time.Time, kind protocol.Kind, body []byte) proxy.Verdict {
	s := o.s
	s.player.mu.Lock()
	defer s.player.mu.Unlock()
	switch kind {
	case protocol.SystemChat:
		return proxy.Verdict{Drop: s.obeyScript(at, body)}
	case protocol.CommandTree:
		return s.Conn.replace(s.patchTree(body))
	case protocol.TabReply:
		return s.Conn.replace(s.patchCompletions(body))
	}
	s.Conn.noteSendingAway(kind, body)
	if err := s.reader.FromServer(at, kind, body); err != nil {
		s.fault(at, err)
	}
	if kind == protocol.AddEffect || kind == protocol.RemoveEffect { // One more, or another level, is no new activity.
		s.noteAids(at)
	}
	s.Conn.ShowEntityMoves(s.reader.WantsEntityMoves())
	s.notify(func(f *Feature) {
		if f.FromServer != nil {
			f.FromServer(s, at, kind, body)
		}
	})
	return proxy.Verdict{}
}

func (o observer) Writing(at time.Time) {
	o.s.player.mu.Lock()
	defer o.s.player.mu.Unlock()
	o.s.update(at)
	o.s.probeSuspects(at)
}

func (o observer) CaughtUp(at time.Time) {
	o.s.player.mu.Lock()
	defer o.s.player.mu.Unlock()
	o.s.Observe(at, timing.Input{Kind: timing.CaughtUp})
}

func (o observer) Fault(err error) {
	o.s.player.mu.Lock()
	defer o.s.player.mu.Unlock()
	o.s.fault(time.Now(), err)
}

func (o observer) Closed(at time.Time) {
	s := o.s
	s.Conn.reportEnding(at)
	s.player.locked(func() { s.close(at) })
	s.player.roster.leave(s.player)
}

func (s *Session) fault(at time.Time, err error) {
	if !s.faulted {
		s.faulted = true
		slog.Warn("cannot read a packet; the player stays connected", "player", s.Conn.Name, "version", s.Conn.Version.Name, "error", err)
	}
	s.Observe(at, timing.Input{Kind: timing.Fault})
}
