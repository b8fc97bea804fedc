// Package worlds asks the server which world a player is in, where their client is told only the dimension.
package worlds

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/minecraft/anvil"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

const (
	// A question that fails is repeated after firstPause, and then ever more seldom.
	firstPause, longestPause = 250 * time.Millisecond, 4 * time.Second
	// refusedPause is the longest for a server that answers, but not to the point.
	refusedPause = time.Minute
	// questionTimeout allows for a command for each world, on a server that takes 20 a second.
	questionTimeout = 30 * time.Second
	listEvery       = 10 * time.Second
)

type worlds struct {
	feature.Parts
	// kind is the latest console.Worlds that the server has shown. It outlasts an outage of RCON.
	kind atomic.Int32

	tying       sync.Mutex
	warnFailed  rate.Sometimes
	warnUnnamed sync.Once
}

// whereabouts is one connection's state.
type whereabouts struct {
	dimension string // as the client was told
	// known is set while the timer has the world from the server or a script.
	known bool
	// moved is set from a move that may have changed the world, until that is known.
	moved bool

	// question changes whenever the answer to the one before it may no longer hold.
	question int
	asking   bool
	askAt    time.Time // zero if no question is due
	pause    time.Duration

	// The answer waits for a CaughtUp, since it may be about a move that we have yet to read.
	answer     string
	answeredAt time.Time
}

// New gives the hooks that find out a player's world, and tie older courses to theirs.
func New(parts feature.Parts) session.Feature {
	w := &worlds{Parts: parts, warnFailed: rate.Sometimes{Interval: 10 * time.Minute}}
	return session.Feature{Input: w.input, Outcome: w.tieOnFinish, Run: w.followFolders}
}

func (w *worlds) followFolders(ctx context.Context) {
	for ticks := time.Tick(listEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			w.Library.RefreshWorlds()
		}
	}
}

func (w *worlds) input(s *session.Session, at time.Time, in timing.Input) {
	own := session.State[whereabouts](s)
	switch in.Kind {
	case timing.Joined, timing.WorldChanged:
		own.dimension = cmp.Or(in.World, timing.Overworld)
		w.doubt(s, at, in)
	case timing.Respawned:
		w.doubt(s, at, in)
	case timing.WorldNamed:
		own.forget()
		own.known, own.moved = true, false
	case timing.CaughtUp:
		own.deliver(s, at)
	case timing.Teleported, timing.Move, timing.Idle:
		// Not at the respawn itself, since those come in pairs.
		w.askIfDue(s, own)
	}
}

func (own *whereabouts) forget() {
	own.question++
	own.askAt, own.pause, own.answer = time.Time{}, 0, ""
}

// serverKind goes by the server's files until the server itself has shown it.
func (w *worlds) serverKind(listed []anvil.World) console.Worlds {
	if shown := w.Console.KnownWorlds(); shown != console.WorldsUnknown {
		w.kind.Store(int32(shown))
	}
	switch kind := console.Worlds(w.kind.Load()); {
	case len(listed) == 0 || kind == console.WorldsHidden:
		return kind
	case listed[0].ID == uuid.Nil:
		return cmp.Or(kind, console.WorldsPlain)
	case listed[0].Hidden:
		return cmp.Or(kind, console.WorldsHidden)
	default:
		return cmp.Or(kind, console.WorldsNamed)
	}
}

// doubt follows a login or a respawn.
func (w *worlds) doubt(s *session.Session, at time.Time, in timing.Input) {
	own := session.State[whereabouts](s)
	if s.ScriptNamesWorlds() {
		return
	}
	listed := s.Settings().Catalog.Worlds()
	kind := w.serverKind(listed)
	own.forget()
	own.known = false
	switch {
	case kind == console.WorldsHidden || kind != console.WorldsPlain && s.Conn.Version.Protocol < protocol.V1_16:
		own.moved = in.Kind != timing.Joined && (own.moved || mayChangeWorld(in, own.dimension, kind, listed))
		own.askAt = at
		s.Observe(at, timing.Input{Kind: timing.WorldAsked, On: !own.moved})
	case s.Timer().WorldInDoubt(): // The server has turned out to hide nothing.
		s.Observe(at, timing.Input{Kind: timing.WorldAnswered, World: own.dimension})
	case kind == console.WorldsUnknown: // A new client may have come to an old server through ViaVersion.
		own.askAt = at
	}
}

func mayChangeWorld(respawn timing.Input, dimension string, kind console.Worlds, listed []anvil.World) bool {
	if len(listed) == 0 {
		// Of a server that has shown no plugins, a plain respawn is a death.
		return dimension == timing.Overworld && (kind != console.WorldsUnknown || respawn.Unsure || respawn.Kind == timing.WorldChanged)
	}
	alike := 0
	for _, world := range listed {
		if world.Dimension == dimension {
			alike++
		}
	}
	return alike > 1
}

