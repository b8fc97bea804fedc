package rankings

import (
	"cmp"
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

const unclearedWord = "uncleared"

// list takes "[uncleared] [page]".
func (r rankings) list(s *session.Session, _ time.Time, words []string) {
	verb, onlyUncleared := "list", len(words) > 0 && session.Fold(words[:1]) == unclearedWord
	if onlyUncleared {
		verb, words = "list "+unclearedWord, words[1:]
	}
	page, ok := feature.OnlyPage(s, "list", words)
	if !ok {
		return
	}
	all := s.Settings().Catalog.All()
	if len(all) == 0 {
		s.TellNoCourses()
		return
	}
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		ids, err := r.store.Cleared(ctx, s.Conn.UUID)
		cleared := map[string]bool{}
		for _, id := range ids {
			cleared[id] = true
		}
		shown := inListOrder(all)
		uncleared := slices.DeleteFunc(slices.Clone(shown), func(c *course.Course) bool { return cleared[c.ID] })
		count := i18n.Args{"cleared": text.Number(len(all) - len(uncleared)), "total": text.Number(len(all))}
		title := append(s.Render("list_title", nil), s.Render("list_cleared", count)...)
		if onlyUncleared {
			shown, title = uncleared, append(title, s.Clickable(s.Render("list_show_all", nil), "list")...)
		} else if len(uncleared) > 0 && len(uncleared) < len(all) {
			title = append(title, s.Clickable(s.Render("list_show_uncleared", nil), "list", unclearedWord)...)
		}
		pager := pager(verb, page, "")
		pager.Total = len(shown)
		var rows []text.Text
		if err == nil {
			rows, err = r.courseRows(ctx, s, feature.OnPage(pager, shown), cleared)
		}
		if err != nil {
			s.Failed(err)
			return
		}
		pager.Send(s, title, rows)
	})
}

// inListOrder puts those with no category first. Categories come as the config has them, and then by name.
func inListOrder(all []*course.Course) []*course.Course {
	type entry struct {
		*course.Course
		category, name string
	}
	var entries []entry
	places := map[string]int{"": -len(all) - 1}
	for i, c := range all {
		key := course.NameKey(c.Category)
		if entries = append(entries, entry{c, key, c.PlainName()}); places[key] == 0 && c.Source&course.FromConfig != 0 {
			places[key] = i - len(all)
		}
	}
	compare := i18n.NameOrder()
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Or(places[a.category]-places[b.category], compare(a.category, b.category), compare(a.name, b.name))
	})
	sorted := make([]*course.Course, len(all))
	for i, e := range entries {
		sorted[i] = e.Course
	}
	return sorted
}

// courseRows has a heading wherever a category begins.
func (r rankings) courseRows(ctx context.Context, s *session.Session, courses []*course.Course, cleared map[string]bool) (rows []text.Text, err error) {
	var ids []string
	for _, c := range courses {
		ids = append(ids, c.ID)
	}
	own, err := r.readOwn(ctx, s, ids)
	var category string
	for _, c := range courses {
		if key := course.NameKey(c.Category); key != category {
			category, rows = key, append(rows, s.Render("list_category", i18n.Args{"category": text.Parse(c.Category)}))
		}
		rows = append(rows, own.courseRow(s, c, cleared[c.ID]))
	}
	return rows, err
}

func (own ownRecords) courseRow(s *session.Session, c *course.Course, cleared bool) (row text.Text) {
	key, args, finishes := i18n.Key("list_row_new"), i18n.Args{"course": text.Parse(c.Name)}, 0
	if cleared {
		key, row = "list_row_cleared", s.Render("list_mark", nil)
	}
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
	return s.Clickable(slices.Concat(row, s.Render(key, args), own.counts(s, c.ID, finishes)), verb, c.ID)
}
