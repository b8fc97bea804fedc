package editor

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input/setting"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
)

// parser reads the words after a course's name. It changes nothing, since it may
// be tried on several ways to read a command.
type parser func(r *request, c *course.Course, words []string) (action, error)

type action func() error

// quotedName matches a name in quotes, and what follows it.
var quotedName = regexp.MustCompile(`^["＂“「]([^"＂”」]*)["＂”」](.*)$`)

// reading is one way to split a command into a course's name and the rest.
type reading struct {
	name string
	rest []string
}

// readings lists the ways to split the words, with the longest name first.
func readings(words []string) []reading {
	if parts := quotedName.FindStringSubmatch(strings.Join(words, " ")); parts != nil {
		return []reading{{parts[1], strings.Fields(parts[2])}}
	}
	var all []reading
	for n := min(len(words), course.MaxName/2); n > 0; n-- {
		all = append(all, reading{strings.Join(words[:n], " "), words[n:]})
	}
	return all
}

// runOnCourse runs a verb whose words begin with a course's name, which may have
// spaces. It goes ahead only if the words make sense for exactly one course.
func (r *request) runOnCourse(parse parser) error {
	if len(r.words) == 0 {
		return r.usage(nil)
	}
	catalog := r.Library.Catalog()
	var actions []action
	var spelt []string
	var refusal error
	for _, way := range readings(r.words) {
		c := catalog.FindWithDrafts(way.name)
		if c == nil {
			continue
		}
		if act, err := parse(r, c, way.rest); err == nil {
			actions = append(actions, act)
			spelt = append(spelt, r.session.Command(append([]string{r.verb, `"` + way.name + `"`}, way.rest...)...))
		} else if refusal == nil {
			refusal = err
		}
	}
	_, wrongWords := errors.AsType[usageError](refusal)
	switch {
	case len(actions) == 1:
		return actions[0]()
	case len(actions) > 1:
		return message{"ambiguous_edit", i18n.Args{"one": text.Literal(spelt[0]), "other": text.Literal(spelt[1])}}
	case refusal != nil && !wrongWords:
		return refusal
	case r.verb == "course start" || r.verb == "course finish" && refusal == nil:
		return r.begin(parse, refusal)
	case refusal != nil:
		return refusal
	}
	return r.unknownCourse()
}

// begin runs a verb on a course that does not exist yet. A last word that is a
// size is not part of the name.
func (r *request) begin(parse parser, otherwise error) error {
	ways := readings(r.words)
	way := ways[0]
	if len(ways) > 1 && looksLikeSize(ways[1].rest[0]) {
		way = ways[1]
	}
	if r.Library.Catalog().FindWithDrafts(way.name) != nil {
		return otherwise
	}
	if course.CheckName(way.name) != nil {
		return course.ErrBadName
	}
	fresh := &course.Course{Name: strings.TrimSpace(way.name)}
	fresh.ID = course.IDFor(way.name)
	act, err := parse(r, fresh, way.rest)
	if err != nil {
		return err
	}
	return act()
}

// unknownCourse says that there is no such course, and which may be meant.
func (r *request) unknownCourse() message {
	if way, similar := r.similarCourse(); similar != nil {
		return message{"no_course_but_similar", i18n.Args{"name": text.Parse(way.name), "course": text.Parse(similar.Name)}}
	}
	return message{"no_course_named", i18n.Args{
		"name": text.Parse(readings(r.words)[0].name), "command": text.Literal(r.session.Command("course list")),
	}}
}

// similarCourse finds a course that the words may be a slip for, or gives nil.
func (r *request) similarCourse() (reading, *course.Course) {
	catalog := r.Library.Catalog()
	var keys []string
	for _, c := range withDrafts(catalog) {
		keys = append(keys, course.NameKey(c.Name))
		if c.ID != course.IDFor(c.Name) {
			keys = append(keys, c.ID)
		}
	}
	ways := readings(r.words)
	for _, way := range ways {
		if guess := setting.Closest(course.NameKey(way.name), keys); guess != "" {
			if slices.Contains(keys, course.NameKey(way.name)) {
				way = ways[0] // The slip is in the words after this name.
			}
			return way, catalog.FindWithDrafts(guess)
		}
	}
	return reading{}, nil
}

// cutWord takes a keyword from the front of words, if it is there.
func cutWord(words []string, keyword string) (rest []string, found bool) {
	if len(words) > 0 && session.Fold(words[:1]) == keyword {
		return words[1:], true
	}
	return words, false
}

func parseName(r *request, c *course.Course, words []string) (action, error) {
	if len(words) == 0 {
		return nil, r.usage(nil)
	}
	name := strings.Join(words, " ")
	if parts := quotedName.FindStringSubmatch(name); parts != nil && parts[2] == "" {
		name = strings.TrimSpace(parts[1])
	}
	if course.CheckName(name) != nil {
		return nil, course.ErrBadName
	}
	return r.edit(c, change{apply: func(m *course.Marks) { m.Name = name }}), nil
}
