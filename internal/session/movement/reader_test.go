package movement_test

import (
	"testing"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/session/movement"
	"tasidecar/internal/sim"
	"tasidecar/timing"
)

func joinedReader(t testing.TB, v *protocol.Version, emit func(time.Time, timing.Input)) *movement.Reader {
	r := movement.NewReader(v, emit)
	_, body := protocol.SplitPayload(sim.JoinGame(v, self, timing.Overworld, timing.Survival))
	if err := r.FromServer(time.Now(), protocol.JoinGame, body); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestOrdinaryPacketsAllocateNothing(t *testing.T) {
	for _, v := range protocol.Versions() {
		inputs := 0
		r := joinedReader(t, v, func(time.Time, timing.Input) { inputs++ })
		now, body, probe := time.Now(), make([]byte, 64), make([]byte, 0, 16)
		allocations := testing.AllocsPerRun(100, func() {
			_, _ = r.FromClient(now, protocol.MovePosRot, body)
			_ = r.FromServer(now, protocol.Velocity, body)
			_ = r.FromServer(now, protocol.EntityData, body)
			_, id := protocol.SplitPayload(r.AppendProbe(probe, now))
			_, _ = r.FromClient(now, protocol.ProbeAnswer, id)
		})
		if allocations != 0 || inputs < 200 {
			t.Errorf("%s: %v allocations a round, and %d inputs", v.Name, allocations, inputs)
		}
	}
}

func TestAShortPacketIsAnErrorAndNoEvent(t *testing.T) {
	onVersions(t, oldest, newest, func(s *script) {
		_, moveErr := s.FromClient(s.now, protocol.MovePos, make([]byte, 24))
		if moveErr == nil || s.FromServer(s.now, protocol.Teleport, make([]byte, 30)) == nil {
			s.Error("no error")
		}
		s.want("")
	})
}

// FuzzReader plays a stream of packets, each a kind, a length and a body. No
// stream may panic, answer a teleport that was not sent, or make two ticks of
// one packet.
func FuzzReader(f *testing.F) {
	var seed []byte
	for kind := protocol.Other; kind <= protocol.FinishConfiguration; kind++ {
		seed = append(seed, byte(protocol.Passengers), 3, boat, 1, self)
		seed = append(append(seed, byte(protocol.FinishConfiguration-kind), 64), make([]byte, 64)...)
	}
	versions := protocol.Versions()
	for i := range versions {
		f.Add(uint8(i), seed)
	}
	f.Fuzz(func(t *testing.T, version uint8, stream []byte) {
		v := versions[int(version)%len(versions)]
		unanswered, spareMoves := 0, 0
		r := joinedReader(t, v, func(_ time.Time, in timing.Input) {
			switch in.Kind {
			case timing.Teleported:
				unanswered++
			case timing.TeleportAnswered:
				unanswered--
			case timing.Move, timing.Idle:
				spareMoves--
			}
			if unanswered < 0 || spareMoves < 0 {
				t.Fatalf("%+v came from nowhere", in)
			}
		})
		now := time.Unix(1000, 0)
		for len(stream) >= 2 {
			kind, size := protocol.Kind(stream[0])%(protocol.FinishConfiguration+1), min(int(stream[1]), len(stream)-2)
			body := stream[2 : 2+size]
			stream = stream[2+size:]
			if !v.Has(kind) {
				continue
			}
			if kind >= protocol.MovePos && kind <= protocol.MoveStatus {
				spareMoves++
			}
			_, _ = r.FromClient(now, kind, body)
			_ = r.FromServer(now, kind, body)
			r.AppendProbe(nil, now)
		}
	})
}
