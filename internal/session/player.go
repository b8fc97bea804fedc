package session

import (
	"fmt"
	"log/slog"
	"math"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"tasidecar/timing"
)

// player is what outlasts a connection.
type player struct {
	roster      *Roster
	id          uuid.UUID
	connections int // guarded by Roster.mu

	// mu guards the rest, and the player's sessions.
	mu    sync.Mutex
	name  string
	timer *timing.Player
	// applied is the settings that the timer has.
	applied *Settings
	// session is the connection that is being timed, or nil while offline.
	session *Session
	// inWorld holds every connection that has reached the world, oldest first.
	inWorld []*Session
	// missed holds the runs that ended while the player was offline.
	missed []LostRun
	// worldNamed is set once a script has named a world for this player. It
	// stays set, so that a run in such a world can wait while they are elsewhere.
	worldNamed bool
	// undecided is what the recorder has been told of a finish that is being held.
	undecided time.Time
	aids      aidLog
	progress  []timing.Progress // reused by runs
}

// LostRun is a run that ended while its player was offline.
type LostRun struct {
	Course string    `json:"course"`
	Reason string    `json:"reason"`
	At     time.Time `json:"at"`
}

func newPlayer(r *Roster, id uuid.UUID) *player {
	p := &player{roster: r, id: id, timer: timing.NewPlayer(nil)}
	p.applySettings(time.Now())
	return p
}

func (p *player) settings() *Settings { return p.roster.options.Settings() }

// locked is for work outside the proxy's calls, which has no guard of its own:
// a panic here must not end everyone's connection.
func (p *player) locked(work func()) {
	defer p.recoverPanic()
	p.mu.Lock()
	defer p.mu.Unlock()
	work()
}

func (p *player) recoverPanic() {
	if cause := recover(); cause != nil {
		p.logPanic(cause)
	}
}

func (p *player) logPanic(cause any) {
	slog.Error("internal fault; please report it", "player", p.id, "panic", cause, "stack", string(debug.Stack()))
}

// The methods below need p.mu.

func (p *player) applySettings(at time.Time) {
	settings := p.settings()
	p.applied = settings
	courses := settings.Catalog.Timing()
	if p.worldNamed {
		courses = settings.Catalog.ScriptTiming()
	}
	p.timer.OfflineExpiry, p.timer.InWorld = settings.Runs.OfflineExpiry, settings.Catalog.InWorld(p.worldNamed)
	p.react(at, p.timer.SetCourses(at, courses))
}

func (p *player) updateSettings(at time.Time) {
	if p.applied != p.settings() {
		p.applySettings(at)
	}
}

func (p *player) step(at time.Time, in timing.Input) {
	p.updateSettings(at)
	p.react(at, p.timer.Step(at, in))
	// Only now, so that the recorder never has neither the warning nor the finish.
	if crossed := p.timer.View().Undecided(); !crossed.Equal(p.undecided) {
		p.undecided = crossed
		p.roster.options.Recorder.Expect(p.id, crossed)
	}
	if in.Kind == timing.WorldNamed && !p.worldNamed {
		p.worldNamed = true
		p.applySettings(at)
	}
}

// runs gives the runs in progress, oldest first, until the next call.
func (p *player) runs(at time.Time) []timing.Progress {
	p.progress = p.timer.AppendRuns(p.progress[:0], at)
	return p.progress
}

func (p *player) react(at time.Time, outcomes []timing.Outcome) {
	// A feature may step the timer again, which reuses the slice.
	for _, outcome := range slices.Clone(outcomes) {
		switch outcome.Kind {
		case timing.Finished:
			p.record(outcome)
		case timing.Cleared:
			p.recordClear(outcome)
		case timing.Voided:
			p.logEnd(outcome)
			p.roster.options.Metrics.Voided(outcome.Reason.String())
			if p.session == nil {
				p.missed = append(p.missed, LostRun{outcome.Course, outcome.Reason.String(), at})
			}
		case timing.Reset:
			p.logEnd(outcome)
		}
		p.count(outcome)
		if p.session != nil {
			p.session.show(at, outcome)
		}
	}
}

// count keeps the figures of attempts and falls. The store counts the finishes.
func (p *player) count(outcome timing.Outcome) {
	recorder := p.roster.options.Recorder
	switch outcome.Kind {
	case timing.Voided, timing.Reset:
		if outcome.Underway {
			recorder.Unfinished(p.id, outcome.Course)
		}
	case timing.Fell:
		if c, at := p.settings().Catalog.ByID(outcome.Course), outcome.LastStood; c != nil {
			recorder.Fell(c.ID, c.Revision, [3]int{int(math.Floor(at.X)), int(math.Floor(at.Y)), int(math.Floor(at.Z))})
		}
	}
}

func (p *player) logEnd(outcome timing.Outcome) {
	place := fmt.Sprintf("%.1f %.1f %.1f", outcome.Place.X, outcome.Place.Y, outcome.Place.Z)
	slog.Info("run ended", "player", p.name, "course", outcome.Course, "reason", outcome.Reason, "world", outcome.World, "place", place)
}
