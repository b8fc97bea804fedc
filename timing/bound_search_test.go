package timing_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

const searchLength = 20

// searchSetUp is a kind of client, link and path on which to look for a time below the truth.
type searchSetUp struct {
	cadence               timing.Cadence
	frame                 time.Duration
	leastDelay, mostDelay float64 // ms, each way
	// busy is the share of each frame that goes on packets. Probes wait behind those, unless
	// they trickle in: then each is answered as it comes, and the share is drawn up to busy.
	busy    float64
	trickle bool
	// paced is a link that gives every answer this round trip, if it can.
	paced time.Duration
	// recovers makes the frames quick and moves the pacing to the download after the start, which is how to gain.
	recovers           bool
	slowTick           time.Duration // in slow motion
	freezes, disturbed bool
	translated         bool
	ways               []way
}

// searchRun is what came of one run.
type searchRun struct {
	*timing.Result
	truth  int           // the ticks that the client ran
	took   time.Duration // from when the first of them fell due to when the last did
	waited time.Duration // the first of them, for its frame
	trip   time.Duration // the longest of a probe
}

// shaped is a delay that the player changes at will.
func shaped(rng *rand.Rand, least, most float64) *model.Stream {
	var delay, until time.Duration
	return &model.Stream{Delay: func(t time.Duration) time.Duration {
		if t >= until {
			delay, until = model.Millis(rng, least, least+most*float64(rng.IntN(2))), t+model.Millis(rng, 200, 4000)
		}
		return delay
	}}
}

// seen is an input as the sidecar sees it, or a probe on its way to the client.
type seen struct {
	timing.Input
	at       time.Duration
	tick     int           // the client's true count
	due, ran time.Duration // when that tick fell due, and when it ran
}

// searchSidecar steps the inputs as they arrive, and probes when the player asks for it.
type searchSidecar struct {
	searchRun
	rng              *rand.Rand
	player           *timing.Player
	down             *model.Stream
	inputs, probes   []seen
	now, probedAt    time.Duration
	interval, nextAt time.Duration
	first            seen // the move that started the run
}

func newSearchSidecar(rng *rand.Rand, s searchSetUp, down *model.Stream) *searchSidecar {
	tall := func(from, to int) timing.Zone {
		return timing.Zone{{From: [3]int{from, 0, -2}, To: [3]int{to, 200, 2}}}
	}
	c := &searchSidecar{rng: rng, down: down, player: timing.NewPlayer(timing.NewCourses([]timing.Course{
		{ID: "search", Start: tall(0, 1), Finish: tall(searchLength, searchLength+500), Teleports: timing.TeleportsAllow},
	}))}
	c.player.Step(epoch, timing.Input{Kind: timing.Joined, Cadence: s.cadence})
	c.player.Step(epoch, timing.Input{Kind: timing.Teleported})
	if s.translated {
		c.player.Step(epoch, timing.Input{Kind: timing.Translated})
	}
	c.player.Step(epoch, timing.Input{Kind: timing.TeleportAnswered, Pos: model.Spawn.Pos})
	c.player.Step(epoch, timing.Input{Kind: timing.ProbeAnswered, Sent: epoch})
	c.plan()
	return c
}

func (c *searchSidecar) plan() {
	if interval := c.player.ProbeInterval(epoch.Add(c.now)); interval != c.interval || c.nextAt <= c.probedAt {
		c.interval, c.nextAt = interval, max(c.now, c.probedAt+model.ProbeDelay(c.rng, cmp.Or(interval, time.Hour)))
	}
}

func (c *searchSidecar) runUntil(until time.Duration) {
	for ; c.Result == nil; c.plan() {
		switch {
		case len(c.inputs) > 0 && c.inputs[0].at <= min(until, c.nextAt):
			c.step(c.inputs[0])
			c.inputs = c.inputs[1:]
		case c.nextAt <= until:
			c.now, c.probedAt = c.nextAt, c.nextAt
			c.probes = append(c.probes, seen{Input: timing.Input{Kind: timing.ProbeAnswered, Sent: epoch.Add(c.now)}, at: c.down.Arrival(c.now)})
		default:
			return
		}
	}
}

func (c *searchSidecar) step(in seen) {
	if c.now = max(c.now, in.at); in.Kind == timing.ProbeAnswered {
		c.trip = max(c.trip, epoch.Add(in.at).Sub(in.Sent))
	}
	for _, o := range model.Step(c.player, epoch.Add(c.now), in.Input) {
		switch o.Kind {
		case timing.Started:
			c.first = in
		case timing.Finished:
			c.Result = o.Result
		}
	}
	finishing := func(run timing.Progress) bool { return run.Finishing }
	if c.truth == 0 && in.Pos.X > searchLength-1 && slices.ContainsFunc(c.player.AppendRuns(nil, epoch.Add(c.now)), finishing) {
		c.truth, c.took, c.waited = 1+in.tick-c.first.tick, timing.Tick+in.due-c.first.due, c.first.ran-c.first.due
	}
}

