package travel

import (
	"slices"
	"strings"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

// visit takes an admin to any course or draft.
func (t *travel) visit(s *session.Session, at time.Time, words []string) {
	c := s.Settings().Catalog.FindWithDrafts(strings.Join(words, " "))
	if c == nil {
		if c = s.FindCourse(words); c == nil {
			return
		}
	}
	places := placesOn(c)
	if len(places) == 0 {
		s.Tell("visit_nowhere", i18n.Args{"course": text.Parse(c.Name)})
		return
	}
	t.goTo(s, at, c, places[0], func() { s.Tell("joined", i18n.Args{"course": text.Parse(c.Name)}) })
}

var nextSteps = map[course.Need]struct {
	message i18n.Key
	verb    string
}{
	course.NeedsStart:      {"draft_needs_start", "course start"},
	course.NeedsFinish:     {"draft_needs_finish", "course finish"},
	course.NeedsCheckpoint: {"draft_needs_checkpoint", "course checkpoint"},
}

// visitNextDraft goes round the drafts, to the end of what each has so far.
func (t *travel) visitNextDraft(s *session.Session, at time.Time, _ []string) {
	drafts := slices.DeleteFunc(s.Settings().Catalog.Drafts(), func(c *course.Course) bool { return len(placesOn(c)) == 0 })
	if len(drafts) == 0 {
		s.Tell("no_drafts", nil)
		return
	}
	own := session.State[traveller](s)
	c := drafts[max(0, slices.IndexFunc(drafts, func(c *course.Course) bool { return c.ID > own.lastDraft }))]
	own.lastDraft = c.ID
	// Said at once, since the admin may have to make their own way to its world.
	step, places := nextSteps[c.Need()], placesOn(c)
	s.Tell(step.message, i18n.Args{
		"course": text.Parse(c.Name), "command": command(s, step.verb, c.Typed()), "count": text.Number(len(drafts)), "next": command(s, "course next"),
	})
	t.goTo(s, at, c, places[len(places)-1], func() {})
}

// placesOn lists where one can stand on a course, in the order of a run.
func placesOn(c *course.Course) (places []course.Spawn) {
	add := func(spawn *course.Spawn, zone timing.Zone) {
		if spawn != nil {
			places = append(places, *spawn)
		} else if len(zone) > 0 {
			from, to := zone[0].From, zone[0].To
			places = append(places, course.Spawn{X: float64(from[0]+to[0]+1) / 2, Y: float64(min(from[1], to[1])), Z: float64(from[2]+to[2]+1) / 2})
		}
	}
	add(c.Spawn, c.Start)
	for i, zone := range c.Checkpoints {
		add(c.CheckpointSpawn(i), zone)
	}
	add(nil, c.Finish)
	return places
}
