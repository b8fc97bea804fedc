package timing

// One step of the estimate: the ticks hidden between two segments. The margins are
// in ms. They were tuned on simulated runs; "tasidecar bench accuracy" shows
// what a change to one of them does.
const (
	roundUpFrom = 20 // 0.4 of a tick

	// How far above the probes' figure an offset may lie: the least, what a
	// segment of a single tick adds to that, and the most.
	leastSlack, slackOfOneTick, mostSlack = 15, 150, 50
	// A segment whose moves all came this much later still was held back.
	heldBack = 60

	mostTrimmed = 15 // off the upper bound of a segment that is looser than the one before
	wholeMargin = 14 // a rise this near to whole ticks fits them

	// With frames longer than this, offsets differ by much of a tick, so rounding leans further.
	longFrame, longFrameLean = 20, 10
)

// looseness grows with the spread of a segment's bounds, and faster beyond a
// tick. Bounds that cross by over a tick may belong to two routes.
func (p *segment) looseness() int64 {
	spread := min(max(0, p.spread(), 4*(-p.spread()-tickMillis)), 2000)
	return spread + 4*max(0, spread-tickMillis)
}

// gapUncertainty is the cost of going straight from one segment to another.
// The cheapest way to the finish is taken.
func gapUncertainty(from, to *segment) int64 {
	if from.maxHidden == to.maxHidden {
		return 0
	}
	const perGap = 10
	change := to.route.trip - from.route.trip
	return perGap + min(from.looseness()+to.looseness()+max(change, -change), 5*tickMillis*(to.maxHidden-from.maxHidden))
}

// hiddenBetween gives the ticks hidden between two segments.
func (e *estimator) hiddenBetween(from, to *segment) int64 {
	rise := to.upper - from.upper
	if len(e.trips) > 0 {
		start := from.earlyOffset()
		rise = to.upper - start - min(mostTrimmed, max(0, to.spread()-max(0, start-from.probed()))/2)
	}

	// Probes show only the sum of both directions, and only the upload's part moves the offset.
	// A fall is taken as all upload, which makes the time slower. Rules 1 halved a likely one.
	change := to.route.trip - from.route.trip
	miss := (rise - change/2) % tickMillis
	switch even := miss <= wholeMargin || miss >= tickMillis-wholeMargin; {
	case from.route.fallsSuspiciously(to.route) || change < 0 && (!even || e.rules >= 2):
		rise = max(rise, to.upper-from.probed()) - change
	case change <= evenChange && even:
		rise -= change / 2
	}

	if e.frame > longFrame {
		rise += longFrameLean
	}
	return min(wholeTicks(rise), to.maxHidden-from.maxHidden)
}

// earlyOffset is the segment's offset, erring early, which makes the time slower.
// It is the upper bound unless the probes show that the moves came late.
func (p *segment) earlyOffset() int64 {
	slack := min(mostSlack, leastSlack+p.route.jitter/2+slackOfOneTick/p.ticks)
	if p.route.shaped || p.spread() > slack+heldBack {
		slack = leastSlack
	}
	return min(p.upper, p.probed()+slack)
}

// wholeTicks rounds a rise in the offset, towards the slower time.
func wholeTicks(rise int64) int64 { return max(0, (rise+tickMillis-roundUpFrom-1)/tickMillis) }
