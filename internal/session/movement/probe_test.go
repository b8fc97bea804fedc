package movement_test

import (
	"testing"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
)

// probe sends one of ours, and returns its id, or 0 if none was made.
func (s *script) probe() int32 {
	_, body := protocol.SplitPayload(s.AppendProbe(nil, s.now))
	id, _, _ := s.v.ReadProbe(protocol.Probe, body)
	return id
}

func (s *script) swallows(id int32) bool { return s.client(sim.ProbeAnswer(s.v, id)) }

func TestOnlyOurAnswersAreSwallowed(t *testing.T) {
	onVersions(t, oldest, newest, func(s *script) {
		s.server(s.v.AppendProbe(nil, -5))
		id := s.probe()
		s.now = s.now.Add(40 * time.Millisecond)
		if s.swallows(-5) || s.swallows(id+1) || !s.swallows(id) || s.swallows(id) {
			s.Error("the wrong answers were swallowed")
		}
		s.want("probe 1000")
		if s.Ping() != 40*time.Millisecond {
			s.Errorf("the ping is %v", s.Ping())
		}
	})
}

func TestTheServersIDsMayBeOurs(t *testing.T) {
	onVersions(t, oldest, newest, func(s *script) {
		first := s.probe()
		s.server(s.v.AppendProbe(nil, first))
		s.server(s.v.AppendProbe(nil, first+1))
		second := s.probe()
		if second == first+1 {
			s.Error("we took an id that the server is waiting on")
		}
		if !s.swallows(first) || s.swallows(first) || s.swallows(first+1) || !s.swallows(second) {
			s.Error("the wrong answers were swallowed")
		}
	})
}

func TestAnotherWindowsTransactionPasses(t *testing.T) {
	onVersions(t, oldest, protocol.V1_17-1, func(s *script) {
		answer := sim.ProbeAnswer(s.v, s.probe())
		answer[1] = 3
		if s.client(answer) {
			s.Error("it was swallowed")
		}
	})
}

func TestProbeIDsWrapWithinSixteenBits(t *testing.T) {
	onVersions(t, 340, 340, func(s *script) {
		for range 13000 {
			if id := s.probe(); id < 20000 || !s.swallows(id) {
				s.Fatalf("probe %d failed", id)
			}
		}
	})
}

func TestProbingPauses(t *testing.T) {
	onVersions(t, protocol.V1_21_4, protocol.V1_21_4, func(s *script) {
		for range 128 {
			s.probe()
		}
		if s.probe() != 0 {
			s.Error("a silent client is probed without end")
		}
		s.now = s.now.Add(3 * time.Minute)
		if s.probe() == 0 {
			s.Error("lost probes stop probing for good")
		}
		s.server(s.packet(protocol.StartConfiguration))
		if s.probe() != 0 || newScript(t, s.v).probe() != 0 {
			s.Error("a client that is not in play is probed")
		}
	})
}
