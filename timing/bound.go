package timing

// The most ticks that a silent client can have hidden, whatever its link did.
//
// Here a tick's offset is when it fell due, less one shortestTick for each tick
// counted before it. Offsets never fall, and each hidden tick raises them by a
// shortestTick at least. A tick fell due before it arrived, and after a probe
// that a finished frame had answered was sent. Offsets are in µs.
const (
	shortestTick   = 49_990 // the client's clock may be 200 ppm fast
	roundingMillis = 3      // both clocks count whole ms

	// A frame is taken to handle the packets that wait for it within this long.
	// Only the first move after standing still relies on that.
	handlingMillis = 50

	// The tick that a probe bounds is a whole tick later still, unless the frame that
	// answered was slow to handle its packets. So up to this much is added to the
	// bound, which the delays of the link make up for even after such a frame.
	creditMillis = 20

	// Without probes, a row of evenly spaced ticks is taken to have come at the
	// link's usual delay, which may then fall unseen by up to paceMargin.
	evenTicks  = 5
	evenWithin = 75_000
	paceMargin = 120_000
)

// bounds follows a run tick by tick, in constant space.
type bounds struct {
	ticks  int64 // counted since the first sample
	upper  int64 // on the latest tick's offset
	frames frames
	row    row
	pace   pace

	proven bound // by probes
	paced  bound // a guess on the slow side, for a client that no probe reaches

	clockBase int64 // proven.base when the clock took over; see clockedUnderRules2
}

func newBounds() bounds {
	open := bound{lower: -unknown, base: unknown}
	return bounds{frames: noFrames(), proven: open, paced: open, clockBase: unknown}
}

func (b *bounds) tick(s sample, rules int) {
	offset := func(at int64) int64 { return at*1000 - b.ticks*shortestTick }
	if due := b.row.tick(b.ticks, b.ticks+int64(s.steps), s.value > 0); due != -unknown {
		b.proven.tick(0, offset(due), b.upper)
	}
	b.ticks += int64(s.steps)
	b.upper = offset(s.at + roundingMillis)
	b.proven.tick(int64(s.value), offset(b.frames.tick(s.value > 0)), b.upper)
	if rules >= 3 && s.value > 0 {
		s.steps = min(s.steps, 1) // Only the last of them is known to have come evenly.
	}
	b.paced.tick(int64(s.value), b.pace.tick(s, offset(s.at)), b.upper)
}

func (b *bounds) answer(sent, back int64) {
	b.frames.answer(sent, back)
	b.row.answer(sent, back)
}

func (b *bounds) start() {
	b.proven.start()
	b.paced.start()
}

// bound is the tightest limit on the hidden ticks that lower and upper bounds on offsets give.
type bound struct {
	hidden int64 // at most, from the start to the latest tick
	lower  int64 // on the latest tick's offset
	base   int64 // added to a later tick's offset, it is at least the time hidden up to that tick
}

func (b *bound) start() { b.hidden, b.base = 0, min(unknown, -b.lower) }

func (b *bound) tick(maxHidden, lower, upper int64) {
	b.lower = max(b.lower, lower)
	if b.lower > upper {
		// The lower bound was wrong, so take back what it gave, and some more.
		excess := b.lower - upper + paceMargin
		b.lower, b.base = b.lower-excess, min(unknown, b.base+excess)
	}
	b.hidden = min(b.hidden+maxHidden, max(0, b.base+upper)/shortestTick)
	b.base = min(b.base, b.hidden*shortestTick-b.lower)
}

// frames works out, from the order of ticks and answers, a time after which a
// tick must have fallen due.
//
// A frame notes which ticks are due, answers the probes that have come, and then
// runs those ticks. So a probe that it answers may have been sent after it noted
// them, and only the next frame is sure to run all that was due by then. An answer
// that follows a tick is from a later frame. So after "answer, tick, answer, tick,
// answer", the next tick fell due after the first of those probes was sent.
type frames struct {
	sent   [3]int64 // of the last probe in each of the latest rows of answers, the newest first
	ticked int64    // 1 if a tick has come since the latest answer

	// While the client is silent, no tick parts its frames, so time has to.
	overAt int64      // a frame that began after this is over
	open   []answered // probes whose frames may not be over, oldest first
}

type answered struct{ sent, back int64 }

func noFrames() frames {
	return frames{sent: [3]int64{-unknown, -unknown, -unknown}, ticked: 1, overAt: -unknown}
}

func (f *frames) probed() bool { return f.sent[0] != -unknown }

func (f *frames) answer(sent, back int64) {
	if f.ticked == 1 {
		f.sent[1], f.sent[2] = f.sent[0], f.sent[1]
	}
	f.sent[0], f.ticked = sent+min(creditMillis, (back-sent)/4), 0

	over := 0
	for ; over < len(f.open) && f.open[over].back+handlingMillis <= sent; over++ {
		f.overAt = f.open[over].sent - handlingMillis
	}
	const mostOpen = 64 // over 3 s of them
	if f.open = append(f.open[:0], f.open[over:]...); len(f.open) < mostOpen {
		f.open = append(f.open, answered{sent, back})
	}
}

// tick gives the time after which the tick that has just come fell due.
func (f *frames) tick(afterGap bool) int64 {
	f.ticked = 1
	if afterGap {
		return max(f.sent[2], f.overAt)
	}
	return f.sent[2]
}

// pace is the latest row of ticks that arrived evenly. Ticks that were held up arrive in a heap.
type pace struct{ ticks, least, most int64 }

// tick gives the lowest that the offset of the tick that has just come is likely to be.
func (p *pace) tick(s sample, offset int64) int64 {
	*p = pace{p.ticks + int64(s.steps), min(p.least, offset), max(p.most, offset)}
	if spread := p.most - p.least; spread > evenWithin || s.value > 0 && spread > shortestTick/2 {
		*p = pace{0, offset, offset}
	}
	if p.ticks < evenTicks {
		return -unknown
	}
	return p.least - paceMargin
}
