package rankings

import (
	"context"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

// ownRecords is how one player stands on some courses.
type ownRecords struct {
	bests    []records.Best
	attempts map[string]int
}

// readOwn takes only the courses that are shown, since each costs a rank.
func (r rankings) readOwn(ctx context.Context, s *session.Session, courses []string) (own ownRecords, err error) {
	if len(courses) == 0 {
		return own, nil
	}
	if own.bests, err = r.store.Bests(ctx, s.Conn.UUID, courses...); err == nil {
		own.attempts, err = r.store.Attempts(ctx, s.Conn.UUID, courses...)
	}
	return own, err
}

func (r rankings) readNewest(ctx context.Context, s *session.Session) (ownRecords, error) {
	courses, err := r.store.NewestBests(ctx, s.Conn.UUID, session.ListLength, func(id string) bool { return s.Settings().Catalog.ByID(id) != nil })
	if err != nil {
		return ownRecords{}, err
	}
	return r.readOwn(ctx, s, courses)
}

// counts is empty for a course that the player has not tried.
func (own ownRecords) counts(s *session.Session, course string, finishes int) text.Text {
	attempts := max(own.attempts[course], finishes)
	if attempts == 0 {
		return nil
	}
	return s.Render("attempts", i18n.Args{"finishes": text.Number(finishes), "attempts": text.Number(attempts)})
}

// best lists the player's best on one course, or on those that they ran most lately.
func (r rankings) best(s *session.Session, _ time.Time, words []string) {
	var only *course.Course
	if len(words) > 0 {
		if only = s.FindCourse(words); only == nil {
			return
		}
	}
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		var own ownRecords
		var err error
		if only != nil {
			own, err = r.readOwn(ctx, s, []string{only.ID})
		} else {
			own, err = r.readNewest(ctx, s)
		}
		if err != nil {
			s.Failed(err)
		} else if len(own.bests) == 0 {
			s.Tell("no_times", nil)
		}
		for _, b := range own.bests {
			row := s.Render("best_row", i18n.Args{"rank": text.Number(b.Rank), "course": s.Settings().CourseName(b.Course), "time": i18n.Time(b.Time)})
			s.Send(s.Clickable(append(row, own.counts(s, b.Course, b.Finishes)...), "top", b.Course))
		}
	})
}
