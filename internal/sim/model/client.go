package model

import (
	"math"
	"math/rand/v2"
	"time"

	"tasidecar/timing"
)

// Packet is the movement packet that a tick sends.
type Packet uint8

// The packets.
const (
	Nothing Packet = iota
	Status
	Rot
	Pos
	PosRot
)

// Sender decides, as a vanilla client does, what each tick sends. With the
// cadence TickEnds, a tick-end packet follows on every tick.
type Sender struct {
	cadence timing.Cadence
	sent    State
	quiet   int // ticks since the last position
}

// NewSender makes the sender of a client that stands at Spawn.
func NewSender(cadence timing.Cadence) *Sender { return &Sender{cadence: cadence, sent: Spawn} }

// Tick gives the packet of the next tick.
func (s *Sender) Tick(now State) Packet {
	threshold, reminder := 0.0002, 20
	switch s.cadence {
	case timing.EveryTick:
		threshold, reminder = 0.03, 21
	case timing.SilentCoarse:
		threshold = 0.03
	}
	s.quiet++
	dx, dy, dz := now.Pos.X-s.sent.Pos.X, now.Pos.Y-s.sent.Pos.Y, now.Pos.Z-s.sent.Pos.Z
	moved := dx*dx+dy*dy+dz*dz > threshold*threshold || s.quiet >= reminder
	turned, landed := now.Yaw != s.sent.Yaw, now.Ground != s.sent.Ground
	s.sent.Yaw, s.sent.Ground = now.Yaw, now.Ground
	if moved {
		s.sent.Pos, s.quiet = now.Pos, 0
	}
	switch {
	case moved && turned:
		return PosRot
	case moved:
		return Pos
	case turned:
		return Rot
	case landed || s.cadence == timing.EveryTick:
		return Status
	}
	return Nothing
}

// Frames is a client's pace. A frame first answers the packets that have come,
// then runs the ticks that are due. Times count from the first frame.
type Frames struct {
	frame, tick float64 // nanoseconds
}

// NewFrames draws a client at about 60, 144 or 240 frames a second.
func NewFrames(rng *rand.Rand) Frames {
	return FramesAt(rng, []float64{60, 60, 144, 240}[rng.IntN(4)]*between(rng, 0.99, 1.01))
}

// FramesAt draws a client at the given frame rate, whose clock is up to 100 ppm off.
func FramesAt(rng *rand.Rand, perSecond float64) Frames {
	return Frames{frame: float64(time.Second) / perSecond, tick: float64(timing.Tick) * (1 + between(rng, -1e-4, 1e-4))}
}

// Next is the start of the first frame at or after t.
func (f Frames) Next(t time.Duration) time.Duration {
	return time.Duration(math.Ceil(float64(t)/f.frame) * f.frame)
}

// Tick is when the tick with the given index runs.
func (f Frames) Tick(index int) time.Duration {
	return f.Next(time.Duration(float64(index) * f.tick))
}
