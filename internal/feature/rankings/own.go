package rankings

import (
	"context"
	"slices"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

// ownRecords is how one player stands on every course.
type ownRecords struct {
	bests    []records.Best
	attempts map[string]int
}

// withOwn reads the player's records in the background, and shows them.
func (r rankings) withOwn(s *session.Session, show func(ownRecords)) {
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		var own ownRecords
		var err error
		if own.bests, err = r.store.Bests(ctx, s.Conn.UUID); err == nil {
			own.attempts, err = r.store.Attempts(ctx, s.Conn.UUID)
		}
		if err != nil {
			s.Failed(err)
			return
		}
		show(own)
	})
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
	r.withOwn(s, func(own ownRecords) {
		settings := s.Settings()
		bests := slices.DeleteFunc(own.bests, func(b records.Best) bool {
			return only != nil && b.Course != only.ID || settings.Catalog.ByID(b.Course) == nil
		})
		slices.SortFunc(bests, func(a, b records.Best) int { return b.At.Compare(a.At) })
		if len(bests) == 0 {
			s.Tell("no_times", nil)
		}
		for _, b := range bests[:min(len(bests), session.ListLength)] {
			row := s.Render("best_row", i18n.Args{"rank": text.Number(b.Rank), "course": settings.CourseName(b.Course), "time": i18n.Time(b.Time)})
			s.Send(s.Clickable(append(row, own.counts(s, b.Course, b.Finishes)...), "top", b.Course))
		}
	})
}

func (r rankings) list(s *session.Session, _ time.Time, words []string) {
	page, ok := feature.OnlyPage(s, "list", words)
	if !ok {
		return
	}
	all := s.Settings().Catalog.All()
	if len(all) == 0 {
		s.Tell("no_courses", nil)
		return
	}
	r.withOwn(s, func(own ownRecords) {
		pager := pager("list", page, "")
		pager.Total = len(all)
		var rows []text.Text
		for _, c := range feature.OnPage(pager, all) {
			rows = append(rows, own.courseRow(s, c))
		}
		pager.Send(s, s.Render("list_title", nil), rows)
	})
}

func (own ownRecords) courseRow(s *session.Session, c *course.Course) text.Text {
	key, args, finishes := i18n.Key("list_row_new"), i18n.Args{"course": text.Parse(c.Name)}, 0
	if i := slices.IndexFunc(own.bests, func(b records.Best) bool { return b.Course == c.ID }); i >= 0 {
		best := own.bests[i]
		medal, _ := c.Medals.For(best.Time)
		key, finishes = "list_row", best.Finishes
		args["time"], args["rank"], args["medal"] = i18n.Time(best.Time), text.Number(best.Rank), s.MedalName(medal)
	}
	verb := "top"
	if c.Joinable {
		verb = "join"
	}
	return s.Clickable(append(s.Render(key, args), own.counts(s, c.ID, finishes)...), verb, c.ID)
}
