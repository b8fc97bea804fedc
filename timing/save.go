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
// its visited bricks. From format 2 its progress follows: see appendProgress.
const (
	saveMagic   = "TAS"
	saveVersion = 2
)

var errDamagedSave = errors.New("timing: the saved state is damaged")

// Save encodes the runs in progress for [Player.Restore], or gives nil if there
// are none. Step a [Left] first: it confirms a finish that is being held.
func (p *Player) Save(at time.Time) []byte {
	if len(p.runs) == 0 {
		return nil
	}
	now := max(p.now, p.sinceEpoch(at))
	since := func(then int64, applies bool) uint64 {
		if !applies {
			return 0
		}
		return uint64(now - then)
	}
	data := binary.AppendVarint(append([]byte(saveMagic), saveVersion), at.UnixMilli())
	data = appendBlock(binary.AppendUvarint(data, since(p.leftAt, !p.online)), p.world)
	data = appendTriple(data, toGrid(p.pos))
	data = binary.AppendUvarint(data, uint64(len(p.runs)))
	for _, r := range p.runs {
		data = binary.LittleEndian.AppendUint64(data, r.course.layout())
		data = binary.AppendUvarint(data, since(r.base, true))
		data = binary.AppendUvarint(data, since(r.leftAt, r.waits()))
		data = appendBlock(data, r.timeline.trace())
		data = binary.AppendUvarint(data, uint64(len(r.visited)))
		for _, brick := range slices.SortedFunc(maps.Keys(r.visited), func(a, b [3]int32) int { return slices.Compare(a[:], b[:]) }) {
			data = binary.LittleEndian.AppendUint64(appendTriple(data, brick), r.visited[brick])
		}
		data = appendProgress(data, r)
	}
	return data
}

// appendProgress writes four flags (under way, fallen, set aside, checkpoint
// disputed), the latest checkpoint, where the run started, and the way back.
func appendProgress(dst []byte, r *run) []byte {
	for _, flag := range []bool{r.underway, r.fall == fallen, r.state == stateSetAside, r.checkpointState == checkpointDisputed} {
		if flag {
			dst = append(dst, 1)
		} else {
			dst = append(dst, 0)
		}
	}
	dst = appendTriple(binary.AppendUvarint(dst, uint64(r.checkpoint)), toGrid(r.startedAt))
	for _, n := range []float64{r.back.Pos.X, r.back.Pos.Y, r.back.Pos.Z, float64(r.back.Yaw), float64(r.back.Pitch)} {
		dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(n))
	}
	return dst
}

func readProgress(r *reader, restored *run) {
	restored.underway, restored.fall = r.number(1) == 1, fallState(r.number(1))
	if r.number(1) == 1 {
		restored.state = stateSetAside
	}
	restored.checkpointState = checkpointState(r.number(1))
	restored.checkpoint = int(r.number(int64(max(0, len(restored.timeline.splits)-1))))
	restored.startedAt = gridPos(r.triple()).vec()
	float := func() float64 { return math.Float64frombits(r.bits()) }
	restored.back = Spot{Vec{float(), float(), float()}, float32(float()), float32(float())}
	if !restored.back.Pos.valid() {
		r.fail()
	}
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
		runs[i].stood = runs[i].back
	}
	if r.bad || len(r.rest) > 0 {
		return nil, errDamagedSave
	}

	p.runs, p.leftAt, p.world, p.pos = runs, leftAt, world, pos.vec()
	for i, r := range runs {
		r.course = p.courses.find(r.timeline.course)
		switch {
		case r.timeline.finish.set:
			r.state, r.hold = stateFinishing, &hold{place: p.pos}
			p.confirm(r)
		case away < 0:
			p.end(r, ReasonClockWentBack)
		case r.course == nil || r.course.layout() != layouts[i] || len(r.course.Checkpoints) != len(r.timeline.splits):
			p.end(r, ReasonCourseChanged)
		case p.now >= p.expiry(r):
			p.end(r, ReasonExpired)
		}
	}
	return p.outcomes(), nil
}

// readRun gives nil if the run is damaged.
func readRun(r *reader, savedAt int64) *run {
	restored := &run{state: stateWaiting, visited: visited{}, sinceCheckpoint: visited{}}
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
	for range r.count() {
		brick := r.triple()
		restored.visited[brick] = r.bits()
	}
	return restored
}
