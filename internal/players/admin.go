package players

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"tasidecar/internal/chat"
	"tasidecar/internal/course"
	"tasidecar/timing"
)

const (
	defaultRadius = 1
	maxRadius     = 32
	// markHeight keeps a jumping player inside a marked zone.
	markHeight = 3

	savePatience = time.Minute
	scanPatience = time.Hour
)

func (s *session) isAdmin() bool { return s.settings().Chat.IsAdmin(s.id, s.conn.Name) }

// adminCommand reports whether the words are one.
func (s *session) adminCommand(words []string) bool {
	verb, rest := verbOf(words)
	if verb != "course" && verb != "scan" && verb != "reload" {
		return false
	}
	if !s.isAdmin() {
		s.tell(chat.AdminsOnly, nil)
		return true
	}
	slog.Info("admin command", "player", s.name, "command", strings.Join(words, " "))
	switch verb {
	case "course":
		s.mark(rest)
	case "scan":
		s.tell(chat.Scanning, nil)
		s.background(scanPatience, s.scan)
	case "reload":
		s.background(patience, func(context.Context) {
			if !s.refused(s.roster.options.Reload()) {
				s.reply(chat.Reloaded, nil)
			}
		})
	}
	return true
}

func (s *session) mark(words []string) {
	what, rest := verbOf(words)
	world, pos, known := s.timer.Position()
	if len(rest) == 0 || !known {
		s.help()
		return
	}
	id, argument := rest[0], strings.Join(rest[1:], " ")
	library := s.roster.options.Library
	switch what {
	case "start":
		s.markZone(library.MarkStart, id, world, pos, argument)
	case "finish":
		s.markZone(library.MarkFinish, id, world, pos, argument)
	case "checkpoint":
		s.markZone(library.AddCheckpoint, id, world, pos, argument)
	case "spawn":
		s.saveMark(func() (course.Marked, error) {
			return library.MarkSpawn(id, world, course.Spawn{X: pos.X, Y: pos.Y, Z: pos.Z})
		})
	case "name":
		s.saveMark(func() (course.Marked, error) { return library.Rename(id, argument) })
	case "remove":
		s.background(patience, func(context.Context) {
			if removed, err := library.Remove(id); !s.refused(err) {
				s.roster.refreshCourses()
				s.reply(chat.Removed, chat.Args{"course": chat.Literal(removed)})
			}
		})
	default:
		s.help()
	}
}

func (s *session) markZone(mark func(id, world string, box timing.Box) (course.Marked, error), id, world string, pos timing.Vec, typedRadius string) {
	radius := defaultRadius
	if typedRadius != "" {
		var err error
		if radius, err = strconv.Atoi(width.Narrow.String(typedRadius)); err != nil || radius < 0 || radius > maxRadius {
			s.tell(chat.BadRadius, chat.Args{"most": number(maxRadius)})
			return
		}
	}
	x, y, z := int(math.Floor(pos.X)), int(math.Floor(pos.Y)), int(math.Floor(pos.Z))
	box := timing.Box{From: [3]int{x - radius, y, z - radius}, To: [3]int{x + radius, y + markHeight - 1, z + radius}}
	s.saveMark(func() (course.Marked, error) { return mark(id, world, box) })
}

var needMessages = map[course.Need]chat.Key{
	course.Ready:           chat.Marked,
	course.NeedsStart:      chat.NeedsStart,
	course.NeedsFinish:     chat.NeedsFinish,
	course.NeedsCheckpoint: chat.NeedsCheckpoint,
}

func (s *session) saveMark(save func() (course.Marked, error)) {
	before := s.settings().catalog
	s.background(patience, func(context.Context) {
		marked, err := save()
		if s.refused(err) {
			return
		}
		s.roster.refreshCourses()
		args := chat.Args{"course": chat.Parse(marked.Name)}
		s.reply(needMessages[marked.Need], args)
		if was, is := before.ByID(marked.ID), s.settings().catalog.ByID(marked.ID); was != nil && is != nil && was.Revision != is.Revision && !is.RankOldTimes {
			s.reply(chat.NewRevision, args)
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
func (s *session) refused(err error) bool {
	if err == nil {
		return false
	}
	for known, key := range refusalMessages {
		if errors.Is(err, known) {
			s.reply(key, nil)
			return true
		}
	}
	lines := strings.Split(err.Error(), "\n")
	for _, line := range lines[:min(len(lines), listLength)] {
		s.reply(chat.AdminProblem, chat.Args{"problem": chat.Literal(line)})
	}
	return true
}

func (s *session) scan(ctx context.Context) {
	if len(s.settings().Pads.Worlds) == 0 {
		s.refused(course.ErrNoWorlds)
		return
	}
	saving, cancel := context.WithTimeout(ctx, savePatience)
	defer cancel()
	if _, err := s.roster.options.Console.Execute(saving, "save-all flush"); err != nil {
		s.reply(chat.ScanUnsaved, nil)
	}
	report, err := s.roster.Scan(ctx)
	if s.refused(err) {
		return
	}
	s.reply(chat.Scanned, chat.Args{"courses": number(report.Courses)})
	strays := s.settings().catalog.StrayPads()
	shown := strays[:min(len(strays), listLength)]
	for _, pad := range shown {
		s.reply(chat.StrayPad, chat.Args{"name": chat.Parse(pad.Text), "place": chat.Literal(fmt.Sprint(pad.At[0], pad.At[1], pad.At[2]))})
	}
	if more := len(strays) - len(shown) + len(report.Unread) + len(report.Damaged); more > 0 {
		s.reply(chat.MoreInLog, chat.Args{"count": number(more)})
	}
}
