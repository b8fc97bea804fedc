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

// IsOn reports whether a run on a course is in progress, and not waiting for the player.
func (v View) IsOn(course string) bool {
	return slices.ContainsFunc(v.p.runs, func(r *run) bool { return r.course.ID == course && !r.waits() })
}

// Reached reports whether the run on a course has been at a place since its
// latest checkpoint, or the place is at that checkpoint. An [OwnTeleport] there lets it go on.
func (v View) Reached(course string, pos Vec) bool {
	return pos.valid() && slices.ContainsFunc(v.p.runs, func(r *run) bool {
		return r.unfinished() && r.course.ID == course && r.goesOnAt(pos)
	})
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
