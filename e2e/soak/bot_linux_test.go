package soak

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"regexp"
	"time"

	"tasidecar/e2e/rig"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

// bot runs the course again and again, faster than real time. A time cannot name one of
// its runs, since a stall makes it longer. So each crosses the finish at a place of its own.
type bot struct {
	*soak
	name     string
	protocol int32
	link     *rig.Link
	lengths  []int // in ticks, still to run

	attempts []attempt       // by number
	told     map[string]bool // the times, as players read them
}

// attempt is a run that a bot began.
type attempt struct {
	ticks    int
	rejected bool // the server took its finish back
}

// finishOf is where the attempt with a number crosses the finish. A trace keeps 32nds of a block.
func finishOf(number int) timing.Vec {
	return timing.Vec{X: 12.5, Y: 64 + float64(number/64)/32, Z: float64(number%64) / 32}
}

func numberAt(finish timing.Vec) int { return int((finish.Y-64)*32)*64 + int(finish.Z*32) }

// catchUpTicks follow the finish in the same write. They show that a stall of up
// to this long before it was only lag, so that it leaves the time exact.
const catchUpTicks = 30

func (s *soak) newBot(rng *rand.Rand, name string, version int32) *bot {
	b := &bot{soak: s, name: name, protocol: version, lengths: rng.Perm(200 + *faults), told: map[string]bool{}}
	b.link = rig.StartLink(s.T, func() string { return s.sidecar.Load().Addr })
	b.link.OnDownload = func(data []byte) {
		if bytes.Contains(data, []byte("Ghost of")) {
			s.count("ghost")
		}
	}
	for i := range b.lengths {
		b.lengths[i] += 100
	}
	return b
}

func at(x float64) timing.Vec { return timing.Vec{X: x, Y: 64, Z: 0.5} }

var finished = regexp.MustCompile(`^Finished dash in (\S+)`)

// session logs in, if it can, and reports whether the work says that it is done.
func (b *bot) session(ctx context.Context, work func(*sim.Client, *sim.Player) bool) bool {
	client, err := sim.Dial(ctx, b.link.Addr, b.name, b.protocol)
	if err != nil {
		time.Sleep(100 * time.Millisecond)
		return false
	}
	player := b.server.Player(b.name)
	done := player != nil && work(client, player)
	client.Close()
	for _, message := range client.Messages() {
		if match := finished.FindStringSubmatch(message); match != nil {
			b.told[match[1]] = true
		}
	}
	return done
}

func (b *bot) play(ctx context.Context) {
	for ctx.Err() == nil && len(b.lengths) > 0 {
		b.session(ctx, func(client *sim.Client, player *sim.Player) bool {
			_ = client.Type("/ta ghost record") // if that fails, so does the lap
			for len(b.lengths) > 0 && b.lap(ctx, client, player) == nil {
			}
			return true
		})
	}
}

func (b *bot) stand(ctx context.Context) {
	for ctx.Err() == nil {
		b.session(ctx, func(*sim.Client, *sim.Player) bool {
			<-ctx.Done()
			return true
		})
	}
}

func (b *bot) lap(ctx context.Context, client *sim.Client, player *sim.Player) error {
	// A return that a fault has delayed can void a later run, which then has no answer.
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	clock, err := b.run(ctx, client)
	if err != nil {
		return err
	}
	// While the disk fails the answer is that the time is not saved yet, and the bot goes on.
	if _, err := client.Await(ctx, clock); err != nil {
		return err
	}
	b.answers.Add(1)
	_ = player.Teleport(model.Spawn.Pos) // if that fails, so does the wait
	return client.AwaitPosition(ctx, model.Spawn.Pos)
}

// run goes from the start to the finish, and returns the true time.
func (b *bot) run(ctx context.Context, client *sim.Client) (clock string, err error) {
	ticks := b.lengths[0]
	b.lengths = b.lengths[1:]
	clock = i18n.Clock(time.Duration(ticks) * timing.Tick)
	finish := finishOf(len(b.attempts))
	b.attempts = append(b.attempts, attempt{ticks: ticks})

	// x = 2 is tick 0. Every stride is too long to come from rest, so even a silent client is exact.
	path := []timing.Vec{at(1), at(2)}
	for i := 1; i < ticks; i++ {
		path = append(path, at(float64(6+i%2)))
	}
	// Only a client that reports every tick has a known time after a return.
	const fallTick = 15
	falls := ticks%3 == 0 && (b.protocol == protocol.V1_8 || b.protocol >= protocol.V1_21_2)
	teleports := client.Teleports()
	if falls {
		path[fallTick].Y = 59
		teleports++
	}
	for i, pos := range path {
		if err := client.Step(pos); err != nil {
			return clock, err
		}
		if falls && i == fallTick {
			if err := b.awaitReturn(ctx, client); err != nil {
				return clock, err
			}
		}
		if i%(ticks/10) == 0 {
			time.Sleep(20 * time.Millisecond) // so that faults also land in mid-run
		}
	}
	// The bot strides on from wherever it is put, so the run may then have begun at another step, or be an earlier one.
	if client.Teleports() != teleports {
		return clock, errors.New("an earlier attempt's return came late, so the true time is not known")
	}
	last := []timing.Vec{finish}
	for i := range catchUpTicks {
		last = append(last, timing.Vec{X: finish.X + float64(1-i%2), Y: finish.Y, Z: finish.Z})
	}
	return clock, client.Step(last...)
}

// awaitReturn gives up the run soon, because the bot does not tick meanwhile and the clock would overrule its count.
func (b *bot) awaitReturn(ctx context.Context, client *sim.Client) error {
	ctx, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	err := client.AwaitPosition(ctx, at(6.5))
	if err == nil {
		b.count("return")
	}
	return err
}
