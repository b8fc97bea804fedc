package players

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/course"
	"tasidecar/internal/proxy"
	"tasidecar/internal/store"
	"tasidecar/timing"
)

const (
	commandsPerSecond = 4
	commandBurst      = 20
	// listLength is the most rows or names in one answer.
	listLength = 10
)

// typed takes our command out of the stream, and leaves any other alone.
func (s *session) typed(at time.Time, body []byte) proxy.Verdict {
	command, err := s.conn.Version.ReadCommand(body)
	// Fields also splits at the full-width space that a Japanese keyboard types.
	words := strings.Fields(command.Line)
	if err != nil || !command.Swallowable || len(words) == 0 || !strings.EqualFold(words[0], s.settings().Chat.Command) {
		return proxy.Verdict{}
	}
	if s.mayCommand(at) && !s.adminCommand(words[1:]) {
		s.runnerCommand(at, words[1:])
	}
	return proxy.Verdict{Drop: command.Replacement == nil, Replace: command.Replacement}
}

func (s *session) mayCommand(at time.Time) bool {
	if !s.commandRate.AllowN(at, 1) {
		s.tell(chat.TooFast, nil)
		return false
	}
	return s.current()
}

// verbOf splits a command into its first word, in lower case, and the rest.
func verbOf(words []string) (verb string, rest []string) {
	if len(words) == 0 {
		return "", nil
	}
	return strings.ToLower(words[0]), words[1:]
}

func (s *session) runnerCommand(at time.Time, words []string) {
	verb, rest := verbOf(words)
	switch verb {
	case "top":
		s.top(strings.Join(rest, " "))
	case "best":
		s.best(strings.Join(rest, " "))
	case "cancel":
		if len(s.runs(at)) == 0 {
			s.tell(chat.NotRunning, nil)
		}
		s.observe(at, timing.Event{Kind: timing.Cancel})
	case "timer":
		s.switchTimer(at, strings.ToLower(strings.Join(rest, " ")))
	case "restart":
		s.restart(at)
	default:
		s.help()
	}
}

func (s *session) help() {
	args := chat.Args{"command": chat.Literal(s.settings().Chat.Command)}
	s.tell(chat.Help, args)
	if s.isAdmin() {
		s.tell(chat.AdminHelp, args)
	}
}

func (s *session) switchTimer(at time.Time, state string) {
	s.timerOff = state == "off" || state != "on" && !s.timerOff
	s.timerKnown = true
	s.roster.options.Recorder.SetTimerOff(s.id, s.timerOff)
	if s.timerOff {
		s.tell(chat.TimerOff, nil)
	} else {
		s.tell(chat.TimerOn, nil)
	}
	s.schedule(at)
}

// meantCourse finds the course that a player names. With no name it is the one
// that they last ran, or the only one. Failing that it tells them, and gives nil.
func (s *session) meantCourse(name string) *course.Course {
	catalog := s.settings().catalog
	all := catalog.All()
	switch {
	case len(all) == 0:
		s.tell(chat.NoCourses, nil)
		return nil
	case name == "" && len(all) == 1:
		return all[0]
	case name == "":
		name = s.lastCourse
	}
	if c := catalog.Find(name); c != nil {
		return c
	}
	var names []string
	for _, c := range all[:min(len(all), listLength)] {
		names = append(names, c.PlainName())
	}
	if len(all) > listLength {
		names = append(names, "…")
	}
	s.tell(chat.WhichCourse, chat.Args{"courses": chat.Literal(strings.Join(names, ", "))})
	return nil
}

func (s *session) top(name string) {
	c := s.meantCourse(name)
	if c == nil {
		return
	}
	s.background(patience, func(ctx context.Context) {
		rows, _, err := s.roster.options.Store.Top(ctx, store.TopQuery{Course: c.ID, Limit: listLength})
		if err == nil {
			s.reply(chat.TopTitle, chat.Args{"course": chat.Parse(c.Name)})
		}
		s.list(chat.TopRow, rows, err)
	})
}

// best lists the player's best on one course, or on those that they ran most lately.
func (s *session) best(name string) {
	var only *course.Course
	if name != "" {
		if only = s.meantCourse(name); only == nil {
			return
		}
	}
	s.background(patience, func(ctx context.Context) {
		rows, err := s.roster.options.Store.Bests(ctx, s.id)
		rows = slices.DeleteFunc(rows, func(b store.Best) bool {
			return only != nil && b.Course != only.ID || s.settings().catalog.ByID(b.Course) == nil
		})
		slices.SortFunc(rows, func(a, b store.Best) int { return b.At.Compare(a.At) })
		s.list(chat.BestRow, rows[:min(len(rows), listLength)], err)
	})
}

// list is for background work.
func (s *session) list(key chat.Key, rows []store.Best, err error) {
	if err != nil {
		s.failed(err)
	} else if len(rows) == 0 {
		s.reply(chat.NoTimes, nil)
	}
	for _, row := range rows {
		s.reply(key, chat.Args{
			"rank": number(row.Rank), "player": chat.Literal(row.Name),
			"course": s.settings().courseName(row.Course), "time": clock(row.Time),
		})
	}
}

// failed is for background work.
func (s *session) failed(err error) {
	slog.Warn("a player's command failed", "player", s.conn.Name, "error", err)
	s.reply(chat.CommandFailed, nil)
}
