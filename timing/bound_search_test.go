package timing_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

// searchSetUp is a kind of client, link and path on which to look for a bound below the truth.
type searchSetUp struct {
	cadence               timing.Cadence
	frame                 time.Duration
	probeEvery, mostDelay float64 // ms
	freezes, disturbed    bool
	translated            bool
	ways                  []way
}

// way is a way of getting along, or of not getting along.
type way string

var ways = []way{"standing", "walking", "sneaking", "creeping", "wall", "ladder", "water", "hopping"}

const searchLength = 20

// body follows the game's movement along x.
type body struct {
	model.State
	vx, vy  float64
	way     way
	left    int  // ticks of this way
	holding bool // the sneak key, on a ladder
}

func (b *body) tick(rng *rand.Rand, ways []way) {
	if b.left--; b.left <= 0 {
		if b.way == "sprinting" || b.way == "" {
			b.way, b.left = ways[rng.IntN(len(ways))], 1+rng.IntN(45)
		} else {
			b.way, b.left = "sprinting", 1+rng.IntN(25)
		}
	}
	push, friction, gravity, drag := 0.0, 0.91, 0.08, 0.98
	if b.Ground {
		friction = 0.546
	}
	jump := b.Ground && rng.IntN(4) == 0
	switch b.way {
	case "sprinting":
		if push = 0.0255; b.Ground {
			push = 0.1274
		}
		if jump {
			b.vx, b.vy = b.vx+0.2, 0.42
		}
	case "walking", "sneaking":
		if push = 0.0196; b.Ground {
			push = 0.098
		}
		if b.way == "sneaking" {
			push *= 0.3
		}
	case "creeping":
		b.vx = 0.029 * rng.Float64() * float64(rng.IntN(2))
	case "wall":
		b.vx = 0
	case "hopping":
		if jump {
			b.vy = 0.42
		}
	case "ladder":
		b.vx, b.vy, b.holding = 0, max(b.vy, -0.15), b.holding != (rng.IntN(6) == 0)
		switch {
		case jump:
			b.vy = 0.42
		case rng.IntN(12) == 0:
			b.vy = 0.1176
		case b.holding:
			b.vy = max(b.vy, 0)
		}
	case "water":
		push, friction, gravity, drag = 0.02*float64(rng.IntN(2)), 0.8, 0.025, 0.8
		b.vy += 0.04 * float64(rng.IntN(2))
	}
	b.vx += push
	b.Pos.X, b.Pos.Y = b.Pos.X+b.vx, max(64, b.Pos.Y+b.vy)
	if b.Ground = b.Pos.Y == 64; b.Ground {
		b.vy = 0
	}
	b.vx, b.vy = b.vx*friction, (b.vy-gravity)*drag
	if b.vx < 0.003 {
		b.vx = 0
	}
	if math.Abs(b.vy) < 0.003 {
		b.vy = 0
	}
	if rng.IntN(30) == 0 {
		b.Yaw++
	}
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

// seen is an input as the sidecar sees it.
type seen struct {
	timing.Input
	at   time.Duration
	tick int // the client's true count
}

// play runs a vanilla client frame by frame, on a strict course.
func (s searchSetUp) play(rng *rand.Rand) (truth int, result *timing.Result) {
	least := 0.0
	if s.freezes && s.mostDelay > 1 {
		least = 10 // Nearer than this, a player who shapes their delay could gain by a slow frame.
	}
	up, down := shaped(rng, least, s.mostDelay), shaped(rng, least, s.mostDelay)
	sender, b := model.NewSender(s.cadence), body{State: model.Spawn, way: "standing", left: 20 + rng.IntN(40)}
	period := float64(timing.Tick) * (1 + 2e-4*(2*rng.Float64()-1))
	var inputs []seen
	var now, sentAt, arrives time.Duration // the last two are of the server's next packet
	ticks, due, after, startSeen := 0, 0, 0, time.Hour
	send := func(in timing.Input) { inputs = append(inputs, seen{in, up.Arrival(now), ticks}) }
	for ; after < 30; now += s.frame + model.Millis(rng, 0, 1) {
		if s.freezes && rng.Float64() < s.frame.Seconds()/3 {
			now += model.Millis(rng, 100, 1500)
		}
		// A frame notes the ticks that are due before it handles packets, which may take long.
		before := due
		due = int(float64(now) / period)
		if s.freezes && rng.Float64() < s.frame.Seconds() {
			if now += model.Millis(rng, 0, 50); b.way == "sprinting" && b.left > 20 && b.vx > 0.15 {
				now += model.Millis(rng, 0, 400)
			}
		}
		for ; arrives <= now; arrives = down.Arrival(sentAt) {
			switch kind := rng.Float64() * 3000 / s.probeEvery; {
			case kind > 2 || !s.disturbed || sentAt <= startSeen || b.Pos.X > searchLength-8:
				send(timing.Input{Kind: timing.ProbeAnswered, Sent: epoch.Add(sentAt)})
			case kind > 1:
				inputs = append(inputs, seen{Input: timing.Input{Kind: timing.Pushed}, at: sentAt})
				b.vx, b.vy = 0.4*rng.Float64(), 0.4*float64(rng.IntN(2))
			default:
				inputs = append(inputs, seen{Input: timing.Input{Kind: timing.Teleported}, at: sentAt})
				b.Pos.X, b.vx, b.vy = b.Pos.X+[]float64{0, 0.01, -0.3, 0.3}[rng.IntN(4)], 0, 0
				send(timing.Input{Kind: timing.TeleportAnswered, Pos: b.Pos})
			}
			sentAt += model.Millis(rng, 0.8*s.probeEvery, 1.3*s.probeEvery)
		}
		for range min(10, due-before) {
			b.tick(rng, s.ways)
			if ticks++; b.Pos.X > searchLength {
				after++
			}
			switch sender.Tick(b.State) {
			case model.Pos, model.PosRot:
				if send(timing.Input{Kind: timing.Move, Pos: b.Pos, Ground: b.Ground}); b.Pos.X > 4 {
					startSeen = min(startSeen, inputs[len(inputs)-1].at)
				}
			case model.Rot, model.Status:
				send(timing.Input{Kind: timing.Idle, Ground: b.Ground})
			}
		}
	}
	slices.SortStableFunc(inputs, func(a, b seen) int { return cmp.Compare(a.at, b.at) })
	return s.time(inputs)
}

// time counts the true ticks between the moves that started and finished the run.
func (s searchSetUp) time(inputs []seen) (truth int, result *timing.Result) {
	tall := func(from, to int) timing.Zone {
		return timing.Zone{{From: [3]int{from, 0, -2}, To: [3]int{to, 200, 2}}}
	}
	player := timing.NewPlayer(timing.NewCourses([]timing.Course{
		{ID: "search", Start: tall(0, 1), Finish: tall(searchLength, searchLength+500), Teleports: timing.TeleportsAllow, Strict: true},
	}))
	player.Step(epoch, timing.Input{Kind: timing.Joined, Cadence: s.cadence})
	if s.translated {
		player.Step(epoch, timing.Input{Kind: timing.Translated})
	}
	player.Step(epoch, timing.Input{Kind: timing.TeleportAnswered, Pos: model.Spawn.Pos})
	zero := 0
	var runs []timing.Progress
	for _, e := range append(inputs, seen{Input: timing.Input{Kind: timing.Wake}, at: inputs[len(inputs)-1].at + time.Minute}) {
		for _, o := range model.Step(player, epoch.Add(e.at), e.Input) {
			if result = o.Result; o.Kind == timing.Finished {
				return truth, result
			} else if o.Kind == timing.Started {
				zero = e.tick - 1
			}
		}
		if runs = player.AppendRuns(runs[:0], epoch.Add(e.at)); truth == 0 && len(runs) > 0 && runs[0].Finishing {
			truth = e.tick - zero
		}
	}
	return 0, nil
}
