package protocol

import "slices"

//go:generate node versions_generate.js

// Kind names a packet that the sidecar reads or writes, whatever its id in a
// given version. Each Kind belongs to one state and one direction.
type Kind uint8

// Other is every packet that the sidecar only relays.
const Other Kind = 0

// From the client, in play.
const (
	AcceptTeleport Kind = iota + 1
	MovePos
	MovePosRot
	MoveRot
	MoveStatus
	MoveVehicle
	TickEnd
	PlayerLoaded
	UseItem // only 1.17 to 1.20.6, where a move that is no tick comes before it
	PlayerCommand
	ClientAbilities
	ProbeAnswer // a transaction before 1.17, then a pong
	Settings
	PluginMessage
	Command // any typed line before 1.19, then the chat command
	ChatAcknowledgement
	ChatSessionUpdate
	TabRequest // only before 1.13
	Interact   // also an attack before 26.1
	Attack
	PickEntity
	SpectateEntity
	QueryEntity
	AcknowledgeConfiguration
)

// From the server, in play.
const (
	BundleDelimiter Kind = iota + AcknowledgeConfiguration + 1
	JoinGame
	Respawn
	Teleport
	Rotate
	VehicleTeleport
	EntityTeleport // only from 1.21.2, where the client may answer it
	Explosion
	Abilities
	GameEvent
	AttachEntity // only 1.8, where it tells of riding
	Passengers
	SpawnEntity
	SpawnMob // only before 1.19
	RemoveEntities
	EntityData // only from 1.9, where it tells of gliding
	AddEffect
	RemoveEffect
	TickRate
	Probe      // a transaction before 1.17, then a ping
	SystemChat // any chat before 1.19
	ActionBar
	TabReply // only before 1.13
	CommandTree
	Disconnect
	StartConfiguration
	PlayCompression // only 1.8
)

// From the client, in configuration.
const (
	ConfigurationSettings Kind = iota + PlayCompression + 1
	ConfigurationPluginMessage
	AcknowledgeFinish
)

// From the server, in configuration.
const (
	ConfigurationDisconnect Kind = iota + AcknowledgeFinish + 1
	FinishConfiguration
)

// From the server, in play, but so frequent or large that only their first bytes are read.
// [Version.Peeked] names them.
const (
	Velocity Kind = iota + FinishConfiguration + 1
	Chunk
	ChunkBulk // only 1.8
)

// From the server, in play, but so frequent that they are read only while the
// player rides. [Version.EntityMove] names them.
const (
	EntityStep Kind = iota + ChunkBulk + 1
	EntityStepAndTurn
	EntityPosition
	MinecartPath // only from 1.21.2
)

// To the client, in play. We only write these, so the server's own are Other.
const (
	moveEntity Kind = iota + MinecartPath + 1
	setEntityData
	particles
	namedSound
	setTitle
	setSubtitle
	setTitleTimes

	kindCount
)

// The protocol numbers at which something that we read or write changed.
const (
	V1_8    = 47
	V1_9    = 107
	V1_9_1  = 108
	V1_10   = 210
	V1_11   = 315
	V1_12   = 335
	V1_13   = 393
	V1_14   = 477
	V1_15   = 573
	V1_16   = 735
	V1_16_2 = 751
	V1_17   = 755
	V1_18_2 = 758
	V1_19   = 759
	V1_19_1 = 760
	V1_19_3 = 761
	V1_19_4 = 762
	V1_20_2 = 764
	V1_20_3 = 765
	V1_20_5 = 766
	V1_21   = 767
	V1_21_2 = 768
	V1_21_4 = 769
	V1_21_5 = 770
	V1_21_6 = 771
	V1_21_9 = 773
	V26_1   = 775
	V26_2   = 776
	V26_3   = 777
)

// Version is one protocol: the releases that speak it and its packet ids.
type Version struct {
	Protocol int32
	// Name is the latest release that speaks this protocol, such as "1.20.4".
	Name string
	// First is the earliest, such as "1.20.3".
	First string

	ids [kindCount]int32
	registry

	serverbound, clientbound, peeked, entityMoves      kindsByID
	configurationServerbound, configurationClientbound kindsByID
}

// registry holds the numbers that a version gives to the things that we show.
type registry struct{ armorStand, dust int32 }

type packetID struct {
	kind Kind
	id   uint8
}

type kindsByID [256]Kind

func (k *kindsByID) get(id int32) Kind {
	if id < 0 || int(id) >= len(k) {
		return Other
	}
	return k[id]
}

func newVersion(protocol int32, first, latest string, numbers registry, packets []packetID) *Version {
	v := &Version{Protocol: protocol, Name: latest, First: first, registry: numbers}
	for kind := range v.ids {
		v.ids[kind] = -1
	}
	for _, p := range packets {
		v.ids[p.kind] = int32(p.id)
		switch {
		case p.kind <= AcknowledgeConfiguration:
			v.serverbound[p.id] = p.kind
		case p.kind <= PlayCompression:
			v.clientbound[p.id] = p.kind
		case p.kind <= AcknowledgeFinish:
			v.configurationServerbound[p.id] = p.kind
		case p.kind <= FinishConfiguration:
			v.configurationClientbound[p.id] = p.kind
		case p.kind <= ChunkBulk:
			v.peeked[p.id] = p.kind
		case p.kind <= MinecartPath:
			v.entityMoves[p.id] = p.kind
		}
	}
	return v
}

// Lookup finds a released protocol. Snapshots are not in the table.
func Lookup(protocol int32) (*Version, bool) {
	i := slices.IndexFunc(versions, func(v *Version) bool { return v.Protocol == protocol })
	if i < 0 {
		return nil, false
	}
	return versions[i], true
}

// Versions lists the table, oldest first.
func Versions() []*Version { return slices.Clone(versions) }

// Serverbound names a packet that a client sends in play.
func (v *Version) Serverbound(id int32) Kind { return v.serverbound.get(id) }

// Clientbound names a packet that a server sends in play.
func (v *Version) Clientbound(id int32) Kind { return v.clientbound.get(id) }

// Peeked names a packet that a server sends in play, and of which only the
// first [PeekedSize] bytes matter. To Clientbound it is Other.
func (v *Version) Peeked(id int32) Kind { return v.peeked.get(id) }

// EntityMove names a packet that a server sends in play to move an entity. To Clientbound it is Other.
func (v *Version) EntityMove(id int32) Kind { return v.entityMoves.get(id) }

// ConfigurationServerbound names a packet that a client sends in configuration.
func (v *Version) ConfigurationServerbound(id int32) Kind { return v.configurationServerbound.get(id) }

// ConfigurationClientbound names a packet that a server sends in configuration.
func (v *Version) ConfigurationClientbound(id int32) Kind { return v.configurationClientbound.get(id) }

// ID is the packet's id, or -1 if this version has no such packet.
func (v *Version) ID(kind Kind) int32 { return v.ids[kind] }

// Has reports whether this version has the packet.
func (v *Version) Has(kind Kind) bool { return v.ids[kind] >= 0 }

// AppendID starts a payload. The version must have the packet.
func (v *Version) AppendID(dst []byte, kind Kind) []byte { return AppendVarInt(dst, v.ids[kind]) }
