package records

import (
	"time"
)

// Scoring is how a board of several courses orders its players.
type Scoring string

const (
	ByPoints Scoring = "points" // each course gives points by rank
	ByTime   Scoring = "time"   // more courses finished, then the least sum of bests
)

// board is a season or an event. The store keeps its rankings up to date with every write.
type board struct {
	id            int64
	event         string // empty for a season
	name          string
	scoring       Scoring
	opens, closes int64
}

const boardColumns = `b.id, COALESCE(b.event, ''), b.name, b.scoring, b.opens, b.closes`

func (b *board) fields() []any {
	return []any{&b.id, &b.event, &b.name, &b.scoring, &b.opens, &b.closes}
}

func (b board) isCurrentSeason() bool { return b.event == "" && b.name == "" }

// isOpen reports whether the board's courses still follow the config.
func (b board) isOpen(now time.Time) bool {
	return b.isCurrentSeason() || b.event != "" && now.UnixMilli() < b.closes
}

func (t *tx) boards(rest string, args ...any) []board {
	return collect(t, func(scan scanner) (b board) {
		scan(b.fields()...)
		return b
	}, `SELECT `+boardColumns+` FROM boards b `+rest, args...)
}

// addBoard stores b under a new id.
func (t *tx) addBoard(b board) board {
	b.id = t.number(`SELECT MAX(id) FROM boards`) + 1
	t.exec(`INSERT INTO boards (id, event, name, scoring, opens, closes) VALUES ($1, NULLIF($2, ''), $3, $4, $5, $6)`,
		b.id, b.event, b.name, string(b.scoring), b.opens, b.closes)
	return b
}

func (t *tx) deleteBoard(id int64) {
	t.saveRankings()
	for _, table := range []string{"standings", "bands", "totals", "board_courses"} {
		t.exec(`DELETE FROM `+table+` WHERE board = $1`, id)
	}
	t.exec(`DELETE FROM boards WHERE id = $1`, id)
	t.nextChange()
}

// ranking is one course on one board.
type ranking struct {
	board
	course   string
	revision string
	rankOld  bool
	medals   Medals
}

func (t *tx) rankings(rest string, args ...any) []ranking {
	return collect(t, func(scan scanner) (r ranking) {
		scan(append(r.fields(), &r.course, &r.revision, &r.rankOld, millis{&r.medals.Gold}, millis{&r.medals.Silver}, millis{&r.medals.Bronze})...)
		return r
	}, `SELECT `+boardColumns+`, c.course, c.revision, c.rank_old, c.gold, c.silver, c.bronze
		FROM board_courses c JOIN boards b ON b.id = c.board `+rest, args...)
}

func (t *tx) rankingsOf(course string) []ranking { return t.rankings(`WHERE c.course = $1`, course) }

func (t *tx) rankingsByCourse(courses ...string) map[string][]ranking {
	rankings := map[string][]ranking{}
	for _, course := range courses {
		rankings[course] = t.rankingsOf(course)
	}
	return rankings
}

func (t *tx) saveRanking(r ranking) {
	t.exec(`INSERT INTO board_courses (course, board, revision, rank_old, gold, silver, bronze) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (course, board) DO UPDATE SET revision = $3, rank_old = $4, gold = $5, silver = $6, bronze = $7`,
		r.course, r.id, r.revision, r.rankOld, r.medals.Gold.Milliseconds(), r.medals.Silver.Milliseconds(), r.medals.Bronze.Milliseconds())
}

// counts is the rule for which runs of its course a ranking has. ranksInSeason says the same of seasons in SQL.
func (r ranking) counts(e entry) bool {
	if e.struck || e.hidden || !r.rankOld && r.revision != "" && r.revision != e.revision {
		return false
	}
	if r.event == "" {
		return e.season == r.id && e.cleared == 0
	}
	// A reset after an event has closed leaves its result alone.
	return !e.imported && r.opens <= e.at && e.at < r.closes && (e.cleared == 0 || e.cleared >= r.closes)
}

const (
	// ranksInSeason is the condition for a run r, of a player p, to count in its season, whose course is c.
	ranksInSeason = `(NOT r.struck AND r.cleared = 0 AND NOT p.hidden AND (c.rank_old OR c.revision IN ('', r.revision)))`
	runsJoined    = ` runs r JOIN players p ON p.id = r.player JOIN board_courses c ON c.course = r.course AND c.board = r.season `
	// currentSeason stands in a query for that board's id.
	currentSeason = `(SELECT season FROM counters)`
)
