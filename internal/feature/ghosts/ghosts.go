// Package ghosts lets a runner race a stored run, or watch one.
package ghosts

import (
	"math"
	"slices"
	"sync"
	"time"
	"weak"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"tasidecar/internal/course/sections"
	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/records/recorder"
	"tasidecar/internal/session"
	"tasidecar/internal/session/scene"
	"tasidecar/timing"
)

const (
	// A ghost is hidden beyond hideBeyond blocks, where the client may have no chunk to
	// move it in, and shown again within showWithin.
	showWithin, hideBeyond = 56, 64
	// maxPing is the most of a round trip that the ghost runs ahead to make up for.
	maxPing = 500 * time.Millisecond
)

type ghosts struct {
	feature.Parts

	// mu guards paths. It is held while a trace is read, so that each is read once.
	mu sync.Mutex
	// paths holds, by the run's key, those that some runner still has.
	paths map[uuid.UUID]weak.Pointer[path]

	// ranking holds the runs that were seen to rank at head. Only refresh uses the two.
	ranking map[int64]bool
	head    records.Head
}

// runner is one connection's state.
type runner struct {
	// choice means nothing until known: the store has answered, or the player has chosen.
	choice string
	known  bool
	// commands counts the choices made on this connection.
	commands int

	// races has one for each run in progress, by course, unless the choice is off.
	races map[string]*race
	// latest keeps a path in memory between attempts.
	latest     *path
	lastCourse string
	// toldWhyNone holds why each course has no ghost, so that the player is told once.
	toldWhyNone map[string]i18n.Key

	// watching is nil unless /ta watch is playing. watches counts those commands.
	watching *watching
	watches  int

	lookingUp bool
	lookUps   *rate.Limiter
}

// race is a run in progress and its ghost. It is also the ghost's key in the scene.
type race struct {
	// answered is false while the store is yet to say which run to show.
	answered bool
	ghost
	visible bool

	label    text.Text
	language i18n.Language // of label
}

// ghost is a stored run. Its path is nil if there is none to show.
type ghost struct {
	run  int64
	name string
	cut  sections.Run
	path *path
}

// New gives the verb and the hooks.
func New(parts feature.Parts) session.Feature {
	g := &ghosts{Parts: parts, paths: map[uuid.UUID]weak.Pointer[path]{}}
	return session.Feature{
		Verbs: []session.Verb{{
			Name: "ghost", Help: "help_ghost", MaxWords: 1, Complete: session.Offer(ownBest, record, "off"), Run: g.choose,
		}, {
			Name: "watch", Help: "help_watch", MaxWords: session.AnyWords, Complete: session.Offer(ownBest, record, "off"), Run: g.watch,
		}},
		Arrived: func(s *session.Session, _ time.Time) { g.startLookUp(s) },
		Left:    func(s *session.Session, _ time.Time) { endAll(s) },
		Failed:  endAll,
		Input: func(s *session.Session, _ time.Time, in timing.Input) {
			if in.Kind == timing.WorldChanged || in.Kind == timing.Respawned {
				stopWatching(s)
			}
		},
		Outcome: func(s *session.Session, at time.Time, o timing.Outcome) {
			if o.Kind == timing.Started {
				session.State[runner](s).lastCourse = o.Course
				endRace(s, o.Course)
			}
			g.followRuns(s, at)
		},
		// On a lap, the next run has begun before the best that ended the last one is saved.
		Receipt: func(s *session.Session, f records.Finish, r recorder.Receipt) {
			if r.State == recorder.Saved && r.PersonalBest {
				endRace(s, f.Course)
				g.followRuns(s, time.Now())
			}
		},
		SettingsChanged: func(s *session.Session, at time.Time) {
			endWatchIf(s, func(w *watching) bool { c := s.Settings().Catalog.ByID(w.course); return c == nil || !c.Ghosts })
			for course, race := range session.State[runner](s).races {
				race.label = nil
				if c := s.Settings().Catalog.ByID(course); c == nil || !c.Ghosts || race.path == nil {
					endRace(s, course)
				}
			}
			g.followRuns(s, at)
		},
		Interval: func(s *session.Session, _ time.Time) time.Duration {
			if session.State[runner](s).watching != nil {
				return timing.Tick
			}
			for _, race := range session.State[runner](s).races {
				if race.path != nil {
					return timing.Tick
				}
			}
			return 0
		},
		Update:  move,
		Refresh: g.refresh,
	}
}

// followRuns gives each run in progress a race, and ends the others.
func (g *ghosts) followRuns(s *session.Session, at time.Time) {
	r := session.State[runner](s)
	if !s.Current() || r.known && r.choice == off {
		return
	}
	runs := slices.DeleteFunc(s.Runs(at), func(run timing.Progress) bool { return run.Untimed })
	for course := range r.races {
		if !slices.ContainsFunc(runs, func(run timing.Progress) bool { return run.Course == course }) {
			endRace(s, course)
		}
	}
	for _, run := range runs {
		if r.races[run.Course] == nil {
			if r.races == nil {
				r.races = map[string]*race{}
			}
			r.races[run.Course] = new(race)
			g.startLookUp(s)
		}
	}
}

func endRace(s *session.Session, course string) {
	r := session.State[runner](s)
	if race := r.races[course]; race != nil {
		scene.Of(s).Hide(race)
		delete(r.races, course)
		delete(feature.PaceOf(s).Ghost, course)
	}
}

func endRaces(s *session.Session) {
	for course := range session.State[runner](s).races {
		endRace(s, course)
	}
}

func endAll(s *session.Session) {
	endRaces(s)
	stopWatching(s)
}

// move puts each ghost where it should be by the time that the packet arrives.
func move(s *session.Session, at time.Time) {
	r := session.State[runner](s)
	for _, run := range s.Runs(at) {
		// A runner who is waiting may be in another world.
		if race := r.races[run.Course]; race != nil && race.path != nil {
			race.show(s, run.Elapsed+min(s.Ping(), maxPing), !run.Waiting)
		}
	}
	if r.watching != nil {
		r.watching.play(s, at)
	}
}

// show puts the ghost where it was at a time, if that is near enough.
func (race *race) show(s *session.Session, elapsed time.Duration, wanted bool) (pos timing.Vec) {
	_, viewer, _ := s.Timer().Position()
	stand := race.path.stand(elapsed)
	distance := max(math.Abs(stand.Pos.X-viewer.X), math.Abs(stand.Pos.Z-viewer.Z))
	inRange := distance <= showWithin || race.visible && distance <= hideBeyond
	if race.visible = inRange && wanted; !race.visible {
		scene.Of(s).Hide(race)
		return stand.Pos
	}
	if race.label == nil || race.language != s.Language() {
		race.label = s.Render("ghost_name", i18n.Args{"player": text.Literal(race.name), "time": i18n.Time(race.cut.Time)})
		race.language = s.Language()
	}
	stand.Name = race.label
	scene.Of(s).ShowNow(race, stand)
	return stand.Pos
}
