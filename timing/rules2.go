package timing

// Traces of RulesVersion 1 and 2 must still give their stored times. These are the parts that differ.

// clockedUnderRules2 forgave 500 ms and 1% of the time, and used a bound only on a strict course.
func (l *timeline) clockedUnderRules2(p place, hidden int64) int64 {
	rise := p.offset - l.leastOffset - hidden*tickMillis
	if l.flags&clockRules == 0 && rise <= 500+(p.counted+hidden)*tickMillis/100 {
		return 0
	}
	clocked := max(wholeTicks(rise), l.offline/tickMillis)
	if l.strictness == StrictAlways && l.bounds.clockBase != unknown {
		return max(clocked, (l.bounds.clockBase+p.upper)/shortestTick-hidden)
	}
	return clocked
}
