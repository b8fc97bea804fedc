package movement

import (
	"errors"
	"math"
	"slices"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/timing"
)

const (
	// maxUnanswered is a teleport on every tick for longer than a server waits
	// for a silent client.
	maxUnanswered = 1024
	// samePlace allows for a translator's rounding.
	samePlace = 0.001
)

var errUnanswered = errors.New("the client has left over 1024 teleports unanswered")

// teleport is one that the client has yet to answer. It answers with:
//
//	1.8             a PosRot
//	1.9 to 26.2     an accept, then a PosRot; on 1.21.2 the other way round
//	26.3            an accept that holds the position
type teleport struct {
	protocol.Target
	accepted bool
	// whileRiding means that the answer can hold any position: we do not know
	// a rider's own, and from 1.21.2 a rider ignores the target.
	whileRiding bool
}

type rotation struct {
	yaw      float32
	relative bool
}

func (r *Reader) teleport(at time.Time, body []byte) error {
	r.stay(at)
	target, err := r.version.ReadTeleport(body)
	if err != nil {
		return err
	}
	if len(r.teleports) == maxUnanswered {
		return errUnanswered
	}
	r.teleports = append(r.teleports, teleport{Target: target, whileRiding: r.vehicle.riding})
	r.teleportSent(at, target.From(r.pos))
	return nil
}

func (r *Reader) teleportSent(at time.Time, to protocol.Position) {
	r.emit(at, timing.Input{Kind: timing.Teleported, Pos: timing.Vec(to)})
}

func (r *Reader) acceptTeleport(at time.Time, body []byte) error {
	id, pos, err := r.version.ReadAcceptTeleport(body)
	if err != nil {
		return err
	}
	r.settleAccepted(at)
	i := slices.IndexFunc(r.teleports, func(t teleport) bool { return t.ID == id })
	if i < 0 {
		return nil
	}
	r.settle(at, i)
	r.teleports[0].accepted = true
	if r.version.Protocol >= protocol.V26_3 && !r.answersTeleport(at, pos) {
		r.settleAccepted(at)
	}
	return nil
}

// answersTeleport reports whether a position is the answer to a teleport, and
// then passes that on.
func (r *Reader) answersTeleport(at time.Time, pos protocol.Position) bool {
	if r.vehicle.answerDue && distance(pos, r.pos) <= samePlace {
		r.vehicle.answerDue = false
		return true
	}
	unannounced := r.version.Protocol == protocol.V1_8 || r.version.Protocol == protocol.V1_21_2
	for i, t := range r.teleports {
		if !t.accepted && !unannounced {
			break
		}
		if r.fits(t, pos) {
			r.settle(at, i)
			r.answerOldest(at, pos)
			return true
		}
	}
	return false
}

// fits reports whether a client that obeyed the teleport could be at pos.
func (r *Reader) fits(t teleport, pos protocol.Position) bool {
	if t.whileRiding && r.version.Protocol >= protocol.V1_21_2 {
		return true
	}
	want := t.From(r.pos)
	for axis, miss := range [3]float64{pos.X - want.X, pos.Y - want.Y, pos.Z - want.Z} {
		allowed := samePlace
		if t.Relative&(1<<axis) != 0 {
			if t.accepted || t.whileRiding || !r.placed {
				continue
			}
			// A piston or a shulker can move a player after their tick's report.
			// So only an offset too small to tell from a step must match closely.
			allowed = max(r.unreported(), distance(want, r.pos)/2)
		}
		if !(math.Abs(miss) <= allowed) { // NaN fits nothing
			return false
		}
	}
	return true
}

// settleAccepted gives up on the position that should have followed an accept.
func (r *Reader) settleAccepted(at time.Time) {
	if len(r.teleports) > 0 && r.teleports[0].accepted {
		r.settle(at, 1)
	}
}

// settle takes the oldest n teleports as obeyed, since the client has gone past them.
func (r *Reader) settle(at time.Time, n int) {
	for range n {
		r.answerOldest(at, r.teleports[0].From(r.pos))
	}
}

func (r *Reader) answerOldest(at time.Time, pos protocol.Position) {
	r.teleports = slices.Delete(r.teleports, 0, 1)
	r.arrive(at, pos)
}

func (r *Reader) arrive(at time.Time, pos protocol.Position) {
	r.pos, r.placed = pos, true
	r.emit(at, timing.Input{Kind: timing.TeleportAnswered, Pos: timing.Vec(pos)})
}

func (r *Reader) rotate(body []byte) error {
	yaw, relative, err := r.version.ReadRotate(body)
	if err != nil {
		return err
	}
	if len(r.rotations) == maxUnanswered { // some bots answer none
		r.rotations = slices.Delete(r.rotations, 0, 1)
	}
	r.rotations = append(r.rotations, rotation{yaw, relative})
	return nil
}

func (r *Reader) answersRotation(m protocol.Move) bool {
	i := slices.IndexFunc(r.rotations, func(turn rotation) bool { return turn.relative || turn.yaw == m.Yaw })
	if i < 0 || m.Ground { // an answer never claims to be on the ground
		return false
	}
	r.rotations = slices.Delete(r.rotations, 0, i+1)
	return true
}

func distance(a, b protocol.Position) float64 {
	x, y, z := a.X-b.X, a.Y-b.Y, a.Z-b.Z
	return math.Sqrt(x*x + y*y + z*z)
}
