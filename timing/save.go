package timing

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"
)

// A saved state is: saveMagic, the format's version, the system time in ms,
// the time already spent offline, the world, the position, and the runs. A run
// is its course's layout, its age, how long it has waited, its trace so far and
// its visited bricks. From format 2 its progress follows (see appendProgress), and from format 3
// its latest checkpoint's ground (appendGround). Format 3 ends with our teleports that are still due.
const (
	saveMagic   = "TAS"
	saveVersion = 3
)

var errDamagedSave = errors.New("timing: the saved state is damaged")

// Save encodes the runs in progress and the announced teleports for [Player.Restore],
// or gives nil if there are none. It leaves out untimed runs, for which a [Foothold] will do. Step a [Left] first: it confirms a finish that is being held.
func (p *Player) Save(at time.Time) []byte {
	now := max(p.now, p.sinceEpoch(at))
	due := slices.DeleteFunc(slices.Clone(p.own), func(own ownTeleport) bool { return !own.isDue(now) })
	runs := slices.DeleteFunc(slices.Clone(p.runs), func(r *run) bool { return r.untimed })
	if len(runs) == 0 && len(due) == 0 {
		return nil
	}
	since := func(then int64, applies bool) uint64 {
		if !applies {
			return 0
		}
		return uint64(now - then)
	}
	data := binary.AppendVarint(append([]byte(saveMagic), saveVersion), at.UnixMilli())
	data = appendBlock(binary.AppendUvarint(data, since(p.leftAt, !p.online)), p.world)
	data = appendTriple(data, toGrid(p.pos))
	data = binary.AppendUvarint(data, uint64(len(runs)))
	for _, r := range runs {
		data = binary.LittleEndian.AppendUint64(data, r.course.layout())
		data = binary.AppendUvarint(data, since(r.base, true))
		data = binary.AppendUvarint(data, since(r.leftAt, r.waits()))
		data = appendBlock(data, r.timeline.trace())
		data = appendGround(appendProgress(appendVisited(data, r.visited), r), r)
	}
	data = binary.AppendUvarint(data, uint64(len(due)))
	for _, own := range due {
		data = appendFlag(appendBlock(appendSpot(data, Spot{Pos: own.to}), own.course), own.changesWorld)
		data = binary.AppendUvarint(data, uint64(own.until-now))
	}
	return data
}

func readOwnTeleports(r *reader, savedAt int64) (due []ownTeleport) {
	for range r.number(maxOwnTeleports) {
		due = append(due, ownTeleport{
			to: r.spot().Pos, course: string(r.block()), changesWorld: r.number(1) == 1, until: savedAt + r.number(ownTeleportMillis),
		})
	}
	return due
}

// appendProgress writes whether the run is under way, whether it has fallen, a flag that only format 2
// set, the latest checkpoint's state and index, where the run started, and the way back.
func appendProgress(dst []byte, r *run) []byte {
	dst = append(appendFlag(dst, r.underway), byte(r.fall), 0, byte(r.checkpointState))
	return appendSpot(appendTriple(binary.AppendUvarint(dst, uint64(r.checkpoint)), toGrid(r.startedAt)), r.back)
}

func readProgress(r *reader, restored *run) {
	restored.underway, restored.fall = r.number(1) == 1, fallState(r.number(1))
	r.number(1)
	restored.checkpointState = checkpointState(r.number(int64(checkpointOwed)))
	restored.checkpoint = int(r.number(int64(max(0, len(restored.timeline.splits)-1))))
	restored.startedAt, restored.back = gridPos(r.triple()).vec(), r.spot()
}

// appendGround writes the bricks since the latest checkpoint, where and when it was
// touched, the take-off before it, whether that is earned, and the state of the way back.
func appendGround(dst []byte, r *run) []byte {
	dst = appendSpot(appendVisited(dst, r.sinceCheckpoint), Spot{Pos: r.touch})
	dst = appendSpot(binary.AppendVarint(dst, r.touchTick), r.takeOff)
	return append(appendFlag(dst, r.takeOffEarned), byte(r.backState))
}

func readGround(r *reader, restored *run) {
	restored.sinceCheckpoint, restored.touch, restored.touchTick = r.visited(), r.spot().Pos, r.signed()
	restored.takeOff, restored.takeOffEarned, restored.backState = r.spot(), r.number(1) == 1, backState(r.number(int64(backOnTrial)))
}

// guessGround is for formats 1 and 2. They show only two places to be from after the latest checkpoint:
// a way back that lies in it, and where the player left, unless the run was waiting by then.
func (r *run) guessGround(pos Vec, leftAt int64) {
	if r.touch, r.takeOffEarned = r.back.Pos, true; r.inLastCheckpoint(r.touch) && r.visited.has(r.touch) {
		r.sinceCheckpoint.add(r.touch)
	} else if r.reached > 0 {
		r.checkpointState = checkpointDisputed
	}
	if r.leftAt == leftAt {
		r.sinceCheckpoint.add(pos)
	}
}

func appendFlag(dst []byte, flag bool) []byte {
	if flag {
		return append(dst, 1)
	}
	return append(dst, 0)
}

