package players

import (
	"context"
	"log/slog"
	"strconv"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/timing"
)

// bestsLife is how long a player's best splits are trusted. The shell or
// another sidecar may change them.
const bestsLife = 10 * time.Second

// best is what a run is compared with.
type best struct {
	time     time.Duration
	splits   []time.Duration
	revision string
}

func (s *session) render(key chat.Key, args chat.Args) chat.Text {
	return s.settings().Messages.Render(s.language, key, args)
}

func (s *session) send(text chat.Text) {
	if len(text) > 0 {
		s.conn.Send(s.conn.Version.AppendChat(nil, text))
	}
}

func (s *session) tell(key chat.Key, args chat.Args) { s.send(s.render(key, args)) }

// reply is tell for background work, which does not hold the lock.
func (s *session) reply(key chat.Key, args chat.Args) {
	s.locked(func() { s.tell(key, args) })
}

// show tells the player of an outcome. The message for a finish waits for the store.
func (s *session) show(at time.Time, outcome timing.Outcome) {
	s.lastCourse = outcome.Course
	if outcome.Reason == timing.ReasonSentToStart {
		s.lastRan = footprint{outcome.Course, outcome.World, outcome.Place}
	}
	settings := s.settings()
	args := chat.Args{"course": settings.courseName(outcome.Course)}
	switch outcome.Kind {
	case timing.Started:
		s.tell(chat.Start, args)
		s.pulse.pingWanted = true
		if c := settings.catalog.ByID(outcome.Course); c != nil && len(c.Checkpoints) > 0 && at.Sub(s.bestsRead) > bestsLife {
			s.readBests(at)
		}
	case timing.Split:
		s.tellSplit(outcome)
	case timing.Finished:
		if payload := s.timerPayload(outcome.Course, outcome.Time); payload != nil && s.showsTimer() {
			s.conn.Send(payload)
		}
	case timing.Voided:
		s.tellVoid(outcome.Course, outcome.Reason.String())
	case timing.Waiting:
		s.tell(chat.Waiting, args)
	case timing.Resumed:
		s.tell(chat.Resumed, args)
	}
}

func (s *session) tellVoid(course, reason string) {
	s.tell(chat.Void, chat.Args{"course": s.settings().courseName(course), "reason": s.render(chat.Reason(reason), nil)})
}

func (s *session) tellSplit(split timing.Outcome) {
	c := s.settings().catalog.ByID(split.Course)
	if c == nil {
		return
	}
	var before time.Duration
	if b := s.bests[c.ID]; b.revision == c.Revision && split.Checkpoint < len(b.splits) {
		before = b.splits[split.Checkpoint]
	}
	s.tell(chat.Checkpoint, chat.Args{
		"number": number(split.Reached), "total": number(len(c.Checkpoints)),
		"time": clock(split.Time), "gap": gap(split.Time, before),
	})
}

func (s *session) readBests(at time.Time) {
	s.bestsRead = at
	s.background(patience, func(ctx context.Context) {
		stored, err := s.roster.options.Store.Bests(ctx, s.id)
		if err != nil {
			slog.Warn("cannot read a player's best times", "player", s.conn.Name, "error", err)
			return
		}
		bests := make(map[string]best, len(stored))
		for _, b := range stored {
			bests[b.Course] = best{b.Time, b.Splits, b.Revision}
		}
		s.locked(func() {
			if s.bestsRead.Equal(at) { // else a later reading is on its way
				s.bests = bests
			}
		})
	})
}

func number(n int) chat.Text { return chat.Literal(strconv.Itoa(n)) }

func clock(d time.Duration) chat.Text { return chat.Literal(chat.Clock(d)) }

// gap is green when ahead and red when behind. It is empty with nothing to compare with.
func gap(now, before time.Duration) chat.Text {
	if before == 0 {
		return nil
	}
	color := "&7"
	if now < before {
		color = "&a"
	} else if now > before {
		color = "&c"
	}
	return chat.Parse(color + chat.Gap(now-before))
}
