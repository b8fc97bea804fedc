package protocol

import (
	"slices"
	"testing"
)

// lookUpFor does not ask the table, so that a wrong row there shows.
func lookUpFor(v *Version, kind Kind) func(int32) Kind {
	switch kind {
	case AcceptTeleport, MovePos, MovePosRot, MoveRot, MoveStatus, MoveVehicle, TickEnd, PlayerInput, PlayerLoaded, UseItem, PlayerCommand,
		UseBlock, HoldSlot, CloseContainer,
		ClientAbilities, ProbeAnswer, Settings, PluginMessage, Command, SignedCommand, ChatAcknowledgement, ChatSessionUpdate, TabRequest,
		Interact, Attack, PickEntity, SpectateEntity, QueryEntity, AcknowledgeConfiguration:
		return v.Serverbound
	case ConfigurationSettings, ConfigurationPluginMessage, AcknowledgeFinish:
		return v.ConfigurationServerbound
	case ConfigurationDisconnect, ConfigurationServerMessage, FinishConfiguration:
		return v.ConfigurationClientbound
	case Velocity, ServerPluginMessage, Chunk, ChunkBulk:
		return v.Peeked
	case EntityStep, EntityStepAndTurn, EntityPosition, MinecartPath:
		return v.EntityMove
	}
	return v.Clientbound
}

func TestEveryVersionHasWhatItsEraNeeds(t *testing.T) {
	const last, v26_1 = 1 << 30, 775
	onlyWritten := []Kind{moveEntity, setEntityData, particles, namedSound, setTitle, setSubtitle, setTitleTimes}
	eras := map[Kind][2]int32{
		AcceptTeleport: {V1_9, last}, MoveVehicle: {V1_9, last}, VehicleTeleport: {V1_9, last},
		Passengers: {V1_9, last}, EntityData: {V1_9, last}, AttachEntity: {V1_8, V1_8}, PlayCompression: {V1_8, V1_8},
		TabRequest: {V1_8, V1_13 - 1}, TabReply: {V1_8, V1_13 - 1}, CommandTree: {V1_13, last},
		ActionBar: {V1_17, last}, UseItem: {V1_9, last},
		ChatAcknowledgement: {V1_19_1, last}, ChatSessionUpdate: {V1_19_3, last}, BundleDelimiter: {V1_19_4, last},
		StartConfiguration: {V1_20_2, last}, AcknowledgeConfiguration: {V1_20_2, last}, TickRate: {V1_20_3, last},
		TickEnd: {V1_21_2, last}, Rotate: {V1_21_2, last}, EntityTeleport: {V1_21_2, last}, PlayerLoaded: {V1_21_4, last},
		Attack: {v26_1, last}, SpectateEntity: {v26_1, last}, PickEntity: {V1_21_4, last}, QueryEntity: {V1_13, last}, ChunkBulk: {V1_8, V1_8},
		SpawnMob: {V1_8, V1_18_2}, MinecartPath: {V1_21_2, last}, Transfer: {V1_20_5, last}, SignedCommand: {V1_20_5, last}, PlayerInput: {V1_21_2, last},
	}
	for _, v := range Versions() {
		for kind := Other + 1; kind < kindCount; kind++ {
			era, limited := eras[kind]
			if slices.Contains(onlyWritten, kind) {
				if !v.Has(kind) {
					t.Errorf("%s: kind %d cannot be written", v.Name, kind)
				}
				continue
			}
			if d := packets[kind].direction; d == configurationServerbound || d == configurationClientbound {
				era, limited = [2]int32{V1_20_2, last}, true
			}
			lookUp := lookUpFor(v, kind)
			if want := !limited || v.Protocol >= era[0] && v.Protocol <= era[1]; v.Has(kind) != want {
				t.Errorf("%s: Has(%d) = %t", v.Name, kind, !want)
			}
			if v.Has(kind) && lookUp(v.ID(kind)) != kind {
				t.Errorf("%s: kind %d shares its id with kind %d", v.Name, kind, lookUp(v.ID(kind)))
			}
			if lookUp(-1) != Other || lookUp(256+v.ID(kind)+1) != Other {
				t.Errorf("%s: an id out of range has a kind", v.Name)
			}
		}
	}
}

// The ids are counted from the game's own list, which minecraft-data lacks.
func TestIDsOf26_3(t *testing.T) {
	v, _ := Lookup(V26_3)
	for kind, want := range map[Kind]int32{
		MovePos: 0x1E, PlayerCommand: 0x2A, ProbeAnswer: 0x2D, Explosion: 0x24, GameEvent: 0x27, JoinGame: 0x32,
		Probe: 0x3E, Teleport: 0x49, RemoveEffect: 0x4F, Respawn: 0x54, ActionBar: 0x59, EntityData: 0x65,
		Velocity: 0x67, Passengers: 0x6D, StartConfiguration: 0x78, SystemChat: 0x7C, EntityTeleport: 0x80,
		TickRate: 0x82, AddEffect: 0x87, ConfigurationDisconnect: 0x02, FinishConfiguration: 0x03,
		SpawnEntity: 0x01, Chunk: 0x2E, particles: 0x30, setSubtitle: 0x72, setTitle: 0x74, setTitleTimes: 0x75, namedSound: 0x77,
	} {
		if got := v.ID(kind); got != want {
			t.Errorf("kind %d has the id %#x, not %#x", kind, got, want)
		}
	}
}

func TestPacketsThatWeOnlyWriteAreNotRead(t *testing.T) {
	for _, v := range Versions() {
		for _, kind := range []Kind{particles, namedSound, setTitle, setSubtitle, setTitleTimes, Chunk} {
			if v.Clientbound(v.ID(kind)) != Other {
				t.Errorf("%s: the relay would inflate kind %d", v.Name, kind)
			}
		}
	}
}

func TestLookupKnowsOnlyReleases(t *testing.T) {
	for number, want := range map[int32]string{47: "1.8.9", 108: "1.9.1", 340: "1.12.2", 485: "1.14.2", 765: "1.20.4", 776: "26.2"} {
		if v, ok := Lookup(number); !ok || v.Name != want {
			t.Errorf("Lookup(%d) does not give %s", number, want)
		}
	}
	for _, number := range []int32{-1, 5, 48, 752, 1<<30 + 1} {
		if _, ok := Lookup(number); ok {
			t.Errorf("Lookup(%d) found a version", number)
		}
	}
}
