//go:build !race

// The race detector makes pools drop items at random, so these cannot run under it.

package proxy

import (
	"strings"
	"testing"

	"tasidecar/internal/minecraft/protocol"
)

func TestRelayingAllocatesNothing(t *testing.T) {
	v := version(340)
	client, server, player := newRig(t, Options{}).play(v, 256)
	tick := protocol.AppendFrame(nil, other(40_000), 256)
	tick = protocol.AppendFrame(tick, append(other(2000), strings.Repeat("stone and air ", 3000)...), 256)
	tick = protocol.AppendFrame(tick, packet(v, protocol.Velocity, "12345678"), 256)
	move, ours := protocol.AppendFrame(nil, packet(v, protocol.MovePos, "123"), 256), other(20)
	received := make([]byte, len(tick)+len(protocol.AppendFrame(nil, ours, 256)))
	fill := func(e *end, rest []byte) {
		for len(rest) > 0 {
			rest = rest[must(e.Read(rest)):]
		}
	}
	allocations := testing.AllocsPerRun(200, func() {
		client.raw(move)
		fill(server, received[:len(move)])
		player.Queue(ours)
		server.raw(tick)
		fill(client, received)
	})
	if allocations != 0 {
		t.Errorf("%v allocations for each tick", allocations)
	}
}
