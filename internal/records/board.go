package records

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/records/database"
)

// Kind is what a board ranks.
type Kind int

const (
	OneCourse  Kind = iota + 1 // each player's best on Board.Course
	AllCourses                 // what their bests add up to, by the period's course.Scoring
)

// kinds has the two ways to read each: from the rows that the store keeps for it, and afresh from the runs.
var kinds = map[Kind]struct {
	stored  func(*tx, period, Board) table
	recount func(*tx, period, Board) []Row
}{
	OneCourse:  {(*tx).courseTable, (*tx).recountOneCourse},
	AllCourses: {(*tx).totalsTable, (*tx).recountAllCourses},
}

// Period is when a board's runs were made.
type Period struct {
	span span
	name string
}

type span int

const (
	oneSeason span = iota
	oneEvent
	everySeason
)

var (
	CurrentSeason = Period{}
	AllSeasons    = Period{span: everySeason}
)

// InSeason takes a name in any case. The current season has none yet.
func InSeason(name string) Period { return Period{oneSeason, name} }

// InEvent takes an event's id.
func InEvent(id string) Period { return Period{oneEvent, id} }

// Filter leaves runs off a board. With one, or for AllSeasons, the runs are counted afresh, at a cost that grows with their number.
type Filter struct {
	From, To  time.Time // only runs with From <= At < To; a zero time leaves that end open
	NoImports bool
	Method    string // only runs that this sidecar's timer measured so, which leaves out imports
}

// Board is a ranking of players.
type Board struct {
	Kind   Kind
	Course string // for OneCourse
	Period Period
	Filter
}

// CourseBoard ranks the bests on one course.
func CourseBoard(course string, period Period) Board {
	return Board{Kind: OneCourse, Course: course, Period: period}
}

// OverallBoard adds up the courses of a season or an event.
func OverallBoard(period Period) Board { return Board{Kind: AllCourses, Period: period} }

// Measure is what orders the rows of a board.
type Measure int

const (
	BestTime    Measure = iota + 1
	TotalPoints         // each course gives points by rank
	TotalTime           // more courses finished, then the least sum of bests
)

// Score is what a player has achieved on a board. Measure says which part of it counts.
type Score struct {
	Measure Measure
	Time    time.Duration // the best, or the sum of the bests
	Points  int
	Courses int // how many are finished
}

// Place is how a player stands. It is zero for one who is not on the board.
type Place struct {
	Rank int // equal scores share one
	Score
}

func (p *Place) setRank(rank int) {
	if p.Rank = rank; p.Measure == BestTime {
		p.Points = Points(rank)
	}
}

// Row is a player's line on a board.
type Row struct {
	Place
	Position int  // in the list, from 1, to find the page by
	Tied     bool // somebody else has this rank
	First    bool // Tied, and none of the others got there earlier

	Player uuid.UUID
	Name   string
	Holder string // Name, or empty if another player has taken it since

	At                   time.Time // of the best, or of the newest of the bests
	Gold, Silver, Bronze int       // how many courses' bests earn each, and no better

	// Only for a BestTime:
	Best     Run
	Finishes int

	cost int64 // orders the rows, the lowest first
}

// BoardQuery picks a page of a board.
type BoardQuery struct {
	Board
	Offset, Limit int       // a Limit of 0 is no limit
	Player        uuid.UUID // whose row to put in Page.Own
}

// Page is a part of a board, best first.
type Page struct {
	Rows  []Row
	Total int  // the players on all pages
	Own   *Row // nil if the query's Player is not on the board
}

// Board returns a page of a board. An unknown season or event is ErrNotFound; an unknown course has no rows.
func (s *Store) Board(ctx context.Context, q BoardQuery) (page Page, err error) {
	err = s.read(ctx, func(t *tx) { page = t.page(q) })
	return page, err
}

// Boards is Board for several queries, at less cost.
func (s *Store) Boards(ctx context.Context, queries []BoardQuery) (pages []Page, err error) {
	err = s.read(ctx, func(t *tx) {
		for _, q := range queries {
			pages = append(pages, t.page(q))
		}
	})
	return pages, err
}

func (t *tx) page(q BoardQuery) (page Page) {
	q.Course, q.Method, q.Offset = database.Storable(q.Course), database.Storable(q.Method), max(0, q.Offset)
	if q.Filter == (Filter{}) && q.Period != AllSeasons {
		page = t.table(q.Board).page(q)
	} else {
		page = pageOf(kinds[q.Kind].recount(t, t.period(q.Period), q.Board), q)
	}
	for some := range slices.Chunk(page.Rows, database.ListLimit) {
		t.fillIn(some)
	}
	if page.Own != nil {
		page.Own = &t.fillIn([]Row{*page.Own})[0]
	}
	return page
}

// Row returns one player's row of a board, or nil if they have none.
func (s *Store) Row(ctx context.Context, board Board, player uuid.UUID) (*Row, error) {
	page, err := s.Board(ctx, BoardQuery{Board: board, Limit: 1, Player: player})
	return page.Own, err
}

// BestRun returns a player's best on a course's board, or with no player the record.
func (s *Store) BestRun(ctx context.Context, board Board, player uuid.UUID) (best Run, found bool, err error) {
	page, err := s.Board(ctx, BoardQuery{Board: board, Limit: 1, Player: player})
	switch {
	case page.Own != nil:
		return page.Own.Best, true, err
	case player == uuid.Nil && len(page.Rows) > 0:
		return page.Rows[0].Best, true, err
	}
	return best, false, err
}

// period gives the current season for AllSeasons.
func (t *tx) period(p Period) period {
	if p.span == oneEvent {
		return t.event(p.name)
	}
	return t.season(p.name)
}

// fillIn adds the names and the best runs, which only the rows that are shown need.
func (t *tx) fillIn(rows []Row) []Row {
	var players []uuid.UUID
	var bests []int64
	byPlayer := map[uuid.UUID]*Row{}
	for i, row := range rows {
		if players, byPlayer[row.Player] = append(players, row.Player), &rows[i]; row.Measure == BestTime {
			bests = append(bests, row.Best.ID)
		}
	}
	var args database.Arguments
	query := `SELECT id AS player, name, COALESCE(holder, '') AS holder FROM players WHERE id IN ` + database.List(&args, players)
	for named := range database.Each[Row](t.Tx, query, args...) {
		byPlayer[named.Player].Name, byPlayer[named.Player].Holder = named.Name, named.Holder
	}
	if args = nil; len(bests) > 0 {
		condition := `WHERE r.id IN ` + database.List(&args, bests)
		for _, best := range t.runs(condition, args...) {
			byPlayer[best.Player].Best = best
		}
	}
	return rows
}
