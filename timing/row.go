package timing

// A tick waits for the client's next frame, and the bound must allow for the longest that
// it may have waited. Dense probes just after a start show that it was not long. Times are in ms.
const (
	denseSpacing = 4   // between the probes
	denseFor     = 400 // after a start
	// However often a player restarts. An older ViaVersion in front kicks for 120 packets a second in four seconds of six.
	denseEvery = 2500

	widestSpacing = 15 // of probes that still count as dense

	shortestRow = 3 // ticks

	// Round trips longer than quickTrip leave a link room to hide frames that are a whole tick
	// long. This wait is then assumed, which is as much as a ping of 60 ms can bear within one tick.
	quickTrip, hiddenWait = 38, 34

	// No frame is taken as shorter than one at 60 a second. One that is longer may also
	// have spent its time on packets, between reading its clock and running the tick.
	usualFrame = 18
	busyShare  = 3
	// Up to this round trip, caution costs no tick, so the rest of it is added.
	freeTrip = 18
	// The tick that waited least is taken to have waited this long, and as much again as the waits vary.
	leastWait = 10
)

// row is the latest ticks that had dense probes answered before and after each.
//
// A tick ran after the last probe before it was sent. The row takes its wait
// off that, and measures the wait twice, since either way can be fooled:
//
//   - A probe waits for the next frame too, so round trips vary by a frame's length.
//     A link can hide that by pacing the answers, and a busy frame by answering them as they come.
//   - Ticks fall due at any moment of a frame, so their own waits vary as much.
//     Frames that keep step with the ticks hide that.
type row struct {
	lastSent int64
	answers  answers // since the latest tick
	pending  rowTick // joins the row with the next answer, if that is dense too

	ticks     int64
	leastTrip int64
	frameTrip int64 // the longest round trip before a tick, where that was least
	// Offsets: the best of a tick less the longest round trip before it, and of the ticks that waited most and least.
	byTrips, ranAfter, ranBefore int64
}

// answers is those between two ticks.
type answers struct{ count, spacing, leastTrip, longestTrip int64 }

type rowTick struct {
	answers
	counted int64 // its number
}

func (r *row) answer(sent, back int64) {
	spacing, trip := sent-r.lastSent, back-sent
	if r.pending.count > 0 && spacing <= widestSpacing {
		r.add(r.pending, sent)
	}
	a := &r.answers
	if a.count == 0 {
		a.leastTrip = trip
	}
	*a = answers{a.count + 1, max(a.spacing, spacing), min(a.leastTrip, trip), max(a.longestTrip, trip)}
	r.lastSent, r.pending = sent, rowTick{}
}

func (r *row) add(t rowTick, nextSent int64) {
	if r.ticks++; r.ticks == 1 {
		r.leastTrip, r.frameTrip, r.byTrips, r.ranAfter, r.ranBefore = unknown, unknown, -unknown, -unknown, unknown
	}
	offset := r.lastSent - t.counted*tickMillis
	r.leastTrip, r.frameTrip = min(r.leastTrip, t.leastTrip), min(r.frameTrip, t.longestTrip)
	r.byTrips = max(r.byTrips, offset-t.longestTrip-t.spacing/2)
	r.ranAfter, r.ranBefore = max(r.ranAfter, offset), min(r.ranBefore, nextSent-t.counted*tickMillis)
}

// tick takes the tick numbered counted. If that ends a row, it gives a time after
// which the tick before it, numbered previous, fell due.
func (r *row) tick(previous, counted int64, afterGap bool) (dueAfter int64) {
	dueAfter = -unknown
	dense := r.answers.count > 0 && r.answers.spacing <= widestSpacing && counted == previous+1
	if !dense || afterGap {
		if r.ticks >= shortestRow {
			dueAfter = r.lower() + previous*tickMillis
		}
		r.ticks = 0
	}
	if r.pending = (rowTick{}); dense {
		r.pending = rowTick{r.answers, counted}
	}
	r.answers = answers{}
	return dueAfter
}

// lower is the bound on the row's offset.
func (r *row) lower() int64 {
	byTrips := min(r.byTrips+r.leastTrip, r.ranAfter-usualFrame) - busyShare*max(0, r.frameTrip-r.leastTrip-usualFrame)
	if r.frameTrip > quickTrip {
		byTrips = min(byTrips, r.ranAfter-hiddenWait)
	}
	byTicks := r.ranBefore - leastWait - max(0, r.ranAfter-r.ranBefore)
	return min(byTrips, byTicks) - max(0, freeTrip-r.leastTrip)
}
