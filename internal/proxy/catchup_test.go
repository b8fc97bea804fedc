package proxy

import (
	"io"
	"slices"
	"testing"
	"time"

	"tasidecar/internal/minecraft/protocol"
)

func (s *spy) expectBehind(t *testing.T) {
	t.Helper()
	select {
	case <-s.caughtUp:
		t.Fatal("the relay says it has caught up, with packets still waiting")
	case <-time.After(refillTime + 5*pollTime):
	}
}

func (s *spy) expectCaughtUpAfter(t *testing.T, kind protocol.Kind) {
	t.Helper()
	await(t, s.caughtUp)
	if len(s.seen) == 0 || <-s.seen != kind {
		t.Fatal("the relay says it has caught up before the packet was shown")
	}
}

func TestTheRelayCatchesUpWithAQuietServerWhenAsked(t *testing.T) {
	t.Parallel()
	_, _, player := newRig(t, Options{}).play(version(protocol.V1_8), -1)
	for range 3 {
		asked := time.Now()
		player.CatchUp()
		if at := await(t, player.caughtUp); at.Before(asked) || at.After(time.Now()) {
			t.Errorf("asked at %v, caught up to %v", asked, at)
		}
	}
}

func TestTheRelayHasNotCaughtUpInTheMiddleOfAFrame(t *testing.T) {
	t.Parallel()
	v := version(protocol.V1_8)
	client, server, player := newRig(t, Options{}).play(v, -1)
	chunk := protocol.AppendFrame(nil, other(10_000), -1)
	server.raw(chunk[:5000])
	client.expectRaw(chunk[:5000])
	player.CatchUp()
	player.expectBehind(t)
	server.raw(protocol.AppendFrame(slices.Clone(chunk[5000:]), packet(v, protocol.Teleport, ""), -1))
	player.expectCaughtUpAfter(t, protocol.Teleport)
}

func TestTheRelayCatchesUpOnlyOnceABacklogHasCleared(t *testing.T) {
	t.Parallel()
	v := version(protocol.V1_8)
	for name, clear := range map[string]func(client *end){
		"the client reads on": func(client *end) { _, _ = io.Copy(io.Discard, client) },
		"the client leaves":   func(client *end) { client.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			client, server, player := newRig(t, Options{}).play(v, -1)
			_, missing := server.fill()
			go func() { _, _ = server.Write(protocol.AppendFrame(missing, packet(v, protocol.Teleport, ""), -1)) }()
			player.CatchUp()
			player.expectBehind(t)
			go clear(client)
			player.expectCaughtUpAfter(t, protocol.Teleport)
			client.Close()
			await(t, player.closed)
		})
	}
}

func TestTheRelayNeverCatchesUpWithAServerThatCrashesWithABacklog(t *testing.T) {
	t.Parallel()
	client, server, player := newRig(t, Options{}).play(version(protocol.V1_8), -1)
	server.fill()
	server.Close()
	go func() { _, _ = io.Copy(io.Discard, client) }()
	if await(t, player.closed); len(player.caughtUp) > 0 {
		t.Error("the relay says it has caught up")
	}
}

func TestAShutdownSaysWhetherTheRelayHadCaughtUp(t *testing.T) {
	t.Parallel()
	v, r := version(protocol.V1_8), newRig(t, Options{})
	_, _, quiet := r.play(v, -1)
	_, server, backedUp := r.play(v, -1)
	server.fill()
	go r.Shutdown(t.Context())
	await(t, quiet.closed)
	r.closeAll()
	await(t, backedUp.closed)
	if len(quiet.caughtUp) != 1 || len(backedUp.caughtUp) != 0 {
		t.Errorf("caught up %d times with no backlog, and %d times with one", len(quiet.caughtUp), len(backedUp.caughtUp))
	}
}
