package players

import (
	"time"

	"tasidecar/timing"
)

// Probes and the features' updates ride on a write that happens anyway, from a
// little before they are due. They get a write of their own only once they are late.
func earliest(last time.Time, interval time.Duration) time.Time { return last.Add(interval * 8 / 10) }
func latest(last time.Time, interval time.Duration) time.Time   { return last.Add(interval * 13 / 10) }

// schedule is the state of what a session does by the clock.
type schedule struct {
	alarm   *time.Timer
	ringsAt time.Time // zero while the alarm is off
	// flushed is when we last asked for a write. None comes while the client's download is backed up.
	flushed time.Time

	probed time.Time
	// pingWanted asks for one probe, to have a ping to show with the finish.
	pingWanted bool
	probe      []byte // reused
}

func (c *schedule) stop() {
	if c.alarm != nil {
		c.alarm.Stop()
	}
	c.ringsAt = time.Time{}
}

// probeInterval is 0 while no probe is wanted.
func (s *Session) probeInterval() time.Duration {
	if s.schedule.pingWanted {
		return timing.Tick
	}
	return s.Timer().ProbeInterval()
}

// nextFlush is when to ask for a write if none has come, or zero if nothing needs one.
func (s *Session) nextFlush(at time.Time) (next time.Time) {
	consider := func(last time.Time, interval time.Duration) {
		if interval == 0 {
			return
		}
		if last.Before(s.schedule.flushed) && !s.schedule.flushed.Before(earliest(last, interval)) {
			last = s.schedule.flushed // already asked for
		}
		next = sooner(next, latest(last, interval))
	}
	consider(s.schedule.probed, s.probeInterval())
	s.notify(func(f *attached) {
		if f.Interval != nil {
			consider(f.updated, f.Interval(s, at))
		}
	})
	return next
}

// sooner takes zero for never.
func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// reschedule sets the alarm for the timer's deadline or the next write.
func (s *Session) reschedule(at time.Time) {
	if !s.Current() {
		return
	}
	if s.Timer().WantsServerHeard() {
		s.Conn.CatchUp()
	}
	switch c, next := &s.schedule, sooner(s.Timer().Deadline(), s.nextFlush(at)); {
	case next.Equal(c.ringsAt):
	case next.IsZero():
		c.stop()
	case c.alarm == nil:
		c.alarm, c.ringsAt = time.AfterFunc(time.Until(next), s.ring), next
	default:
		c.alarm.Reset(time.Until(next))
		c.ringsAt = next
	}
}

func (s *Session) ring() {
	s.Locked(func() {
		if !s.Current() {
			return
		}
		now := time.Now()
		s.schedule.ringsAt = time.Time{}
		if deadline := s.Timer().Deadline(); !deadline.IsZero() && !now.Before(deadline) {
			s.Observe(now, timing.Event{Kind: timing.Wake})
		}
		if due := s.nextFlush(now); !due.IsZero() && !now.Before(due) {
			s.schedule.flushed = now
			s.Conn.Flush()
		}
	})
}

// update queues what is due, for the write that is about to happen.
func (s *Session) update(at time.Time) {
	if !s.Current() {
		return
	}
	c, sent := &s.schedule, false
	due := func(last *time.Time, interval time.Duration) bool {
		if interval == 0 || at.Before(earliest(*last, interval)) {
			return false
		}
		*last, sent = at, true
		return true
	}
	if due(&c.probed, s.probeInterval()) || s.reader.WantsProbe() {
		c.probed, c.pingWanted = at, false
		if c.probe = s.reader.AppendProbe(c.probe[:0], at); len(c.probe) > 0 {
			s.Conn.Queue(c.probe)
		}
	}
	s.notify(func(f *attached) {
		if f.Interval != nil && due(&f.updated, f.Interval(s, at)) {
			f.Update(s, at)
		}
	})
	if sent {
		s.reschedule(at)
	}
}
