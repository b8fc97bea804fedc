package travel

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/timing"
)

const (
	// jumpHeight is the most that a jump on level ground comes down, in blocks.
	jumpHeight = 1.3
	// slowDescent is the speed, in blocks a tick, up to which a glider gathers no fall.
	slowDescent = 0.5
	// landingTime lets the server deal with a landing before it hears from the console.
	landingTime = 250 * time.Millisecond

	// Each second on a cushion needs restFactor seconds to be forgotten. A player who is further behind with that than
	// the limit is not teleported while falling. It is much higher for a return, which they may not have asked for.
	restFactor                = 3
	commandLimit, returnLimit = 15 * time.Second, 90 * time.Second
)

var (
	errCaughtTooOften = errors.New("the player has had too much Resistance lately")
	errLeft           = errors.New("the player has left")
)

// cushion keeps our teleports from hurting a player. The game keeps the distance fallen across a teleport,
// and deals its damage at the next landing. So a falling player has Resistance V from just before the
// teleport until that landing, and then gets back any Resistance of their own.
type cushion struct {
	mu sync.Mutex // guards the rest, since the console asks at its turn; never held across I/O

	y, stoodAt   float64
	drop, fallen float64 // in the last tick, and since the player last stood or rose
	falling      bool
	unanswered   int // teleports; the server ignores the moves meanwhile

	target  *timing.Vec // of our latest teleport, until the player is there
	on      bool
	landed  bool
	endsAt  time.Time // when it is to be taken away
	counted time.Time // rested has counted the time on it up to here
	rested  time.Time // when all time on a cushion so far is forgotten

	own    map[uint8]ownEffect // by amplifier; the game may keep weaker ones under the strongest
	away   bool
	leftAt time.Time
}

type ownEffect struct {
	until              time.Time
	endless, particles bool
}

// follow reports whether the input is the landing that the cushion was for.
func (c *cushion) follow(at time.Time, in timing.Input) (landed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch in.Kind {
	case timing.Joined:
		c.unanswered = 0
	case timing.Teleported:
		c.unanswered++
	case timing.TeleportAnswered:
		c.unanswered, c.y, c.drop = max(0, c.unanswered-1), in.Pos.Y, 0
		if c.target != nil && c.target.Distance(in.Pos) < 0.1 {
			c.target = nil
		}
	case timing.Idle:
		return c.unanswered == 0 && c.move(at, c.y, in.Ground)
	case timing.Move:
		return c.unanswered == 0 && c.move(at, in.Pos.Y, in.Ground)
	}
	return false
}

func (c *cushion) move(at time.Time, y float64, onGround bool) (landed bool) {
	drop := c.y - y
	// Only ground, water, a ladder or wings let a player rise, and each of those ends a fall.
	stopped := onGround || drop < 0
	// So does whatever keeps a slow descent from gaining speed.
	braked := drop > 0 && drop <= min(c.drop, slowDescent)
	if c.y, c.drop = y, drop; onGround {
		c.stoodAt = y
	}
	if stopped {
		c.fallen, c.falling = 0, false
	} else {
		c.fallen += drop
		c.falling = c.falling || drop > 0 && y < c.stoodAt || c.fallen > jumpHeight
	}
	if landed = (stopped || braked) && c.on && !c.landed && c.target == nil; landed {
		c.count(at)
		c.landed, c.endsAt = true, at.Add(landingTime)
	}
	return landed
}

// expect says where the next teleport leads. No landing counts before the player is there.
func (c *cushion) expect(target *timing.Vec) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.target = target
}

// lay reports whether a trip needs Resistance now, and if so takes it to be given.
func (c *cushion) lay(now time.Time, t *trip) (bool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.away {
		return false, errLeft
	}
	if !c.falling && !t.intoAir {
		return false, nil
	}
	for amplifier, own := range c.own {
		if amplifier >= console.CushionAmplifier && (own.endless || own.until.Sub(now) > console.CushionTime) {
			return false, nil
		}
	}
	limit := commandLimit
	if t.afterFall {
		limit = returnLimit
	}
	if c.count(now); c.rested.Sub(now) > limit {
		return false, errCaughtTooOften
	}
	c.on, c.landed, c.counted, c.endsAt = true, false, now, now.Add(console.CushionTime)
	return true, nil
}

func (c *cushion) count(now time.Time) {
	if spent := min(now.Sub(c.counted), c.endsAt.Sub(c.counted)); c.on && spent > 0 {
		if c.rested.Before(c.counted) {
			c.rested = c.counted
		}
		c.rested, c.counted = c.rested.Add(restFactor*spent), c.counted.Add(spent)
	}
}

// remaining is how long the cushion is still needed, if there is one.
func (c *cushion) remaining(now time.Time) (left time.Duration, on bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.endsAt.Sub(now), c.on
}

// ownEffects lists what the player is to have back, weakest first.
func (c *cushion) ownEffects(now time.Time) (effects []console.Resistance) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, amplifier := range slices.Sorted(maps.Keys(c.own)) {
		if own := c.own[amplifier]; own.endless || own.until.After(now) {
			effects = append(effects, console.Resistance{Amplifier: amplifier, Left: own.until.Sub(now), Endless: own.endless, Particles: own.particles})
		}
	}
	return effects
}

// lifted follows an attempt to take the cushion away. One that failed is due again after retry.
func (c *cushion) lifted(now time.Time, retry time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.count(now)
	c.on, c.endsAt, c.counted = retry > 0, now.Add(retry), now.Add(retry)
}

// noteResistance follows the server's word on the player's Resistance. nil is none.
func (c *cushion) noteResistance(at time.Time, dose *protocol.Dose) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if dose == nil {
		if !c.on {
			c.own = nil
		}
		return
	}
	left, endless := time.Duration(dose.Ticks)*timing.Tick, dose.Ticks == protocol.Endless
	if c.on && dose.Amplifier == console.CushionAmplifier && !endless && left <= console.CushionTime {
		return
	}
	if c.own == nil {
		c.own = map[uint8]ownEffect{}
	}
	if !c.on {
		maps.DeleteFunc(c.own, func(amplifier uint8, _ ownEffect) bool { return amplifier > dose.Amplifier })
	}
	c.own[dose.Amplifier] = ownEffect{at.Add(left), endless, dose.Particles}
}

// leave reports whether there is anything to remember while the player is offline.
func (c *cushion) leave(at time.Time) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.count(at)
	c.away, c.leftAt = true, at
	return c.on || c.rested.After(at)
}

// rejoin allows for effects not running out offline.
func (c *cushion) rejoin(at time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	away := at.Sub(c.leftAt)
	c.away, c.endsAt, c.counted = false, c.endsAt.Add(away), c.counted.Add(away)
	for amplifier, own := range c.own {
		own.until = own.until.Add(away)
		c.own[amplifier] = own
	}
}
