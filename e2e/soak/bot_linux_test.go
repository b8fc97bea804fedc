package soak

import (
	"context"
	"math/rand/v2"
	"regexp"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

// bot runs the course again and again, faster than real time. No two of its
// runs have the same length, so a time names a run.
type bot struct {
	name     string
	protocol int32
	lengths  []int // in ticks, still to run

	ran  map[string]bool // the times, as players read them
	told map[string]int
}

func newBot(rng *rand.Rand, name string, protocol int32) *bot {
	b := &bot{name: name, protocol: protocol, lengths: rng.Perm(2000), ran: map[string]bool{}, told: map[string]int{}}
	for i := range b.lengths {
		b.lengths[i] += 100
	}
	return b
}

var finished = regexp.MustCompile(`^Finished dash in (\S+)`)

func (b *bot) play(ctx context.Context, server *sim.Server, address func() string) {
	for ctx.Err() == nil && len(b.lengths) > 0 {
		client, err := sim.Dial(ctx, address(), b.name, b.protocol)
		if err != nil {
			time.Sleep(100 * time.Millisecond)
			continue
		}
		for len(b.lengths) > 0 && b.run(ctx, server, client) == nil {
		}
		client.Close()
		for _, message := range client.Messages() {
			if match := finished.FindStringSubmatch(message); match != nil {
				b.told[match[1]]++
			}
		}
	}
}

func (b *bot) run(ctx context.Context, server *sim.Server, client *sim.Client) error {
	ticks := b.lengths[0]
	b.lengths = b.lengths[1:]
	clock := chat.Clock(time.Duration(ticks) * timing.Tick)
	b.ran[clock] = true

	// x = 2 is tick 0. Every stride is too long to come from rest, so even a silent client is exact.
	xs := []float64{1, 2}
	for i := 1; i < ticks; i++ {
		xs = append(xs, float64(6+i%2))
	}
	for i, x := range append(xs, 12.5) {
		if err := client.Step(timing.Vec{X: x, Y: 64, Z: 0.5}); err != nil {
			return err
		}
		if i%(ticks/10) == 0 {
			time.Sleep(20 * time.Millisecond) // so that faults also land in mid-run
		}
	}
	// While the disk fails the answer is that the time is not saved yet, and the bot goes on.
	if _, err := client.Await(ctx, clock); err != nil {
		return err
	}
	if player := server.Player(b.name); player != nil {
		_ = player.Teleport(model.Spawn.Pos) // if that fails, so does the wait
	}
	return client.AwaitPosition(ctx, model.Spawn.Pos)
}
