package editor

import (
	"errors"
	"strings"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
)

// message is something to tell an admin. As an error, it is why a command was refused.
type message struct {
	key  i18n.Key
	args i18n.Args
}

func (m message) Error() string { return string(m.key) }

func (m message) render(s *session.Session) text.Text { return s.Render(m.key, m.args) }

// usageError is a command with words missing, or with extra ones.
type usageError struct {
	verb  string
	extra []string
}

func (e usageError) Error() string { return "wrong words for " + e.verb }

func (r *request) usage(extra []string) error { return usageError{r.verb, extra} }

func (r *request) say(messages ...message) {
	for _, m := range messages {
		r.session.Tell(m.key, m.args)
	}
}

func named(c *course.Course) i18n.Args { return i18n.Args{"course": text.Parse(c.Name)} }

var refusals = map[error]message{
	course.ErrInConfig:   {key: "mark_in_config"},
	course.ErrOtherWorld: {key: "mark_other_world"},
	course.ErrOverlap:    {key: "mark_overlap"},
	course.ErrNotMarked:  {key: "not_marked"},
	course.ErrNoWorlds:   {key: "no_worlds"},
	course.ErrNameTaken:  {key: "name_taken"},
	course.ErrChanged:    {key: "edit_conflict"},
	course.ErrBadName:    {"bad_course_name", i18n.Args{"most": text.Number(course.MaxName)}},
	course.ErrTooMany:    {"too_many_marks", i18n.Args{"checkpoints": text.Number(course.MaxCheckpoints), "courses": text.Number(course.MaxMarked)}},
}

// tellError tells an admin of an error, and reports whether there was one.
func tellError(s *session.Session, err error) bool {
	if err == nil {
		return false
	}
	for known, refusal := range refusals {
		if errors.Is(err, known) {
			err = refusal
		}
	}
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
		lines := strings.Split(s.Language().Word(err), "\n")
		for _, line := range lines[:min(len(lines), session.ListLength)] {
			s.Tell("admin_problem", i18n.Args{"problem": text.Literal(line)})
		}
	}
	return true
}
