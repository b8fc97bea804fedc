package ghosts

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
	"tasidecar/internal/session/scene"
)

const (
	// The ghost stands at the start, and at the finish, for pause.
	pause      = 2 * time.Second
	trailColor = 0x55FFFF
)

// watching is a ghost that runs by the clock, and not by a run of the viewer's.
type watching struct {
	race
	course   string
	byAdmin  bool
	startsAt time.Time
}

// watch takes "off", or "[best|record|PLAYER|#RUN] [course]".
func (g *ghosts) watch(s *session.Session, _ time.Time, words []string) {
	r, who, rest := session.State[runner](s), record, words
	r.watches++
	if stopWatching(s); session.Fold(words) == "off" {
		s.Tell("watch_off", nil)
		return
	}
	if first := session.Fold(words[:min(1, len(words))]); first == ownBest || first == record || first != "" && s.Settings().Catalog.Find(strings.Join(words, " ")) == nil {
		who, rest = first, words[1:]
	}
	begun := s.Settings().Catalog.Match(strings.Join(words, " ")) // If no player has the name, it may begin a course's.
	var c *course.Course
	if !strings.HasPrefix(who, "#") {
		if c = nearestStart(s); c == nil && len(rest) == 0 && len(words) > 0 && len(begun) == 1 {
			c = begun[0]
		} else if c == nil || len(rest) > 0 {
			if c = s.FindCourse(rest); c == nil {
				return
			}
		}
	}
	isAdmin, typed := s.SignedIn(), r.watches
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		run, whyNone, err := g.findWatched(ctx, s, c, who, isAdmin)
		if whyNone == "ghost_unknown" && len(begun) == 1 {
			c = begun[0]
			run, whyNone, err = g.findWatched(ctx, s, c, record, isAdmin)
		}
		if run.ID != 0 {
			c = s.Settings().Catalog.ByID(run.Course)
		}
		var found ghost
		switch {
		case err != nil || whyNone != "":
		case c == nil:
			whyNone = "watch_unknown"
		case !c.Ghosts && !isAdmin:
			whyNone = "ghost_secret"
		default:
			found, whyNone, err = g.ghostOf(ctx, run)
		}
		args := i18n.Args{"player": text.Literal(who), "run": text.Literal(who)}
		if c != nil {
			args["course"] = text.Parse(c.Name)
		}
		switch {
		case err != nil:
			s.Failed(err)
		case whyNone != "":
			s.Tell(whyNone, args)
		default:
			s.Later(func() {
				if r.watches == typed && s.Current() {
					startWatching(s, c, found)
				}
			})
		}
	})
}

// nearestStart is the course whose start is in sight, or nil.
func nearestStart(s *session.Session) (nearest *course.Course) {
	const sight = 16
	world, pos, _ := s.Timer().Position()
	least := float64(sight * sight)
	for _, c := range s.Settings().Catalog.All() {
		corner := c.Start[0].From
		x, y, z := float64(corner[0])-pos.X, float64(corner[1])-pos.Y, float64(corner[2])-pos.Z
		if square := x*x + y*y + z*z; square < least && s.Settings().Catalog.IsIn(c, world) {
			nearest, least = c, square
		}
	}
	return nearest
}

// findWatched shows only an admin a run that is off the rankings.
func (g *ghosts) findWatched(ctx context.Context, s *session.Session, c *course.Course, who string, isAdmin bool) (run records.Run, whyNone i18n.Key, err error) {
	if number, isRun := strings.CutPrefix(who, "#"); isRun {
		id, _ := strconv.ParseInt(number, 10, 64)
		if run, err = g.Store.Run(ctx, id); errors.Is(err, records.ErrNotFound) || err == nil && !isAdmin && (!run.Ranks || run.Season != "") {
			return records.Run{}, "watch_unknown", nil
		}
		return run, "", err
	}
	if who != ownBest && who != record {
		rival, err := g.findRival(ctx, who)
		if errors.Is(err, records.ErrNotFound) {
			return run, "ghost_unknown", nil
		} else if err != nil {
			return run, "", err
		}
		who = rival.ID.String()
	}
	return g.findRunOn(ctx, c, who, s.Conn.UUID)
}

func startWatching(s *session.Session, c *course.Course, found ghost) {
	world, _, _ := s.Timer().Position()
	start := found.path.points[0].pos
	args := i18n.Args{
		"player": text.OneLine(found.name), "time": i18n.Time(found.cut.Time), "course": text.Parse(c.Name),
		"place": text.Literal(fmt.Sprintf("%.0f %.0f %.0f", start.X, start.Y, start.Z)), "off": s.Clickable(text.Literal(s.Command("watch off")), "watch off"),
	}
	switch {
	case scene.Modded(s):
		s.Tell("scene_modded", nil)
	case !s.Settings().Catalog.IsIn(c, world):
		s.Tell("watch_elsewhere", args)
	default:
		s.Tell("watch_begins", args)
		session.State[runner](s).watching = &watching{race: race{ghost: found}, course: c.ID, byAdmin: s.SignedIn(), startsAt: time.Now().Add(pause)}
	}
}

// endWatchIf spares an admin, who may watch any run.
func endWatchIf(s *session.Session, barred func(*watching) bool) {
	if w := session.State[runner](s).watching; w != nil && !w.byAdmin && barred(w) {
		stopWatching(s)
	}
}

func stopWatching(s *session.Session) {
	if r := session.State[runner](s); r.watching != nil {
		scene.Of(s).Hide(&r.watching.race)
		r.watching = nil
	}
}

// play leaves a trail, since the ghost is small and has no outline.
func (w *watching) play(s *session.Session, at time.Time) {
	elapsed := at.Sub(w.startsAt)
	if elapsed > w.cut.Time+pause {
		stopWatching(s)
		s.Send(s.Clickable(s.Render("watch_over", nil), "watch", fmt.Sprint("#", w.run)))
		return
	}
	if pos := w.show(s, max(elapsed, -lead), true); w.visible {
		pos.Y += 0.5
		s.Conn.Decorate(s.Conn.Version.AppendDust(nil, protocol.Position(pos), trailColor))
	}
}
