package timing

import (
	"cmp"
	"slices"
	"time"
)

const (
	maxRuns = 16

	// Inputs from two goroutines may be a little out of order. If a client's ticks go back
	// by more than this many ms, the caller's times follow a system clock that was set back.
	clockStep = 2000

	// A teleport that has had no answer for this long is given up on.
	answerTimeout = 10_000

	longestTrip = 60_000 // in ms; a longer round trip tells nothing
)

// Player is the timing state of one player, kept across their connections.
// It is not safe for concurrent use.
type Player struct {
	// OfflineExpiry is how long a run outlasts its player's leaving.
	// NewPlayer sets it to 10 minutes, and it may be changed at any time.
	OfflineExpiry time.Duration
	// InWorld, if set, replaces the test that a course's World is the player's. Unless sure,
	// it is asked whether the course could be in any world that looks like that one.
	InWorld func(course *Course, world string, sure bool) bool

	courses *Courses
	runs    []*run // oldest first
	out     []Outcome

	epoch    time.Time
	now      int64 // since the epoch; it never goes back
	clientAt int64 // when the client last ticked
	leftAt   int64
	moves    int64 // orders the runs' progress, where arrival times may be equal

	world string
	pos   Vec
	connection
}

// connection is the part of a player that starts afresh when they join.
type connection struct {
	online  bool
	counter counter
	recent  recent
	probing probing

	placed     bool          // pos is known
	rejoined   bool          // pos is still where the last connection ended
	landed     bool          // the player was put at pos, and has not moved since
	carried    bool          // a vehicle may have taken them from pos, unreported
	nearStart  bool          // a run could start soon, so probes are needed
	teleports  int           // sent and not yet answered
	respawning bool          // a teleport is sure to come
	unsure     bool          // the respawn may lead to another world that looks the same
	awaitedAt  int64         // when the latest teleport or respawn was sent
	putAt      Vec           // by the latest teleport between runs
	own        []ownTeleport // oldest first
	caughtUpAt int64         // all that the server sent before this has been stepped

	yaw, pitch float32
	footing    Spot // the latest place that is known to be on the ground
	grounded   bool // the player has not left the ground since
	drop       drop
	ride       ride

	dead   bool // from a Died until the respawn
	paused bool // no run starts or resumes
	mode   Mode
	active Activity
	slowed bool // by the server's tick rate
	flown  flown
	barred barred
	doubt  doubt
}

// NewPlayer makes a player who is offline and on no run.
func NewPlayer(courses *Courses) *Player {
	return &Player{OfflineExpiry: 10 * time.Minute, courses: courses}
}

// Step applies an input that was seen at the given time. While the player is
// offline, only Joined, Wake, Cancel, GiveUp and CaughtUp have any effect.
//
// Times should come from [time.Now], whose monotonic reading makes a step of
// the system clock harmless. The outcomes are valid until the next call of
// Step, SetCourses or Restore.
func (p *Player) Step(at time.Time, in Input) []Outcome {
	p.advance(at, in.Kind)
	switch {
	case in.Kind == Joined:
		if p.online {
			p.apply(Input{Kind: Left})
		}
		p.join(in)
	case in.Kind == Cancel:
		p.giveUp("", ReasonCancelled)
	case in.Kind == GiveUp:
		p.giveUp(in.Course, ReasonRestarted)
	case in.Kind == CaughtUp:
		p.catchUp(p.sinceEpoch(at))
	case p.online:
		p.apply(in)
	}
	return p.outcomes()
}

func (p *Player) apply(in Input) {
	switch in.Kind {
	case Left:
		p.leave()
		p.closeDoubt()
	case Move, VehicleMove:
		p.move(in)
	case Idle:
		p.idle(in)
	case TickEnd:
		if s, ok := p.counter.tickEnd(p.now); ok {
			p.record(s)
		}
	case Teleported:
		p.teleportSent(in.Pos)
	case TeleportAnswered:
		p.teleportAnswered(in.Pos)
	case Carried:
		p.carry(in)
	case OwnTeleport:
		p.announceTeleport(in)
	case Pushed:
		p.counter.push(p.now)
	case ProbeAnswered:
		p.probeAnswered(in.Sent)
	case WorldChanged:
		p.changeWorld(in.World)
		p.respawn()
	case WorldNamed:
		if p.doubt.open {
			p.nameWorld(in.World)
		} else if cmp.Or(in.World, Overworld) != p.world {
			p.changeWorld(in.World)
		}
	case WorldAsked:
		p.askWorld(in.On)
	case WorldAnswered:
		p.nameWorld(in.World)
	case WorldUnanswered:
		p.doubt.unanswered = true
		p.releaseOverdue()
	case Respawned:
		p.respawn()
		p.unsure = p.unsure || in.Unsure
		p.distrustTicks() // A dead player's client reports none.
	case GameMode:
		p.setState(in.Mode, p.active)
	case ActivityChanged:
		p.changeActivity(in)
	case TickRate:
		if p.slowed = in.Rate < 20; p.slowed {
			p.distrustTicks()
		}
	case Translated:
		p.translate(in)
	case AllowTeleport:
		for _, r := range p.runs {
			if r.mayTeleport = r.unfinished(); r.state == stateFinishing {
				r.hold.announced = true
			}
		}
	case Paused:
		p.paused = in.On
	case Resume:
		p.resume(in.Course, in.Foothold)
	case Died:
		p.die(in.Course, in.On)
	case Fault:
		p.endAll(ReasonFault)
		p.placed = false
	}
}

