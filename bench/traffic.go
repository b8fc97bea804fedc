//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/minecraft/protocol"
)

const (
	threshold       = 256
	entityPackets   = 30
	chunkSize       = 40_000
	ticksPerChunk   = 20
	blocksPerTick   = 0.25
	rememberedMoves = 1024
	// finishX is over longestWindow away.
	finishX       = 400
	longestWindow = time.Minute
)

// traffic is the server and its players. They do far less than the simulator's,
// so that they leave the machine to the proxy.
type traffic struct {
	scenario
	serverKey *auth.Key // under session forwarding
	version   *protocol.Version
	listener  net.Listener
	runners   []*player
	epoch     time.Time
	ticks
	chunk       []byte
	ghostMoveID int32
	// uploads has the server's ends of the connections in play, and downloads the players'.
	uploads, downloads *poller

	ctx     context.Context
	fail    context.CancelCauseFunc
	running sync.WaitGroup
	packets atomic.Int64

	mu     sync.Mutex // guards delays
	delays []time.Duration
}

// ticks are what the server writes to a player, ready to send.
type ticks struct{ tick, tickWithChunk []byte }

// player is what both ends know of one connection. Times count from the epoch.
type player struct {
	// The two ends are set once the player is in play.
	serverSide, clientSide atomic.Pointer[wire]
	joined                 atomic.Bool // the server has written all of joinChunks
	tick                   int         // the latest that runClients has sent
	movedAt                [rememberedMoves]atomic.Int64
	sawTimerAt, sawGhostAt atomic.Int64
	stands                 atomic.Int64 // how many have been spawned
}

func newTraffic(s scenario) (*traffic, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	t := &traffic{scenario: s, listener: listener, epoch: time.Now()}
	if s.encryption == bothSides {
		if t.serverKey, err = auth.NewKey(); err != nil {
			return nil, err
		}
	}
	var downloadsErr error
	t.uploads, err = newPoller()
	if t.downloads, downloadsErr = newPoller(); err != nil || downloadsErr != nil {
		return nil, cmp.Or(err, downloadsErr)
	}
	t.version, _ = protocol.Lookup(s.protocol)
	t.ctx, t.fail = context.WithCancelCause(context.Background())
	for range s.players {
		t.runners = append(t.runners, new(player))
	}
	t.tick, t.chunk = entityFrames(t.version), chunkFrame(t.version)
	t.tickWithChunk = append(append([]byte{}, t.tick...), t.chunk...)
	t.ghostMoveID, _ = protocol.SplitPayload(t.version.AppendMoveEntity(nil, 0, protocol.Position{}, 0))
	t.running.Go(t.accept)
	t.running.Go(t.receiveMoves)
	t.running.Go(t.runClients)
	return t, nil
}

// relayedID is the id of a packet that the sidecar has no use for.
func relayedID(v *protocol.Version) byte {
	id := byte(0x20)
	for v.Clientbound(int32(id)) != protocol.Other || v.Peeked(int32(id)) != protocol.Other {
		id++
	}
	return id
}

// entityFrames are about other entities. One in five is a push, which the sidecar must read to know whose it is.
func entityFrames(v *protocol.Version) (frames []byte) {
	for i := range int32(entityPackets) {
		payload := []byte{relayedID(v)}
		if i%5 == 0 {
			payload = v.AppendID(nil, protocol.Velocity)
		}
		frames = protocol.AppendFrame(frames, append(protocol.AppendVarInt(payload, 1000+i), 0, 1, 0, 2, 0, 3), threshold)
	}
	return frames
}

// chunkFrame is chunkSize bytes once compressed, from runs of a few kinds of block.
func chunkFrame(v *protocol.Version) (frame []byte) {
	random := rand.New(rand.NewPCG(1, 1))
	for payload := []byte{relayedID(v)}; len(frame) < chunkSize; frame = protocol.AppendFrame(nil, payload, threshold) {
		for range 200 {
			block := byte(random.ExpFloat64() * 8)
			for range 1 + random.IntN(8) {
				payload = append(payload, block)
			}
		}
	}
	return frame
}

// join spreads the logins over a time, and returns when all are in play or one has failed.
func (t *traffic) join(address string, over time.Duration) {
	for i := range t.runners {
		t.running.Go(func() { t.check(t.connect(address, i)) })
		time.Sleep(over / time.Duration(len(t.runners)))
	}
	for _, p := range t.runners {
		for !p.joined.Load() && t.ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
	}
}

func (t *traffic) now() int64 { return int64(time.Since(t.epoch)) }

// takeSamples returns the moves' delays and the count of packets since it was last called.
func (t *traffic) takeSamples() (delays []time.Duration, packets int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delays, t.delays = t.delays, nil
	return delays, t.packets.Swap(0) + int64(len(delays))
}

// checkPlayers makes sure that the sidecar was doing the work that the case claims.
func (t *traffic) checkPlayers() error {
	lately := func(at *atomic.Int64) bool { return at.Load() != 0 && time.Duration(t.now()-at.Load()) < warmUp }
	for i, p := range t.runners {
		if !lately(&p.sawTimerAt) {
			return fmt.Errorf("player %d saw no live timer lately: they are not in mid-run, or the machine is overloaded", i)
		}
		if t.scene && (!lately(&p.sawGhostAt) || p.stands.Load() < hologramCount*pacers) {
			return fmt.Errorf("player %d saw no ghost lately, or only %d lines of holograms", i, p.stands.Load())
		}
	}
	return nil
}

// check ends the traffic at the first error.
func (t *traffic) check(err error) {
	if err != nil {
		t.fail(err)
	}
}

func (t *traffic) failure() error { return context.Cause(t.ctx) }

func (t *traffic) stop() {
	t.fail(nil)
	t.listener.Close()
	t.running.Wait()
	t.uploads.close()
	t.downloads.close()
}
