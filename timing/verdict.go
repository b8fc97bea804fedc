package timing

import (
	"slices"
	"time"
)

// Behind a translator, an estimate is made up to this many ticks slower, with probes and without.
const probedLean, unprobedLean = 1, 40

// place is a tick of a run, with what is known of the ticks hidden before it.
type place struct {
	index         int64 // of a sample in the window
	counted       int64
	proven, paced int64 // the two bounds on the hidden ticks
	offset        int64 // in ms
	upper         int64 // the same, as the bounds measure it
}

func (l *timeline) latest() place {
	return place{l.size - 1, l.counted, l.bounds.proven.hidden, l.bounds.paced.hidden, l.offset(), l.bounds.upper}
}

// tighten uses a later tick, which has no fewer ticks hidden before it and no lower offset.
func (p *place) tighten(later place) {
	p.proven, p.paced = min(p.proven, later.proven), min(p.paced, later.paced)
	p.offset, p.upper = min(p.offset, later.offset), min(p.upper, later.upper)
}

// unprobed reports whether a translator hides the client's ticks and lets no probe through.
func (l *timeline) unprobed() bool { return l.flags&(translated|answering) == translated }

// strict reports whether the time is the bound.
func (l *timeline) strict() bool {
	return l.strictness == StrictAlways || l.strictness == StrictIfProbed && !l.unprobed()
}

// hiddenBefore gives the hidden ticks that count towards the time.
func (l *timeline) hiddenBefore(p place) int64 {
	switch {
	case l.strict():
		return p.proven
	case l.flags&translated == 0:
		return l.estimateTo(p.index)
	case l.bounds.frames.probed():
		return min(p.proven, l.estimateTo(p.index)+probedLean)
	}
	return min(p.paced, l.estimateTo(p.index)+unprobedLean)
}

// clocked gives the ticks that the clock adds to those counted and hidden.
func (l *timeline) clocked(p place, hidden int64) int64 {
	switch {
	case l.rules < 3:
		return l.clockedUnderRules2(p, hidden)
	case l.flags&clockRules == 0 && !l.fellBehind(p, hidden):
		return 0
	}
	most, _ := l.mostByClock(p)
	return max(most, hidden, wholeTicks(p.offset-l.leastOffset), l.offline/tickMillis) - hidden
}

// ticksAt is the time at a tick. With nothing after it to tell lag
// from a slow client, it takes the client's side.
func (l *timeline) ticksAt(p place) int64 {
	hidden := l.hiddenBefore(p)
	if l.flags&clockRules == 0 {
		return p.counted + hidden
	}
	return p.counted + hidden + l.clocked(p, hidden)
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
	finish := l.finish.place
	hidden = l.hiddenBefore(finish)
	clocked = l.clocked(finish, hidden)
	ticks := finish.counted + hidden + clocked
	if l.rules >= 3 && (clocked > 0 || l.flags&clockRules != 0) {
		// The bound takes a gap across a freeze as full. The estimate tells better how the time was spent.
		hidden = min(hidden, l.estimateTo(finish.index))
		clocked = ticks - finish.counted - hidden
	}
	result = Result{
		Time: duration(ticks), Ticks: int(ticks), Counted: int(finish.counted), Falls: int(l.falls),
		WallClock: millis(l.finish.at - l.zeroAt), Revision: l.revision,
	}
	switch {
	case clocked > 0:
		result.Method = ByClock
	case l.finish.gaps || l.flags&unproven != 0:
		result.Method = Estimated
	}
	if l.hasProof(result.Method) {
		result.AtMost = duration(finish.counted + max(hidden+clocked, finish.proven))
	}
	for _, split := range l.splits {
		result.Splits = append(result.Splits, duration(min(split, ticks)))
	}
	if clocked > 0 && l.rules >= 2 {
		l.shareOut(hidden+clocked, result.Splits)
	}
	return result, hidden, clocked
}

// hasProof reports whether the run has a bound that holds, and that says something.
func (l *timeline) hasProof(method Method) bool {
	if l.flags&unbounded != 0 {
		return false
	}
	if method == ByClock || l.flags&clockRules != 0 {
		_, proven := l.mostByClock(l.finish.place)
		return proven && l.rules >= 3
	}
	return method == Counted || l.strict() || !l.unprobed() || l.rules < 3
}

// shareOut gives each split its part of the ticks beyond the count: as much as
// the offset had risen for good by then.
func (l *timeline) shareOut(extra int64, splits []time.Duration) {
	offset := int64(unknown)
	for _, pass := range slices.Backward(l.passes) {
		offset = min(offset, pass.offset)
		splits[pass.checkpoint] = duration(pass.counted + min(extra, wholeTicks(offset-l.leastOffset)))
	}
}

func duration(ticks int64) time.Duration { return time.Duration(ticks) * Tick }

func millis(n int64) time.Duration { return time.Duration(n) * time.Millisecond }
