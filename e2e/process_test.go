package e2e

import (
	"context"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"tasidecar/e2e/rig"
	"tasidecar/internal/sim"
	"tasidecar/timing"
)

func processWorld(t *testing.T) (ctx context.Context, server *sim.Server, configPath string) {
	ctx, cancel := context.WithTimeout(t.Context(), rig.WaitLimit)
	t.Cleanup(cancel)
	server, err := sim.StartServer(sim.ServerOptions{Password: "secret"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return ctx, server, rig.WriteConfig(t, rig.OfflineConfig(server.Addr(), server.Console.Addr())+`
[[course]]
id = "dash"
start = { from = [4, 64, -2], to = [5, 67, 2] }
finish = { from = [30, 64, -2], to = [31, 67, 2] }
`)
}

// processRun joins, takes a tick to each place, and waits for a message.
func processRun(ctx context.Context, t *testing.T, sidecar *rig.Sidecar, message string, xs ...float64) *sim.Client {
	t.Helper()
	client, err := sim.Dial(ctx, sidecar.Addr, "Alice", 47)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	for _, x := range xs {
		if err := client.Step(timing.Vec{X: x, Y: 64, Z: 0.5}); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := client.Await(ctx, message); err != nil {
		t.Fatal(err)
	}
	return client
}

func TestAFinishSurvivesKill9WithRCONDown(t *testing.T) {
	ctx, server, config := processWorld(t)
	server.Console.Stop()
	sidecar := rig.StartSidecar(t, config)
	processRun(ctx, t, sidecar, "Finished dash in 00:00.150", 1, 5, 14, 23, 30.5)
	sidecar.Stop(syscall.SIGKILL)

	if err := server.Console.Resume(); err != nil {
		t.Fatal(err)
	}
	rig.StartSidecar(t, config)
	rig.Eventually(t, "the score", func() bool { return server.Console.Scores("ta.best.dash")["Alice"] == 150 })
}

func TestTheLifeOfASystemdService(t *testing.T) {
	ctx, server, config := processWorld(t)
	socket := filepath.Join(t.TempDir(), "notify")
	systemd, err := net.ListenPacket("unixgram", socket)
	if err != nil {
		t.Fatal(err)
	}
	defer systemd.Close()
	_ = systemd.SetReadDeadline(time.Now().Add(rig.WaitLimit))
	notified := func(state string) {
		t.Helper()
		for buffer := make([]byte, 100); ; {
			n, _, err := systemd.ReadFrom(buffer)
			if err != nil {
				t.Fatalf("waiting for %s: %v", state, err)
			}
			if string(buffer[:n]) == state {
				return
			}
		}
	}

	sidecar := rig.StartSidecar(t, config, "NOTIFY_SOCKET="+socket, fmt.Sprint("WATCHDOG_USEC=", 3_000_000))
	notified("READY=1")
	notified("WATCHDOG=1")
	alice := processRun(ctx, t, sidecar, "Go!", 1, 5, 14)
	sidecar.Signal(syscall.SIGHUP)
	notified("RELOADING=1")
	notified("READY=1")

	server.Console.SetDelay(time.Hour) // a console that hangs must not hold up the exit
	began := time.Now()
	if code := sidecar.Stop(syscall.SIGTERM); code != 0 {
		t.Errorf("exit code %d", code)
	}
	t.Logf("stopped in %v", time.Since(began))
	notified("STOPPING=1")
	<-alice.Done()
	if !strings.Contains(alice.Err().Error(), "Runs in progress are saved") {
		t.Errorf("she was told: %v", alice.Err())
	}
	processRun(ctx, t, rig.StartSidecar(t, config), "Your run on dash is waiting", 1)
}
