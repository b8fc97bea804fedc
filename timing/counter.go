package timing

import "math"

const (
	// A still client reports its position this many ticks after the last time.
	reminderTicks = 20

	// A client that catches up after a freeze runs up to 10 ticks at once, so
	// a reminder is made at least this long after the position before it.
	soonestReminder = 450

	// A push is taken to have reached the client after this long, if no probe says so.
	pushTimeout = 5000
)

// counter works out, for one connection, which ticks the packets prove and how
// many more may be hidden between them.
type counter struct {
	cadence     Cadence
	translated  bool
	unknown     bool // the real client behind the translator is not known
	noThreshold bool // the client reports even the smallest move, as bots do
	endsTicks   bool // the client is sending tick-end packets
	closed      bool // the latest packet was a tick end

	idles     int32 // Idle ticks that are in no sample yet
	afterIdle bool  // the latest packet was an Idle
	driving   bool  // the latest tick had a VehicleMove

	reported  Vec   // by the latest Move, which is what the client's threshold is measured from
	reminding bool  // the client's count to its reminder began at that Move
	madeAfter int64 // that Move was made no earlier than this

	pos, step Vec // where the player is, and the move that led there
	ground    bool
	unbroken  bool // nothing but the player's own keys has acted since that move
	movedAt   int64
	dueAt     int64 // when a probe showed that the next tick was due, or 0
	pushed    bool  // a push is on its way to the client
	pushedAt  int64

	probed               bool
	probeSent, probeBack int64 // of the latest probe
	bestTrip             int32
}

// silent reports whether the client may tick without saying so.
func (c *counter) silent() bool {
	return c.cadence != EveryTick && !c.endsTicks
}

// translate notes a translator, and the cadence of the real client if that is known.
func (c *counter) translate(known bool, cadence Cadence) {
	if !known {
		cadence = SilentCoarse // It proves the least.
	}
	c.cadence, c.translated, c.unknown = cadence, true, !known
	c.endsTicks, c.closed, c.probed = false, false, false
}

// translation gives the sample that tells a run of a translator, if one may hide ticks.
func (c *counter) translation(at int64) (s sample, ok bool) {
	s = sample{kind: sampleTranslated, at: at}
	if !c.unknown {
		s.value = 1
	}
	return s, c.translated && (c.cadence == SilentCoarse || c.cadence == SilentFine)
}

// begin notes a Move or an Idle, and reports whether it must be the next tick.
func (c *counter) begin() bool {
	c.endsTicks, c.closed = c.closed, false
	next := !c.silent() || c.driving && !c.unknown
	c.driving, c.afterIdle = false, false
	return next
}

// tick makes the sample for the Idle ticks so far and for more ticks after them.
func (c *counter) tick(at int64, more, maxHidden int32) sample {
	s := sample{kind: sampleTick, at: at, steps: c.idles + more, value: maxHidden}
	c.idles, c.reminding = 0, false
	return s
}

// tickEnd gives a sample if the tick had no other packet.
func (c *counter) tickEnd(at int64) (s sample, ok bool) {
	if c.cadence != TickEnds {
		return s, false // A translator makes these on a timer of its own.
	}
	if ok = c.closed; ok {
		s = c.tick(at, 1, 0)
	}
	c.closed, c.endsTicks, c.afterIdle = true, true, false
	return s, ok
}

// idle gives a sample unless the tick is better counted with the next Move,
// which shows how many ticks can have been hidden around it.
func (c *counter) idle(at int64, ground, riding bool) (s sample, ok bool) {
	next := c.begin()
	c.ground, c.unbroken, c.afterIdle = ground, false, true
	switch {
	case next:
		return c.tick(at, 1, 0), true
	case riding || c.idles+1 >= reminderTicks:
		return c.tick(at, 1, reminderTicks-1), true
	}
	c.idles++
	return s, false
}

// vehicle gives the sample that places the latest Idle, if there is one.
func (c *counter) vehicle(at int64) (s sample, ok bool) {
	if !c.afterIdle {
		return s, false
	}
	c.afterIdle, c.driving = false, true
	return c.tick(at, 0, min(c.idles, 1)*(reminderTicks-1)), true
}

