package movement_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/session/movement"
	"tasidecar/internal/sim"
	"tasidecar/timing"
)

const self, boat = 7, 9

// script feeds a Reader packets, and checks the inputs as short words.
type script struct {
	*testing.T
	*movement.Reader
	v      *protocol.Version
	now    time.Time
	inputs []string
}

// onVersions runs a test for a player at x = 0 on each version from first to last.
func onVersions(t *testing.T, first, last int32, test func(s *script)) {
	for _, v := range protocol.Versions() {
		if v.Protocol < first || v.Protocol > last {
			continue
		}
		t.Run(v.Name, func(t *testing.T) {
			s := newScript(t, v)
			s.server(sim.JoinGame(v, self, timing.Overworld, timing.Survival))
			s.teleport(1, 0)
			s.answer(1, 0)
			s.want("joined minecraft:overworld, teleported, answered 0")
			test(s)
		})
	}
}

const oldest, newest = 0, 1 << 30

func newScript(t *testing.T, v *protocol.Version) *script {
	s := &script{T: t, v: v, now: time.Unix(1000, 0)}
	s.Reader = movement.NewReader(v, func(_ time.Time, in timing.Input) { s.inputs = append(s.inputs, describe(in)) })
	return s
}

func describe(in timing.Input) string {
	activities := map[timing.Activity]string{
		timing.Flight: "flight", timing.Gliding: "gliding", timing.Riding: "riding", timing.Effects: "effects",
	}
	return map[timing.InputKind]string{
		timing.Joined:           "joined " + in.World,
		timing.Move:             fmt.Sprint("move ", in.Pos.X),
		timing.Idle:             "idle",
		timing.TickEnd:          "end",
		timing.VehicleMove:      fmt.Sprint("vehicle ", in.Pos.X),
		timing.Teleported:       "teleported",
		timing.TeleportAnswered: fmt.Sprint("answered ", in.Pos.X),
		timing.Pushed:           "pushed",
		timing.ProbeAnswered:    fmt.Sprint("probe ", in.Sent.Unix()),
		timing.WorldChanged:     "world " + in.World,
		timing.Respawned:        map[bool]string{false: "respawned", true: "respawned unsure"}[in.Unsure],
		timing.GameMode:         fmt.Sprint("mode ", uint8(in.Mode)),
		timing.ActivityChanged:  fmt.Sprint(activities[in.Activity], " ", in.On),
		timing.TickRate:         fmt.Sprint("rate ", in.Rate),
		timing.Translated:       "translated",
	}[in.Kind]
}

// want checks the inputs since it was last called.
func (s *script) want(inputs string) {
	s.Helper()
	if got := strings.Join(s.inputs, ", "); got != inputs {
		s.Errorf("got  %s\nwant %s", got, inputs)
	}
	s.inputs = nil
}

func (s *script) server(payload []byte) {
	s.Helper()
	id, body := protocol.SplitPayload(payload)
	if err := s.FromServer(s.now, cmp.Or(s.v.Clientbound(id), s.v.Peeked(id)), body); err != nil {
		s.Fatal(err)
	}
}

func (s *script) client(payloads ...[]byte) (dropped bool) {
	s.Helper()
	for _, payload := range payloads {
		id, body := protocol.SplitPayload(payload)
		var err error
		if dropped, err = s.FromClient(s.now, s.v.Serverbound(id), body); err != nil {
			s.Fatal(err)
		}
	}
	return dropped
}

func (s *script) packet(kind protocol.Kind, body ...byte) []byte {
	return append(s.v.AppendID(nil, kind), body...)
}

func at(x float64) protocol.Position { return protocol.Position{X: x, Y: 64} }

func (s *script) teleport(id int32, x float64) {
	s.server(sim.Teleport(s.v, protocol.Target{ID: id, Pos: at(x)}))
}

func (s *script) answer(id int32, x float64) { s.client(sim.TeleportAnswer(s.v, id, at(x))...) }

func (s *script) move(kind protocol.Kind, x float64) {
	s.client(sim.Move(s.v, kind, protocol.Move{Pos: at(x)}))
}

// placed builds a MoveVehicle or VehicleTeleport packet.
func (s *script) placed(kind protocol.Kind, x float64) []byte {
	return append(protocol.AppendFloat64(protocol.AppendFloat64(s.packet(kind), x), 64), make([]byte, 8+4+4+1)...)
}

func (s *script) mount() {
	if s.v.Has(protocol.Passengers) {
		s.server(s.packet(protocol.Passengers, boat, 2, 3, self))
	} else {
		s.server(s.packet(protocol.AttachEntity, 0, 0, 0, self, 0, 0, 0, boat, 0))
	}
	s.want("riding true")
}

func (s *script) steer(x float64) {
	s.move(protocol.MoveRot, 0)
	s.client(s.placed(protocol.MoveVehicle, x))
}

func (s *script) teleportEntity(entity int32, x float64) {
	_, body := protocol.SplitPayload(sim.Teleport(s.v, protocol.Target{ID: entity, Pos: at(x)}))
	s.server(s.packet(protocol.EntityTeleport, append(body, 1)...))
}

func (s *script) removeBoat() {
	if s.v.Protocol == protocol.V1_17 {
		s.server(s.packet(protocol.RemoveEntities, boat))
	} else {
		s.server(s.packet(protocol.RemoveEntities, 2, 3, boat))
	}
}
