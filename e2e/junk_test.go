//go:build linux

package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"tasidecar/e2e/rig"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/model"
)

func TestJunkConnectionsDoNotHarmAPlayer(t *testing.T) {
	// From one address the limits close most at once. From many, all stay until their time is up.
	for _, addresses := range []int{1, 50} {
		t.Run(fmt.Sprint(addresses, " addresses"), func(t *testing.T) {
			t.Parallel()
			server, err := sim.StartServer(sim.ServerOptions{})
			if err != nil {
				t.Fatal(err)
			}
			defer server.Close()
			sidecar, scores := loginSidecar(t, fmt.Sprintf("address = %q", server.Addr()), `mode = "offline"`)
			junk := junkConnections(t, sidecar.Addr, addresses)
			defer junk.Wait()

			client, err := sim.Dial(t.Context(), sidecar.Addr, "Alex", protocol.V1_21_4)
			if err != nil {
				t.Fatal(err)
			}
			defer client.Close()
			result, err := client.Run(t.Context(), 1, model.Plan{Length: 20}, model.Broadband)
			if err != nil {
				t.Fatal(err)
			}
			rig.Eventually(t, "a score", func() bool { _, ok := scores.Score("Alex", "ta.runs.dash"); return ok })
			if score, _ := scores.Score("Alex", "ta.last.dash"); int64(score) != result.True.Milliseconds() {
				t.Errorf("the score is %d, want %v", score, result.True)
			}

			junk.Wait()
			if err := client.Err(); err != nil {
				t.Errorf("the player was disconnected: %v", err)
			}
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", sidecar.Pid()))
			_, line, _ := strings.Cut(string(status), "VmHWM:")
			var peakKiB int
			if _, err := fmt.Sscan(line, &peakKiB); err != nil || peakKiB > 100<<10 {
				t.Errorf("resident memory is over 100 MiB (%v)", err)
			}
			t.Logf("peak resident memory: %d KiB", peakKiB)
		})
	}
}

func TestIdleSocketsKeepNobodyOutWhenDescriptorsAreFew(t *testing.T) {
	server, err := sim.StartServer(sim.ServerOptions{Password: "secret"})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	config := rig.OfflineConfig(server.Addr(), server.Console.Addr())
	sidecar := rig.StartLimitedSidecar(t, rig.WriteConfig(t, config), "-n 128")
	for i := range 400 {
		dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, byte(1+i%50))}}
		conn, err := dialer.Dial("tcp", sidecar.Addr)
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
	}
	// An idle socket lasts for 30 s.
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	for i := range 10 {
		client, err := sim.Dial(ctx, sidecar.Addr, fmt.Sprint("Player", i), protocol.V1_21_4)
		if err != nil {
			t.Fatal(err)
		}
		defer client.Close()
	}
	if strings.Contains(sidecar.Log(), "too many open files") {
		t.Error("the descriptors ran out")
	}
}

// junkConnections opens 600, and returns a group that waits until the sidecar has closed them all.
func junkConnections(t *testing.T, address string, sources int) *sync.WaitGroup {
	handshake := protocol.AppendBytes(nil, protocol.Handshake{Protocol: protocol.V1_21_4, Host: "example.org", Intent: protocol.IntentLogin}.Append(nil))
	random := rand.NewChaCha8([32]byte{})
	var open sync.WaitGroup
	for i := range 600 {
		dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, byte(1+i/6%sources))}}
		conn, err := dialer.Dial("tcp", address)
		if err != nil {
			t.Fatal(err)
		}
		noise := make([]byte, 300)
		_, _ = random.Read(noise)
		_, _ = conn.Write([][]byte{
			nil, noise, handshake, handshake[:5], {0xFF, 0xFF, 0x7F, 0},
			append(protocol.AppendVarInt(handshake[:len(handshake):len(handshake)], 8000), noise...),
		}[i%6])
		_ = conn.SetReadDeadline(time.Now().Add(35 * time.Second))
		open.Go(func() {
			defer conn.Close()
			if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
				t.Errorf("junk connection %d is still open after 35 s", i)
			}
		})
	}
	return &open
}
