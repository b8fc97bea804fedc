package records

import (
	"fmt"
	"slices"
	"strings"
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
	// LeftOut has ranges of runs, like "1-500", that a closed event does not count.
	LeftOut wordList
}

// wordList is words with a space around each, so that SQL can look for one.
type wordList string

func listOf(words ...string) wordList {
	if len(words) == 0 {
		return ""
	}
	return wordList(" " + strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), " ") + " ")
}

func (l wordList) words() []string              { return strings.Fields(string(l)) }
func (l wordList) has(word string) bool         { return l != "" && strings.Contains(string(l), " "+word+" ") }
func (l wordList) with(more ...string) wordList { return listOf(append(l.words(), more...)...) }

func runRange(first, last int64) string { return fmt.Sprint(first, "-", last) }

func (b period) leftOutRanges() (ranges [][2]int64) {
	for _, word := range b.LeftOut.words() {
		var ends [2]int64
		if _, err := fmt.Sscanf(word, "%d-%d", &ends[0], &ends[1]); err == nil {
			ranges = append(ranges, ends)
		}
	}
	return ranges
}

func (b period) leavesOut(run int64) bool {
	return slices.ContainsFunc(b.leftOutRanges(), func(ends [2]int64) bool { return ends[0] <= run && run <= ends[1] })
}

const periodColumns = `b.id, COALESCE(b.event, '') AS event, b.name, b.scoring, b.opens, b.closes, b.left_out`

func (b period) isCurrentSeason() bool { return b.Event == "" && b.Name == "" }

// isOpen reports whether the period's courses still follow the config.
func (b period) isOpen(now time.Time) bool {
	return b.isCurrentSeason() || b.Event != "" && now.UnixMilli() < b.Closes
}

func (t *tx) periods(rest string, args ...any) []period {
	return database.All[period](t.Tx, `SELECT `+periodColumns+` FROM boards b `+rest, args...)
}

// addPeriod stores b under an id that no board has had, as far as anything is left of it.
func (t *tx) addPeriod(b period) period {
	b.ID = t.Number(`SELECT MAX(id) FROM boards`) + 1
	for _, j := range t.jobs() {
		b.ID = max(b.ID, j.Board+1)
	}
	t.Exec(`INSERT INTO boards (id, event, name, scoring, opens, closes, left_out) VALUES ($1, NULLIF($2, ''), $3, $4, $5, $6, $7)`,
		b.ID, b.Event, b.Name, string(b.Scoring), b.Opens, b.Closes, string(b.LeftOut))
	t.noteEdit()
	return b
}

func (t *tx) deletePeriod(id int64) {
	t.saveRankings()
	t.Exec(`DELETE FROM boards WHERE id = $1`, id)
	t.start(job{Kind: sweepBoard, Board: id})
	t.noteEdit()
}

// rankingColumns are those of board_courses that say how a course ranks.
const rankingColumns = `revision, ranks_with, rank_old, gold, silver, bronze`

// ranking is one course in one period.
type ranking struct {
	period
	Course, Revision string
	// RanksWith has the other revisions that an admin has kept in the ranking.
	RanksWith wordList
	RankOld   bool
	Medals    course.Medals
}

func (t *tx) rankings(rest string, args ...any) []ranking {
	return database.All[ranking](t.Tx, `SELECT `+periodColumns+`, c.course, c.revision, c.ranks_with, c.rank_old, `+medalColumns+`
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
	t.Exec(`INSERT INTO board_courses (course, board, revision, rank_old, gold, silver, bronze, ranks_with) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (course, board) DO UPDATE SET revision = $3, rank_old = $4, gold = $5, silver = $6, bronze = $7, ranks_with = $8`,
		r.Course, r.ID, r.Revision, r.RankOld, r.Medals.Gold.Milliseconds(), r.Medals.Silver.Milliseconds(), r.Medals.Bronze.Milliseconds(), string(r.RanksWith))
}

func (r ranking) takesAll() bool { return r.RankOld || r.Revision == "" }

func (r ranking) takes(revision string) bool {
	return r.takesAll() || r.Revision == revision || r.RanksWith.has(revision)
}

// takesAllOf reports whether r counts every revision that another ranking does.
func (r ranking) takesAllOf(other ranking) bool {
	return r.takesAll() || !other.takesAll() && !slices.ContainsFunc(other.RanksWith.with(other.Revision).words(), func(revision string) bool { return !r.takes(revision) })
}

// counts is the rule for which runs of its course a ranking has. ranksInSeason says the same of seasons in SQL.
func (r ranking) counts(e entry) bool {
	if e.Struck || e.Hidden || !r.takes(e.Revision) {
		return false
	}
	if r.Event == "" {
		return e.Season == r.ID && e.Cleared == 0
	}
	// A reset after an event has closed leaves its result alone.
	return !e.Imported && r.Opens <= e.At && e.At < r.Closes && (e.Cleared == 0 || e.Cleared >= r.Closes) && !r.leavesOut(e.ID)
}

const (
	// ranksInSeason is the condition for a run r, of a player p, to count in its season, whose course is c.
	ranksInSeason = `(NOT r.struck AND r.cleared = 0 AND NOT p.hidden AND (c.rank_old OR ` + onRevision + `))`
	onRevision    = `(c.revision IN ('', r.revision) OR c.ranks_with LIKE '% ' || r.revision || ' %')`
	runsJoined    = ` runs r JOIN players p ON p.id = r.player JOIN board_courses c ON c.course = r.course AND c.board = r.season `
	// currentSeason stands in a query for that period's id.
	currentSeason = `(SELECT season FROM counters)`
)
