package records

import (
	"bytes"
	"cmp"
	"slices"

	"tasidecar/internal/records/database"

	"github.com/google/uuid"
)

// pageOf cuts a page out of a whole board.
func pageOf(rows []Row, q BoardQuery) Page {
	page := Page{Total: len(rows), Rows: rows[min(q.Offset, len(rows)):]}
	if q.Limit > 0 && q.Limit < len(page.Rows) {
		page.Rows = page.Rows[:q.Limit]
	}
	page.Rows = slices.Clone(page.Rows)
	if i := slices.IndexFunc(rows, func(row Row) bool { return row.Player == q.Player }); i >= 0 {
		page.Own = new(rows[i])
	}
	return page
}

// rankingsOn gives, by course, the rankings that a board covers. The current season's comes last.
func (t *tx) rankingsOn(p period, b Board) map[string][]ranking {
	byCourse := map[string][]ranking{}
	for _, r := range t.rankings(`WHERE (b.id = $1 OR $2 AND b.event IS NULL) AND $3 IN ('', c.course) ORDER BY b.name = '', b.id`, p.ID, b.Period == AllSeasons, b.Course) {
		byCourse[r.Course] = append(byCourse[r.Course], r)
	}
	return byCourse
}

func (t *tx) recountOneCourse(p period, b Board) []Row {
	return t.recountCourse(t.rankingsOn(p, b)[b.Course], b.Filter)
}

// recountCourse ranks the runs that any of one course's rankings counts. The last of those sets the medals.
func (t *tx) recountCourse(rankings []ranking, filter Filter) []Row {
	if len(rankings) == 0 {
		return nil
	}
	var args database.Arguments
	var condition string
	if len(rankings) == 1 {
		condition = rankings[0].candidates(&args)
	} else {
		condition = `r.course = ` + args.Add(rankings[0].Course)
	}
	if !filter.From.IsZero() {
		condition += ` AND r.at >= ` + args.Add(filter.From.UnixMilli())
	}
	if !filter.To.IsZero() {
		condition += ` AND r.at < ` + args.Add(filter.To.UnixMilli())
	}
	if filter.NoImports || filter.Method != "" {
		condition += ` AND NOT r.imported`
	}
	if filter.Method != "" {
		condition += ` AND r.method = ` + args.Add(filter.Method)
	}
	standings := map[uuid.UUID]standing{}
	for e := range t.entries(condition, args...) {
		if slices.ContainsFunc(rankings, func(r ranking) bool { return r.counts(e) }) {
			standings[e.Player] = standings[e.Player].with(e)
		}
	}

	rows := make([]Row, 0, len(standings))
	for player, s := range standings {
		rows = append(rows, bestRow(player, s, rankings[len(rankings)-1].Medals))
	}
	slices.SortFunc(rows, func(a, b Row) int { return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(a.Best.ID, b.Best.ID)) })
	placeAll(rows)
	return rows
}

func (t *tx) recountAllCourses(p period, b Board) []Row {
	totals := map[uuid.UUID]total{}
	for _, rankings := range t.rankingsOn(p, b) {
		for _, row := range t.recountCourse(rankings, b.Filter) {
			sum := totals[row.Player]
			sum.add(row.Time.Milliseconds(), row.At.UnixMilli(), row.Points, rankings[len(rankings)-1].Medals)
			totals[row.Player] = sum
		}
	}
	rows := make([]Row, 0, len(totals))
	for player, sum := range totals {
		rows = append(rows, totalRow(player, sum, p.Scoring))
	}
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.cost, b.cost), a.At.Compare(b.At), bytes.Compare(a.Player[:], b.Player[:]))
	})
	placeAll(rows)
	return rows
}

// placeAll ranks a whole board that is in order.
func placeAll(rows []Row) {
	var ties []tie
	for _, row := range rows {
		if len(ties) == 0 || ties[len(ties)-1].Cost != row.cost {
			ties = append(ties, tie{Cost: row.cost, Earliest: row.At.UnixMilli()})
		}
		last := &ties[len(ties)-1]
		last.Players, last.Earliest = last.Players+1, min(last.Earliest, row.At.UnixMilli())
	}
	place(rows, 1, 1, ties)
}
