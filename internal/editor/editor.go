// Package editor lets admins build courses in the game, scan for pads and reload.
package editor

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"tasidecar/internal/chat"
	"tasidecar/internal/console"
	"tasidecar/internal/course"
	"tasidecar/internal/players"
	"tasidecar/timing"
)

const (
	defaultRadius = 1
	maxRadius     = 32
	// markHeight keeps a jumping player inside a marked zone.
	markHeight = 3

	scanTimeout = time.Hour
)

// Options are the other parts of the service. Its functions may wait.
type Options struct {
	Library *course.Library
	Console *console.Console
	// Changed puts the library's courses to use.
	Changed func()
	Scan    func(context.Context) (course.Report, error)
	Reload  func() error
}

type editor struct{ Options }

// New gives the admins' verbs.
func New(options Options) players.Feature {
	e := &editor{options}
	verbs := []players.Verb{
		{Name: "scan", Help: chat.HelpScan, Admin: true, Run: func(s *players.Session, _ time.Time, _ []string) {
			s.Tell(chat.Scanning, nil)
			s.Background(scanTimeout, func(ctx context.Context) { e.scan(ctx, s) })
		}},
		{Name: "reload", Help: chat.HelpReload, Admin: true, Run: e.reload},
	}
	for _, what := range []string{"start", "finish", "checkpoint", "spawn", "name", "remove"} {
		verbs = append(verbs, players.Verb{
			Name: "course " + what, Help: chat.Key("help_course_" + what), Admin: true, MaxWords: players.AnyWords,
			Run: func(s *players.Session, _ time.Time, words []string) { e.mark(s, what, words) },
		})
	}
	return players.Feature{Verbs: verbs}
}

func (e *editor) reload(s *players.Session, _ time.Time, _ []string) {
	s.Background(players.QueryTimeout, func(context.Context) {
		if !refused(s, e.Reload()) {
			s.Reply(chat.Reloaded, nil)
		}
	})
}

func (e *editor) mark(s *players.Session, what string, words []string) {
	world, pos, known := s.Timer().Position()
	if len(words) == 0 || !known {
		s.Help("course " + what)
		return
	}
	id, argument := words[0], strings.Join(words[1:], " ")
	switch what {
	case "start":
		e.markZone(s, e.Library.MarkStart, id, world, pos, argument)
	case "finish":
		e.markZone(s, e.Library.MarkFinish, id, world, pos, argument)
	case "checkpoint":
		e.markZone(s, e.Library.AddCheckpoint, id, world, pos, argument)
	case "spawn":
		e.saveMark(s, func() (course.Marked, error) {
			return e.Library.MarkSpawn(id, world, course.Spawn{X: pos.X, Y: pos.Y, Z: pos.Z})
		})
	case "name":
		e.saveMark(s, func() (course.Marked, error) { return e.Library.Rename(id, argument) })
	case "remove":
		s.Background(players.QueryTimeout, func(context.Context) {
			if removed, err := e.Library.Remove(id); !refused(s, err) {
				e.Changed()
				s.Reply(chat.Removed, chat.Args{"course": chat.Literal(removed)})
			}
		})
	}
}

func (e *editor) markZone(s *players.Session, mark func(id, world string, box timing.Box) (course.Marked, error), id, world string, pos timing.Vec, typedRadius string) {
	radius := defaultRadius
	if typedRadius != "" {
		var err error
		if radius, err = strconv.Atoi(width.Narrow.String(typedRadius)); err != nil || radius < 0 || radius > maxRadius {
			s.Tell(chat.BadRadius, chat.Args{"most": chat.Number(maxRadius)})
			return
		}
	}
	x, y, z := int(math.Floor(pos.X)), int(math.Floor(pos.Y)), int(math.Floor(pos.Z))
	box := timing.Box{From: [3]int{x - radius, y, z - radius}, To: [3]int{x + radius, y + markHeight - 1, z + radius}}
	e.saveMark(s, func() (course.Marked, error) { return mark(id, world, box) })
}

var needMessages = map[course.Need]chat.Key{
	course.Ready:           chat.Marked,
	course.NeedsStart:      chat.NeedsStart,
	course.NeedsFinish:     chat.NeedsFinish,
	course.NeedsCheckpoint: chat.NeedsCheckpoint,
}

func (e *editor) saveMark(s *players.Session, save func() (course.Marked, error)) {
	before := s.Settings().Catalog
	s.Background(players.QueryTimeout, func(context.Context) {
		marked, err := save()
		if refused(s, err) {
			return
		}
		e.Changed()
		args := chat.Args{"course": chat.Parse(marked.Name)}
		s.Reply(needMessages[marked.Need], args)
		if was, is := before.ByID(marked.ID), s.Settings().Catalog.ByID(marked.ID); was != nil && is != nil && was.Revision != is.Revision && !is.RankOldTimes {
			s.Reply(chat.NewRevision, args)
		}
	})
}

var refusalMessages = map[error]chat.Key{
	course.ErrInConfig:   chat.MarkInConfig,
	course.ErrOtherWorld: chat.MarkOtherWorld,
	course.ErrOverlap:    chat.MarkOverlap,
	course.ErrNotMarked:  chat.NotMarked,
	course.ErrNoWorlds:   chat.NoWorlds,
}

// refused tells an admin of an error, if there is one. It is for background work.
func refused(s *players.Session, err error) bool {
	if err == nil {
		return false
	}
	for known, key := range refusalMessages {
		if errors.Is(err, known) {
			s.Reply(key, nil)
			return true
		}
	}
	lines := strings.Split(err.Error(), "\n")
	for _, line := range lines[:min(len(lines), players.ListLength)] {
		s.Reply(chat.AdminProblem, chat.Args{"problem": chat.Literal(line)})
	}
	return true
}

func (e *editor) scan(ctx context.Context, s *players.Session) {
	if len(s.Settings().Pads.Worlds) == 0 {
		refused(s, course.ErrNoWorlds)
		return
	}
	if err := e.Console.SaveWorld(ctx); err != nil {
		s.Reply(chat.ScanUnsaved, nil)
	}
	report, err := e.Scan(ctx)
	if refused(s, err) {
		return
	}
	s.Reply(chat.Scanned, chat.Args{"courses": chat.Number(report.Courses)})
	strays := s.Settings().Catalog.StrayPads()
	shown := strays[:min(len(strays), players.ListLength)]
	for _, pad := range shown {
		s.Reply(chat.StrayPad, chat.Args{"name": chat.Parse(pad.Text), "place": chat.Literal(fmt.Sprint(pad.At[0], pad.At[1], pad.At[2]))})
	}
	if more := len(strays) - len(shown) + len(report.Unread) + len(report.Damaged); more > 0 {
		s.Reply(chat.MoreInLog, chat.Args{"count": chat.Number(more)})
	}
}
