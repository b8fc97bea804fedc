package timing_test

import (
	"math"
	"math/rand/v2"

	"tasidecar/internal/sim/model"
)

// way is a way of getting along, or of not getting along.
type way string

var ways = []way{"standing", "walking", "sneaking", "creeping", "wall", "ladder", "water", "hopping"}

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
