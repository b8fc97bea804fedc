package records

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"
)

// Board is a way to rank runs. The zero value is the overall ranking of the current season.
type Board struct {
	Course string // one course; empty adds up all those of the season or event
	Season string // the name of a past season
	Event  string // an event's id, in place of a season

	// With any of these the runs are counted afresh, at a cost that grows with their number.
	AllSeasons bool
	From, To   time.Time // only runs with From <= At < To; a zero time leaves that end open
	NoImports  bool
	Method     string // only runs that this sidecar's timer measured so, which leaves out imports
}

// BoardQuery picks a page of a board.
type BoardQuery struct {
	Board
	Offset, Limit int       // a Limit of 0 is no limit
	Player        uuid.UUID // whose row to put in Page.Own
}

// Page is a part of a board, best first.
type Page struct {
	Rows    []Row
	Total   int     // the players on all pages
	Own     *Row    // nil if the query's Player is not on the board
	Scoring Scoring // ByTime for a single course
}

// Row is a player's place on a board.
type Row struct {
	Rank     int  // equal results share one
	Position int  // in the list, from 1, to find the page by
	Tied     bool // somebody else has this rank
	First    bool // Tied, and none of the others got there earlier

	Player uuid.UUID
	Name   string
	Holder string // Name, or empty if another player has taken it since

	Time                 time.Duration // the best, or the sum of the bests
	At                   time.Time     // of the best, or of the newest of the bests
	Courses              int           // how many are finished
	Points               int
	Gold, Silver, Bronze int // how many courses' bests earn each, and no better

	// Only on the board of a single course:
	Best     Run
	Finishes int

	score int64 // the lower, the better
}

func newRow(player uuid.UUID, sum total, score int64) Row {
	return Row{
		Player: player, Time: time.Duration(sum.ms) * time.Millisecond, At: time.UnixMilli(sum.at).UTC(), Courses: sum.courses,
		Points: sum.points, Gold: sum.medals[3], Silver: sum.medals[2], Bronze: sum.medals[1], score: score,
	}
}

func courseRow(player uuid.UUID, s standing, medals Medals) Row {
	var sum total
	sum.add(s.bestMS, s.bestAt, 0, medals)
	row := newRow(player, sum, s.bestMS)
	row.Best.ID, row.Finishes = s.bestRun, int(s.finishes)
	return row
}

// Board returns a page of a board. An unknown season or event is ErrNotFound; an unknown course has no rows.
func (s *Store) Board(ctx context.Context, q BoardQuery) (page Page, err error) {
	if q.Event != "" && q.Season != "" || q.AllSeasons && q.Event+q.Season != "" {
		return Page{}, errors.New("a board is of one event, one season or all seasons")
	}
	q.Course, q.Method, q.Offset = storable(q.Course), storable(q.Method), max(0, q.Offset)
	err = s.records.read(ctx, func(t *tx) {
		b := t.seasonOrEvent(q.Board)
		switch {
		case q.AllSeasons || q.NoImports || q.Method != "" || !q.From.IsZero() || !q.To.IsZero():
			page = t.recount(b, q)
		case q.Course != "":
			page = t.coursePage(b, q)
		default:
			page = t.totalsPage(b, q)
		}
		page.Scoring = b.scoring
		rows := make([]*Row, len(page.Rows))
		for i := range rows {
			rows[i] = &page.Rows[i]
		}
		if page.Own != nil {
			rows = append(rows, page.Own)
		}
		t.fillInNames(rows)
		if q.Course != "" {
			page.Scoring = ByTime
			t.fillInBests(rows)
		}
	})
	return page, err
}

func (t *tx) seasonOrEvent(b Board) board {
	if b.Event != "" {
		return t.event(b.Event)
	}
	return t.season(b.Season)
}

// tie is the players who share a score.
type tie struct {
	score    int64
	players  int
	earliest int64
}

// place ranks consecutive rows. ties has every score among them, in order, and the first has firstRank.
func place(rows []Row, firstPosition, firstRank int, ties []tie) {
	rank := firstRank
	for i := range rows {
		row := &rows[i]
		for len(ties) > 1 && ties[0].score < row.score {
			rank, ties = rank+ties[0].players, ties[1:]
		}
		if len(ties) == 0 {
			return // the query failed
		}
		row.Rank, row.Position, row.Tied = rank, firstPosition+i, ties[0].players > 1
		row.First = row.Tied && row.At.UnixMilli() == ties[0].earliest
	}
}

func (t *tx) ties(query string, args ...any) []tie {
	return collect(t, func(scan scanner) (one tie) {
		scan(&one.score, &one.players, &one.earliest)
		return one
	}, query, args...)
}

