package session

import (
	"time"

	"tasidecar/timing"
)

// Probes and the features' updates ride on a write that happens anyway, from a
// little before they are due. They get a write of their own only once they are late.
// Dense probes keep to their interval.
func earliest(last time.Time, interval time.Duration) time.Time { return within(last, interval, 8) }
func latest(last time.Time, interval time.Duration) time.Time   { return within(last, interval, 13) }

func within(last time.Time, interval, tenths time.Duration) time.Time {
	if interval < timing.Tick {
		return last.Add(interval)
	}
	return last.Add(interval * tenths / 10)
}

// schedule is the state of what a session does by the clock.
type schedule struct {
	alarm   *time.Timer
	ringsAt time.Time // zero while the alarm is off
	// flushed is when we last asked for a write. None comes while the client's download is backed up.
	flushed time.Time

	// updated has each feature's latest Update, and updateBy is when the next must have come.
	updated  []time.Time
	updateBy time.Time
	// stale is set by an outcome, until the intervals have been asked for again.
	stale bool

	probed time.Time
	probe  []byte // reused
}

func (c *schedule) stop() {
	if c.alarm != nil {
		c.alarm.Stop()
	}
	c.ringsAt = time.Time{}
}

// flushFor is when to ask for a write for something that is done at an interval, or zero for never.
func (c *schedule) flushFor(last time.Time, interval time.Duration) time.Time {
	if interval == 0 {
		return time.Time{}
	}
	if last.Before(c.flushed) && !c.flushed.Before(earliest(last, interval)) {
		last = c.flushed // already asked for
	}
	return latest(last, interval)
}

func (s *Session) askIntervals(at time.Time) {
	c := &s.schedule
	c.updateBy, c.stale = time.Time{}, false
	s.notifyFrom(0, func(i int) {
		if interval := s.features[i].Interval; interval != nil {
			c.updateBy = sooner(c.updateBy, c.flushFor(c.updated[i], interval(s, at)))
		}
	})
}

// nextFlush is when to ask for a write if none has come, or zero if nothing needs one.
func (s *Session) nextFlush(at time.Time) time.Time {
	c := &s.schedule
	return sooner(c.updateBy, c.flushFor(c.probed, s.player.timer.ProbeInterval(at)))
}

// sooner takes zero for never.
func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// reschedule follows anything that may have changed a feature's interval.
func (s *Session) reschedule(at time.Time) {
	if s.Current() {
		s.askIntervals(at)
		s.setAlarm(at)
	}
}

// setAlarm sets it for the timer's deadline or the next write.
func (s *Session) setAlarm(at time.Time) {
	if !s.Current() {
		return
	}
	if s.player.timer.WantsCatchUp() {
		s.Conn.CatchUp()
	}
	switch c, next := &s.schedule, sooner(s.player.timer.Deadline(), s.nextFlush(at)); {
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
	s.locked(func() {
		if !s.Current() {
			return
		}
		now := time.Now()
		s.schedule.ringsAt = time.Time{}
		if deadline := s.player.timer.Deadline(); !deadline.IsZero() && !now.Before(deadline) {
			s.Observe(now, timing.Input{Kind: timing.Wake})
		}
		s.askIntervals(now)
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
	if due(&c.probed, s.player.timer.ProbeInterval(at)) || s.reader.WantsProbe() {
		c.probed = at
		if c.probe = s.reader.AppendProbe(c.probe[:0], at); len(c.probe) > 0 {
			s.Conn.Queue(c.probe)
		}
	}
	s.notifyFrom(0, func(i int) {
		if f := s.features[i]; f.Interval != nil && due(&c.updated[i], f.Interval(s, at)) {
			f.Update(s, at)
		}
	})
	if sent {
		s.reschedule(at)
	}
}
