package timing

// The clock is a witness: a client that has fallen behind it by more than lag can
// explain ran slow or froze, and its ticks are no measure of the run. Times are in ms.
const (
	spareMillis   = 2 * tickMillis // for frames, beyond the round trip
	mostExplained = 500

	// A round trip that never falls cannot be told from one that a player moves to their download.
	// Up to this long, it is taken for what it seems, so that a distant player stays exact.
	longestSteadyTrip = 1000
)

// witness is what the probes say of a run's two ends.
type witness struct {
	// Lower bounds on the offset of the tick that started the run: when it fell due, in the
	// µs of bounds, and when it ran, in ms.
	dueAfter, ranAfter int64

	startTrip int64 // the latest before the start
	endTrip   int64 // the least since the finish, for as long as ticks could still show that it was late
}

func noWitness() witness { return witness{-unknown, -unknown, unknown, unknown} }

func (w *witness) fields() []*int64 {
	return []*int64{&w.dueAfter, &w.ranAfter, &w.startTrip, &w.endTrip}
}

// start takes the number of the tick that started the run, and the bounds' lower bound on its offset.
func (w *witness) start(tick, lower int64) {
	w.dueAfter = max(w.dueAfter, lower)
	if w.ranAfter != -unknown {
		w.ranAfter -= tick * tickMillis
	}
}

func (l *timeline) noteTrip(trip int64) {
	if w := &l.witness; l.flags&started == 0 {
		w.startTrip = trip
	} else if l.finish.set && (!l.finish.fellSilent || w.endTrip == unknown) {
		w.endTrip = min(w.endTrip, trip)
	}
}

// fellBehind reports whether lag cannot explain how late a tick came.
func (l *timeline) fellBehind(p place, hidden int64) bool {
	w := l.witness
	if w.endTrip == unknown {
		w.endTrip = w.startTrip
	}
	drift := (p.counted + hidden) * (tickMillis*1000 - shortestTick) / 1000
	explained := min(mostExplained, max(w.startTrip, w.endTrip)+spareMillis)
	if p.offset-l.leastOffset-hidden*tickMillis > explained+drift {
		return true
	}
	// Arrivals do not show a start that was held back. This measure does, and so includes the round trip.
	steady := min(w.startTrip, w.endTrip, longestSteadyTrip) + spareMillis
	return w.ranAfter != -unknown && p.offset-w.ranAfter-max(hidden, p.proven)*tickMillis > max(explained, steady)+drift
}

// mostByClock bounds the ticks beyond the count, whether the client ran them or not.
func (l *timeline) mostByClock(p place) (ticks int64, proven bool) {
	if l.witness.dueAfter == -unknown {
		return 0, false
	}
	return max(0, p.upper-l.witness.dueAfter) / shortestTick, true
}
