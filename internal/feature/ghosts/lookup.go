package ghosts

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"
	"weak"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

const (
	// Each start asks the store afresh, so that a run that was just struck is never
	// shown. These bound the cost of a client that starts over and over.
	lookUpsPerSecond, lookUpBurst = 4, 20
)

// startLookUp has the store asked, off the relay, for what the runner lacks: their choice, or else the ghost of one race.
func (g *ghosts) startLookUp(s *session.Session) {
	r := session.State[runner](s)
	id, race := r.unanswered()
	if r.lookingUp || r.known && race == nil {
		return
	}
	if r.lookUps == nil {
		r.lookUps = rate.NewLimiter(lookUpsPerSecond, lookUpBurst)
	}
	r.lookingUp = true
	choice, known := r.choice, r.known
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		var found ghost
		var whyNone i18n.Key
		err := r.lookUps.Wait(ctx)
		if err == nil && known {
			found, whyNone, err = g.findGhost(ctx, s.Settings().Catalog.ByID(id), choice, s.Conn.UUID)
		} else if err == nil {
			choice, err = g.Store.Preference(ctx, s.Conn.UUID, preference)
		}
		s.Later(func() {
			r.lookingUp = false
			switch {
			case err != nil: // refresh tries again
				slog.Debug("cannot look up a ghost", "player", s.Conn.Name, "error", err)
				return
			case !r.known:
				r.choice, r.known = choice, true
				endRaces(s)
				g.followRuns(s, time.Now())
			case known && r.races[id] == race: // otherwise that run is over
				r.answer(s, id, found, whyNone)
			}
			g.startLookUp(s)
		})
	})
}

func (r *runner) answer(s *session.Session, course string, found ghost, whyNone i18n.Key) {
	r.races[course].answered, r.races[course].ghost, r.latest = true, found, found.path
	if found.path != nil {
		feature.PaceOf(s).Ghost[course] = found.cut
	}
	if whyNone != "" && whyNone != r.toldWhyNone[course] {
		s.Tell(whyNone, i18n.Args{"course": s.Settings().CourseName(course)})
	}
	if r.toldWhyNone == nil {
		r.toldWhyNone = map[string]i18n.Key{}
	}
	r.toldWhyNone[course] = whyNone
}

func (r *runner) unanswered() (course string, _ *race) {
	for course, race := range r.races {
		if !race.answered {
			return course, race
		}
	}
	return "", nil
}

// findRun gives the run that a choice means on a course, or the message that says why there is none.
func (g *ghosts) findRun(ctx context.Context, c *course.Course, choice string, player uuid.UUID) (run records.Run, whyNone i18n.Key, err error) {
	if c == nil || !c.Ghosts {
		return run, "ghost_secret", nil
	}
	return g.findRunOn(ctx, c, choice, player)
}

// findRunOn is findRun, even if the route is secret. For a run with no path it takes the fastest that has one.
func (g *ghosts) findRunOn(ctx context.Context, c *course.Course, choice string, player uuid.UUID) (run records.Run, whyNone i18n.Key, err error) {
	if choice != ownBest {
		player, _ = uuid.Parse(choice) // nobody, for the record
	}
	best, found, err := g.Store.BestRun(ctx, records.CourseBoard(c.ID, records.CurrentSeason), player)
	switch {
	case err != nil:
		return run, "", err
	case !found:
		return run, "ghost_no_time", nil
	case best.HasTrace:
		return best, "", nil
	}
	run, found, err = g.Store.FastestWithPath(ctx, records.PathQuery{Course: c.ID, Player: player})
	switch {
	case found || err != nil:
		return run, "", err
	case best.Imported:
		return run, "ghost_imported", nil
	}
	return run, "ghost_no_path", nil
}

func (g *ghosts) findGhost(ctx context.Context, c *course.Course, choice string, player uuid.UUID) (ghost, i18n.Key, error) {
	run, whyNone, err := g.findRun(ctx, c, choice, player)
	if err != nil || whyNone != "" {
		return ghost{}, whyNone, err
	}
	return g.ghostOf(ctx, run)
}

func (g *ghosts) ghostOf(ctx context.Context, run records.Run) (ghost, i18n.Key, error) {
	p, err := g.readPath(ctx, run)
	if p == nil {
		return ghost{}, "ghost_no_path", err
	}
	return ghost{run: run.ID, name: run.Name, cut: run.Sectioned(), path: p}, "", nil
}

// readPath gives nil for a trace that is gone or cannot be read.
func (g *ghosts) readPath(ctx context.Context, run records.Run) (*path, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if p := g.paths[run.Key].Value(); p != nil {
		return p, nil
	}
	run, err := g.Store.Run(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	report := run.Replay()
	if report == nil {
		return nil, nil
	}
	p := newPath(report)
	maps.DeleteFunc(g.paths, func(_ uuid.UUID, old weak.Pointer[path]) bool { return old.Value() == nil })
	g.paths[run.Key] = weak.Make(p)
	return p, nil
}

// refresh takes away the ghosts of runs that stop ranking, whoever struck or hid them, and repeats the look-ups that failed.
func (g *ghosts) refresh(ctx context.Context, head records.Head) session.Round {
	if g.ranking == nil || head != g.head {
		g.ranking, g.head = map[int64]bool{}, head
	}
	doubtful := map[int64]bool{}
	return session.Round{
		Gather: func(s *session.Session) {
			if w := session.State[runner](s).watching; w != nil && !w.byAdmin && !g.ranking[w.run] {
				doubtful[w.run] = true
			}
			for _, race := range session.State[runner](s).races {
				if !race.answered {
					g.startLookUp(s)
				} else if race.path != nil && !g.ranking[race.run] {
					doubtful[race.run] = true
				}
			}
		},
		Query: func() func(*session.Session) {
			if len(doubtful) == 0 {
				return nil
			}
			ranking, err := g.Store.StillRanking(ctx, slices.Collect(maps.Keys(doubtful)))
			for _, run := range ranking {
				g.ranking[run] = true
				delete(doubtful, run)
			}
			if err != nil || len(doubtful) == 0 {
				return nil
			}
			return func(s *session.Session) {
				endWatchIf(s, func(w *watching) bool { return doubtful[w.run] })
				for course, race := range session.State[runner](s).races {
					if doubtful[race.run] {
						endRace(s, course)
					}
				}
				g.followRuns(s, time.Now())
			}
		},
	}
}
