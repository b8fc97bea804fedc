package editor

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

const (
	// questionLife is how long a question can be answered.
	questionLife = 2 * time.Minute
	// maxUndo is how many of an admin's edits can be undone.
	maxUndo = 100
	// storeLag is how long the store may take to hear of the edit before.
	storeLag = 3 * time.Second
)

// change is what a command does to a course's marks.
type change struct {
	apply func(*course.Marks)
	// placed is true if it marks a place in the admin's world.
	placed bool
	// warning, if set, is a reason to ask first. done, if set, is told afterwards.
	warning, done message
}

// proposal is an edit on its way to being saved.
type proposal struct {
	edit *course.Edit
	// command is what the admin typed.
	command string
	// The admin is asked first if there are warnings, and told done afterwards.
	warnings, done []message
	show, isUndo   bool

	// atStake is set if the edit takes times off a board, and they can be kept.
	atStake *records.Question
	expires time.Time
}

// edit gives the action that makes a change to c, which has no Source if it is new.
func (r *request) edit(c *course.Course, ch change) action {
	return func() error {
		p := &proposal{show: ch.placed}
		var world string
		if ch.placed {
			world = r.world
		}
		if ch.warning.key != "" {
			p.warnings = append(p.warnings, ch.warning)
		}
		if c.Source == 0 {
			p.done = append(p.done, message{"course_begun", named(c)})
			// Marking a start is the usual way to begin; anything else is more likely a slip.
			if _, similar := r.similarCourse(); similar != nil || r.verb != "course start" {
				p.warnings = append(p.warnings, r.unknownCourse(), message{"begin_course", named(c)})
			}
		}
		if ch.done.key != "" {
			p.done = append(p.done, ch.done)
		}
		var err error
		if p.edit, err = r.Library.Plan(c, world, ch.apply); err != nil {
			return err
		}
		return r.propose(p)
	}
}

// propose saves an edit, or asks first if there is a reason to.
func (r *request) propose(p *proposal) error {
	r.admin.question, p.command = nil, r.typed()
	if err := r.warnOfRanking(p); err != nil {
		return err
	}
	if len(p.warnings) == 0 {
		return r.save(p)
	}
	r.admin.questions++
	r.admin.question, p.expires = p, time.Now().Add(questionLife)
	r.say(p.warnings...)
	if p.atStake != nil {
		r.offer("offer_keep", "course keep")
	}
	r.offer("offer_confirm", "course confirm")
	return nil
}

// offer's click carries the question's number, so that an old line cannot answer a new question.
func (r *request) offer(key i18n.Key, verb string) {
	s := r.session
	s.Send(s.Clickable(s.Render(key, i18n.Args{"command": text.Literal(s.Command(verb))}), verb, strconv.Itoa(r.admin.questions)))
}

func isReady(c *course.Course) bool { return c != nil && c.Need() == course.Ready }

// warnOfRanking adds a warning if the edit takes times off a board, or leaves them with no course to run.
func (r *request) warnOfRanking(p *proposal) error {
	before, after := p.edit.Before, p.edit.After
	sameLayout := isReady(before) && isReady(after) && (after.RankOldTimes || after.Revision == before.Revision && !before.RankOldTimes)
	if sameLayout || !isReady(before) && !isReady(after) {
		return nil
	}
	ranking, err := r.ranking(p.edit.ID, r.Library.Catalog().ByID(p.edit.ID))
	if err == nil && isReady(after) {
		p.atStake, err = r.Store.QuestionOn(r.ctx, records.CourseOf(after))
	}
	if err == nil && p.atStake == nil && isReady(after) && ranking.Revision == "" && ranking.Players > 0 {
		p.done = append(p.done, message{"draft_times", i18n.Args{"count": text.Number(ranking.Players)}})
	}
	if p.atStake != nil {
		ranking.Players = p.atStake.Players
	} else if err != nil || isReady(after) || ranking.Players == 0 {
		return err
	}
	p.warnings = append(p.warnings, message{"empties_ranking", i18n.Args{"course": text.Parse(ranking.Name), "count": text.Number(ranking.Players)}})
	return nil
}

// ranking asks the store about a course. The store hears of edits in the
// background, so this waits a little for it to agree with the catalog.
func (r *request) ranking(id string, current *course.Course) (records.CourseSummary, error) {
	for deadline := time.Now().Add(storeLag); ; time.Sleep(10 * time.Millisecond) {
		ctx, cancel := context.WithTimeout(r.ctx, session.QueryTimeout)
		ranking, err := r.Store.Course(ctx, id)
		cancel()
		if errors.Is(err, records.ErrNotFound) {
			return records.CourseSummary{}, nil
		}
		agrees := !isReady(current) || ranking.Revision == current.Revision && ranking.RankOldTimes == current.RankOldTimes
		if err != nil || agrees || time.Now().After(deadline) {
			return ranking, err
		}
	}
}

// answer carries out the edit that was questioned.
func (r *request) answer(keep bool) error {
	p := r.admin.question
	if _, err := strconv.Atoi(session.Fold(r.words)); len(r.words) > 0 && err != nil {
		return r.usage(r.words)
	}
	switch {
	case p == nil || time.Now().After(p.expires) || len(r.words) > 0 && session.Fold(r.words) != strconv.Itoa(r.admin.questions):
		return message{key: "no_question"}
	case keep && p.atStake == nil:
		return message{"nothing_to_keep", i18n.Args{"command": text.Literal(r.session.Command("course confirm"))}}
	case keep:
		p.done = append(p.done, message{"times_kept", named(p.edit.After)})
	case p.atStake != nil:
		p.done = append(p.done, message{"new_revision", named(p.edit.After)})
	}
	if r.admin.question = nil; p.atStake != nil {
		if err := r.Store.Answer(records.WithActor(r.ctx, records.Actor{Name: r.session.Conn.Name}), keep, *p.atStake); err != nil {
			return err
		}
	}
	return r.save(p)
}

var needMessages = map[course.Need]i18n.Key{
	course.Ready:           "marked",
	course.NeedsStart:      "needs_start",
	course.NeedsFinish:     "needs_finish",
	course.NeedsCheckpoint: "needs_checkpoint",
}

func (r *request) save(p *proposal) error {
	if err := r.Library.Apply(r.ctx, p.edit); err != nil {
		return err
	}
	r.ApplyCourses()
	if p.isUndo {
		r.forgetLastEdit()
	} else {
		r.remember(p)
	}
	r.say(p.done...)
	after := p.edit.After
	if after == nil {
		return nil
	}
	r.say(message{needMessages[after.Need()], named(after)})
	for _, flaw := range after.Flaws() {
		if p.edit.Before == nil || !slices.Contains(p.edit.Before.Flaws(), flaw) {
			r.say(flawMessage(flaw))
		}
	}
	if p.show {
		r.outline(after)
	}
	return nil
}