func (c *counter) move(at int64, pos Vec, ground bool, active Activity) (s sample) {
	step := pos.minus(c.pos)
	if c.pushed && at-c.pushedAt > pushTimeout {
		c.pushed = false
	}
	switch {
	case c.begin():
		s = c.tick(at, 1, 0)
	case c.isReminder(at, pos):
		s, step = c.tick(at, reminderTicks-c.idles, 0), Vec{}
	case c.unbroken && !c.pushed && c.continues(step, active):
		s = c.tick(at, 1, 0)
	case c.unknown:
		s = c.tick(at, 1, reminderTicks) // A 1.8 client waits one tick longer.
	case c.reminding:
		s = c.tick(at, 1, max(1, reminderTicks-1-c.idles))
	default:
		s = c.tick(at, 1, reminderTicks-1)
	}
	c.reported, c.reminding, c.madeAfter = pos, true, at
	if c.probed && at-c.probeBack < 5000 {
		c.madeAfter = c.probeSent
	}
	c.pos, c.step, c.ground, c.unbroken = pos, step, ground, true
	c.movedAt, c.dueAt = at, 0
	return s
}

func (c *counter) threshold() float64 {
	if c.cadence == SilentCoarse {
		return 0.03
	}
	return 0.0002
}

// isReminder reports whether a move was too small to be sent for its own sake.
func (c *counter) isReminder(at int64, pos Vec) bool {
	distance := pos.minus(c.reported).length()
	if !c.reminding || c.unknown || distance > c.threshold() || c.noThreshold && distance > 0 {
		return false
	}
	if at-c.madeAfter < soonestReminder {
		c.noThreshold = c.noThreshold || distance > 0 && c.probed
		return false
	}
	return true
}

// continues reports whether a step cannot have followed a silent tick: it is
// too long to come from rest, or it goes on with a fall.
func (c *counter) continues(step Vec, active Activity) bool {
	// The longest first step from rest, with what the threshold may have held back.
	fromRest := 0.1
	if c.ground || active&Flight != 0 {
		fromRest = 0.18
		if step.Y > 0 {
			fromRest += 0.21 // a sprinting jump
		}
		if active&Effects != 0 {
			fromRest += 0.13 // up to Speed V
		}
	}
	// A step that gains more than that shows a speed that we know nothing of.
	if across := step.across(); across > fromRest && across <= 0.91*c.step.across()+fromRest {
		return true
	}
	// Letting go of a ladder looks like a fall from a level step, and nearly like
	// one from the top of a jump, so the match must be close.
	fall := (c.step.Y - 0.08) * 0.98
	return !c.ground && math.Abs(c.step.Y) > 0.001 && math.Abs(fall) > c.threshold() && math.Abs(step.Y-fall) < 0.0001
}

func (c *counter) teleported(to Vec) { c.pos, c.step, c.unbroken = to, Vec{}, false }

// remade notes that the client made its player anew, which restarts its reminder.
func (c *counter) remade() { c.reminding, c.unbroken, c.driving = false, false, false }

func (c *counter) push(at int64) { c.pushed, c.pushedAt = true, at }

func (c *counter) probe(at, trip int64) sample {
	s := sample{kind: sampleProbe, at: at, value: int32(trip)}
	if !c.probed || s.value < c.bestTrip {
		c.bestTrip = s.value
	}
	c.probed, c.probeSent, c.probeBack = true, at-trip, at
	// A frame runs the ticks that are due. If a later frame answers too, and
	// no move has come, a tick was silent, however long the next step is.
	if c.dueAt == 0 && c.probeSent > c.movedAt+tickMillis {
		c.dueAt = at
	} else if c.dueAt != 0 && c.probeSent > c.dueAt {
		c.unbroken = false
	}
	if c.pushed && c.probeSent > c.pushedAt {
		c.pushed, c.unbroken = false, false // It has arrived, and may act on the next move.
	}
	return s
}
