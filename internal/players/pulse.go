package players

import (
	"bytes"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/timing"
)

// Probes and the live timer go out about every 100 ms. They ride on a write
// that happens anyway, and get one of their own only if none has come in time.
const (
	earliestPulse = 80 * time.Millisecond
	latestPulse   = 130 * time.Millisecond
)

// pulse is the state of what a session does by the clock.
type pulse struct {
	alarm   *time.Timer
	ringsAt time.Time // zero while the alarm is off

	sent  time.Time // the last pulse
	asked time.Time // the last pulse, or the last request for a write
	// pingWanted asks for one probe, to have a ping to show with the finish.
	pingWanted bool

	probe []byte // reused
	face  face
}

func (p *pulse) stop() {
	if p.alarm != nil {
		p.alarm.Stop()
	}
	p.ringsAt = time.Time{}
}

func (s *session) showsTimer() bool { return s.timerKnown && !s.timerOff }

// shownRun is the run that the live timer shows: the newest.
func (s *session) shownRun(at time.Time) (timing.Progress, bool) {
	if !s.showsTimer() {
		return timing.Progress{}, false
	}
	runs := s.runs(at)
	if len(runs) == 0 {
		return timing.Progress{}, false
	}
	return runs[len(runs)-1], true
}

func (s *session) wantsPulse(at time.Time) bool {
	if s.pulse.pingWanted || s.timer.WantsProbes() {
		return true
	}
	_, shown := s.shownRun(at)
	return shown
}

// schedule sets the alarm for the timer's deadline or the next pulse.
func (s *session) schedule(at time.Time) {
	next := s.timer.Deadline()
	if due := s.pulse.asked.Add(latestPulse); (next.IsZero() || due.Before(next)) && s.wantsPulse(at) {
		next = due
	}
	switch p := &s.pulse; {
	case next.Equal(p.ringsAt):
	case next.IsZero():
		p.stop()
	case p.alarm == nil:
		p.alarm, p.ringsAt = time.AfterFunc(time.Until(next), s.ring), next
	default:
		p.alarm.Reset(time.Until(next))
		p.ringsAt = next
	}
}

func (s *session) ring() {
	s.locked(func() {
		if !s.current() {
			return
		}
		now := time.Now()
		s.pulse.ringsAt = time.Time{}
		if deadline := s.timer.Deadline(); !deadline.IsZero() && !now.Before(deadline) {
			s.step(now, timing.Event{Kind: timing.Wake})
		}
		if now.Sub(s.pulse.asked) >= latestPulse && s.wantsPulse(now) {
			s.pulse.asked = now
			s.conn.Flush()
		}
		s.schedule(now)
	})
}

// Writing implements proxy.Observer.
func (s *session) Writing(at time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := &s.pulse
	if !s.current() || at.Sub(p.sent) < earliestPulse || !s.wantsPulse(at) {
		return
	}
	if p.pingWanted || s.timer.WantsProbes() {
		if p.probe = s.reader.AppendProbe(p.probe[:0], at); len(p.probe) > 0 {
			s.conn.Queue(p.probe)
		}
	}
	if run, shown := s.shownRun(at); shown {
		if payload := s.timerPayload(run.Course, run.Elapsed); payload != nil {
			s.conn.Queue(payload)
		}
	}
	p.sent, p.asked, p.pingWanted = at, at, false
	s.schedule(at)
}

// face is the live timer's packet. It is encoded once, with a stand-in for the
// digits, so that showing a new time only overwrites those.
type face struct {
	faceKey
	payload  []byte
	digitsAt []int
}

type faceKey struct {
	settings *settings
	language chat.Language
	course   string
	width    int
}

// timerPayload is valid until the next call. It is nil if the owner has emptied the message.
func (s *session) timerPayload(course string, elapsed time.Duration) []byte {
	var buffer [len("24:00:00.000")]byte
	digits := chat.AppendClock(buffer[:0], elapsed)
	f := &s.pulse.face
	if key := (faceKey{s.settings(), s.language, course, len(digits)}); key != f.faceKey {
		*f = face{faceKey: key}
		standIn := "~t~i~m~e~0~1~"[:key.width]
		text := s.render(chat.Timer, chat.Args{"course": key.settings.courseName(course), "time": chat.Literal(standIn)})
		if len(text) > 0 {
			f.payload = s.conn.Version.AppendActionBar(nil, text)
		}
		for i := range f.payload {
			if bytes.HasPrefix(f.payload[i:], []byte(standIn)) {
				f.digitsAt = append(f.digitsAt, i)
			}
		}
	}
	for _, i := range f.digitsAt {
		copy(f.payload[i:], digits)
	}
	return f.payload
}