func (t *tx) coursePage(b board, q BoardQuery) (page Page) {
	r, found := first(t.rankings(`WHERE c.course = $1 AND c.board = $2`, q.Course, b.id))
	if !found {
		return page
	}
	placed := func(rows []Row, position func(rank int) int) []Row {
		if len(rows) > 0 {
			rank := t.rank(b.id, r.course, rows[0].score)
			place(rows, position(rank), rank, t.ties(`SELECT best_ms, COUNT(*), MIN(best_at) FROM standings
				WHERE board = $1 AND course = $2 AND best_ms BETWEEN $3 AND $4 GROUP BY best_ms ORDER BY best_ms`,
				b.id, r.course, rows[0].score, rows[len(rows)-1].score))
		}
		return rows
	}

	fromMS, before, total := t.seek(b.id, r.course, q.Offset)
	args := arguments{b.id, r.course, fromMS}
	slice := args.page(q.Offset-before, q.Limit)
	page.Total = total
	page.Rows = placed(collect(t, func(scan scanner) Row {
		var player uuid.UUID
		var s standing
		scan(append(s.fields(), &player)...)
		return courseRow(player, s, r.medals)
	}, `SELECT `+standingColumns+`, player FROM standings WHERE board = $1 AND course = $2 AND best_ms >= $3 ORDER BY best_ms, best_run`+slice, args...),
		func(int) int { return q.Offset + 1 })

	if own := t.standing(r, q.Player); own.finishes > 0 {
		page.Own = &placed([]Row{courseRow(q.Player, own, r.medals)}, func(rank int) int {
			return rank + int(t.number(`SELECT COUNT(*) FROM standings WHERE board = $1 AND course = $2 AND best_ms = $3 AND best_run < $4`,
				b.id, r.course, own.bestMS, own.bestRun))
		})[0]
	}
	return page
}

func (t *tx) totalsPage(b board, q BoardQuery) (page Page) {
	load := func(rest string, args ...any) []Row {
		return collect(t, func(scan scanner) Row {
			var player uuid.UUID
			var sum total
			var score int64
			scan(&player, &score, &sum.at, &sum.points, &sum.courses, &sum.ms, &sum.medals[3], &sum.medals[2], &sum.medals[1])
			return newRow(player, sum, score)
		}, `SELECT player, score, at, points, courses, ms, gold, silver, bronze FROM totals WHERE board = $1 `+rest, args...)
	}
	placed := func(rows []Row, position func(rank int) int) []Row {
		if len(rows) > 0 {
			rank := 1 + int(t.number(`SELECT COUNT(*) FROM totals WHERE board = $1 AND score < $2`, b.id, rows[0].score))
			place(rows, position(rank), rank, t.ties(`SELECT score, COUNT(*), MIN(at) FROM totals
				WHERE board = $1 AND score BETWEEN $2 AND $3 GROUP BY score ORDER BY score`, b.id, rows[0].score, rows[len(rows)-1].score))
		}
		return rows
	}

	page.Total = int(t.number(`SELECT COUNT(*) FROM totals WHERE board = $1`, b.id))
	args := arguments{b.id}
	slice := args.page(q.Offset, q.Limit)
	page.Rows = placed(load(`ORDER BY score, at, player`+slice, args...), func(int) int { return q.Offset + 1 })

	if own := load(`AND player = $2`, b.id, q.Player); len(own) > 0 {
		page.Own = &placed(own, func(rank int) int {
			return rank + int(t.number(`SELECT COUNT(*) FROM totals WHERE board = $1 AND score = $2 AND (at, player) < ($3, $4)`,
				b.id, own[0].score, own[0].At.UnixMilli(), q.Player))
		})[0]
	}
	return page
}

func (t *tx) fillInNames(rows []*Row) {
	type names struct{ name, holder string }
	for some := range slices.Chunk(rows, idsPerQuery) {
		var args arguments
		list := addEach(&args, some, func(row *Row) any { return row.Player })
		found := map[uuid.UUID]names{}
		t.each(func(scan scanner) {
			var id uuid.UUID
			var n names
			scan(&id, &n.name, &n.holder)
			found[id] = n
		}, `SELECT id, name, COALESCE(holder, '') FROM players WHERE id IN `+list, args...)
		for _, row := range some {
			row.Name, row.Holder = found[row.Player].name, found[row.Player].holder
		}
	}
}

func (t *tx) fillInBests(rows []*Row) {
	for some := range slices.Chunk(rows, idsPerQuery) {
		var args arguments
		list := addEach(&args, some, func(row *Row) any { return row.Best.ID })
		found := map[int64]Run{}
		for _, run := range t.runs(`WHERE r.id IN `+list, args...) {
			found[run.ID] = run
		}
		for _, row := range some {
			row.Best, row.Points = found[row.Best.ID], Points(max(1, row.Rank))
		}
	}
}
