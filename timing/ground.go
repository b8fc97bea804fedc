package timing

import "slices"

// Players can ask for our teleports, and rejoin, whenever they like. So neither may save them a step,
// and one rule says where a run goes on after either: where the runner has been since their latest
// checkpoint. Older ground will not do, since on the way back from the checkpoint it is a shortcut.

const (
	// A place at a checkpoint is as good as the one where the runner touched it if it is within
	// touchReach blocks, needs no jump, and they have had the time to walk there.
	touchReach    = 3
	stepHeight    = 0.6
	ticksPerBlock = 5
)

// goesOnAt is the rule. It also lets a run go on at its way back, which may be the take-off before a
// checkpoint that was passed in the air. That saves nothing either, because of goOn.
func (r *run) goesOnAt(pos Vec) bool {
	if r.course.Start.Touches(pos) && !r.kept() {
		return false
	}
	return r.hasEarned(pos) || samePlace(pos, r.back.Pos) && r.hasReached(pos)
}

// goOn lets a run go on at a place of which goesOnAt is true.
func (r *run) goOn(pos Vec) {
	if r.reached > 0 && !r.hasEarned(pos) {
		r.checkpointState = checkpointOwed
	}
}

// hasEarned reports whether the runner has been at a place, or jumped over it, since their latest checkpoint.
func (r *run) hasEarned(pos Vec) bool {
	ground := r.sinceCheckpoint
	if r.reached == 0 {
		ground = r.visited
	}
	return ground.has(pos) || ground.has(pos.plus(Vec{Y: 1})) || r.isByTouch(pos)
}

func (r *run) isByTouch(pos Vec) bool {
	way := pos.minus(r.touch)
	if r.reached == 0 || r.checkpointState == checkpointDisputed || way.length() > touchReach || way.Y > stepHeight ||
		way.length()*ticksPerBlock > float64(r.timeline.counted-r.touchTick) {
		return false
	}
	// Another of the checkpoint's boxes may be on another branch, behind a wall.
	checkpoint := r.course.Checkpoints[r.checkpoint]
	nearest := checkpoint.distance(r.touch)
	return r.hasReached(pos) && slices.ContainsFunc(checkpoint, func(box Box) bool {
		return Zone{box}.distance(r.touch) < nearest+1 && Zone{box}.distance(pos) <= 1
	})
}

// cover gives a run the line between two places.
func (r *run) cover(from, to Vec) {
	r.visited.addLine(from, to)
	if r.reached == 0 {
		return
	}
	switch r.checkpointState {
	case checkpointOwed:
		// From a take-off before two checkpoints, touching another part of the second would skip the first.
		touched := r.takeOffEarned && r.course.Checkpoints[r.checkpoint].reached(from, to)
		if !touched && !r.hasEarned(to) {
			return
		}
		r.checkpointState, from = checkpointTrusted, to
	case checkpointDisputed:
		if r.inLastCheckpoint(to) {
			r.checkpointState, r.touch, r.touchTick = checkpointTrusted, to, r.timeline.counted
		}
	}
	r.sinceCheckpoint.addLine(from, to)
}

// noteSetback follows the server's teleport to earlier ground. Just after a checkpoint it may
// reject the moves that led there, and we must not carry the runner over them.
func (p *Player) noteSetback(r *run) {
	if r.reached > 0 && r.checkpointState != checkpointOwed && (p.now-r.checkpointAt <= holdMillis || p.backlogged()) &&
		r.course.Checkpoints[r.checkpoint].distance(p.pos) > visitedReach {
		r.checkpointState, r.sinceCheckpoint = checkpointDisputed, visited{}
		r.back, r.backState, r.stood = p.here(), backFirm, p.here()
		if !slices.Contains(r.disputed, r.checkpoint) {
			r.disputed = append(r.disputed, r.checkpoint)
		}
	}
}

func (r *run) inLastCheckpoint(pos Vec) bool {
	return r.reached > 0 && r.course.Checkpoints[r.checkpoint].Touches(pos)
}
