package editor

import (
	"errors"
	"strings"

	"tasidecar/internal/chat"
	"tasidecar/internal/config"
	"tasidecar/internal/course"
	"tasidecar/internal/players"
)

// message is something to tell an admin. As an error, it is why a command was refused.
type message struct {
	key  chat.Key
	args chat.Args
}

func (m message) Error() string { return string(m.key) }

func (m message) render(s *players.Session) chat.Text { return s.Render(m.key, m.args) }

// usageError is a command with words missing, or with extra ones.
type usageError struct {
	verb  string
	extra []string
}

func (e usageError) Error() string { return "wrong words for " + e.verb }

func (r *request) usage(extra []string) error { return usageError{r.verb, extra} }

func (r *request) say(messages ...message) {
	r.session.Locked(func() {
		for _, m := range messages {
			r.session.Tell(m.key, m.args)
		}
	})
}

func named(c *course.Course) chat.Args { return chat.Args{"course": chat.Parse(c.Name)} }

var refusals = map[error]message{
	course.ErrInConfig:   {key: chat.MarkInConfig},
	course.ErrOtherWorld: {key: chat.MarkOtherWorld},
	course.ErrOverlap:    {key: chat.MarkOverlap},
	course.ErrNotMarked:  {key: chat.NotMarked},
	course.ErrNoWorlds:   {key: chat.NoWorlds},
	course.ErrNameTaken:  {key: chat.NameTaken},
	course.ErrChanged:    {key: chat.EditConflict},
	course.ErrBadName:    {chat.BadCourseName, chat.Args{"most": chat.Number(config.MaxName)}},
	course.ErrTooMany:    {chat.TooManyMarks, chat.Args{"checkpoints": chat.Number(config.MaxCheckpoints), "courses": chat.Number(course.MaxMarked)}},
}

// tellError tells an admin of an error, and reports whether there was one. It is for background work.
func tellError(s *players.Session, err error) bool {
	if err == nil {
		return false
	}
	for known, refusal := range refusals {
		if errors.Is(err, known) {
			err = refusal
		}
	}
	s.Locked(func() {
		usage, isUsage := errors.AsType[usageError](err)
		refusal, isWorded := errors.AsType[message](err)
		switch {
		case isUsage && len(usage.extra) > 0:
			s.RefuseWords(usage.verb, usage.extra)
		case isUsage:
			s.Help(usage.verb)
		case isWorded:
			s.Send(refusal.render(s))
		default:
			lines := strings.Split(err.Error(), "\n")
			for _, line := range lines[:min(len(lines), players.ListLength)] {
				s.Tell(chat.AdminProblem, chat.Args{"problem": chat.Literal(line)})
			}
		}
	})
	return true
}
