package timing

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

// A trace is: traceMagic, the format's version, the rules' version, the course,
// its revision, the number of checkpoints, a summary (empty unless the log was
// cut), and the samples. Numbers are varints, and text and the summary have
// their length first.
const (
	traceMagic   = "TAT"
	traceVersion = 1

	longestLog     = 128 << 10 // about 16 minutes of running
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

	l.summary = nil
	for _, field := range l.fields() {
		l.summary = binary.AppendVarint(l.summary, *field)
	}
	for _, split := range l.splits {
		l.summary = binary.AppendVarint(l.summary, split)
	}
	l.summary = append(l.summary, l.overview...)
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
		kept = append(kept, sample{at: at, steps: int32(tick - keptTick), pos: s.pos, placed: true})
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
	return append(appendBlock(data, l.summary), l.log...)
}

// parsedTrace is a timeline built again from its trace.
type parsedTrace struct {
	ledger
	rules            int
	thinned, samples []sample
}

func parseTrace(data []byte) (*parsedTrace, error) {
	data, ok := bytes.CutPrefix(data, []byte(traceMagic))
	if !ok || len(data) == 0 {
		return nil, errors.New("timing: not a trace")
	}
	if data[0] != traceVersion {
		return nil, fmt.Errorf("timing: the trace has format %d, which this release cannot read; use a newer one", data[0])
	}
	r := reader{rest: data[1:]}
	t := &parsedTrace{rules: int(r.number(1 << 16))}
	course, revision := string(r.block()), string(r.block())
	t.ledger = newTimeline(course, revision, int(r.number(maxCheckpoints)))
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
	for _, field := range t.fields() {
		if *field = r.signed(); *field < -unknown || *field > unknown {
			return false
		}
	}
	for i := range t.splits {
		t.splits[i] = r.signed()
	}
	t.summary, t.overview = bytes.Clone(summary), bytes.Clone(r.rest)
	t.thinned = cursor{}.readAll(nil, &r)
	if r.bad || t.size < 0 || t.size > min(int64(len(t.samples)), settleSamples) || t.anchor < 0 || t.anchor > t.size {
		return false
	}
	t.log, t.writer = writeAll(t.samples[:t.size])
	return true
}

// resumeTimeline reads the trace of a saved run.
func resumeTimeline(data []byte) (timeline, error) {
	t, err := parseTrace(data)
	if err != nil {
		return timeline{}, err
	}
	return t.ledger, nil
}
