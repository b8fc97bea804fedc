package splits

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/course/sections"
	"tasidecar/internal/feature"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

const (
	// bestLife is how long a player's best run and sections are trusted. The shell or another sidecar may change them.
	bestLife = 10 * time.Second
	// bestsAtJoin is how many of their newest are read when they join. Any other is read when they set off on its course.
	bestsAtJoin = 20
)

// readBestRuns reads the best on one course, or with none the newest.
func (f splits) readBestRuns(s *session.Session, at time.Time, only string) {
	catalog := s.Settings().Catalog
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		var err error
		courses := []string{only}
		if only == "" {
			courses, err = f.Store.NewestBests(ctx, s.Conn.UUID, bestsAtJoin, func(id string) bool { return catalog.ByID(id) != nil })
		}
		var stored []records.Best
		if err == nil && len(courses) > 0 {
			stored, err = f.Store.Bests(ctx, s.Conn.UUID, courses...)
		}
		if err != nil {
			slog.Warn("cannot read a player's best times", "player", s.Conn.Name, "error", err)
			return
		}
		s.Later(func() {
			bests := feature.PaceOf(s).Best
			for _, id := range courses {
				own := stateOn(s, id)
				if own.askedAt.After(at) && bests[id].Time > 0 { // a later finish or reading knows better
					continue
				}
				own.askedAt = at
				if i := slices.IndexFunc(stored, func(b records.Best) bool { return b.Course == id }); i >= 0 {
					bests[id] = stored[i].Sectioned()
				} else {
					delete(bests, id)
				}
			}
		})
	})
}

func (f splits) readBestSections(s *session.Session, at time.Time, c *course.Course) {
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		stored, err := f.Store.BestSections(ctx, s.Conn.UUID, c.ID)
		var standIn records.Run
		if err == nil {
			standIn, err = f.fastestWithSections(ctx, c, s.Conn.UUID)
		}
		if err != nil {
			slog.Warn("cannot read a player's best sections", "player", s.Conn.Name, "error", err)
			return
		}
		s.Later(func() {
			own := stateOn(s, c.ID)
			if own.bests = stored[c.ID].Bests; standIn.ID != 0 {
				own.standIn = standIn.Sectioned()
			}
			for _, one := range own.recentAt(at) {
				own.bests.Note(one.Stretch, one.Time)
			}
		})
	})
}

// recentAt forgets those that the records have had time to take.
func (own *onCourse) recentAt(at time.Time) []records.SectionTime {
	own.recent = slices.DeleteFunc(own.recent, func(one records.SectionTime) bool { return at.Sub(one.At) > bestLife })
	return own.recent
}

// noteBests gives the sections that are new bests, as far as is known.
func (own *onCourse) noteBests(at time.Time, all []sections.Section) (better []records.SectionTime) {
	for _, section := range all {
		if best := own.bests.Of(section.Stretch); best == sections.None || section.Time < best {
			better = append(better, records.SectionTime{Stretch: section.Stretch, Time: section.Time, At: at})
		}
	}
	if own.recent = append(own.recentAt(at), better...); own.bests != nil {
		own.bests.Add(all)
	}
	return better
}

// doubtSections follows a teleport so soon after a checkpoint that it may reject the way there.
func doubtSections(s *session.Session, at time.Time, in timing.Input) {
	if in.Kind != timing.Teleported || s.Timer().ExpectsTeleport() {
		return
	}
	for _, own := range session.State[runner](s).courses {
		if own.going && at.Sub(own.reachedAt) <= timing.RejectionTime {
			all := own.attempt.Sections()
			own.doubted[all[len(all)-1].Stretch] = true
		}
	}
}

func (own *onCourse) soundSections() []sections.Section {
	return slices.DeleteFunc(own.attempt.Sections(), func(s sections.Section) bool { return own.doubted[s.Stretch] })
}

// keepSections stores the best sections of an attempt that ends without a finish.
func (f splits) keepSections(s *session.Session, at time.Time, id string) {
	own := stateOn(s, id)
	if !own.going {
		return
	}
	times := own.noteBests(at, own.soundSections())
	for i := range times {
		times[i].PlayerOnCourse, times[i].Revision = records.PlayerOnCourse{Player: s.Conn.UUID, Course: id}, own.revision
	}
	if own.going = false; len(times) > 0 {
		f.Recorder.AddSections(times)
	}
}