func (p *Player) sinceEpoch(at time.Time) int64 { return at.Sub(p.epoch).Milliseconds() }

// advance moves the player's clock, and does what has fallen due.
func (p *Player) advance(at time.Time, kind InputKind) {
	clear(p.out)
	p.out, p.barred = p.out[:0], barred{}
	if p.epoch.IsZero() {
		p.epoch = at
	}
	now := p.sinceEpoch(at)
	if kind == Joined || kind == Move || kind == Idle || kind == TickEnd {
		if now < p.clientAt-clockStep {
			p.endAll(ReasonClockWentBack)
			p.epoch, now = at.Add(-millis(p.now)), p.now
		}
		p.clientAt = now
	}
	p.now = max(p.now, now)
	p.releaseOverdue()
	for _, r := range p.runs {
		switch due, reason := r.rideDeadline(); {
		case r.state == stateEnded:
		case r.state == stateFinishing:
			p.checkHold(r)
		case p.now >= due:
			p.end(r, reason)
		case r.waits() && p.now >= p.expiry(r):
			p.end(r, ReasonExpired)
		case r.tooLong(p.now):
			p.end(r, ReasonTooLong)
		}
	}
}

// outcomes drops the runs that ended during a call, and gives its outcomes.
func (p *Player) outcomes() []Outcome {
	if len(p.out) > 0 {
		p.runs = slices.DeleteFunc(p.runs, func(r *run) bool { return r.state == stateEnded })
	}
	return p.out
}

// record gives a sample to every run.
func (p *Player) record(s sample) {
	if s.kind != sampleDenseProbe {
		p.recent.add(s)
	}
	p.followLead(s)
	p.flown.ticks += int64(s.steps)
	if s.kind == sampleTick {
		p.flown.ticks += int64(s.value)
	}
	for _, r := range p.runs {
		if r.state != stateEnded {
			r.record(s)
		}
	}
}

// distrustTicks puts the runs in progress on the clock.
func (p *Player) distrustTicks() {
	for _, r := range p.runs {
		if r.state == stateRunning {
			r.note(p.now, sampleSlowed, 0)
		}
	}
}

// Deadline is when the player next needs a [Wake], or zero if they need none.
// It may change with any Step. A player who is offline has no deadline: a
// periodic Wake expires their runs, and so does joining too late.
func (p *Player) Deadline() time.Time {
	soonest := int64(unknown)
	if waiting := p.doubt.finishes; len(waiting) > 0 {
		soonest = waiting[0].until
	}
	for _, r := range p.runs {
		due, _ := r.rideDeadline()
		soonest = min(soonest, due)
		if r.state == stateFinishing && r.hold.until > p.now { // After that, it waits for a CaughtUp.
			soonest = min(soonest, r.hold.until)
		} else if r.waits() && p.online {
			soonest = min(soonest, p.expiry(r))
		}
	}
	if soonest == unknown {
		return time.Time{}
	}
	return p.epoch.Add(millis(soonest))
}

// SetCourses replaces the courses. A run goes on, under the new rules, if its
// course kept its revision and zones; any other is voided.
func (p *Player) SetCourses(at time.Time, courses *Courses) []Outcome {
	p.advance(at, Wake)
	p.courses = courses
	for _, r := range p.runs {
		if course := courses.find(r.course.ID); course != nil && course.layout() == r.course.layout() {
			r.course = course
		} else {
			p.end(r, ReasonCourseChanged)
		}
	}
	p.setState(p.mode, p.active)
	p.lookForStarts()
	return p.outcomes()
}

// AppendRuns appends the runs in progress to dst, oldest first.
func (p *Player) AppendRuns(dst []Progress, at time.Time) []Progress {
	now := max(p.now, p.sinceEpoch(at))
	var latest int64
	for _, r := range p.runs {
		if !r.waits() {
			latest = max(latest, r.advancedAt)
		}
	}
	for _, r := range p.runs {
		progress := Progress{
			Course: r.course.ID, Reached: r.reached, Checkpoint: r.checkpoint, Back: r.back,
			Waiting: r.waits(), Finishing: r.state == stateFinishing, Fallen: r.fall == fallen, Current: !r.waits() && r.advancedAt == latest,
			Untimed: r.untimed,
		}
		switch {
		case r.untimed:
		case r.state == stateFinishing:
			progress.Elapsed = duration(r.timeline.ticksAt(r.timeline.finish.place))
		case r.waits():
			progress.Elapsed = r.byClock(now)
		default:
			progress.Elapsed = duration(r.timeline.elapsed(now-r.base, p.counter.silent()))
		}
		dst = append(dst, progress)
	}
	return dst
}
