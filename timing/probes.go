package timing

import "time"

const (
	// closeReach is how many blocks from a start a run may begin at any moment.
	closeReach = 3
	// On a bad link the dense probes show nothing, so the bound needs the others close together for this long.
	eagerMillis = 1400
	// A probe that was sent sooner than this many ms after the last ordinary one is a dense one.
	ordinarySpacing = 30
	// On a good link, round trips and moves are at most this many ms late.
	calmSpread = 25
)

// probing is what a connection keeps of its probes.
type probing struct {
	lead lead
	// The latest dense probes were, or will be, sent in this time.
	denseFrom, denseUntil int64
}

// ProbeInterval is about how far apart round-trip probes should be at a time,
// or zero while none could change a time. One under a Tick should be kept to, and never undercut.
func (p *Player) ProbeInterval(at time.Time) time.Duration {
	if !p.online {
		return 0
	}
	silent, wanted, needed, eager := p.counter.silent(), false, false, false
	for _, r := range p.runs {
		if d := &p.probing; silent && r.state == stateRunning && p.now >= d.denseFrom && p.now < d.denseUntil {
			return millis(denseSpacing)
		}
		eager = eager || silent && r.state == stateRunning && r.course.Strictness != StrictNever && p.now < r.base+leadInMillis+eagerMillis
		// Between its ends, a run whose ticks are counted needs none.
		hides := silent && r.state == stateRunning
		wanted = wanted || hides
		// After a gap, the live timer goes by them.
		needed = needed || r.state == stateFinishing || hides && (r.course.Strictness == StrictNever || r.timeline.maxHidden > 0 || !p.isCalm(max(p.now, p.sinceEpoch(at))))
	}
	if p.nearStart {
		for course := range p.inSight(p.pos) {
			distance := course.Start.distance(p.pos)
			leaving := len(p.runs) > 0 && distance > course.Start.distance(p.pos.minus(p.counter.step))
			eager = eager || !leaving && course.Strictness != StrictNever && (distance <= closeReach || silent && len(p.runs) == 0)
			needed = needed || !leaving
		}
	}
	switch {
	case eager:
		return Tick
	case needed:
		return 2 * Tick
	case wanted:
		return 4 * Tick
	}
	return 0
}

// isCalm reports whether the player is moving, on a link that shows no trouble. The bound then learns little from a probe.
func (p *Player) isCalm(now int64) bool {
	c := &p.counter
	return c.probed && c.probeBack-c.probeSent <= int64(c.bestTrip)+calmSpread && now-c.movedAt <= tickMillis+calmSpread
}

// probeDensely follows a start: at once, unless the last dense probes were too recent.
func (p *Player) probeDensely() {
	if d := &p.probing; d.denseUntil == 0 || p.now >= d.denseFrom+denseEvery {
		d.denseFrom = p.now
	} else if p.now >= d.denseUntil-denseFor/2 && p.now >= d.denseFrom {
		d.denseFrom += denseEvery
	}
	p.probing.denseUntil = p.probing.denseFrom + denseFor
}

// probeAnswered measures the round trip up to p.now, which may be later than
// the input, so that the sample keeps the true time of sending.
func (p *Player) probeAnswered(at time.Time) {
	switch sent := p.sinceEpoch(at); {
	case sent > p.now || p.now-sent > longestTrip:
	case p.counter.probed && sent < p.counter.probeSent+ordinarySpacing:
		p.record(sample{kind: sampleDenseProbe, at: p.now, value: int32(p.now - sent)})
	default:
		p.record(p.counter.probe(p.now, p.now-sent))
	}
}

func (p *Player) followLead(s sample) {
	switch {
	case s.kind == sampleTick:
		p.probing.lead.tick(s)
	case s.kind == sampleProbe, s.kind == sampleAnswer && !p.counter.translated: // A translator may accept teleports itself.
		p.probing.lead.answer(s.at-int64(s.value), s.at)
	}
}

// translate applies a Translated input.
func (p *Player) translate(in Input) {
	p.counter.translate(in.On, in.Cadence)
	if s, ok := p.counter.translation(p.now); ok {
		p.record(s)
		p.distrustTicks() // Those so far may have been made up, and too few.
	}
	p.recent, p.probing.lead = recent{}, lead{} // The ticks and answers so far may have been the translator's own.
}

// startTimeline makes the timeline of a run whose tick number, 0 or 1, is the
// move just recorded. Its times count from base.
func (p *Player) startTimeline(course *Course, base int64, tick int) timeline {
	l := newTimeline(course.ID, course.Revision, len(course.Checkpoints))
	if l.strictness = course.Strictness; l.strictness != StrictNever {
		p.probeDensely()
	}
	if s, ok := p.counter.translation(0); ok {
		l.add(s)
	}
	if p.counter.probed {
		l.add(sample{kind: sampleBestTrip, value: p.counter.bestTrip})
	}
	for age := p.recent.size - 1; age >= 0; age-- {
		// The estimate and the bound need the times from before the start; the path needs only tick 0.
		if s := p.recent.back(age); s.at >= base && s.kind != sampleTeleport {
			s.at, s.placed = s.at-base, s.placed && age < 4
			l.add(s)
		}
	}
	for _, s := range p.probing.lead.samples(p.now) {
		s.at -= base
		l.add(s)
	}
	l.add(sample{kind: sampleStart, at: p.now - base, value: int32(tick)})
	return l
}

// lookForStarts follows a change of the player's place or of the courses. A move looks by itself.
func (p *Player) lookForStarts() {
	p.nearStart = false
	for range p.inSight(p.pos) {
		p.nearStart = p.placed && p.plays()
	}
}
