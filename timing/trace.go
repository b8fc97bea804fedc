package timing

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

// A trace is: traceMagic, the format's version, the rules' version, the course,
// its revision, the number of checkpoints, the Strictness, a summary
// (empty unless the log was cut), and the samples. Numbers are varints, and text
// and the summary have their length first.
//
// A summary is the totals, the splits, the bounds, the falls, the number of
// passes, the passes, the witness, and the samples of a thinned path.
//
// Format 2 lacks the witness, and has 1 for StrictAlways and 0 for StrictNever. Format 1 also
// lacks that number, the facing, and the summary's parts from the bounds to the passes.
const (
	traceMagic   = "TAT"
	traceVersion = 3

	longestLog     = 128 << 10 // about 13 minutes of running
	overviewPoints = 1024
	maxCheckpoints = 1 << 16
)

var errDamagedTrace = errors.New("timing: the trace is damaged")

func (t *totals) fields() []*int64 {
	return []*int64{
		&t.size, &t.anchor, &t.anchorAt, &t.counted, &t.estimated, &t.maxHidden, &t.zeroAt, &t.tickAt,
		&t.probeSent, &t.bestTrip, &t.leastOffset, &t.anchorUpper, &t.offline, &t.flags,
	}
}

func (b *bounds) fields() []*int64 {
	return []*int64{
		&b.ticks, &b.upper, &b.clockBase,
		&b.frames.sent[0], &b.frames.sent[1], &b.frames.sent[2], &b.frames.ticked, &b.frames.overAt,
		&b.pace.ticks, &b.pace.least, &b.pace.most,
		&b.proven.hidden, &b.proven.lower, &b.proven.base, &b.paced.hidden, &b.paced.lower, &b.paced.base,
	}
}

func (p *pass) fields() []*int64 { return []*int64{&p.checkpoint, &p.counted, &p.offset} }

func appendFields(dst []byte, fields ...*int64) []byte {
	for _, field := range fields {
		dst = binary.AppendVarint(dst, *field)
	}
	return dst
}

func (r *reader) fields(fields ...*int64) {
	for _, field := range fields {
		if *field = r.signed(); *field < -unknown || *field > unknown {
			r.fail()
		}
	}
}

// cutIfLong replaces the samples before the window by a summary: the totals,
// the splits and a thinned path. Replaying from there gives the same time.
func (l *timeline) cutIfLong() {
	if len(l.log) <= longestLog {
		return
	}
	old := cursor{}.readAll(nil, &reader{rest: l.overview})
	old = cursor{}.readAll(old, &reader{rest: l.log[:l.windowAt]})
	kept := l.window.readAll(nil, &reader{rest: l.log[l.windowAt:]})
	l.overview, _ = writeAll(thin(old, l.counted-stepsOf(kept)))
	l.log, l.writer = writeAll(kept)
	l.window, l.windowAt = cursor{}, 0
	l.bounds.frames.open, l.bounds.row = nil, row{} // A summary leaves them out, and a replay must not differ.
	l.summarise()
}

func (l *timeline) summarise() {
	data := appendFields(nil, l.fields()...)
	for _, split := range l.splits {
		data = binary.AppendVarint(data, split)
	}
	data = appendFields(appendFields(data, l.bounds.fields()...), &l.falls)
	data = binary.AppendUvarint(data, uint64(len(l.passes)))
	for _, pass := range l.passes {
		data = appendFields(data, pass.fields()...)
	}
	l.summary = append(appendFields(data, l.witness.fields()...), l.overview...)
}

func stepsOf(samples []sample) (steps int64) {
	for _, s := range samples {
		steps += int64(s.steps)
	}
	return steps
}

