package ghosts

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"
	"weak"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

const (
	// Each start asks the store afresh, so that a run that was just struck is never
	// shown. These bound the cost of a client that starts over and over.
	lookUpsPerSecond, lookUpBurst = 4, 20

	checkInterval = time.Second
)

// startLookUp has the store asked, off the relay, for whatever the runner lacks.
func (g *Ghosts) startLookUp(s *session.Session) {
	r := session.State[runner](s)
	if r.lookingUp {
		return
	}
	if r.lookUps == nil {
		r.lookUps = rate.NewLimiter(lookUpsPerSecond, lookUpBurst)
	}
	r.lookingUp = true
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		err := r.lookUps.Wait(ctx)
		if err == nil {
			err = g.lookUp(ctx, s, r)
		}
		s.Locked(func() {
			r.lookingUp = false
			if err != nil { // Run tries again
				slog.Debug("cannot look up a ghost", "player", s.Conn.Name, "error", err)
			} else if _, race := r.unanswered(); race != nil {
				g.startLookUp(s)
			}
		})
	})
}

func (r *runner) unanswered() (course string, _ *race) {
	for course, race := range r.races {
		if !race.answered {
			return course, race
		}
	}
	return "", nil
}

// lookUp reads the player's choice, or else the ghost of one race.
func (g *Ghosts) lookUp(ctx context.Context, s *session.Session, r *runner) error {
	var choice, id string
	var known bool
	var race *race
	s.Locked(func() {
		choice, known = r.choice, r.known
		id, race = r.unanswered()
	})
	if !known {
		return g.readChoice(ctx, s, r)
	}
	if race == nil {
		return nil
	}
	found, whyNone, err := g.findGhost(ctx, s.Settings().Catalog.ByID(id), choice, s.Conn.UUID)
	if err != nil {
		return err
	}
	s.Locked(func() {
		if r.races[id] != race {
			return // that run is over
		}
		race.answered, race.ghost, r.latest = true, found, found.path
		if whyNone != "" && whyNone != r.toldWhyNone[id] {
			s.Tell(whyNone, i18n.Args{"course": s.Settings().CourseName(id)})
		}
		if r.toldWhyNone == nil {
			r.toldWhyNone = map[string]i18n.Key{}
		}
		r.toldWhyNone[id] = whyNone
	})
	return nil
}

func (g *Ghosts) readChoice(ctx context.Context, s *session.Session, r *runner) error {
	stored, err := g.store.FindPlayer(ctx, s.Conn.UUID.String())
	if err != nil && !errors.Is(err, records.ErrNotFound) {
		return err
	}
	s.Locked(func() {
		if !r.known {
			r.choice, r.known = stored.Ghost, true
			endRaces(s)
			g.followRuns(s, time.Now())
		}
	})
	return nil
}

// findRun gives the run that a choice means on a course, or the message that says why there is none.
func (g *Ghosts) findRun(ctx context.Context, c *course.Course, choice string, player uuid.UUID) (run records.Run, whyNone i18n.Key, err error) {
	if c == nil || !c.Ghosts {
		return run, "ghost_secret", nil
	}
	query := records.BoardQuery{Board: records.Board{Course: c.ID}, Limit: 1, Player: player}
	if choice != ownBest {
		query.Player, _ = uuid.Parse(choice) // nobody, for the record
	}
	page, err := g.store.Board(ctx, query)
	row := page.Own
	if choice == record && len(page.Rows) > 0 {
		row = &page.Rows[0]
	}
	switch {
	case err != nil:
		return run, "", err
	case row == nil:
		return run, "ghost_no_time", nil
	case row.Best.Imported:
		return run, "ghost_imported", nil
	case !row.Best.HasTrace:
		return run, "ghost_no_path", nil
	}
	return row.Best, "", nil
}

func (g *Ghosts) findGhost(ctx context.Context, c *course.Course, choice string, player uuid.UUID) (ghost, i18n.Key, error) {
	run, whyNone, err := g.findRun(ctx, c, choice, player)
	if err != nil || whyNone != "" {
		return ghost{}, whyNone, err
	}
	p, err := g.readPath(ctx, run)
	if p == nil {
		return ghost{}, "ghost_no_path", err
	}
	return ghost{run: run.ID, name: run.Name, time: run.Time, path: p}, "", nil
}

// readPath gives nil for a trace that is gone or cannot be read.
func (g *Ghosts) readPath(ctx context.Context, run records.Run) (*path, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if p := g.paths[run.Key].Value(); p != nil {
		return p, nil
	}
	run, err := g.store.Run(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	report, err := timing.Replay(run.Trace)
	if err != nil {
		slog.Debug("cannot read a ghost's trace", "run", run.ID, "error", err)
		return nil, nil
	}
	p := newPath(report)
	maps.DeleteFunc(g.paths, func(_ uuid.UUID, old weak.Pointer[path]) bool { return old.Value() == nil })
	g.paths[run.Key] = weak.Make(p)
	return p, nil
}

// Run takes away the ghosts of runs that stop ranking, whoever struck or hid
// them, and repeats the look-ups that failed.
func (g *Ghosts) Run(ctx context.Context) {
	ticker := time.NewTicker(checkInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			g.check(ctx)
		}
	}
}

func (g *Ghosts) check(ctx context.Context) {
	shown := map[int64]bool{}
	g.roster.Each(func(s *session.Session) {
		for _, race := range session.State[runner](s).races {
			if race.path != nil {
				shown[race.run] = true
			} else if !race.answered {
				g.startLookUp(s)
			}
		}
	})
	if len(shown) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, session.QueryTimeout)
	defer cancel()
	ranking, err := g.store.StillRanking(ctx, slices.Collect(maps.Keys(shown)))
	if err != nil || len(ranking) == len(shown) {
		return
	}
	g.roster.Each(func(s *session.Session) {
		for course, race := range session.State[runner](s).races {
			if shown[race.run] && !slices.Contains(ranking, race.run) {
				endRace(s, course)
			}
		}
		g.followRuns(s, time.Now())
	})
}
