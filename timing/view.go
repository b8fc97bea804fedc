package timing

import (
	"cmp"
	"slices"
)

// View reads a [Player] as it is at each call, and cannot change it.
type View struct{ p *Player }

// View is for code that must not change the player.
func (p *Player) View() View { return View{p} }

// HasRuns reports whether any run is in progress.
func (v View) HasRuns() bool { return len(v.p.runs) > 0 }

// AllUntimed reports whether none of them has a time.
func (v View) AllUntimed() bool {
	return !slices.ContainsFunc(v.p.runs, func(r *run) bool { return !r.untimed })
}

// IsOn reports whether a run on a course is in progress, and not waiting for the player.
func (v View) IsOn(course string) bool {
	return slices.ContainsFunc(v.p.runs, func(r *run) bool { return r.course.ID == course && !r.waits() })
}

// Reached reports whether the run on a course would go on after an [OwnTeleport] to a place: the runner has been
// there since their latest checkpoint, it is a few steps from where they touched that, or it is their way back.
func (v View) Reached(course string, pos Vec) bool {
	return pos.valid() && v.hasRun(course, func(r *run) bool { return r.goesOnAt(pos) })
}

// MustTouchAgain reports whether the run on a course has been put back before its
// latest checkpoint, which was passed in the air. No later zone counts until it is touched.
func (v View) MustTouchAgain(course string) bool {
	return v.hasRun(course, func(r *run) bool { return r.checkpointState == checkpointOwed })
}

// BackInAir reports whether the way back of the run on a course may have no ground under it.
func (v View) BackInAir(course string) bool {
	return v.hasRun(course, func(r *run) bool { return r.backState != backFirm })
}

func (v View) hasRun(course string, test func(*run) bool) bool {
	return slices.ContainsFunc(v.p.runs, func(r *run) bool { return r.unfinished() && r.course.ID == course && test(r) })
}

// ExpectsTeleport reports whether an [OwnTeleport] may yet arrive. Keep the player until
// then, even if they are offline, or it would be taken for one of the server's.
func (v View) ExpectsTeleport() bool {
	return slices.ContainsFunc(v.p.own, func(own ownTeleport) bool { return own.isDue(v.p.now) })
}

// Position is where the player last was. It reports false while that is unknown.
func (v View) Position() (world string, pos Vec, known bool) {
	return cmp.Or(v.p.world, Overworld), v.p.pos, v.p.placed
}

// Standing gives the player's place if they are on foot and on the ground.
func (v View) Standing() (Spot, bool) {
	p := v.p
	return p.footing, p.online && p.placed && p.grounded && p.teleports == 0 && p.active&Riding == 0
}

// Obstacle is the rule of a course that keeps the player from running it just now, or 0.
func (v View) Obstacle(c *Course) Reason { return v.p.objection(c) }
