package movement_test

import (
	"fmt"
	"testing"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/timing"
)

// behindProxy is a player who has been sent their first teleport, and a probe if one is wanted.
func behindProxy(t *testing.T, server int32, declared bool) (s *script, probe int32) {
	v, _ := protocol.Lookup(server)
	s = newScript(t, v)
	s.BehindProxy(declared)
	s.server(sim.JoinGame(v, self, timing.Overworld, timing.Survival))
	s.teleport(1, 0)
	if s.WantsProbe() {
		probe = s.probe()
	}
	s.inputs = nil
	return s, probe
}

func (s *script) announce(channel string, client int32) {
	s.client(fmt.Appendf(protocol.AppendString(s.packet(protocol.PluginMessage), channel), `{"version":%d}`, client))
}

func (s *script) wantClient(number int32, translator string) {
	s.Helper()
	if gotNumber, got := s.Client(); gotNumber != number || got != translator {
		s.Errorf("the client is %d behind %q, want %d behind %q", gotNumber, got, number, translator)
	}
}

func TestATranslatorThatAnswersProbesIsFoundOut(t *testing.T) {
	s, probe := behindProxy(t, protocol.V1_21_4, false)
	if !s.swallows(probe) {
		t.Error("its answer reached the server")
	}
	s.answer(1, 0)
	s.want("translated, answered 0")
	if s.wantClient(0, "unknown"); s.probe() != 0 || s.Ping() != 0 {
		t.Error("it is still probed, or its ping is shown")
	}
	s.announce("vv:proxy_details", 340)
	s.wantClient(340, "ViaVersion")
}

func TestAPlayersOwnTranslatorThatAnswersProbesIsFoundOut(t *testing.T) {
	v, _ := protocol.Lookup(protocol.V1_20_3)
	s := newScript(t, v)
	s.server(sim.JoinGame(v, self, timing.Overworld, timing.Survival))
	s.teleport(1, 0)
	s.swallows(s.probe())
	s.answer(1, 0)
	s.want("joined minecraft:overworld, teleported, translated, answered 0")
}

func TestAnOldClientsProbesCountOnlyOnceOneIsSeenToReachIt(t *testing.T) {
	s, probe := behindProxy(t, protocol.V1_21_4, false)
	s.announce("vv:proxy_details", 340)
	if s.probe() != 0 {
		t.Error("it is probed before the check has ended")
	}
	s.answer(1, 0)
	s.swallows(probe)
	s.swallows(s.probe())
	s.want("translated, answered 0, probe 1000, probe 1000")
}

func TestAnAcceptThatTheProxyDroppedShowsNoTranslator(t *testing.T) {
	s, probe := behindProxy(t, protocol.V1_21_4, false)
	s.swallows(probe)
	s.teleport(2, 5)
	s.answer(2, 5)
	s.swallows(s.probe())
	s.want("teleported, answered 0, answered 5, probe 1000")
	s.wantClient(protocol.V1_21_4, "")
}

func TestIdlePacketsForA1_8ServerAreLeftOut(t *testing.T) {
	for client, want := range map[int32]string{0: "idle", 340: "idle", protocol.V1_8: "idle, idle"} {
		s, _ := behindProxy(t, protocol.V1_8, true)
		s.answer(1, 0)
		if client != 0 {
			s.announce("vv:proxy_details", client)
		}
		s.inputs = nil
		s.move(protocol.MoveStatus, 0)
		s.move(protocol.MoveRot, 0)
		s.want(want)
	}
}

func TestTwoTranslatorsInARowHideTheClient(t *testing.T) {
	s, _ := behindProxy(t, protocol.V1_21_4, false)
	s.announce("vv:mod_details", protocol.V1_20_3)
	s.announce("vv:proxy_details", protocol.V1_8)
	s.wantClient(0, "ViaVersion")
}

func TestAnswersMeantForThePreviousServerAreSwallowed(t *testing.T) {
	const theirs = 25000
	s, _ := behindProxy(t, 340, false)
	s.server(s.v.AppendProbe(nil, theirs+1))
	if !s.swallows(theirs) || s.swallows(theirs+1) || s.swallows(7) {
		t.Error("the wrong answers were swallowed")
	}
	if s.now = s.now.Add(time.Minute); s.swallows(theirs) {
		t.Error("a stray answer was swallowed long after the switch")
	}
	s.want("")
}
