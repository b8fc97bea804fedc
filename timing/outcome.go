package timing

import (
	"strconv"
	"time"
)

// OutcomeKind says what became of a run.
type OutcomeKind uint8

const (
	// Started is a new run.
	Started OutcomeKind = iota + 1
	// Split is a checkpoint reached: Checkpoint, Reached, Time, Splits.
	Split
	// Finished is a confirmed finish: Time, At, Disputed, Result.
	Finished
	// Voided is a run lost, which the player should hear of: Reason.
	Voided
	// Reset is a run that ended and needs no message, because the player gave it
	// up or it was never under way: Reason.
	Reset
	// Waiting is a run whose player came back somewhere else. Its clock goes on
	// and its zones are off until they are where they have been since their latest checkpoint.
	Waiting
	// Resumed is a run that goes on after its player was offline: Time.
	Resumed
	// Fell is a fall below the course, within its reach, or into its FallZones. The clock goes on,
	// and the run's zones are off until a teleport that it outlasts, or until the
	// runner walks into their latest checkpoint.
	Fell
	// Missed is the finish touched with a checkpoint missing: Checkpoint, the first such.
	Missed
	// Cleared is a confirmed finish of an untimed run: At.
	Cleared
)

// String gives the kind's name in lower case.
func (k OutcomeKind) String() string {
	return name(k, []string{"none", "started", "split", "finished", "voided", "reset", "waiting", "resumed", "fell", "missed", "cleared"})
}

// Outcome is a change in one run. Its Kind names the fields that matter,
// beyond Course and the place.
type Outcome struct {
	Kind   OutcomeKind
	Course string // the course's ID
	World  string // where the player was
	Place  Vec

	// Underway says that the run got somewhere: a block nearer to its first
	// checkpoint or, without one, its finish. A fall counts too.
	Underway bool
	// LastStood is where the runner last stood or rode on this run, such as the take-off before a fall.
	LastStood Vec
	// Untimed says that the run began with a [Resume]. Time is then always 0.
	Untimed bool

	Time       time.Duration
	At         time.Time // when the move onto the finish was seen, by the clock of the inputs
	Checkpoint int       // an index into the course's Checkpoints
	Reached    int       // how many checkpoints the run has now
	Reason     Reason
	Splits     []time.Duration // so far, one for each of the course's Checkpoints; -1 for those not reached
	Disputed   []int           // the checkpoints whose splits may be of moves that the server rejected; a saved run forgets them
	Result     *Result         // the caller may keep it
}

// Result is a finished run.
type Result struct {
	Time      time.Duration   // Ticks × Tick
	AtMost    time.Duration   // the longest that the run can truly have been, on any link; zero if an old trace cannot tell
	Ticks     int             // from tick 0 to the first tick on the finish
	Counted   int             // the ticks that the client's packets prove
	Method    Method          // how the others were known
	WallClock time.Duration   // what a stopwatch beside us would have said
	Splits    []time.Duration // one for each of the course's Checkpoints, in that order
	Falls     int             // how many Fell outcomes the run had
	Revision  string          // of the course
	Trace     []byte          // for Replay
}

// Method says how a time was known.
type Method uint8

const (
	// Counted times are exact: the client's packets prove every tick.
	Counted Method = iota
	// Estimated times include ticks in which the client may have been silent.
	Estimated
	// ByClock times were set, at least in part, by our clock: the client ran
	// slow, left ticks out or was offline.
	ByClock
)

// String gives "counted", "estimated" or "clock". These names never change.
func (m Method) String() string { return name(m, []string{"counted", "estimated", "clock"}) }

// Reason says why a run ended without a finish.
type Reason uint8

// The reasons. Later releases may add more.
const (
	ReasonRestarted     Reason = iota + 1 // went back into the start
	ReasonSentToStart                     // teleported into the start
	ReasonTeleport                        // a teleport that the course does not allow
	ReasonGameMode                        // creative or spectator mode
	ReasonWorldChange                     // left the course's world
	ReasonLongStep                        // over 10 blocks in one tick
	ReasonBadPosition                     // a coordinate that is not finite, or far outside any world
	ReasonFlight                          // forbidden by the course
	ReasonGliding                         // forbidden by the course
	ReasonRiding                          // forbidden by the course
	ReasonEffects                         // forbidden by the course
	ReasonWalking                         // forbidden by the course
	ReasonCancelled                       // a Cancel input
	ReasonExpired                         // offline or waiting for too long
	ReasonTooLong                         // over 24 hours, or some 500 km of new ground
	ReasonTooManyRuns                     // the oldest of more than 16 runs at once
	ReasonCourseChanged                   // the course was changed or removed
	ReasonClockWentBack                   // the system clock went back while the run was saved
	ReasonFault                           // a Fault input
	ReasonMount                           // not one of the course's Mounts
	ReasonWorldUnknown                    // the server could not say which world the player had moved to
	ReasonLeftCourse                      // went under the fall line away from the course
)

// String gives a name in snake_case, such as "world_change". These names never change.
func (r Reason) String() string {
	return name(r, []string{
		"none", "restarted", "sent_to_start", "teleport", "game_mode", "world_change", "long_step",
		"bad_position", "flight", "gliding", "riding", "effects", "walking", "cancelled", "expired",
		"too_long", "too_many_runs", "course_changed", "clock_went_back", "fault", "mount", "world_unknown", "left_course",
	})
}

func name[T ~uint8](value T, names []string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return strconv.Itoa(int(value))
}

// Progress is a run that has not ended yet.
type Progress struct {
	Course    string
	Elapsed   time.Duration // as far as the client's packets show
	Reached   int           // checkpoints so far
	Waiting   bool          // the player is offline, or not yet back on the course
	Finishing bool          // the finish is touched and being held; Elapsed has stopped
	Fallen    bool          // see Fell
	Untimed   bool          // it began with a Resume, so Elapsed is 0

	// Current is set for the run that the player is most likely on: the one whose start
	// or checkpoint they passed last. Runs that share that zone all have it.
	Current bool
	// Checkpoint is the index of the latest one, if Reached is not 0.
	Checkpoint int
	// Back is where the runner last stood in that checkpoint, or else in the start.
	// For a zone that they passed in the air, it is a place on their way there.
	Back Spot
}
