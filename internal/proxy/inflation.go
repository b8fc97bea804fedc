package proxy

import (
	"errors"
	"time"
)

// A few hundred bytes can inflate to a megabyte, so what a client can make us inflate is tied to what it sends.
const (
	// freeInflation is how many times its own size a packet may grow at no cost.
	freeInflation = 8
	// Past that, a client has inflationBurst bytes, which come back at inflationRate a second.
	inflationBurst = 2 << 20
	inflationRate  = 64 << 10
)

var errInflation = errors.New("the client's packets inflate far beyond their size, and too often")

// inflation is what a client has used of its allowance. The zero value has used none.
type inflation struct {
	used float64
	at   time.Time
}

// allow charges for a frame that would inflate to a size, unless that is too much.
func (i *inflation) allow(at time.Time, frameSize, inflatedSize int) bool {
	cost := float64(inflatedSize - freeInflation*frameSize)
	if cost <= 0 {
		return true
	}
	i.used, i.at = max(0, i.used-at.Sub(i.at).Seconds()*inflationRate), at
	if i.used+cost > inflationBurst {
		return false
	}
	i.used += cost
	return true
}
