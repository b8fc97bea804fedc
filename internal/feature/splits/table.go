package splits

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/course/sections"
	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

// table is what /ta splits shows. Each row's Others are the best run's time and the record's.
type table struct {
	by    sections.By
	rows  []sections.Section
	best  sections.Run
	bests records.BestSections
	// gains has the sections of the best run, or failing that of this one, beside the record's.
	gains []sections.Section
}

// show takes "[course] [page]".
func (f splits) show(s *session.Session, at time.Time, words []string) {
	words, page := feature.CutPageAfterCourse(s, words)
	c := s.FindCourse(words)
	if c == nil {
		return
	}
	own := stateOn(s, c.ID)
	var attempt sections.Run
	if own.attempt != nil && own.revision == c.Revision {
		attempt = *own.attempt
	}
	unstored := sections.Bests{}
	for _, one := range own.recentAt(at) {
		unstored.Note(one.Stretch, one.Time)
	}
	if own.going {
		unstored.Add(own.soundSections())
	}
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		t, err := f.readTable(ctx, s.Conn.UUID, c, attempt)
		if err != nil {
			s.Failed(err)
			return
		} else if len(t.rows) == 0 {
			s.Tell("splits_none", i18n.Args{"course": text.Parse(c.Name)})
			return
		}
		for stretch, best := range unstored {
			t.bests.Note(stretch, best)
		}
		t.send(s, c, feature.Pager{Page: page, Total: len(t.rows), Command: func(page int) string { return fmt.Sprint("splits ", c.ID, " page ", page) }})
	})
}

// readTable is about the attempt, or if that has no zones, about the player's latest finish.
func (f splits) readTable(ctx context.Context, player uuid.UUID, c *course.Course, attempt sections.Run) (t table, err error) {
	// read needs no path where there are checkpoints. Cuts on a secret one would tell where it leads.
	read := func(run records.Run) sections.Run {
		cut := run.Sectioned()
		if len(c.Checkpoints) == 0 && c.Ghosts && run.HasTrace && err == nil {
			if run, err = f.Store.Run(ctx, run.ID); err == nil {
				if report := run.Replay(); report != nil {
					cut.Path = report.Path
				}
			}
		}
		return cut
	}
	fastest := func(who uuid.UUID) (cut sections.Run) {
		if err != nil {
			return cut
		}
		var run records.Run
		if run, err = f.fastestWithSections(ctx, c, who); run.ID != 0 {
			cut = read(run)
		}
		return cut
	}
	if attempt.Zones == nil {
		var latest []records.Run
		latest, _, err = f.Store.History(ctx, records.HistoryQuery{Player: player, Course: c.ID, Limit: session.ListLength})
		i := slices.IndexFunc(latest, func(r records.Run) bool { return !r.Imported && !r.Struck && !r.Cleared })
		if i < 0 {
			return t, err
		}
		attempt = read(latest[i])
	}
	t.best = fastest(player)
	record := fastest(uuid.Nil)
	if err != nil {
		return t, err
	}
	t.by, t.rows = compareToTheEnd(attempt, t.best, record)
	if _, t.gains = sections.Compare(t.best, record); t.by != sections.Checkpoints || !slices.Equal(attempt.Zones, t.best.Zones) {
		t.gains = nil
		for _, row := range t.rows {
			if row.Others[0] != sections.None {
				row.Time = row.Others[0]
			}
			row.Others = row.Others[1:]
			t.gains = append(t.gains, row)
		}
	}
	all, err := f.Store.BestSections(ctx, player, c.ID)
	t.bests = all[c.ID]
	return t, err
}

// compareToTheEnd also has the sections that an attempt did not come to, with no time, in the best run's order.
func compareToTheEnd(attempt, best, record sections.Run) (sections.By, []sections.Section) {
	const never = 2 * records.MaxTime
	if attempt.Time == sections.None {
		attempt.Splits, attempt.Time = slices.Clone(attempt.Splits), 2*never
		for i, at := range attempt.Splits {
			if at == sections.None && slices.Equal(attempt.Zones, best.Zones) {
				attempt.Splits[i] = never + best.Splits[i]
			} else if at == sections.None {
				attempt.Splits[i] = never
			}
		}
	}
	by, rows := sections.Compare(attempt, best, record)
	for i, row := range rows {
		if row.End >= never {
			rows[i].Time = sections.None
		}
	}
	return by, rows
}

// fastestWithSections is a player's best, or with none the record. For an imported one, it is the fastest that was timed here, if there is one.
func (f splits) fastestWithSections(ctx context.Context, c *course.Course, player uuid.UUID) (records.Run, error) {
	best, ranked, err := f.Store.BestRun(ctx, records.CourseBoard(c.ID, records.CurrentSeason), player)
	if ranked && len(best.Splits) == 0 && !best.HasTrace {
		if run, found, err := f.Store.FastestWithPath(ctx, records.PathQuery{Course: c.ID, Player: player}); found || err != nil {
			return run, err
		}
	}
	return best, err
}

func seconds(d time.Duration) text.Text {
	switch {
	case d == sections.None:
		return text.Literal("-")
	case d >= time.Minute:
		return i18n.Time(d)
	}
	return text.Literal(fmt.Sprintf("%.2f", d.Seconds()))
}

func (t table) name(s *session.Session, row int) text.Text {
	switch {
	case row == len(t.rows)-1:
		return s.Render("section_finish", nil)
	case t.by == sections.Distance:
		return s.Render("section_part", i18n.Args{"number": text.Number(row + 1)})
	}
	return s.Render("section_checkpoint", i18n.Args{"number": text.Number(row + 1)})
}

// ever is the player's best time on a row's stretch.
func (t table) ever(row sections.Section) time.Duration {
	if t.by != sections.Checkpoints { // Places on a path move with the record, so no time is kept for them.
		return sections.None
	}
	return t.bests.Of(row.Stretch)
}

func (t table) send(s *session.Session, c *course.Course, pager feature.Pager) {
	var lines []text.Text
	for i, row := range t.rows {
		args := i18n.Args{
			"section": t.name(s, i), "time": seconds(row.Time), "best": seconds(row.Others[0]), "ever": seconds(t.ever(row)), "record": seconds(row.Others[1]),
		}
		if row.Time != sections.None && row.Others[0] != sections.None {
			args["gap"] = i18n.Compared(row.Time, row.Others[0])
		}
		lines = append(lines, s.Render("splits_row", args))
	}
	pager.Send(s, s.Render("splits_title", i18n.Args{"course": text.Parse(c.Name)}), feature.OnPage(pager, lines))
	if t.by == sections.Checkpoints {
		if sum := t.bests.SumOfBest(); sum > 0 {
			s.Tell("splits_sum", i18n.Args{"time": i18n.Time(sum), "gap": i18n.Compared(sum, t.best.Time)})
		}
	}
	t.tellGain(s)
}

// tellGain names the section where the best run is furthest behind the player's best ever, or else behind the record.
func (t table) tellGain(s *session.Session) {
	for _, goal := range []struct {
		message i18n.Key
		of      func(sections.Section) time.Duration
	}{{"splits_gain", t.ever}, {"splits_gain_record", func(row sections.Section) time.Duration { return row.Others[0] }}} {
		most, where := time.Duration(0), 0
		for i, row := range t.gains {
			if goal.of(row) != sections.None && row.Time-goal.of(row) > most {
				most, where = row.Time-goal.of(row), i
			}
		}
		if most > 0 && t.by != sections.Whole {
			s.Tell(goal.message, i18n.Args{"section": t.name(s, where), "time": seconds(most)})
			return
		}
	}
}