// askIfDue keeps to one question at a time for each player.
func (w *worlds) askIfDue(s *session.Session, own *whereabouts) {
	if own.asking || own.askAt.IsZero() || time.Now().Before(own.askAt) || !s.Current() {
		return
	}
	own.asking, own.askAt = true, time.Time{}
	question, dimension := own.question, own.dimension
	last, _, _ := s.Timer().Position()
	s.Background(questionTimeout, func(ctx context.Context) {
		world, err := w.ask(ctx, s.Conn.Name, dimension, last)
		s.Later(func() {
			own.asking = false
			switch now := time.Now(); {
			case question != own.question || !s.Current():
				w.askIfDue(s, own)
			case err != nil:
				w.askAgain(s, own, err)
			case s.Timer().WorldInDoubt() || console.Worlds(w.kind.Load()) == console.WorldsHidden:
				own.answer, own.answeredAt = world, now
				s.Conn.CatchUp()
			}
		})
	})
}

// askAgain leaves that to one of the player's next ticks.
func (w *worlds) askAgain(s *session.Session, own *whereabouts, err error) {
	limit := refusedPause
	if console.Unanswered(err) {
		limit = longestPause
	}
	own.pause = min(max(firstPause, 2*own.pause), limit)
	own.askAt = time.Now().Add(own.pause)
	if !s.Timer().WorldInDoubt() {
		return
	}
	if own.moved && own.pause > firstPause {
		w.warnFailed.Do(func() {
			slog.Warn("the server cannot say which world a player has moved to, so their runs do not rank until it can, or they join again",
				"player", s.Conn.Name, "error", err)
		})
	}
	s.Observe(time.Now(), timing.Input{Kind: timing.WorldUnanswered})
}

func (own *whereabouts) deliver(s *session.Session, caughtUp time.Time) {
	switch world := own.answer; {
	case world == "":
	case caughtUp.Before(own.answeredAt):
		s.Conn.CatchUp()
	default:
		own.answer, own.known, own.moved = "", true, false
		s.Observe(caughtUp, timing.Input{Kind: timing.WorldAnswered, World: world})
	}
}

// ask gives the name of a player's world. last is the one that they were in before.
func (w *worlds) ask(ctx context.Context, player, dimension, last string) (string, error) {
	w.Library.RefreshWorlds() // the player may be in one that was made a moment ago
	// Applying reads every course from the records, and any player can cause a question.
	if w.Library.Catalog() != w.Settings().Catalog {
		w.ApplyCourses()
	}
	listed := w.Settings().Catalog.Worlds()
	var ids []uuid.UUID
	for _, world := range listed {
		switch {
		case world.ID == uuid.Nil:
		case world.Name == last:
			ids = slices.Insert(ids, 0, world.ID)
		default:
			ids = append(ids, world.ID)
		}
	}
	found, err := w.Console.WorldOf(ctx, player, ids)
	if err != nil {
		return "", err
	}
	w.kind.Store(int32(found.Worlds))
	switch {
	case found.ID != uuid.Nil:
		return listed[slices.IndexFunc(listed, func(world anvil.World) bool { return world.ID == found.ID })].Name, nil
	case found.Worlds == console.WorldsHidden && !found.Main && dimension == timing.Overworld:
		w.warnUnnamed.Do(func() {
			slog.Warn("a player is in a world whose folder is not known; all such worlds count as one", "player", player,
				"fix", "set backend.server_dir to the server's folder")
		})
		return course.UnnamedWorld, nil
	}
	return cmp.Or(found.Name, dimension), nil
}

// tieOnFinish settles where a course is that was saved with only its dimension.
func (w *worlds) tieOnFinish(s *session.Session, _ time.Time, o timing.Outcome) {
	if o.Kind != timing.Finished || !session.State[whereabouts](s).known && !s.ScriptNamesWorlds() {
		return
	}
	wanted := func(catalog *course.Catalog) bool {
		c := catalog.ByID(o.Course)
		return c != nil && c.WantsTie(o.World)
	}
	if !wanted(s.Settings().Catalog) {
		return
	}
	s.Background(session.QueryTimeout, func(context.Context) {
		w.tying.Lock()
		defer w.tying.Unlock()
		if !wanted(w.Library.Catalog()) {
			return
		}
		if err := w.Library.Tie(o.Course, o.World); err != nil {
			slog.Error("a course's world will be found out again after a restart", "course", o.Course, "error", err)
		}
		w.ApplyCourses()
		slog.Info("a course is now tied to the world where it was finished, with its times", "course", o.Course, "world", o.World,
			"if_wrong", "stand in the right world and type "+s.Command("course", "world", o.Course))
	})
}
