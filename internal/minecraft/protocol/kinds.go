package protocol

import "slices"

// Kind names a packet that the sidecar reads or writes, whatever its id in a
// given version. Its row in versions_table.go has its direction and its ids.
type Kind uint8

// The kinds. Only the table says which way each one goes.
const (
	// Other is every packet that the sidecar only relays.
	Other Kind = iota

	// From the client, in play.
	AcceptTeleport
	MovePos
	MovePosRot
	MoveRot
	MoveStatus
	MoveVehicle
	TickEnd
	PlayerInput // only from 1.21.2, where it tells of the keys held
	PlayerLoaded
	UseItem  // from 1.9
	UseBlock // on 1.8 also the use of an item
	HoldSlot
	CloseContainer
	PlayerCommand
	ClientAbilities
	ProbeAnswer // a transaction before 1.17, then a pong
	Settings
	PluginMessage
	Command       // any typed line before 1.19, then the chat command
	SignedCommand // from 1.20.5; ViaBackwards sends every command so, signed or not
	ChatAcknowledgement
	ChatSessionUpdate
	TabRequest // only before 1.13
	Interact   // also an attack before 26.1
	Attack
	PickEntity
	SpectateEntity
	QueryEntity
	AcknowledgeConfiguration

	// From the server, in play.
	BundleDelimiter
	JoinGame
	Respawn
	Teleport
	Rotate
	VehicleTeleport
	EntityTeleport // only from 1.21.2, where the client may answer it
	Explosion
	Abilities
	Health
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
	Transfer
	StartConfiguration
	PlayCompression // only 1.8

	// From the client, in configuration.
	ConfigurationSettings
	ConfigurationPluginMessage
	AcknowledgeFinish

	// From the server, in configuration.
	ConfigurationDisconnect
	ConfigurationServerMessage // a plugin message
	FinishConfiguration

	// From the server, in play, but so frequent or large that only their first bytes are read.
	Velocity
	ServerPluginMessage
	Chunk
	ChunkBulk // only 1.8

	// From the server, in play, but so frequent that they are read only while the player rides.
	EntityStep
	EntityStepAndTurn
	EntityPosition
	MinecartPath // only from 1.21.2

	// To the client, in play. We only write these, so the server's own are Other.
	moveEntity
	setEntityData
	particles
	namedSound
	setTitle
	setSubtitle
	setTitleTimes

	kindCount
)

// direction is the state of the protocol that a packet belongs to, and which way it goes.
type direction uint8

const (
	playServerbound direction = iota
	playClientbound
	configurationServerbound
	configurationClientbound
	directionCount
)

// reading is how much of a packet the relay shows us.
type reading uint8

const (
	readWhole       reading = iota
	readHead                // see [Version.Peeked]
	readWhileRiding         // see [Version.EntityMove]
	readNever               // we only write it
	readingCount
)

// packet is a Kind's row of the table.
type packet struct {
	direction direction
	reading   reading
	ids       []idChange // oldest first
}

// idChange is a packet's id from a protocol on, or -1 if it is gone or no longer matters.
type idChange struct{ from, id int32 }

func (p packet) id(protocol int32) int32 {
	for _, change := range slices.Backward(p.ids) {
		if change.from <= protocol {
			return change.id
		}
	}
	return -1
}
