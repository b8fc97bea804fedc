package movement

import (
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/timing"
)

const (
	// A 1.8 client reports its position after this many ticks without one.
	mostIdles = 20

	// The translator has caught up after 20 of the client's packets. Watching for
	// twice as many is short enough that the drift of a clock cannot add up.
	watchedMoves = 40
	// A probe follows each of the first ticks. If the client takes longer than
	// these to answer any, its position is overdue anyway.
	loginProbes = 30
	// earlyBy is far more than the rounding of any clock.
	earlyBy = 2 * timing.Tick
)

// idleWatch notices idle packets that come from the timer of ViaVersion, which a 1.8 server
// needs for newer clients. It looks for two things that no delay can make a 1.8 client do.
//
// One is ticking ahead of time. The timer begins a second behind, and until it has caught
// up, the client's packets come on top of its own. The other is standing for too
// long without a position, as when the timer goes on while the link is held up.
type idleWatch struct {
	idles      int // since the latest position
	positionAt time.Time
	idleAt     time.Time
	onBeat     bool // the latest two idle packets came about a tick apart
	moves      int  // the other packets, which are surely the client's

	probes           int
	unprobed, ticked bool // a tick has come since the latest probe was sent, and since the latest answer
	// sent has the last probe of each of the latest rows of answers, newest first. Ticks part the rows.
	sent [3]time.Time
	due  time.Time // the next tick falls due after this; zero if unknown
}

func (w *idleWatch) wantsProbe() bool { return w.unprobed && w.probes < loginProbes }

func (w *idleWatch) probeSent() { w.probes, w.unprobed = w.probes+1, false }

// answered takes the answer to a probe. The frame after the one that answered it
// runs every tick that was due when it was sent, and is over by the third row.
func (w *idleWatch) answered(sent time.Time) {
	if w.ticked {
		w.sent[1], w.sent[2] = w.sent[0], w.sent[1]
	}
	w.sent[0], w.ticked = sent, false
	if w.sent[2].After(w.due) {
		w.due = w.sent[2]
	}
}

// position takes any packet with one, since a reminder can pass for the answer to a teleport.
func (w *idleWatch) position(at time.Time) { w.idles, w.positionAt = 0, at }

// tick takes a packet that is surely no answer, and reports whether some ticks are made up.
// Bots tick in heaps and report by the clock, so each sign also needs the pace of a timer.
func (w *idleWatch) tick(at time.Time, kind protocol.Kind) (madeUp bool) {
	if w.positionAt.IsZero() {
		w.positionAt = at
	}
	sinceIdle := at.Sub(w.idleAt)
	if kind == protocol.MoveStatus {
		w.idles, w.idleAt, w.onBeat = w.idles+1, at, sinceIdle > timing.Tick/2
	} else {
		w.moves++
	}
	w.onBeat = w.onBeat && sinceIdle < 2*timing.Tick
	w.unprobed, w.ticked = true, true

	var early bool
	if !w.due.IsZero() && w.moves <= watchedMoves {
		early, w.due = w.due.Sub(at) > earlyBy, w.due.Add(timing.Tick)
	}
	return early && w.onBeat || w.idles > mostIdles && at.Sub(w.positionAt) > mostIdles*timing.Tick
}
