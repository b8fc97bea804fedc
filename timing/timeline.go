package timing

import "slices"

const (
	leadInMillis  = 4000 // how much a timeline keeps from before its anchor
	leadInSamples = 150

	settleMillis  = 45_000 // a window is settled when it is this long
	settleSamples = 2400

	notReached = -1
)

// timeline turns the samples of one run into its time. The ticks up to one sample, the anchor,
// are settled and kept as totals. The rest are estimated from the window: the samples
// from shortly before the anchor on. A tick's offset is defined in estimate.go.
type timeline struct {
	course, revision string
	strictness       Strictness
	rules            int // the RulesVersion that it follows
	totals
	bounds  bounds
	witness witness
	falls   int64
	splits  []int64 // in ticks, for each checkpoint
	passes  []pass  // in the order of the run

	log      []byte // the samples
	writer   cursor
	window   cursor // reads log from windowAt on
	windowAt int
	summary  []byte // the state when the log was last cut
	overview []byte // a thinned path of what was cut

	finish finishState
}

// totals is what a summary must keep of a timeline.
type totals struct {
	size      int64 // samples in the window
	anchor    int64 // an index into the window
	anchorAt  int64
	counted   int64 // ticks since tick 0
	estimated int64 // hidden ticks up to the anchor
	maxHidden int64 // the most ticks that can be hidden after the anchor

	zeroAt      int64 // when tick 0 arrived
	tickAt      int64 // when the latest tick arrived
	probeSent   int64 // when the latest answered probe was sent
	bestTrip    int64 // before the window
	leastOffset int64 // since the start
	anchorUpper int64 // the least offset since the anchor
	offline     int64
	flags       int64
}

const (
	started    = 1 << iota
	hasGaps    // some ticks may be hidden
	clockRules // any rise of the offset counts
	translated // a translator may hide the client's ticks
	unproven   // the client behind that translator is not known
	unbounded  // the trace, of format 1, lacks what the bound needs
	answering  // the real client has answered a probe
)

// pass is a checkpoint reached.
type pass struct {
	checkpoint, counted int64
	offset              int64 // the least from there to the next checkpoint
}

// finishState is the finishing tick, tightened by those that have come since.
type finishState struct {
	place
	set        bool
	at         int64
	gaps       bool
	fellSilent bool  // a gap has followed it
	lateSince  int64 // since then the offset has not fallen by a tick, and the ticks have not paused
}

func newTimeline(course, revision string, checkpoints int) timeline {
	return timeline{
		course: course, revision: revision,
		rules: RulesVersion, totals: totals{bestTrip: unknown}, bounds: newBounds(), witness: noWitness(),
		splits: slices.Repeat([]int64{notReached}, checkpoints),
		log:    make([]byte, 0, 1024),
	}
}

func (l *timeline) offset() int64 { return l.tickAt - l.counted*tickMillis }

func (l *timeline) add(s sample) {
	s.at = max(s.at, l.writer.at)
	l.log = l.writer.write(l.log, s)
	l.size++
	value := int64(s.value)
	switch s.kind {
	case sampleTick:
		l.addTick(s)
	case sampleProbe, sampleDenseProbe:
		l.probeSent, l.flags = s.at-value, l.flags|answering
		l.bounds.answer(l.probeSent, s.at)
		l.noteTrip(value)
	case sampleAnswer:
		l.noteTrip(value)
	case sampleDueAfter:
		l.witness.dueAfter, l.flags = (s.at-value)*1000-l.bounds.ticks*shortestTick, l.flags|answering
	case sampleRanAfter:
		l.witness.ranAfter = s.at - value
	case sampleStart:
		l.flags, l.counted, l.maxHidden = started|l.flags&(translated|unproven|answering), value, 0
		l.bounds.start()
		l.witness.start(value, l.bounds.proven.lower)
		l.anchor, l.anchorAt = l.size-1, s.at
		l.leastOffset, l.anchorUpper = l.offset(), l.offset()
		l.zeroAt = l.offset()
	case sampleCheckpoint:
		if value < int64(len(l.splits)) && l.splits[value] == notReached {
			l.splits[value] = l.ticksAt(l.latest())
			l.passes = append(l.passes, pass{value, l.counted, l.offset()})
		}
	case sampleFinish:
		l.finish = finishState{place: l.latest(), set: true, at: l.tickAt, gaps: l.flags&hasGaps != 0, lateSince: l.tickAt}
	case sampleRejected:
		l.finish, l.witness.endTrip = finishState{}, unknown
	case sampleSlowed:
		l.useClock()
	case sampleOffline:
		l.useClock()
		l.offline += value
		l.bounds.frames, l.bounds.row = noFrames(), row{}
		l.closeWindow(s.at)
	case sampleBestTrip:
		l.bestTrip = value
	case sampleFell:
		l.falls++
	case sampleTranslated:
		l.flags = l.flags&^answering | translated
		if value == 0 {
			l.flags |= unproven
		}
		l.bounds.frames, l.bounds.row = noFrames(), row{} // The translator may have answered the probes so far.
	}
	if !l.finish.set && (l.size >= settleSamples || l.flags&started != 0 && s.at-l.anchorAt >= settleMillis) {
		l.settle()
	}
}

