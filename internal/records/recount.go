package records

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/google/uuid"
)

// recount works out a board with a filter from the runs, since no standings are kept for it.
func (t *tx) recount(b board, q BoardQuery) Page {
	byCourse := map[string][]ranking{}
	for _, r := range t.rankings(`WHERE (b.id = $1 OR $2 AND b.event IS NULL) AND $3 IN ('', c.course) ORDER BY b.name = '', b.id`, b.id, q.AllSeasons, q.Course) {
		byCourse[r.course] = append(byCourse[r.course], r)
	}
	var rows []Row
	if q.Course != "" {
		rows = t.recountCourse(byCourse[q.Course], q.Board)
	} else {
		rows = t.recountTotals(byCourse, b.scoring, q.Board)
	}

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

// recountCourse ranks the runs that any of one course's rankings counts. The last of those sets the medals.
func (t *tx) recountCourse(rankings []ranking, filter Board) []Row {
	if len(rankings) == 0 {
		return nil
	}
	var args arguments
	var condition string
	if len(rankings) == 1 {
		condition = rankings[0].candidates(&args)
	} else {
		condition = `r.course = ` + args.add(rankings[0].course)
	}
	if !filter.From.IsZero() {
		condition += ` AND r.at >= ` + args.add(filter.From.UnixMilli())
	}
	if !filter.To.IsZero() {
		condition += ` AND r.at < ` + args.add(filter.To.UnixMilli())
	}
	if filter.NoImports || filter.Method != "" {
		condition += ` AND NOT r.imported`
	}
	if filter.Method != "" {
		condition += ` AND r.method = ` + args.add(filter.Method)
	}
	standings := map[uuid.UUID]standing{}
	t.eachEntry(func(e entry) {
		if slices.ContainsFunc(rankings, func(r ranking) bool { return r.counts(e) }) {
			standings[e.player] = standings[e.player].with(e)
		}
	}, condition, args...)

	rows := make([]Row, 0, len(standings))
	for player, s := range standings {
		rows = append(rows, courseRow(player, s, rankings[len(rankings)-1].medals))
	}
	slices.SortFunc(rows, func(a, b Row) int { return cmp.Or(cmp.Compare(a.score, b.score), cmp.Compare(a.Best.ID, b.Best.ID)) })
	placeAll(rows)
	return rows
}

func (t *tx) recountTotals(byCourse map[string][]ranking, scoring Scoring, filter Board) []Row {
	totals := map[uuid.UUID]total{}
	for _, rankings := range byCourse {
		for _, row := range t.recountCourse(rankings, filter) {
			sum := totals[row.Player]
			sum.add(row.Time.Milliseconds(), row.At.UnixMilli(), Points(row.Rank), rankings[len(rankings)-1].medals)
			totals[row.Player] = sum
		}
	}
	rows := make([]Row, 0, len(totals))
	for player, sum := range totals {
		rows = append(rows, newRow(player, sum, sum.score(scoring)))
	}
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(a.score, b.score), a.At.Compare(b.At), bytes.Compare(a.Player[:], b.Player[:]))
	})
	placeAll(rows)
	return rows
}

// placeAll ranks a whole board that is in order.
func placeAll(rows []Row) {
	var ties []tie
	for _, row := range rows {
		if len(ties) == 0 || ties[len(ties)-1].score != row.score {
			ties = append(ties, tie{score: row.score, earliest: row.At.UnixMilli()})
		}
		last := &ties[len(ties)-1]
		last.players, last.earliest = last.players+1, min(last.earliest, row.At.UnixMilli())
	}
	place(rows, 1, 1, ties)
}