// play runs a vanilla client frame by frame, on a course with no settings.
func (s searchSetUp) play(rng *rand.Rand) searchRun {
	least := s.leastDelay
	if s.freezes && s.mostDelay > 1 {
		least = 10 // Nearer than this, a player who shapes their delay could gain by a slow frame.
	}
	up, down := shaped(rng, least, s.mostDelay), shaped(rng, least, s.mostDelay)
	sidecar := newSearchSidecar(rng, s, down)
	sender, b := model.NewSender(s.cadence), body{State: model.Spawn, way: "standing", left: 20 + rng.IntN(40)}
	period := float64(cmp.Or(s.slowTick, timing.Tick)) * (1 + 2e-4*(2*rng.Float64()-1))
	now, recoversAt := model.Millis(rng, 0, 50), time.Hour
	var ticks, due int
	var dueAt time.Duration
	send := func(in timing.Input) {
		leaves := now
		if in.Kind == timing.ProbeAnswered {
			leaves = max(now, in.Sent.Sub(epoch)+s.paced)
		}
		sidecar.inputs = append(sidecar.inputs, seen{in, up.Arrival(leaves), ticks, dueAt, now})
	}
	answerProbes := func() {
		for sidecar.runUntil(now); len(sidecar.probes) > 0 && sidecar.probes[0].at <= now; sidecar.probes = sidecar.probes[1:] {
			send(sidecar.probes[0].Input)
		}
	}
	for sidecar.Result == nil && now < 10*time.Minute {
		if now >= recoversAt {
			down.Delay, recoversAt = down.Delay.Longer(s.paced, now, time.Hour), time.Hour
			s.frame, s.busy, s.paced, s.recovers = 4*time.Millisecond, 0, 0, false
		}
		if s.freezes && rng.Float64() < s.frame.Seconds()/3 {
			now += model.Millis(rng, 100, 1500)
		}
		// A frame notes the ticks that are due before it handles packets, which may take long.
		began, before := now, due
		due = int(float64(now) / period)
		handling := min(50*time.Millisecond, time.Duration(s.busy*float64(s.frame)))
		if s.trickle {
			handling = time.Duration(rng.Float64() * float64(handling))
		}
		if s.freezes && rng.Float64() < s.frame.Seconds() {
			if handling = model.Millis(rng, 0, 50); b.way == "sprinting" && b.left > 20 && b.vx > 0.15 {
				handling += model.Millis(rng, 0, 400)
			}
		}
		for ; s.trickle && now < began+handling; now += time.Millisecond {
			answerProbes()
		}
		now = began + handling
		answerProbes()
		if s.disturbed && sidecar.first.tick > 0 && b.Pos.X > 4 && b.Pos.X < searchLength-8 && rng.Float64() < s.frame.Seconds() {
			disturb(rng, now, &b, sidecar, send)
		}
		for i := min(10, due-before) - 1; i >= 0; i-- {
			b.tick(rng, s.ways)
			ticks, dueAt = ticks+1, time.Duration(float64(due-i)*period)
			switch sender.Tick(b.State) {
			case model.Pos, model.PosRot:
				send(timing.Input{Kind: timing.Move, Pos: b.Pos, Ground: b.Ground})
			case model.Rot, model.Status:
				send(timing.Input{Kind: timing.Idle, Ground: b.Ground})
			}
			if s.cadence == timing.TickEnds {
				send(timing.Input{Kind: timing.TickEnd})
			}
		}
		if s.recovers && sidecar.first.tick > 0 {
			recoversAt = min(recoversAt, now+time.Second)
		}
		now = max(now, began+s.frame) + model.Millis(rng, 0, 1)
	}
	return sidecar.searchRun
}

// disturb has the server push or teleport the player.
func disturb(rng *rand.Rand, now time.Duration, b *body, sidecar *searchSidecar, send func(timing.Input)) {
	in := seen{Input: timing.Input{Kind: timing.Pushed}, at: now}
	if rng.IntN(2) == 0 {
		sidecar.step(in)
		b.vx, b.vy = 0.4*rng.Float64(), 0.4*float64(rng.IntN(2))
		return
	}
	in.Kind = timing.Teleported
	sidecar.step(in)
	b.Pos.X, b.vx, b.vy = b.Pos.X+[]float64{0, 0.01, -0.3, 0.3}[rng.IntN(4)], 0, 0
	send(timing.Input{Kind: timing.TeleportAnswered, Pos: b.Pos})
}
