package session

import (
	"context"
	"slices"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/records"
	"tasidecar/internal/records/recorder"
	"tasidecar/timing"
)

// Feature is something that players see or type, beside being timed. Every
// field is optional.
//
// Its verbs, and the hooks that get a Session, run on the relay with the player's lock held, so they must
// never wait: see [Session.Background]. A panic in one switches that feature's hooks off for that
// connection, and costs nothing else. A feature is given nothing that waits for a player's lock, so it cannot deadlock.
type Feature struct {
	Verbs []Verb

	// Arrived and Left enclose the time for which a connection is the one being
	// timed. A switch of server behind a proxy is a Left and an Arrived.
	Arrived, Left func(s *Session, at time.Time)
	// Input follows each input that the timer has taken, after its outcomes.
	Input func(s *Session, at time.Time, in timing.Input)
	// Outcome is a change in one of the player's runs.
	Outcome func(s *Session, at time.Time, o timing.Outcome)
	// Travelled is news from [Session.Travel].
	Travelled func(s *Session, what Travel, c *course.Course)
	// Receipt is the store's news of the player's own finish, which comes without its trace.
	Receipt func(s *Session, f records.Finish, r recorder.Receipt)
	// FromServer shows a packet that has a Kind, before the client gets it.
	FromServer func(s *Session, at time.Time, kind protocol.Kind, body []byte)
	// FromClient shows a packet that has a Kind and is not about our command. It can keep it from the server and from the later features.
	FromClient func(s *Session, at time.Time, kind protocol.Kind, body []byte) (drop bool)
	// SettingsChanged follows a reload, a scan or an edit of a course.
	SettingsChanged func(s *Session, at time.Time)
	// Failed follows a panic in another of the feature's hooks, to take away what it shows.
	Failed func(s *Session)

	// Interval says how often Update is wanted just now, or 0 for not at all. It is
	// asked before each write, and after each command, outcome and input other than a tick.
	Interval func(s *Session, at time.Time) time.Duration
	// Update runs just before a write to the client, which carries what it queues.
	Update func(s *Session, at time.Time)

	// The rest are about all the players, and run with no lock held.

	// Saved is told of each finish on this sidecar once it is in the records. It must not wait.
	Saved func(records.Finish, records.Placing)
	// Refresh runs twice a second on a goroutine of the feature's own, and may wait. It gets the head of
	// the change log, which differs from the last one if any process has changed the records.
	Refresh func(ctx context.Context, head records.Head) Round
	// Run is any other work that lasts until ctx ends.
	Run func(ctx context.Context)
}

// Travel is what a player has done on a course, beside running it.
type Travel uint8

const (
	// Entered begins a stay: they have joined or resumed it, or are there again on a new connection.
	Entered Travel = iota + 1
	// Returned is a teleport back to its start or to a checkpoint.
	Returned
	// Exited is leaving it, by a command or on foot.
	Exited
)

// Travel tells the features of it.
func (s *Session) Travel(what Travel, c *course.Course) {
	s.notify(func(f *Feature) {
		if f.Travelled != nil {
			f.Travelled(s, what, c)
		}
	})
}

// Round is the rest of a Refresh that needs the players' locks. The zero value does nothing.
type Round struct {
	// Gather runs for each player in the game, with their lock held.
	Gather func(s *Session)
	// Query runs with no lock held, so it may wait. show, unless it is nil, then runs as Gather did.
	Query func() (show func(s *Session))
}

// notify calls a hook of each feature.
func (s *Session) notify(call func(*Feature)) {
	s.notifyFrom(0, func(i int) { call(s.features[i]) })
}

// notifyFrom has one guard for all the features, since it runs several times for each move.
func (s *Session) notifyFrom(i int, call func(index int)) {
	defer func() {
		if cause := recover(); cause != nil {
			s.player.logPanic(cause)
			s.switchOff(i)
			s.notifyFrom(i+1, call)
		}
	}()
	for ; i < len(s.features); i++ {
		call(i)
	}
}

func (s *Session) switchOff(index int) {
	defer s.player.recoverPanic()
	broken := s.features[index]
	s.features = slices.Clone(s.features)
	if s.features[index] = new(Feature); broken.Failed != nil {
		broken.Failed(s)
	}
}

// State gives a feature's own state for one connection, which starts as the zero T.
func State[T any](s *Session) *T {
	for _, state := range s.states {
		if own, ok := state.(*T); ok {
			return own
		}
	}
	own := new(T)
	s.states = append(s.states, own)
	return own
}
