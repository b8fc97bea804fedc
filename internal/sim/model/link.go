package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

// Delay gives the one-way delay of a packet sent at t. It draws from the random
// source that it was made with, so it is for one goroutine at a time.
type Delay func(t time.Duration) time.Duration

// Link is a kind of network connection.
type Link struct {
	Name string
	// Draw makes one such connection, for a run that starts at the given time.
	// The delay serves both directions, so that a stall holds both.
	Draw func(rng *rand.Rand, start time.Duration) Delay
	// Shifted says that the player adds to it with Shift.
	Shifted bool
}

// The links that the timer is measured on.
var (
	Broadband = Link{Name: "broadband", Draw: func(rng *rand.Rand, _ time.Duration) Delay {
		return jittery(rng, 20, 3, 0, 0)
	}}
	Wifi = Link{Name: "wifi", Draw: func(rng *rand.Rand, _ time.Duration) Delay {
		return jittery(rng, 30, 12, 0.01, 250)
	}}
	Mobile = Link{Name: "mobile", Draw: func(rng *rand.Rand, start time.Duration) Delay {
		from := start + Millis(rng, -2000, 12000)
		return jittery(rng, 60, 30, 0.03, 300).Stalled(from, from+Millis(rng, 500, 2000))
	}}
	Reroute = Link{Name: "reroute", Draw: func(rng *rand.Rand, start time.Duration) Delay {
		before, after := jittery(rng, 20, 3, 0, 0), jittery(rng, 120, 3, 0, 0)
		if rng.IntN(2) == 0 {
			before, after = after, before
		}
		change := start + Millis(rng, 500, 5000)
		return func(t time.Duration) time.Duration {
			if t < change {
				return before(t)
			}
			return after(t)
		}
	}}
	HeldStart = Link{Name: "held start", Draw: func(rng *rand.Rand, start time.Duration) Delay {
		return jittery(rng, 20, 3, 0, 0).Stalled(start-300*time.Millisecond, start+Millis(rng, 500, 1500))
	}}

	Links = []Link{Broadband, Wifi, Mobile, Reroute, HeldStart}

	// Shaper is the link of a player who tries to erase time spent standing still.
	Shaper = Link{Name: "shaper", Draw: Broadband.Draw, Shifted: true}
)

// Steady is a good link with a round trip of about so many ms.
func Steady(ping float64) Link {
	return Link{Name: fmt.Sprint(ping, " ms"), Draw: func(rng *rand.Rand, _ time.Duration) Delay { return jittery(rng, ping/2-1, 1, 0, 0) }}
}

// jittery is a base delay plus an exponential one, with a share of packets late. Times are in ms.
func jittery(rng *rand.Rand, base, mean, lateShare, late float64) Delay {
	return func(time.Duration) time.Duration {
		ms := base + rng.ExpFloat64()*mean
		if rng.Float64() < lateShare {
			ms += late
		}
		return time.Duration(ms * float64(time.Millisecond))
	}
}

// Stalled holds whatever is sent from one time until another.
func (d Delay) Stalled(from, until time.Duration) Delay {
	return func(t time.Duration) time.Duration {
		if t >= from && t < until {
			return d(t) + until - t
		}
		return d(t)
	}
}

// Shift adds 100 to 350 ms to the upload until the given time, and to the
// download from then on. The round trip stays the same.
func Shift(rng *rand.Rand, up, down Delay, at time.Duration) (Delay, Delay) {
	extra := Millis(rng, 100, 350)
	return up.Longer(extra, 0, at), down.Longer(extra, at-down(at), math.MaxInt64)
}

// Longer adds to the delay of whatever is sent from one time until another.
func (d Delay) Longer(by, from, until time.Duration) Delay {
	return func(t time.Duration) time.Duration {
		if t >= from && t < until {
			return d(t) + by
		}
		return d(t)
	}
}

// Stream is one direction of a TCP connection: no packet overtakes another.
type Stream struct {
	Delay Delay
	last  time.Duration
}

// Arrival is when the next packet, sent at t, arrives.
func (s *Stream) Arrival(t time.Duration) time.Duration {
	s.last = max(s.last, t+s.Delay(t))
	return s.last
}

// Millis draws a time between two numbers of milliseconds.
func Millis(rng *rand.Rand, low, high float64) time.Duration {
	return time.Duration(between(rng, low, high) * float64(time.Millisecond))
}
