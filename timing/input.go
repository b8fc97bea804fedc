package timing

import "time"

// Cadence says which of its ticks a client reports.
type Cadence uint8

const (
	// EveryTick clients send one Move or Idle on each tick (1.8).
	EveryTick Cadence = iota
	// SilentCoarse clients say nothing until they have moved 0.03 blocks (1.9 to 1.18.1).
	SilentCoarse
	// SilentFine clients say nothing until they have moved 0.0002 blocks (1.18.2 to 1.21.1).
	SilentFine
	// TickEnds clients close each tick with a TickEnd (from 1.21.2). One that
	// sends none is treated as SilentFine.
	TickEnds
)

// Mode is a game mode, numbered as in the game's protocol.
type Mode uint8

// The game modes.
const (
	Survival Mode = iota
	Creative
	Adventure
	Spectator
)

// InputKind says what happened, and so which fields of an [Input] are read.
type InputKind uint8

const (
	// Joined begins a connection: Cadence, World, Mode. All activities are off,
	// and the position is unknown until a teleport is answered or a move is made.
	Joined InputKind = iota + 1
	// Left ends the connection. Step a CaughtUp first, if that is true, or a finish that is being held may be lost.
	Left

	// Move is a tick that reported a position: Pos, Ground, Yaw, Pitch.
	Move
	// Idle is a tick that reported only a rotation or the ground flag: Ground, Yaw, Pitch.
	Idle
	// TickEnd closes a tick, whether or not it had a Move or an Idle.
	TickEnd
	// VehicleMove is the position of the player's vehicle on the tick that the
	// Idle before it reported: Pos. Without such an Idle it is ignored.
	VehicleMove

	// Teleported says that the server sent a teleport: Pos, its target. Zones are
	// off until each one has had its TeleportAnswered.
	Teleported
	// TeleportAnswered is the client's reply, which is not a tick: Pos, absolute.
	TeleportAnswered
	// Pushed says that the server changed the player's velocity.
	Pushed
	// ProbeAnswered is the answer to a round-trip probe: Sent. The client must
	// have answered it in order with its ticks.
	ProbeAnswered

	// WorldChanged says that the player went to another world: World. It ends
	// their runs even if the name is the same, and forgets a WorldNamed. All
	// activities are off. A teleport follows.
	WorldChanged
	// Respawned says that the server made the player anew in the same world,
	// as after a death. All activities are off. A teleport follows. With Unsure
	// it may be another world that looks the same, so runs go on only from a
	// place that they have reached.
	Respawned
	// GameMode is a change of game mode: Mode.
	GameMode
	// ActivityChanged turns activities on or off: Activity, On. Turning Riding
	// on takes a Mount, and doing so again is a change of vehicle.
	ActivityChanged
	// TickRate is the server's new rate in ticks a second: Rate.
	TickRate
	// Translated says that a translator stands between the client and us, so
	// its packets may hide ticks. With On, the real client is known, and Cadence
	// says which of its ticks reach us. The caller leaves out the Idle ticks that
	// the translator makes up, and the probes that it answers by itself. It holds
	// until the next Joined or Translated.
	Translated

	// Wake lets time pass. Step one at [Player.Deadline], and now and then for
	// a player who is offline.
	Wake
	// Cancel voids the runs in progress. A finish that is being held stands.
	Cancel
	// AllowTeleport lets the runs in progress go on after the next teleport. A
	// finish that is being held does not take that teleport for a rejection.
	AllowTeleport
	// WorldNamed gives the current world's real name, for clients that are told
	// only the dimension: World.
	WorldNamed
	// Fault says that a packet could not be read. It voids the runs in progress.
	Fault

	// CaughtUp says that all that the server sent before the input's time has
	// been stepped. See [Player.WantsCatchUp].
	CaughtUp
	// GiveUp resets the run on a course, or with no ID all runs: Course. A finish
	// that is being held stands.
	GiveUp
	// OwnTeleport announces a teleport that the caller is about to ask for: Pos,
	// Course, and On if it leads to another world. A run goes on if
	// [View.Reached] is true of the target, whatever its course says of teleports.
	// The run on Course is reset if it has never been there, and any other run waits.
	OwnTeleport
	// Carried is the server's word on a vehicle that the player rides and does
	// not steer: Pos is its step, or with On its position. It is not a tick.
	Carried
	// Paused with On keeps runs from starting or resuming, until a Paused without
	// it or the next Joined. The runs in progress go on.
	Paused

	// WorldAsked says that the world may be another that looks the same, and that the server
	// is being asked. Runs go on in any such world, and a finish waits for up to [WorldWait].
	// If no answer comes, they rank only with On. Step it right after a Joined, Respawned or WorldChanged.
	WorldAsked
	// WorldAnswered is the server's answer: World. It ends what was run in the wrong world. So does a WorldNamed.
	WorldAnswered
	// WorldUnanswered says that the server cannot say just now, so a finish that would rank anyway need not wait.
	WorldUnanswered

	// Resume replaces the run on a course by an untimed one, which waits until the
	// player is at the foothold's way back, and ends in a [Cleared]: Course, Foothold.
	Resume
	// Died with On makes the run on a course wait, with its clock going, so that the respawn does not
	// end it: Course. No run starts or resumes until that respawn, or a Died without On.
	Died
)

// Input is something that a player or the server did. Its Kind names the
// fields that matter.
type Input struct {
	Kind     InputKind
	Ground   bool
	On       bool
	Unsure   bool
	Activity Activity
	Cadence  Cadence
	Mode     Mode
	Mount    Mount // MountOther if zero
	Pos      Vec
	Yaw      float32 // in degrees; the latest facing, even if this tick did not report it
	Pitch    float32
	Rate     float64
	World    string // Overworld if empty
	Course   string // an ID
	Foothold *Foothold
	Sent     time.Time // when the probe was written to the client
}
