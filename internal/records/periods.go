package records

import (
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records/database"
)

// period is a season or an event: a row of the table "boards". The store keeps its rankings up to date with every write.
type period struct {
	ID            int64
	Event         string // empty for a season
	Name          string
	Scoring       course.Scoring
	Opens, Closes int64
}

const periodColumns = `b.id, COALESCE(b.event, '') AS event, b.name, b.scoring, b.opens, b.closes`

func (b period) isCurrentSeason() bool { return b.Event == "" && b.Name == "" }

// isOpen reports whether the period's courses still follow the config.
func (b period) isOpen(now time.Time) bool {
	return b.isCurrentSeason() || b.Event != "" && now.UnixMilli() < b.Closes
}

func (t *tx) periods(rest string, args ...any) []period {
	return database.All[period](t.Tx, `SELECT `+periodColumns+` FROM boards b `+rest, args...)
}

// addPeriod stores b under a new id.
func (t *tx) addPeriod(b period) period {
	b.ID = t.Number(`SELECT MAX(id) FROM boards`) + 1
	t.Exec(`INSERT INTO boards (id, event, name, scoring, opens, closes) VALUES ($1, NULLIF($2, ''), $3, $4, $5, $6)`,
		b.ID, b.Event, b.Name, string(b.Scoring), b.Opens, b.Closes)
	return b
}

func (t *tx) deletePeriod(id int64) {
	t.saveRankings()
	for _, table := range []string{"standings", "bands", "totals", "board_courses"} {
		t.Exec(`DELETE FROM `+table+` WHERE board = $1`, id)
	}
	t.Exec(`DELETE FROM boards WHERE id = $1`, id)
	t.nextChange()
}

// ranking is one course in one period.
type ranking struct {
	period
	Course, Revision string
	RankOld          bool
	Medals           course.Medals
}

func (t *tx) rankings(rest string, args ...any) []ranking {
	return database.All[ranking](t.Tx, `SELECT `+periodColumns+`, c.course, c.revision, c.rank_old, `+medalColumns+`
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
	t.Exec(`INSERT INTO board_courses (course, board, revision, rank_old, gold, silver, bronze) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (course, board) DO UPDATE SET revision = $3, rank_old = $4, gold = $5, silver = $6, bronze = $7`,
		r.Course, r.ID, r.Revision, r.RankOld, r.Medals.Gold.Milliseconds(), r.Medals.Silver.Milliseconds(), r.Medals.Bronze.Milliseconds())
}

// counts is the rule for which runs of its course a ranking has. ranksInSeason says the same of seasons in SQL.
func (r ranking) counts(e entry) bool {
	if e.Struck || e.Hidden || !r.RankOld && r.Revision != "" && r.Revision != e.Revision {
		return false
	}
	if r.Event == "" {
		return e.Season == r.ID && e.Cleared == 0
	}
	// A reset after an event has closed leaves its result alone.
	return !e.Imported && r.Opens <= e.At && e.At < r.Closes && (e.Cleared == 0 || e.Cleared >= r.Closes)
}

const (
	// ranksInSeason is the condition for a run r, of a player p, to count in its season, whose course is c.
	ranksInSeason = `(NOT r.struck AND r.cleared = 0 AND NOT p.hidden AND (c.rank_old OR c.revision IN ('', r.revision)))`
	runsJoined    = ` runs r JOIN players p ON p.id = r.player JOIN board_courses c ON c.course = r.course AND c.board = r.season `
	// currentSeason stands in a query for that period's id.
	currentSeason = `(SELECT season FROM counters)`
)