func appendSpot(dst []byte, spot Spot) []byte {
	for _, n := range []float64{spot.Pos.X, spot.Pos.Y, spot.Pos.Z, float64(spot.Yaw), float64(spot.Pitch)} {
		dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(n))
	}
	return dst
}

func (r *reader) spot() Spot {
	float := func() float64 { return math.Float64frombits(r.bits()) }
	spot := Spot{Vec{float(), float(), float()}, float32(float()), float32(float())}
	if !spot.Pos.valid() {
		r.fail()
	}
	return spot
}

func appendVisited(dst []byte, v visited) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(v)))
	for _, brick := range slices.SortedFunc(maps.Keys(v), func(a, b [3]int32) int { return slices.Compare(a[:], b[:]) }) {
		dst = binary.LittleEndian.AppendUint64(appendTriple(dst, brick), v[brick])
	}
	return dst
}

func (r *reader) visited() visited {
	v := visited{}
	for range r.count() {
		brick := r.triple()
		v[brick] = r.bits()
	}
	return v
}

func appendTriple(dst []byte, triple [3]int32) []byte {
	for _, n := range triple {
		dst = binary.AppendVarint(dst, int64(n))
	}
	return dst
}

func (r *reader) triple() [3]int32 {
	return [3]int32{int32(r.signed()), int32(r.signed()), int32(r.signed())}
}

// Restore gives a new player the runs that [Player.Save] wrote. The time in
// between, by the system clock, counts as time offline. The outcomes are the
// runs that could not go on. Restore each saved state once only.
func (p *Player) Restore(at time.Time, saved []byte) ([]Outcome, error) {
	if p.online || len(p.runs) > 0 {
		return nil, errors.New("timing: only a player who is offline and on no run can be restored")
	}
	data, ok := bytes.CutPrefix(saved, []byte(saveMagic))
	if !ok || len(data) == 0 {
		return nil, errors.New("timing: not a saved state")
	}
	if data[0] == 0 || data[0] > saveVersion {
		return nil, fmt.Errorf("timing: the saved state has format %d, which this release cannot read; use a newer one", data[0])
	}
	p.advance(at, Wake)
	r := reader{rest: data[1:]}
	away := at.Sub(time.UnixMilli(r.signed())).Milliseconds()
	savedAt := p.now - max(0, away)
	leftAt, world, pos := savedAt-r.number(unknown), string(r.block()), gridPos(r.triple())
	runs, layouts := make([]*run, r.number(maxRuns)), []uint64{}
	for i := range runs {
		layouts = append(layouts, r.bits())
		runs[i] = readRun(&r, savedAt)
		if runs[i] == nil || runs[i].base > leftAt {
			return nil, errDamagedSave
		}
		if data[0] >= 2 {
			readProgress(&r, runs[i])
		} else { // Format 1 kept no way back, so that is where the player left.
			runs[i].underway, runs[i].back = true, Spot{Pos: pos.vec()}
		}
		if data[0] >= 3 {
			readGround(&r, runs[i])
		}
		runs[i].stood = runs[i].back
	}
	var due []ownTeleport
	if data[0] >= 3 {
		due = readOwnTeleports(&r, savedAt)
	}
	if r.bad || len(r.rest) > 0 {
		return nil, errDamagedSave
	}

	p.runs, p.leftAt, p.world, p.pos, p.own = runs, leftAt, world, pos.vec(), due
	for i, r := range runs {
		r.course = p.courses.find(r.timeline.course)
		switch {
		case r.timeline.finish.set:
			r.state, r.hold = stateFinishing, &hold{place: p.pos}
			p.confirm(r)
		case away < 0:
			p.end(r, ReasonClockWentBack)
		case r.course == nil || !r.hasLayout(layouts[i], data[0]):
			p.end(r, ReasonCourseChanged)
		case p.now >= p.expiry(r):
			p.end(r, ReasonExpired)
		case data[0] < 3:
			r.guessGround(p.pos, leftAt)
		}
	}
	return p.outcomes(), nil
}

// hasLayout allows for format 2, in which strict was part of the layout and of the revision. Such a run keeps its revision.
func (r *run) hasLayout(saved uint64, format byte) bool {
	layout := r.course.layout()
	if format < 3 && r.timeline.strictness == StrictAlways {
		layout = r.course.layoutWith(r.timeline.revision, " strict")
	}
	return layout == saved && len(r.course.Checkpoints) == len(r.timeline.splits)
}

// readRun gives nil if the run is damaged.
func readRun(r *reader, savedAt int64) *run {
	restored := &run{state: stateWaiting, sinceCheckpoint: visited{}}
	restored.base, restored.leftAt = savedAt-r.number(unknown), savedAt-r.number(unknown)
	trace, err := parseTrace(r.block(), true)
	if err != nil {
		return nil
	}
	restored.timeline = trace.timeline
	for i, split := range trace.splits {
		if split != notReached {
			restored.reached, restored.checkpoint = restored.reached+1, i
		}
	}
	restored.visited = r.visited()
	return restored
}
