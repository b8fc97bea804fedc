package timing

// runState is where a run is in its life. It begins as stateRunning, and every
// other state leads back to that or on to stateEnded.
type runState uint8

const (
	// stateRunning is a run that the player is on.
	stateRunning runState = iota
	// stateWaiting is a run whose player is offline, has come back somewhere else, or was taken
	// away by a teleport of ours. Its clock goes on, and it resumes where goesOnAt allows.
	stateWaiting
	// stateFinishing is a run that has touched the finish, and is held while the
	// server may still reject that move. Only now does it have a hold.
	stateFinishing
	// stateEnded is a run that was finished, voided or reset. It is dropped when the call returns.
	stateEnded
)

// fallState says whether the runner is off the course after a fall. It is no runState, since it
// lasts through a wait: leaving the game must not undo a fall. The numbers are stored in saved runs.
type fallState uint8

const (
	// notFallen is a runner whose moves count.
	notFallen fallState = iota
	// fallen is a runner whose moves reach nothing, so that the way below the course is
	// no shortcut. It lasts until they are teleported up, or walk back to where they were in their latest checkpoint.
	fallen
)

// checkpointState says whether we may teleport a runner to their latest checkpoint.
// It belongs to that checkpoint, and lasts through falls and waits. The numbers are stored in saved runs.
type checkpointState uint8

const (
	// checkpointTrusted is one that the server let the runner reach.
	checkpointTrusted checkpointState = iota
	// checkpointDisputed is one that the server teleported them away from at once, so it
	// may have rejected the moves that led there. It lasts until they touch it again.
	checkpointDisputed
	// checkpointOwed is one that they passed in the air, and have been put back before. The next
	// zone does not count until they touch it again, or the way out of it would be skipped.
	checkpointOwed
)

// backState says what is known of the ground under a run's way back. The numbers are stored in saved runs.
type backState uint8

const (
	// backFirm is a place where the runner stood or rode.
	backFirm backState = iota
	// backInAir is where they touched a checkpoint while falling, swimming, climbing or gliding.
	backInAir
	// backOnTrial is such a place that they were sent to, and they have not stood since.
	// If they fall now, the way back becomes their take-off.
	backOnTrial
)

// waits reports whether the run goes on without its player.
func (r *run) waits() bool { return r.state == stateWaiting }

// unfinished reports whether the run has yet to end or to touch the finish.
func (r *run) unfinished() bool { return r.state == stateRunning || r.waits() }

// zonesOn reports whether the player's moves reach ground, checkpoints and the finish.
func (r *run) zonesOn() bool {
	return r.state == stateRunning && r.fall == notFallen && !r.unseated && r.explainBy == 0
}