func (l *timeline) useClock() {
	if l.flags&clockRules == 0 {
		l.flags, l.bounds.clockBase = l.flags|clockRules, l.bounds.proven.base
	}
}

func (l *timeline) addTick(s sample) {
	// After a pause, a heap of ticks may be on its way.
	paused := s.at-l.tickAt > int64(s.steps+s.value)*tickMillis+recheckMillis
	l.tickAt, l.counted, l.maxHidden = s.at, l.counted+int64(s.steps), l.maxHidden+int64(s.value)
	if s.value > 0 {
		l.flags, l.finish.fellSilent = l.flags|hasGaps, l.finish.set
	}
	l.bounds.tick(s, l.rules)
	offset := l.offset()
	if last := len(l.passes) - 1; last >= 0 {
		l.passes[last].offset = min(l.passes[last].offset, offset)
	}
	l.leastOffset, l.anchorUpper = min(l.leastOffset, offset), min(l.anchorUpper, offset)
	if paused || offset <= l.finish.offset-tickMillis {
		l.finish.lateSince = s.at
	}
	l.finish.tighten(l.latest())
}

// estimate runs the estimator over the window. The caller puts the result back in the pool.
func (l *timeline) estimate() *estimator {
	e := estimators.Get().(*estimator)
	e.samples = l.window.readAll(e.samples[:0], &reader{rest: l.log[l.windowAt:]})
	e.rules = l.rules
	e.estimate(int(l.anchor), l.bestTrip)
	return e
}

// estimateTo gives the hidden ticks from the start to a sample of the window.
func (l *timeline) estimateTo(index int64) int64 {
	if l.maxHidden == 0 {
		return l.estimated
	}
	e := l.estimate()
	defer estimators.Put(e)
	return l.estimated + e.segmentOf(int(index)).hidden
}

// settle moves the anchor forward and fixes the whole ticks up to it. That
// bounds the window, and keeps the drift of the client's clock from adding up.
func (l *timeline) settle() {
	e := l.estimate()
	defer estimators.Put(e)
	if len(e.segments) == 0 {
		l.closeWindow(l.writer.at)
		return
	}
	place := e.settlingPlace(int(l.anchor))
	anchor := max(place.index, int(l.anchor))
	if len(e.samples)-anchor > settleSamples*3/4 || l.writer.at-e.samples[anchor].at > settleMillis*9/10 {
		anchor = len(e.samples) - 1 // No tick has come for a long time.
		place = e.segmentOf(anchor)
	}
	l.estimated += place.hidden
	l.anchorAt, l.maxHidden, l.anchorUpper = e.samples[anchor].at, 0, l.offset()
	counted := l.counted
	for _, s := range slices.Backward(e.samples[anchor+1:]) {
		if s.kind == sampleTick {
			l.maxHidden, l.anchorUpper = l.maxHidden+int64(s.value), min(l.anchorUpper, s.at-counted*tickMillis)
			counted -= int64(s.steps)
		}
	}

	r, dropped := reader{rest: l.log[l.windowAt:]}, 0
	for ; anchor-dropped > leadInSamples || e.samples[dropped].at < l.anchorAt-leadInMillis; dropped++ {
		if s := l.window.read(&r); s.kind == sampleProbe {
			l.bestTrip = min(l.bestTrip, int64(s.value))
		}
	}
	l.windowAt, l.size, l.anchor = len(l.log)-len(r.rest), l.size-int64(dropped), int64(anchor-dropped)
	l.cutIfLong()
}

// closeWindow settles all that has come, and starts afresh from the next tick.
func (l *timeline) closeWindow(at int64) {
	l.estimated = l.estimateTo(l.size - 1)
	l.window, l.windowAt = l.writer, len(l.log)
	l.size, l.anchor, l.anchorAt, l.maxHidden, l.bestTrip = 0, 0, at, 0, unknown
	l.cutIfLong()
}
