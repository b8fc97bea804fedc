package playtest

import (
	"context"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/sim"
	"tasidecar/timing"
)

func (w *World) Finisher(name string, ticks int) Runner {
	r := w.Join(name, V1_8)
	r.Hears(r.Dash(ticks))
	return r
}

func (r Runner) WalkTo(x float64) {
	r.World.T.Helper()
	_, err := r.Walk(At(x))
	Must(r.World.T, err)
}

type Runner struct {
	*sim.Client
	World *World
}

func (w *World) Join(name string, protocol int32) Runner {
	w.T.Helper()
	r := w.Connect(name, protocol)
	r.signInIfListed()
	return r
}

// Connect is Join, except that an admin does not sign in.
func (w *World) Connect(name string, protocol int32) Runner {
	w.T.Helper()
	client, err := sim.Dial(w.Ctx, w.Sidecar.Addr().String(), name, protocol)
	Must(w.T, err)
	w.T.Cleanup(client.Close)
	r := Runner{client, w}
	Must(w.T, r.Step(At(0.5)))
	return r
}

// JoinAt is for a player who comes back where they left, and has not moved yet.
func (w *World) JoinAt(name string, protocol int32, locale string, pos timing.Vec) Runner {
	w.T.Helper()
	w.Server.PlaceAt(name, pos)
	client, err := sim.DialIn(w.Ctx, w.Sidecar.Addr().String(), name, protocol, locale)
	Must(w.T, err)
	w.T.Cleanup(client.Close)
	return Runner{client, w}
}

func At(x float64) timing.Vec { return timing.Vec{X: x, Y: 64, Z: 0.5} }

func (r Runner) Hears(text string) string {
	r.World.T.Helper()
	ctx, cancel := context.WithTimeout(r.World.Ctx, WaitLimit)
	defer cancel()
	message, err := r.Await(ctx, text)
	if err != nil {
		r.World.T.Fatalf("%s never heard %q (%v), only %q", r.Name, text, err, r.Messages())
	}
	return message
}

func (r Runner) Ask(command, answer string) {
	r.World.T.Helper()
	Must(r.World.T, r.Type(command))
	r.Hears(answer)
}

// NeverHeard first waits for an answer, so that all before it has arrived.
func (r Runner) NeverHeard(text string) {
	r.World.T.Helper()
	r.Ask("/ta help", "Time attack")
	if slices.ContainsFunc(r.Messages(), func(m string) bool { return strings.Contains(m, text) }) {
		r.World.T.Errorf("%s heard %q in %q", r.Name, text, r.Messages())
	}
}

// Strides takes one tick to each place. Before a timed run, keep moving: a V1_8 runner who is ahead of
// time and stands still twice, a tick apart, is taken for ViaVersion's timer, and a busy machine can space them so.
func (r Runner) Strides(xs ...float64) {
	r.World.T.Helper()
	for _, x := range xs {
		Must(r.World.T, r.Step(At(x)))
	}
}

// Dash runs from the start to the finish in so many ticks (40 to 1,000), and gives the time as players read it.
func (r Runner) Dash(ticks int) string {
	r.World.T.Helper()
	r.Strides(2, 3)
	for i := 1; i < ticks; i++ {
		r.Strides(3.5 + 35*float64(i)/float64(ticks))
	}
	r.Strides(40.5)
	return i18n.Clock(time.Duration(ticks) * timing.Tick)
}

func (r Runner) Teleport(x float64) {
	r.World.T.Helper()
	Must(r.World.T, r.World.Server.Player(r.Name).Teleport(At(x)))
	Must(r.World.T, r.AwaitPosition(r.World.Ctx, At(x)))
}

func (r Runner) Quit() {
	r.World.T.Helper()
	online := r.World.Sidecar.Online()
	r.Close()
	r.World.Eventually(r.Name+" to leave", func() bool { return r.World.Sidecar.Online() < online })
}
