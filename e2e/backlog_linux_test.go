package e2e

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"tasidecar/e2e/rig"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/timing"
)

func TestAFinishWaitsForWhatIsBehindASlowDownload(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), rig.WaitLimit)
	defer cancel()
	server, err := sim.StartServer(sim.ServerOptions{Password: "secret"})
	check(err)
	defer server.Close()
	sidecar := rig.StartSidecar(t, rig.WriteConfig(t, rig.OnlineConfig(t, server.Addr(), server.Console.Addr())+`
[[course]]
id = "dash"
start = { from = [0, 64, -2], to = [2, 67, 2] }
finish = { from = [12, 64, -2], to = [13, 67, 2] }
`))
	at := func(x float64) timing.Vec { return timing.Vec{X: x, Y: 64, Z: 0.5} }
	finishWithABacklog := func(name string) (client *sim.Client, resume func()) {
		link := rig.StartLink(t, func() string { return sidecar.Addr })
		client, err := sim.Dial(ctx, link.Addr, name, protocol.V1_21_4)
		check(err)
		t.Cleanup(client.Close)
		resume, err = link.BackUp(server.Player(name))
		t.Cleanup(resume)
		check(err)
		_, err = client.Walk(at(12.5))
		check(err)
		return client, resume
	}

	honest, resumeHonest := finishWithABacklog("Honest")
	rejected, resumeRejected := finishWithABacklog("Rejected")
	quitter, resumeQuitter := finishWithABacklog("Quitter")
	check(server.Player("Rejected").Teleport(at(9)))
	check(server.Player("Quitter").Teleport(at(9)))
	time.Sleep(1500 * time.Millisecond) // well past the usual wait for a rejection

	quitter.Close()
	resumeQuitter()
	check(server.AwaitGone(ctx, "Quitter"))
	resumeRejected()
	check(rejected.AwaitPosition(ctx, at(9)))
	resumeHonest()
	_, err = honest.Await(ctx, "Finished dash")
	check(err)
	rig.Eventually(t, "the honest time on the scoreboard", func() bool { return server.Console.Scores("ta.runs.dash")["Honest"] == 1 })
	if scores := server.Console.Scores("ta.runs.dash"); len(scores) != 1 {
		t.Errorf("a rejected finish ranks: %v", scores)
	}
	if slices.ContainsFunc(rejected.Messages(), func(m string) bool { return strings.HasPrefix(m, "Finished") }) {
		t.Errorf("a rejected finish was confirmed: %q", rejected.Messages())
	}
}
