package proxy

import (
	"io"
	"slices"
	"testing"
	"time"

	"tasidecar/internal/minecraft/protocol"
)

func (s *spy) expectNotHeard(t *testing.T) {
	t.Helper()
	select {
	case <-s.heard:
		t.Fatal("the server counts as heard, with its packets still waiting")
	case <-time.After(refillTime + 5*pollTime):
	}
}

func (s *spy) expectHeardAfter(t *testing.T, kind protocol.Kind) {
	t.Helper()
	await(t, s.heard)
	if len(s.seen) == 0 || <-s.seen != kind {
		t.Fatal("the server counts as heard before its packet was shown")
	}
}

func TestAQuietServerIsHeardWhenAsked(t *testing.T) {
	_, _, player := newRig(t, Options{}).play(version(protocol.V1_8), -1)
	for range 3 {
		asked := time.Now()
		player.CatchUp()
		if at := await(t, player.heard); at.Before(asked) || at.After(time.Now()) {
			t.Errorf("asked at %v, heard up to %v", asked, at)
		}
	}
}

func TestTheServerIsNotHeardInTheMiddleOfAFrame(t *testing.T) {
	v := version(protocol.V1_8)
	client, server, player := newRig(t, Options{}).play(v, -1)
	chunk := protocol.AppendFrame(nil, other(10_000), -1)
	server.raw(chunk[:5000])
	client.expectRaw(chunk[:5000])
	player.CatchUp()
	player.expectNotHeard(t)
	server.raw(protocol.AppendFrame(slices.Clone(chunk[5000:]), packet(v, protocol.Teleport, ""), -1))
	player.expectHeardAfter(t, protocol.Teleport)
}

func TestTheServerIsHeardOnlyOnceABacklogHasCleared(t *testing.T) {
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
			player.expectNotHeard(t)
			go clear(client)
			player.expectHeardAfter(t, protocol.Teleport)
			client.Close()
			await(t, player.closed)
		})
	}
}

func TestAServerThatCrashesWithABacklogIsNotHeard(t *testing.T) {
	client, server, player := newRig(t, Options{}).play(version(protocol.V1_8), -1)
	server.fill()
	server.Close()
	go func() { _, _ = io.Copy(io.Discard, client) }()
	if await(t, player.closed); len(player.heard) > 0 {
		t.Error("it counts as heard")
	}
}

func TestAShutdownSaysWhetherTheServerWasHeard(t *testing.T) {
	v, r := version(protocol.V1_8), newRig(t, Options{})
	_, _, quiet := r.play(v, -1)
	_, server, backedUp := r.play(v, -1)
	server.fill()
	go r.Shutdown(t.Context())
	await(t, quiet.closed)
	r.closeAll()
	await(t, backedUp.closed)
	if len(quiet.heard) != 1 || len(backedUp.heard) != 0 {
		t.Errorf("heard %d times with no backlog, and %d times with one", len(quiet.heard), len(backedUp.heard))
	}
}
