package messages

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/players"
	"tasidecar/internal/store"
	"tasidecar/timing"
)

const timerInterval = 100 * time.Millisecond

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
	settings *players.Settings
	language chat.Language
	course   string
	width    int
}

// Timer gives the live timer, and the verb that switches it.
func Timer(records *store.Store, recorder *store.Recorder) players.Feature {
	return players.Feature{
		Verbs: []players.Verb{{
			Name: "timer", Help: chat.HelpTimer, MaxWords: 1, Complete: players.Offer("on", "off"),
			Run: func(s *players.Session, _ time.Time, words []string) { switchTimer(s, recorder, players.Fold(words)) },
		}},
		Arrived: func(s *players.Session, _ time.Time) {
			s.Background(players.QueryTimeout, func(ctx context.Context) { readChoice(ctx, s, records) })
		},
		Outcome: func(s *players.Session, _ time.Time, o timing.Outcome) {
			if t := players.State[liveTimer](s); o.Kind == timing.Finished && t.shows() {
				t.queue(s, o.Course, o.Time)
				s.Conn.Flush()
			}
		},
		Interval: func(s *players.Session, _ time.Time) time.Duration {
			if s.Timer().HasRuns() && players.State[liveTimer](s).shows() {
				return timerInterval
			}
			return 0
		},
		Update: func(s *players.Session, at time.Time) {
			run := shownRun(s.Runs(at))
			players.State[liveTimer](s).queue(s, run.Course, run.Elapsed)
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

func readChoice(ctx context.Context, s *players.Session, records *store.Store) {
	stored, err := records.FindPlayer(ctx, s.Conn.UUID.String())
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		slog.Warn("cannot read a player's preferences", "player", s.Conn.Name, "error", err)
	}
	s.Locked(func() {
		if t := players.State[liveTimer](s); !t.known {
			t.off, t.known = stored.TimerOff, true
		}
	})
}

func switchTimer(s *players.Session, recorder *store.Recorder, state string) {
	if state != "" && state != "on" && state != "off" {
		s.RefuseWords("timer", []string{state})
		return
	}
	t := players.State[liveTimer](s)
	t.off, t.known = state == "off" || state == "" && !t.off, true
	recorder.SetTimerOff(s.Conn.UUID, t.off)
	if t.off {
		s.Tell(chat.TimerOff, nil)
	} else {
		s.Tell(chat.TimerOn, nil)
	}
}

// queue sends nothing if the owner has emptied the message.
func (t *liveTimer) queue(s *players.Session, course string, elapsed time.Duration) {
	var buffer [len("24:00:00.000")]byte
	digits := chat.AppendClock(buffer[:0], elapsed)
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

func (t *liveTimer) encode(s *players.Session, layout timerLayout) {
	t.encodedFor, t.payload, t.digitsAt = layout, nil, nil
	standIn := "~t~i~m~e~0~1~"[:layout.width]
	text := s.Render(chat.Timer, chat.Args{"course": layout.settings.CourseName(layout.course), "time": chat.Literal(standIn)})
	if len(text) > 0 {
		t.payload = s.Conn.Version.AppendActionBar(nil, text)
	}
	for i := range t.payload {
		if bytes.HasPrefix(t.payload[i:], []byte(standIn)) {
			t.digitsAt = append(t.digitsAt, i)
		}
	}
}
