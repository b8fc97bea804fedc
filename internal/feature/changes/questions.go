package changes

import (
	"slices"
	"strings"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
)

// The game and the shell pick and word their questions here.

// Open leaves out the questions that an admin has already settled.
func Open(questions []records.Question) []records.Question {
	return slices.DeleteFunc(slices.Clone(questions), func(q records.Question) bool { return q.Settled })
}

// Named finds the question on what an admin names: a course or an event, by its id or its name. Where
// a course and an event share that, "event" before it means the event.
func Named(questions []records.Question, catalog *course.Catalog, name string) []records.Question {
	key := course.NameKey(name)
	if c := catalog.Find(name); c != nil {
		key = c.ID
	}
	for _, matches := range []func(q records.Question) bool{
		func(q records.Question) bool { return course.NameKey(q.Subject()) == key },
		func(q records.Question) bool { return q.ID == key || course.NameKey(q.Name) == course.NameKey(name) },
	} {
		if i := slices.IndexFunc(questions, matches); i >= 0 {
			return questions[i : i+1]
		}
	}
	return nil
}

// description has no answers for a question that takes none.
type description struct {
	what, keep, anew i18n.Key
	args             i18n.Args
}

func describe(q records.Question, catalog *course.Catalog) description {
	d := description{keep: "change_keep", anew: "change_anew", args: i18n.Args{"name": text.Parse(q.Name), "count": text.Number(q.Players)}}
	switch c := catalog.ByID(q.ID); {
	case q.Kind == records.CourseRemoved:
		d.what, d.keep, d.anew = "change_removed", "change_keep_points", "change_drop_points"
	case q.Kind == records.CourseClashed:
		d.what, d.anew = "change_clashed", "change_leave_out"
	case q.Kind == records.EventClosed:
		d.what, d.keep, d.anew = "change_closed", "", ""
	case q.Kind == records.EventChanged:
		if d.what, d.keep, d.anew = "change_event", "change_keep_event", "change_take_event"; q.Settled {
			d.what = "change_event_settled"
		}
	case q.Settled:
		d.what = "change_outvoted"
	case c != nil && c.Waits():
		d.what = "change_layout"
	default:
		d.what = "change_other_layout"
	}
	return d
}

// Plain says in English what a question is about.
func Plain(q records.Question, catalog *course.Catalog) string {
	d := describe(q, catalog)
	return i18n.Messages(nil).Render(i18n.English, d.what, d.args).Plain()
}

// PlainAnswers gives a line for each answer, with the command that gives it.
func PlainAnswers(q records.Question, catalog *course.Catalog, command string) (lines []string) {
	d := describe(q, catalog)
	for i, key := range []i18n.Key{d.keep, d.anew} {
		if typed := strings.Join([]string{command, []string{"keep", "anew"}[i], q.Subject()}, " "); key != "" {
			lines = append(lines, i18n.Messages(nil).Render(i18n.English, key, i18n.Args{"command": text.Literal(typed)}).Plain())
		}
	}
	return lines
}
