package movement_test

import (
	"testing"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/session/movement"
	"tasidecar/internal/sim"
	"tasidecar/timing"
)

// riderScript is a client whose server spawns entities and seats the player on them.
type riderScript struct {
	*script
	mounted []timing.Mount
}

func newRiderScript(t *testing.T, v *protocol.Version) *riderScript {
	s := &riderScript{script: newScript(t, v)}
	s.Reader = movement.NewReader(v, func(_ time.Time, in timing.Input) {
		if in.Kind == timing.ActivityChanged && in.On {
			s.mounted = append(s.mounted, in.Mount)
		}
	})
	s.server(sim.JoinGame(v, self, timing.Overworld, timing.Survival))
	return s
}

func (s *riderScript) spawn(entity byte, entityType int32, mob bool) {
	kind := protocol.SpawnEntity
	if mob && s.v.Has(protocol.SpawnMob) {
		kind = protocol.SpawnMob
	}
	packet := s.packet(kind, entity)
	if s.v.Protocol >= protocol.V1_9 {
		packet = append(packet, make([]byte, 16)...)
	}
	s.server(append(protocol.AppendVarInt(packet, entityType), make([]byte, 40)...))
}

func (s *riderScript) wantSeatedOn(entity byte, want timing.Mount) {
	s.Helper()
	s.mounted = nil
	if s.v.Has(protocol.Passengers) {
		s.server(s.packet(protocol.Passengers, entity, 1, self))
	} else {
		s.server(s.packet(protocol.AttachEntity, 0, 0, 0, self, 0, 0, 0, entity, 0))
	}
	if len(s.mounted) != 1 || s.mounted[0] != want {
		s.Errorf("%s: got the mounts %v, want %v", s.v.Name, s.mounted, want)
	}
}

// The numbers are from ViaVersion's mappings and the game's list, not from our table's source.
func TestTheKindOfAMountIsKnown(t *testing.T) {
	for _, c := range []struct{ protocol, boat, minecart, horse, other int32 }{
		{protocol.V1_8, 1, 10, 100, 92},
		{340, 1, 10, 100, 92},
		{protocol.V26_2, 89, 85, 66, 30},
		{protocol.V26_3, 90, 86, 67, 33},
	} {
		v, _ := protocol.Lookup(c.protocol)
		s := newRiderScript(t, v)
		s.spawn(boat, c.boat, false)
		s.spawn(20, c.minecart, false)
		s.spawn(21, c.horse, true)
		s.spawn(22, c.other, true)
		s.wantSeatedOn(boat, timing.MountBoat)
		s.wantSeatedOn(20, timing.MountMinecart)
		s.wantSeatedOn(21, timing.MountHorse)
		s.wantSeatedOn(22, 0)

		s.removeBoat()
		s.wantSeatedOn(boat, 0)
		s.server(sim.Respawn(v, "minecraft:the_end", timing.Survival))
		s.wantSeatedOn(21, 0)
	}
}

func TestEveryVersionHasBoatsMinecartsHorsesAndPigs(t *testing.T) {
	for _, v := range protocol.Versions() {
		s := newRiderScript(t, v)
		var seen timing.Mount
		for entityType := range int32(200) {
			for i, mob := range []bool{false, true} {
				s.spawn(byte(20+i), entityType, mob)
				if v.Has(protocol.Passengers) {
					s.server(s.packet(protocol.Passengers, byte(20+i), 1, self))
				} else {
					s.server(s.packet(protocol.AttachEntity, 0, 0, 0, self, 0, 0, 0, byte(20+i), 0))
				}
				seen |= s.mounted[len(s.mounted)-1]
			}
		}
		if want := timing.MountBoat | timing.MountMinecart | timing.MountHorse | timing.MountPig; seen&want != want {
			t.Errorf("%s has the mounts %b", v.Name, seen)
		}
	}
}
