package timing

import "time"

// ProbeInterval is about how far apart round-trip probes should be just now,
// or zero while none could change a time.
func (p *Player) ProbeInterval() time.Duration {
	if !p.online {
		return 0
	}
	needed, strict := p.nearStart, p.nearStart && p.nearStrictStart()
	for _, r := range p.runs {
		if !r.waits() {
			needed, strict = true, strict || r.course.Strict
		}
	}
	switch silent := p.counter.silent(); {
	case silent && strict:
		return Tick
	case silent && needed, strict: // A counted run needs them too if the clock takes over.
		return 2 * Tick
	}
	return 0
}

func (p *Player) nearStrictStart() bool {
	for course := range p.inSight(p.pos) {
		if course.Strict {
			return true
		}
	}
	return false
}

// probeAnswered measures the round trip up to p.now, which may be later than
// the input, so that the sample keeps the true time of sending.
func (p *Player) probeAnswered(sent time.Time) {
	if trip := p.now - p.sinceEpoch(sent); trip >= 0 && trip <= longestTrip {
		p.record(p.counter.probe(p.now, trip))
	}
}

// translate applies a Translated input.
func (p *Player) translate(in Input) {
	p.counter.translate(in.On, in.Cadence)
	if s, ok := p.counter.translation(p.now); ok {
		p.record(s)
	}
	p.recent = recent{} // The ticks and answers so far may have been the translator's own.
}

// startTimeline makes the timeline of a run whose tick number, 0 or 1, is the
// move just recorded. Its times count from base.
func (p *Player) startTimeline(course *Course, base int64, tick int) timeline {
	l := newTimeline(course.ID, course.Revision, len(course.Checkpoints))
	l.strict = course.Strict
	if s, ok := p.counter.translation(0); ok {
		l.add(s)
	}
	if p.counter.probed {
		l.add(sample{kind: sampleBestTrip, value: p.counter.bestTrip})
	}
	for age := p.recent.size - 1; age >= 0; age-- {
		// The estimate and the bound need the times from before the start; the path needs only tick 0.
		s := p.recent.back(age)
		if s.at >= base && s.kind != sampleTeleport && (p.counter.silent() || l.strict || age < 4) {
			s.at, s.placed = s.at-base, s.placed && age < 4
			l.add(s)
		}
	}
	l.add(sample{kind: sampleStart, at: p.now - base, value: int32(tick)})
	return l
}
