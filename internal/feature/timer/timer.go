// Package timer shows a run's time in the action bar while it goes on.
package timer

import (
	"bytes"
	"context"
	"log/slog"
	"slices"
	"time"

	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/records/recorder"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

const (
	timerInterval = 100 * time.Millisecond
	// untimedInterval only keeps the client from fading the line.
	untimedInterval = time.Second
	// preference is "off" for a player who has switched the timer off. The records have it under this name.
	preference = "timer"
)

// liveTimer is one connection's timer in the action bar.
type liveTimer struct {
	// off means nothing until known: the store has answered, or the player has chosen.
	off, known bool

	// The packet is encoded once, with a stand-in for the digits, so that showing
	// a new time only overwrites those.
	encodedFor timerLayout
	payload    []byte
	digitsAt   []int
}

type timerLayout struct {
	settings *session.Settings
	language i18n.Language
	course   string
	width    int
}

// New gives the live timer, and the verb that switches it.
func New(parts feature.Parts) session.Feature {
	return session.Feature{
		Verbs: []session.Verb{{
			Name: "timer", Help: "help_timer", MaxWords: 1, Complete: session.Offer("on", "off"),
			Run: func(s *session.Session, _ time.Time, words []string) {
				switchTimer(s, parts.Recorder, session.Fold(words))
			},
		}},
		Arrived: func(s *session.Session, _ time.Time) {
			s.Background(session.QueryTimeout, func(ctx context.Context) { readChoice(ctx, s, parts.Store) })
		},
		Outcome: func(s *session.Session, _ time.Time, o timing.Outcome) {
			if t := session.State[liveTimer](s); o.Kind == timing.Finished && t.shows() {
				t.queue(s, o.Course, o.Time)
				s.Conn.Flush()
			}
		},
		Interval: func(s *session.Session, _ time.Time) time.Duration {
			switch {
			case !s.Timer().HasRuns() || !session.State[liveTimer](s).shows():
				return 0
			case s.Timer().AllUntimed():
				return untimedInterval
			}
			return timerInterval
		},
		Update: func(s *session.Session, at time.Time) {
			if run := shownRun(s.Runs(at)); !run.Untimed {
				session.State[liveTimer](s).queue(s, run.Course, run.Elapsed)
			} else if message := s.Render("timer_untimed", i18n.Args{"course": s.Settings().CourseName(run.Course)}); len(message) > 0 {
				s.Conn.Queue(s.Conn.Version.AppendActionBar(nil, message))
			}
		},
	}
}

// shownRun is the one that the player is most likely on, or else the newest.
func shownRun(runs []timing.Progress) timing.Progress {
	for _, run := range slices.Backward(runs) {
		if run.Current {
			return run
		}
	}
	return runs[len(runs)-1]
}

func (t *liveTimer) shows() bool { return t.known && !t.off }

func readChoice(ctx context.Context, s *session.Session, db *records.Store) {
	stored, err := db.Preference(ctx, s.Conn.UUID, preference)
	if err != nil {
		slog.Warn("cannot read a player's preferences", "player", s.Conn.Name, "error", err)
	}
	s.Later(func() {
		if t := session.State[liveTimer](s); !t.known {
			t.off, t.known = stored == "off", true
		}
	})
}

func switchTimer(s *session.Session, r *recorder.Recorder, state string) {
	if state != "" && state != "on" && state != "off" {
		s.RefuseWords("timer", []string{state})
		return
	}
	t := session.State[liveTimer](s)
	t.off, t.known = state == "off" || state == "" && !t.off, true
	if t.off {
		r.SetPreference(s.Conn.UUID, preference, "off")
		s.Tell("timer_off", nil)
	} else {
		r.SetPreference(s.Conn.UUID, preference, "")
		s.Tell("timer_on", nil)
	}
}

// queue sends nothing if the owner has emptied the message.
func (t *liveTimer) queue(s *session.Session, course string, elapsed time.Duration) {
	var buffer [len("24:00:00.000")]byte
	digits := i18n.AppendClock(buffer[:0], elapsed)
	if layout := (timerLayout{s.Settings(), s.Language(), course, len(digits)}); layout != t.encodedFor {
		t.encode(s, layout)
	}
	for _, i := range t.digitsAt {
		copy(t.payload[i:], digits)
	}
	if t.payload != nil {
		s.Conn.Queue(t.payload)
	}
}

func (t *liveTimer) encode(s *session.Session, layout timerLayout) {
	t.encodedFor, t.payload, t.digitsAt = layout, nil, nil
	standIn := "~t~i~m~e~0~1~"[:layout.width]
	message := s.Render("timer", i18n.Args{"course": layout.settings.CourseName(layout.course), "time": text.Literal(standIn)})
	if len(message) > 0 {
		t.payload = s.Conn.Version.AppendActionBar(nil, message)
	}
	for i := range t.payload {
		if bytes.HasPrefix(t.payload[i:], []byte(standIn)) {
			t.digitsAt = append(t.digitsAt, i)
		}
	}
}
