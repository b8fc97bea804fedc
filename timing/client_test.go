package timing_test

import (
	"math"
	"time"

	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

var (
	epoch    = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	cadences = map[string]timing.Cadence{
		"every-tick": timing.EveryTick, "coarse": timing.SilentCoarse, "fine": timing.SilentFine, "tick-ends": timing.TickEnds,
	}
)

// nearDelay is each way. It is short enough for the proven time to be the true one.
const nearDelay = 5 * time.Millisecond

// client is a vanilla client on a steady link, with the proxy that steps its inputs.
type client struct {
	player   *timing.Player
	cadence  timing.Cadence
	sender   *model.Sender
	state    model.State
	pitch    float32
	outcomes []timing.Outcome

	made       time.Duration // by the client's clock
	now        time.Duration // by ours
	period     time.Duration
	delay      time.Duration
	stalled    time.Duration // until
	probed     time.Duration
	ticks      int
	answers    int // to probes
	riding     bool
	noTickEnds bool
	noProbes   bool
	backlog    bool // of the server's packets, so the proxy cannot catch up
}

func newClient(cadence timing.Cadence, courses ...timing.Course) *client {
	return &client{
		player: timing.NewPlayer(timing.NewCourses(courses)), cadence: cadence,
		state: model.Spawn, period: timing.Tick, delay: nearDelay,
	}
}

func (c *client) time() time.Time { return epoch.Add(c.now) }

func (c *client) passTime() {
	c.now = max(c.now, c.made+c.delay, c.stalled)
	for due := c.player.Deadline(); !due.IsZero() && !due.After(c.time()); due = c.player.Deadline() {
		c.step(due, timing.Input{Kind: timing.Wake})
	}
}

func (c *client) send(in timing.Input) {
	c.passTime()
	c.step(c.time(), in)
}

func (c *client) step(at time.Time, in timing.Input) {
	c.outcomes = append(c.outcomes, c.player.Step(at, in)...)
	if !c.backlog && c.player.WantsCatchUp() {
		c.outcomes = append(c.outcomes, c.player.Step(at, timing.Input{Kind: timing.CaughtUp})...)
	}
}

func (c *client) join(world string) {
	c.sender, c.riding = model.NewSender(c.cadence), false
	c.send(timing.Input{Kind: timing.Joined, Cadence: c.cadence, World: world})
}

func (c *client) answer(to timing.Vec) {
	c.state.Pos = to
	c.send(timing.Input{Kind: timing.TeleportAnswered, Pos: to})
}

func (c *client) teleport(to timing.Vec) {
	c.send(timing.Input{Kind: timing.Teleported, Pos: to})
	c.answer(to)
}

// answerProbes runs quick frames until the given time.
func (c *client) answerProbes(until time.Duration) {
	for !c.noProbes {
		interval := c.player.ProbeInterval(epoch.Add(until - nearDelay))
		sent := max(c.probed+interval, c.made-nearDelay)
		if interval == 0 || sent+nearDelay > until {
			break
		}
		if interval >= timing.Tick {
			sent = until - nearDelay // Real ones come at any moment of a tick, so sooner or later at the best.
		}
		c.probed, c.made = sent, sent+nearDelay
		c.send(timing.Input{Kind: timing.ProbeAnswered, Sent: epoch.Add(sent)})
		c.answers++
	}
	c.made = until
}

// tick runs one tick, which ends at pos.
func (c *client) tick(pos timing.Vec) {
	c.answerProbes(c.made + c.period)
	c.state.Pos = pos
	c.ticks++
	if c.riding {
		c.send(timing.Input{Kind: timing.Idle})
		c.send(timing.Input{Kind: timing.VehicleMove, Pos: pos})
	} else if packet := c.sender.Tick(c.state); packet >= model.Pos || math.IsNaN(pos.X) {
		c.send(timing.Input{Kind: timing.Move, Pos: pos, Ground: c.state.Ground, Yaw: c.state.Yaw, Pitch: c.pitch})
	} else if packet != model.Nothing {
		c.send(timing.Input{Kind: timing.Idle, Ground: c.state.Ground})
	}
	if c.cadence == timing.TickEnds && !c.noTickEnds {
		c.send(timing.Input{Kind: timing.TickEnd})
	}
	c.passTime()
}

// walk goes along x in steps of the given length.
func (c *client) walk(x, step float64) {
	for pos := c.state.Pos; pos.X != x; c.tick(pos) {
		pos.X += max(-step, min(step, x-pos.X))
	}
}

func (c *client) stand(ticks int) {
	for range ticks {
		c.tick(c.state.Pos)
	}
}

// results gives the finishes so far.
func (c *client) results() (results []*timing.Result) {
	for _, o := range c.outcomes {
		if o.Kind == timing.Finished {
			results = append(results, o.Result)
		}
	}
	return results
}

func at(x float64) timing.Vec { return timing.Vec{X: x, Y: 64, Z: 0.5} }

func strip(from, to int) timing.Zone {
	return timing.Zone{{From: [3]int{from, 64, -2}, To: [3]int{to, 66, 2}}}
}

// dash takes 66 ticks in steps of 0.25: from x = 3.25 to x = 19.75.
func dash() timing.Course {
	return timing.Course{ID: "dash", Revision: "r1", Start: strip(0, 2), Finish: strip(20, 21), Forbid: timing.DefaultForbid}
}

// ready is a client that stands in the start.
func ready(cadence timing.Cadence, courses ...timing.Course) *client {
	c := newClient(cadence, courses...)
	c.join("")
	c.teleport(at(0.5))
	c.stand(45)
	return c
}