// thin keeps about overviewPoints evenly spaced positions of samples that end
// on the tick numbered last. The steps still add up to that number.
func thin(samples []sample, last int64) []sample {
	var kept []sample
	var at, keptTick int64
	tick, stride, teleported := last-stepsOf(samples), last/overviewPoints+1, false
	for _, s := range samples {
		tick, at = tick+int64(s.steps), s.at
		teleported = teleported || s.kind == sampleTeleport
		if s.kind != sampleTick || !s.placed || tick < 0 || len(kept) > 0 && tick-keptTick < stride {
			continue
		}
		if teleported {
			kept = append(kept, sample{kind: sampleTeleport, at: at})
		}
		kept = append(kept, sample{at: at, steps: int32(tick - keptTick), pos: s.pos, placed: true, facing: s.facing})
		keptTick, teleported = tick, false
	}
	if teleported {
		kept = append(kept, sample{kind: sampleTeleport, at: at})
	}
	return append(kept, sample{at: at, steps: int32(max(0, last-keptTick))})
}

func (l *timeline) trace() []byte {
	data := make([]byte, 0, 32+len(l.course)+len(l.revision)+len(l.summary)+len(l.log))
	data = append(append(data, traceMagic...), traceVersion, RulesVersion)
	data = appendBlock(appendBlock(data, l.course), l.revision)
	data = binary.AppendUvarint(data, uint64(len(l.splits)))
	return append(appendBlock(append(data, byte(l.strictness)), l.summary), l.log...)
}

// parsedTrace is a timeline built again from its trace.
type parsedTrace struct {
	timeline
	format           byte
	thinned, samples []sample
}

// parseTrace follows the rules that the trace names, unless the run is to go on under ours.
func parseTrace(data []byte, goesOn bool) (*parsedTrace, error) {
	data, ok := bytes.CutPrefix(data, []byte(traceMagic))
	if !ok || len(data) == 0 {
		return nil, errors.New("timing: not a trace")
	}
	if data[0] < 1 || data[0] > traceVersion {
		return nil, fmt.Errorf("timing: the trace has format %d, which this release cannot read; use a newer one", data[0])
	}
	r := reader{rest: data[1:]}
	t, rules := &parsedTrace{format: data[0]}, int(r.number(1<<16))
	course, revision := string(r.block()), string(r.block())
	t.timeline = newTimeline(course, revision, int(r.number(maxCheckpoints)))
	if !goesOn {
		t.rules = rules
	}
	switch t.strictness = StrictNever; {
	case t.format >= 3:
		t.strictness = Strictness(r.number(int64(StrictNever)))
	case t.format == 2 && r.number(1) == 1:
		t.strictness = StrictAlways
	}
	summary := r.block()
	if r.bad || len(r.rest) > 4*longestLog {
		return nil, errDamagedTrace
	}
	t.samples = cursor{}.readAll(nil, &r)
	if r.bad || len(summary) > 0 && !t.readSummary(summary) {
		return nil, errDamagedTrace
	}
	for _, s := range t.samples[t.size:] {
		if t.add(s); t.size > longestHold {
			return nil, errDamagedTrace
		}
	}
	if t.flags&started == 0 {
		return nil, errDamagedTrace
	}
	return t, nil
}

// readSummary puts the timeline in the state that it had when it was cut.
func (t *parsedTrace) readSummary(summary []byte) bool {
	r := reader{rest: summary}
	r.fields(t.fields()...)
	for i := range t.splits {
		t.splits[i] = r.signed()
	}
	if t.format >= 2 {
		r.fields(append(t.bounds.fields(), &t.falls)...)
		t.passes = make([]pass, r.number(int64(len(t.splits))))
	} else if t.flags&hasGaps != 0 {
		t.flags |= unbounded
	}
	for i := range t.passes {
		if r.fields(t.passes[i].fields()...); uint64(t.passes[i].checkpoint) >= uint64(len(t.splits)) {
			return false
		}
	}
	if t.format >= 3 {
		r.fields(t.witness.fields()...)
	}
	t.overview = bytes.Clone(r.rest)
	t.summarise()
	t.thinned = cursor{}.readAll(nil, &r)
	if r.bad || t.size < 0 || t.size > min(int64(len(t.samples)), settleSamples) || t.anchor < 0 || t.anchor > t.size {
		return false
	}
	t.log, t.writer = writeAll(t.samples[:t.size])
	return true
}
