package timing

import "math"

// The game itself teleports a player who gets into or out of a vehicle. That
// teleport may come before or after the packet that says who rides, and newer
// servers send none, so that the client's next move is a long one.
const (
	rideWindow = 500 // ms between the two packets

	// How far, in blocks, the game may move the player.
	entryReach = 5 // to a vehicle that they can click
	exitReach  = 3 // to a free place beside it
	seatHeight = 2 // further up or down, for the tallest mounts

	// The most blocks a tick for a ride of which neither side reports a position:
	// a minecart on a diagonal, and the fastest horse.
	minecartSpeed = 0.57
	mountSpeed    = 0.75
	// A server reports a vehicle that moves within 3 s. One that it does not report is a seat.
	longestUnreported = 100 // ticks

	// Where walking is forbidden, a driver on foot has this long, in ms, to be
	// seated again, and may drift this many blocks meanwhile.
	seatMillis = 2000
	seatDrift  = 4
)

// ride is what a connection knows of the player's vehicle.
type ride struct {
	mount      Mount
	unreported int     // ticks ridden since the last known position
	step       float64 // the vehicle's last step, by which the server may lag
	tracked    bool    // the server has moved the vehicle since the last known position
	offset     Vec     // how far it has moved it

	// The latest getting on or off lets the game put the player within reach of from.
	changedAt  int64
	from       Vec
	reach      float64
	teleported bool // a teleport that was sent around then is on its way
}

// rideExplanation says whether a teleport is the game's own.
type rideExplanation struct {
	certain  bool // the player got on or off
	possible bool // near enough, if the packet that says so follows
	from     Vec  // where the player or their vehicle then was

	unreported bool // the ride so far reported no position
}

func (r *ride) teleportSent(now int64) {
	r.teleported = r.teleported || r.reach > 0 && now-r.changedAt <= rideWindow
}

// moved notes a move that reported a position, which ends any credit for a ride.
func (r *ride) moved(step float64) {
	r.unreported, r.step, r.reach = 0, step, min(r.reach, entryReach)
	r.tracked, r.offset = false, Vec{}
}

// leavingReach is how far from [Player.vehiclePos] the player can get off.
func (r *ride) leavingReach() float64 {
	if r.tracked {
		return exitReach + entryReach // Its steps are added to where the player stood to get on.
	}
	speed := mountSpeed
	if r.mount == MountMinecart {
		speed = minecartSpeed
	}
	return exitReach + r.step + speed*float64(min(r.unreported, longestUnreported))
}

// vehiclePos is where the player's vehicle is, as far as is known.
func (p *Player) vehiclePos() Vec { return p.pos.plus(p.ride.offset) }

// carry follows a vehicle that only the server moves. A jump is a teleport
// that the client does not answer, and gives no ground.
func (p *Player) carry(in Input) {
	if p.active&Riding == 0 || !p.placed {
		return
	}
	from, to := p.vehiclePos(), in.Pos
	if !in.On {
		to = from.plus(in.Pos)
	}
	p.ride.tracked, p.carried = true, true
	if !to.valid() || to.minus(from).length() > longestStep {
		return
	}
	p.ride.offset = to.minus(p.pos)
	for _, r := range p.runs {
		p.coverRide(r, from, to)
	}
}

func withinReach(from, to Vec, reach float64) bool {
	return to.minus(from).across() <= reach && math.Abs(to.Y-from.Y) <= reach+seatHeight
}

// changeRide notes that the player got on a mount, or off with 0. It comes before setState.
func (p *Player) changeRide(mount Mount) {
	reach := 0.0
	if p.active&Riding != 0 {
		reach = p.ride.leavingReach()
	}
	if mount != 0 {
		reach += entryReach
	}
	for _, r := range p.runs {
		if r.state == stateRunning && r.explainBy != 0 {
			r.explainBy, reach = 0, 1 // The teleport has come already.
			p.coverRide(r, r.explainFrom, p.pos)
		}
		if mount != 0 {
			r.seatBy = 0
		}
	}
	p.ride = ride{mount: mount, changedAt: p.now, from: p.vehiclePos(), reach: reach, teleported: p.teleports > 0}
}

// explainByRide judges a teleport from p.pos, and uses up the credit that explains it.
func (p *Player) explainByRide(to Vec) (e rideExplanation) {
	r := &p.ride
	if p.placed {
		reach := float64(entryReach)
		if p.active&Riding != 0 {
			reach = r.leavingReach()
		}
		e = rideExplanation{
			certain:  r.teleported && withinReach(r.from, to, r.reach),
			possible: withinReach(p.vehiclePos(), to, reach), from: p.vehiclePos(), unreported: r.unreported > 1,
		}
	}
	if e.certain {
		e.from, r.from, r.reach = r.from, to, 1 // The server may repeat it.
	}
	if !e.certain || p.active&Riding == 0 { // The steps that came before the answer to getting on still count.
		r.tracked, r.offset = false, Vec{}
	}
	r.unreported, r.teleported = 0, r.teleported && p.teleports > 0
	return e
}

// coverRide gives a run the straight line that a vehicle took it along, with
// its checkpoints. It cannot finish there, since the tick is not known.
func (p *Player) coverRide(r *run, from, to Vec) {
	if r.zonesOn() {
		r.cover(from, to)
		r.underway = r.underway || r.nearerToGoal(to)
		p.passCheckpoints(r, from, to)
	}
}

// unseat turns a run's zones off while its driver is on foot.
func (p *Player) unseat(r *run) {
	if !r.unseated || r.seatBy == 0 {
		r.unseated, r.seatBy, r.placedAt = true, p.now+seatMillis, p.pos
	}
}

// followUnseated tests a move of a driver who was on foot. They may drive on
// only from a place that they have reached.
func (p *Player) followUnseated(r *run) {
	switch riding := p.active&Riding != 0; {
	case riding && r.near(p.pos):
		r.unseated = false
	case riding || p.pos.minus(r.placedAt).across() > seatDrift:
		p.end(r, ReasonWalking)
	}
}

// rideDeadline is when a run ends unless the player gets on or off, and why.
func (r *run) rideDeadline() (at int64, reason Reason) {
	switch {
	case r.state != stateRunning:
	case r.explainBy != 0:
		return r.explainBy, ReasonTeleport
	case r.seatBy != 0 && !r.sentBack:
		return r.seatBy, ReasonWalking
	}
	return unknown, 0
}
