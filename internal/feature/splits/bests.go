package splits

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"tasidecar/internal/course/sections"
	"tasidecar/internal/feature"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

const (
	// bestLife is how long a player's best run is trusted. The shell or another sidecar may change it.
	bestLife = 10 * time.Second
	// bestsAtJoin is how many of their newest are read when they join. Any other is read when they set off on its course.
	bestsAtJoin = 20
)

// readBestRuns reads the best on one course, or with none the newest.
func (f splits) readBestRuns(s *session.Session, at time.Time, course string) {
	catalog := s.Settings().Catalog
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		var err error
		courses := []string{course}
		if course == "" {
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

// readBestSections is done once for a connection, since it reads all the player's runs there.
func (f splits) readBestSections(s *session.Session, id string) {
	own := stateOn(s, id)
	own.asked = true
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		stored, err := f.Store.BestSections(ctx, s.Conn.UUID, id)
		s.Later(func() {
			for stretch, best := range stored[id].Bests {
				own.bests.Note(stretch, best)
			}
			own.asked, own.known = err == nil, err == nil
		})
	})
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
	var times []records.SectionTime
	for _, section := range own.soundSections() {
		if best := own.unfinished.Of(section.Stretch); best == sections.None || section.Time < best {
			own.unfinished.Note(section.Stretch, section.Time)
			own.bests.Note(section.Stretch, section.Time)
			times = append(times, records.SectionTime{
				PlayerOnCourse: records.PlayerOnCourse{Player: s.Conn.UUID, Course: id}, Stretch: section.Stretch, Time: section.Time, At: at,
			})
		}
	}
	if own.going = false; len(times) > 0 {
		f.Recorder.AddSections(times)
	}
}
