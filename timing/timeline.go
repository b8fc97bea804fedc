package timing

import (
	"slices"
	"time"
)

const (
	leadInMillis  = 4000 // how much from before its anchor a window keeps
	leadInSamples = 150

	settleMillis  = 45_000 // a window is settled when it is this long
	settleSamples = 2400

	// The clock stands when the offset has risen by this much, plus 1% of the time.
	witnessMillis = 500

	notReached = -1
)

// timeline turns the samples of one run into its time. It holds the totals up to
// an anchor, and estimates the rest from the window of samples around and after it.
type timeline struct {
	course, revision string
	totals
	splits []int64 // in ticks, for each checkpoint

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
)

// finishState is the state at the finishing tick, and what has come since.
type finishState struct {
	set      bool
	index    int64 // in the window
	at       int64
	counted  int64
	gaps     bool
	offset   int64 // the least since the finish
	caughtUp int64 // when that last fell by a tick or more
}

// Deleted once the rules use the new names.
type ledger = timeline

func newLedger(course, revision string, checkpoints int) timeline {
	return newTimeline(course, revision, checkpoints)
}

func newTimeline(course, revision string, checkpoints int) timeline {
	return timeline{
		course: course, revision: revision,
		totals: totals{bestTrip: unknown},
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
	case sampleProbe:
		l.probeSent = s.at - value
	case sampleStart:
		l.flags, l.counted, l.maxHidden = started, value, 0
		l.anchor, l.anchorAt = l.size-1, s.at
		l.leastOffset, l.anchorUpper = l.offset(), l.offset()
		l.zeroAt = l.offset()
	case sampleCheckpoint:
		if value < int64(len(l.splits)) && l.splits[value] == notReached {
			l.splits[value] = l.ticksNow()
		}
	case sampleFinish:
		l.finish = finishState{set: true, index: l.size - 1, at: l.tickAt, counted: l.counted, gaps: l.flags&hasGaps != 0, offset: l.offset(), caughtUp: l.tickAt}
	case sampleRejected:
		l.finish = finishState{}
	case sampleSlowed:
		l.flags |= clockRules
	case sampleOffline:
		l.flags |= clockRules
		l.offline += value
		l.closeWindow(s.at)
	case sampleBestTrip:
		l.bestTrip = value
	}
	if !l.finish.set && (l.size >= settleSamples || l.flags&started != 0 && s.at-l.anchorAt >= settleMillis) {
		l.settle()
	}
}

func (l *timeline) addTick(s sample) {
	l.tickAt, l.counted, l.maxHidden = s.at, l.counted+int64(s.steps), l.maxHidden+int64(s.value)
	if s.value > 0 {
		l.flags |= hasGaps
	}
	offset := l.offset()
	l.leastOffset, l.anchorUpper = min(l.leastOffset, offset), min(l.anchorUpper, offset)
	if offset <= l.finish.offset-tickMillis {
		l.finish.caughtUp = s.at
	}
	l.finish.offset = min(l.finish.offset, offset)
}

// estimate estimates the window. The caller puts the result back in the pool.
func (l *timeline) estimate() *estimator {
	e := estimators.Get().(*estimator)
	e.samples = l.window.readAll(e.samples[:0], &reader{rest: l.log[l.windowAt:]})
	e.estimate(int(l.anchor), l.bestTrip)
	return e
}

// hiddenTo gives the hidden ticks from the start to a sample of the window.
func (l *timeline) hiddenTo(index int64) int64 {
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
	l.estimated = l.hiddenTo(l.size - 1)
	l.window, l.windowAt = l.writer, len(l.log)
	l.size, l.anchor, l.anchorAt, l.maxHidden, l.bestTrip = 0, 0, at, 0, unknown
	l.cutIfLong()
}

// clocked gives the ticks that the clock adds to those counted and hidden, for
// a place in the run whose offset is known.
func (l *timeline) clocked(counted, hidden, offset int64) int64 {
	rise := offset - l.leastOffset - hidden*tickMillis
	if l.flags&clockRules == 0 && rise <= witnessMillis+(counted+hidden)*tickMillis/100 {
		return 0
	}
	return max(wholeTicks(rise), l.offline/tickMillis)
}

// ticksNow is the time at the latest tick. With nothing after it to tell lag
// from a slow client, it takes the client's side.
func (l *timeline) ticksNow() int64 {
	hidden := l.hiddenTo(l.size - 1)
	if l.flags&clockRules == 0 {
		return l.counted + hidden
	}
	return l.counted + hidden + l.clocked(l.counted, hidden, l.offset())
}

// elapsed is a cheap lower bound on the ticks so far, for a live display.
func (l *timeline) elapsed(now int64, silent bool) int64 {
	ticks := l.counted + l.estimated
	switch {
	case l.flags&clockRules != 0:
		return max(ticks, (now-l.leastOffset)/tickMillis)
	case silent:
		// The client was still on the run when the latest probe reached it.
		byProbe := l.estimated + (l.probeSent-l.anchorUpper)/tickMillis
		return max(ticks, min(byProbe, ticks+l.maxHidden+reminderTicks-1))
	}
	return ticks
}

// finishLooksLate reports whether more packets may yet lower the time.
func (l *timeline) finishLooksLate() bool {
	if _, _, clocked := l.verdict(); clocked > 0 || !l.finish.gaps {
		return clocked > 0
	}
	e := l.estimate()
	defer estimators.Put(e)
	last := e.segmentOf(int(l.finish.index))
	return len(e.trips) > 0 && last.spread() > heldBack
}

// verdict gives the time of a timeline whose finish is set.
func (l *timeline) verdict() (result Result, hidden, clocked int64) {
	hidden = l.hiddenTo(l.finish.index)
	clocked = l.clocked(l.finish.counted, hidden, l.finish.offset)
	ticks := l.finish.counted + hidden + clocked
	result = Result{
		Time: duration(ticks), Ticks: int(ticks), Counted: int(l.finish.counted),
		WallClock: time.Duration(l.finish.at-l.zeroAt) * time.Millisecond, Revision: l.revision,
	}
	switch {
	case clocked > 0:
		result.Method = ByClock
	case l.finish.gaps:
		result.Method = Estimated
	}
	for _, split := range l.splits {
		result.Splits = append(result.Splits, duration(min(split, ticks)))
	}
	return result, hidden, clocked
}

func duration(ticks int64) time.Duration { return time.Duration(ticks) * Tick }
