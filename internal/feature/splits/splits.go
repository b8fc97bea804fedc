// Package splits shows a runner where their time goes: at each checkpoint, and with /ta splits.
package splits

import (
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/course/sections"
	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/records/recorder"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

type splits struct{ feature.Parts }

// runner is one connection's state.
type runner struct{ courses map[string]*onCourse }

type onCourse struct {
	// attempt is the latest that has reached a checkpoint, or nil.
	attempt   *sections.Run
	revision  string
	going     bool      // it has not ended
	reachedAt time.Time // its latest checkpoint
	// doubted has its stretches that the server may have rejected.
	doubted map[sections.Stretch]bool

	// bests is nil until they have been read.
	bests sections.Bests
	// recent has the new bests that the records may not have yet.
	recent []records.SectionTime
	// standIn is their fastest run with splits, if their best has none.
	standIn sections.Run
	// askedAt is when their best run was last read, or made, and sectionsAskedAt when bests were read.
	askedAt, sectionsAskedAt time.Time
}

func stateOn(s *session.Session, id string) *onCourse {
	r := session.State[runner](s)
	if r.courses == nil {
		r.courses = map[string]*onCourse{}
	}
	if r.courses[id] == nil {
		r.courses[id] = &onCourse{}
	}
	return r.courses[id]
}

// New gives the verb and the hooks.
func New(parts feature.Parts) session.Feature {
	f := splits{parts}
	return session.Feature{
		Verbs:   []session.Verb{{Name: "splits", Help: "help_splits", MaxWords: session.AnyWords, Complete: session.OfferCourses, Run: f.show}},
		Arrived: func(s *session.Session, at time.Time) { f.readBestRuns(s, at, "") },
		Left: func(s *session.Session, at time.Time) {
			for id := range session.State[runner](s).courses {
				f.keepSections(s, at, id)
			}
		},
		Input:   doubtSections,
		Outcome: f.follow,
		Receipt: func(s *session.Session, finish records.Finish, receipt recorder.Receipt) {
			own, cut := stateOn(s, finish.Course), finish.Sectioned()
			if receipt.PersonalBest {
				feature.PaceOf(s).Best[finish.Course], own.askedAt = cut, time.Now()
			}
			if len(finish.Splits) == 0 {
				return
			}
			if own.noteBests(time.Now(), cut.Sections()); own.standIn.Zones == nil || cut.Time < own.standIn.Time {
				own.standIn = cut
			}
		},
	}
}

func (f splits) follow(s *session.Session, at time.Time, o timing.Outcome) {
	c := s.Settings().Catalog.ByID(o.Course)
	if c == nil {
		return
	}
	switch own := stateOn(s, c.ID); {
	case o.Kind == timing.Split && o.Untimed:
		s.Tell("checkpoint_untimed", i18n.Args{"number": text.Number(o.Reached), "total": text.Number(len(c.Checkpoints))})
	case o.Untimed:
	case o.Kind == timing.Started || o.Kind == timing.Resumed:
		if at.Sub(own.askedAt) > bestLife {
			own.askedAt = at
			f.readBestRuns(s, at, c.ID)
		}
		if at.Sub(own.sectionsAskedAt) > bestLife && len(c.Checkpoints) > 0 {
			own.sectionsAskedAt = at
			f.readBestSections(s, at, c)
		}
	case o.Kind == timing.Split && len(o.Splits) == len(c.Checkpoints): // unless the course has just changed
		own.reach(at, c, o)
		own.tell(s, c, o)
	case o.Kind == timing.Finished: // The records have its sections, so they go if it is struck.
		own.attempt, own.going = nil, false
	case o.Kind == timing.Voided || o.Kind == timing.Reset && o.Reached > 0:
		f.keepSections(s, at, c.ID)
	}
}

// reach takes the splits from the timer, which has them over a reconnection too.
func (own *onCourse) reach(at time.Time, c *course.Course, o timing.Outcome) {
	if !own.going || o.Reached == 1 || own.revision != c.Revision {
		own.attempt, own.doubted = &sections.Run{Zones: c.ZoneKeys(), Time: sections.None}, map[sections.Stretch]bool{}
	}
	own.attempt.Splits, own.revision, own.reachedAt, own.going = o.Splits, c.Revision, at, true
}

func (own *onCourse) tell(s *session.Session, c *course.Course, o timing.Outcome) {
	pace := feature.PaceOf(s)
	rival, races := pace.Ghost[c.ID]
	if !races {
		if rival = pace.Best[c.ID]; rival.Time > 0 && len(rival.Splits) == 0 {
			rival = own.standIn
		}
	}
	args := i18n.Args{"number": text.Number(o.Reached), "total": text.Number(len(c.Checkpoints)), "time": i18n.Time(o.Time)}
	if split := own.attempt.SplitOf(rival); split != sections.None {
		args["gap"] = i18n.Compared(o.Time, split)
	}
	line := s.Render("checkpoint", args)
	if races && len(args["gap"]) > 0 && len(line) > 0 {
		line = append(line, s.Render("gap_to_ghost", nil)...)
	}
	all := own.attempt.Sections()
	last := all[len(all)-1]
	if best := own.bests.Of(last.Stretch); best != sections.None && last.Time < best && len(line) > 0 {
		line = append(line, s.Render("best_section", i18n.Args{"time": seconds(last.Time), "gap": text.Literal(i18n.Gap(last.Time - best))})...)
	}
	s.Send(line)
}
