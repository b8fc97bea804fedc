package records

import (
	"math"
	"slices"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/records/database"
)

// table reads a board from the rows that the store keeps up to date for it.
type table struct {
	*tx
	// from is a subquery b with the columns of tableRow, and args are its parameters.
	from string
	args database.Arguments
	// tieBreak lists the columns that order rows of equal cost.
	tieBreak string
	// ranks ranks costs given in rising order.
	ranks func(costs []int64) map[int64]int
	// seek finds a cost to start from for the row at an offset, how many rows come before that cost, and how many there are in all.
	seek func(offset int) (cost int64, before, total int)
	row  func(tableRow) Row
}

// tableRow has the columns of every table. Each fills in some.
type tableRow struct {
	Player uuid.UUID
	Cost   int64
	total
	BestRun, Finishes int64
}

func (t *tx) table(b Board) table { return kinds[b.Kind].stored(t, t.period(b.Period), b) }

func (t *tx) courseTable(p period, b Board) table {
	course := database.Storable(b.Course)
	r, _ := database.First(t.rankings(`WHERE c.course = $1 AND c.board = $2`, course, p.ID))
	return table{
		tx: t, args: database.Arguments{p.ID, course}, tieBreak: `best_run`,
		from:  ` (SELECT player, best_ms AS cost, best_at AS at, best_run, finishes FROM standings WHERE board = $1 AND course = $2) b `,
		ranks: func(costs []int64) map[int64]int { return t.ranks(p.ID, course, costs) },
		seek:  func(offset int) (int64, int, int) { return t.seek(p.ID, course, offset) },
		row: func(row tableRow) Row {
			return bestRow(row.Player, standing{BestMS: row.Cost, BestAt: row.At, BestRun: row.BestRun, Finishes: row.Finishes}, r.Medals)
		},
	}
}

func (t *tx) totalsTable(p period, _ Board) table {
	return table{
		tx: t, args: database.Arguments{p.ID}, tieBreak: `at, player`,
		from: ` (SELECT player, score AS cost, at, points, courses, ms, gold, silver, bronze FROM totals WHERE board = $1) b `,
		// Each better total is counted once.
		ranks: func(costs []int64) map[int64]int {
			ranks, rank, from := map[int64]int{}, 1, int64(math.MinInt64)
			for _, cost := range slices.Compact(costs) {
				rank += int(t.Number(`SELECT COUNT(*) FROM totals WHERE board = $1 AND score >= $2 AND score < $3`, p.ID, from, cost))
				ranks[cost], from = rank, cost
			}
			return ranks
		},
		seek: func(int) (int64, int, int) {
			return math.MinInt64, 0, int(t.Number(`SELECT COUNT(*) FROM totals WHERE board = $1`, p.ID))
		},
		row: func(row tableRow) Row { return totalRow(row.Player, row.total, p.Scoring) },
	}
}

func bestRow(player uuid.UUID, s standing, medals course.Medals) Row {
	var sum total
	sum.add(s.BestMS, s.BestAt, 0, medals)
	row := sum.row(player, BestTime, s.BestMS)
	row.Best.ID, row.Finishes = s.BestRun, int(s.Finishes)
	return row
}

func totalRow(player uuid.UUID, sum total, scoring course.Scoring) Row {
	if scoring == course.ScoreByPoints {
		return sum.row(player, TotalPoints, sum.cost(scoring))
	}
	return sum.row(player, TotalTime, sum.cost(scoring))
}

func (sum total) row(player uuid.UUID, measure Measure, cost int64) Row {
	score := Score{measure, time.Duration(sum.MS) * time.Millisecond, sum.Points, sum.Courses}
	return Row{Place: Place{Score: score}, Player: player, At: time.UnixMilli(sum.At).UTC(), Gold: sum.Gold, Silver: sum.Silver, Bronze: sum.Bronze, cost: cost}
}

// rows reads those that the end of a query picks. It gets the arguments to add its own to.
func (b table) rows(rest func(*database.Arguments) string) (rows []Row) {
	args := slices.Clone(b.args)
	query := `SELECT b.* FROM` + b.from + rest(&args)
	for row := range database.Each[tableRow](b.Tx, query, args...) {
		rows = append(rows, b.row(row))
	}
	return rows
}

func (b table) page(q BoardQuery) (page Page) {
	cost, before, total := b.seek(q.Offset)
	page.Total, page.Rows = total, b.rows(func(args *database.Arguments) string {
		return `WHERE cost >= ` + args.Add(cost) + ` ORDER BY cost, ` + b.tieBreak + args.Page(q.Offset-before, q.Limit)
	})
	b.place(page.Rows, q.Offset+1)
	own := b.rows(func(args *database.Arguments) string { return `WHERE player = ` + args.Add(q.Player) })
	if len(own) > 0 {
		b.place(own, 0)
		args := slices.Clone(b.args)
		ahead := `SELECT COUNT(*) FROM` + b.from + `WHERE cost = ` + args.Add(own[0].cost) +
			` AND (` + b.tieBreak + `) < (SELECT ` + b.tieBreak + ` FROM` + b.from + `WHERE player = ` + args.Add(q.Player) + `)`
		page.Own, own[0].Position = &own[0], own[0].Rank+int(b.Number(ahead, args...))
	}
	return page
}

func (b table) place(rows []Row, firstPosition int) {
	if len(rows) == 0 {
		return
	}
	args, least := slices.Clone(b.args), rows[0].cost
	ties := `SELECT cost, COUNT(*) AS players, MIN(at) AS earliest FROM` + b.from +
		`WHERE cost BETWEEN ` + args.Add(least) + ` AND ` + args.Add(rows[len(rows)-1].cost) + ` GROUP BY cost ORDER BY cost`
	place(rows, firstPosition, b.ranks([]int64{least})[least], database.All[tie](b.Tx, ties, args...))
}

// tie is the players who share a rank.
type tie struct {
	Cost     int64
	Players  int
	Earliest int64
}

// place ranks consecutive rows. ties has every cost among them, in order, and the first has firstRank.
func place(rows []Row, firstPosition, firstRank int, ties []tie) {
	rank := firstRank
	for i := range rows {
		row := &rows[i]
		for len(ties) > 1 && ties[0].Cost < row.cost {
			rank, ties = rank+ties[0].Players, ties[1:]
		}
		if len(ties) == 0 {
			return // the query failed
		}
		row.setRank(rank)
		row.Position, row.Tied = firstPosition+i, ties[0].Players > 1
		row.First = row.Tied && row.At.UnixMilli() == ties[0].Earliest
	}
}
