package records

import (
	"math"
	"slices"

	"github.com/google/uuid"

	"tasidecar/internal/records/database"
)

const (
	// rowsAtOnce is how many rows a job asks for in one query.
	rowsAtOnce   = 200
	totalsAtOnce = 50
)

// visitPlayers advances a job over the runs of a board.
func (t *tx) visitPlayers(j *job) (done bool) {
	p, found := database.First(t.periods(`WHERE b.id = $1`, j.Board))
	if p.ID = j.Board; !found && j.Kind != moveSeason {
		return true
	}
	for j.Done.Course == "" || t.visitPlayersOnCourse(j, p) {
		next := progress{Course: j.Course, At: math.MinInt64}
		if j.Course == "" {
			t.Row(`SELECT course FROM board_courses WHERE board = $1 AND course > $2 ORDER BY course LIMIT 1`, j.Board, j.Done.Course)(&next.Course)
		}
		if next.Course == "" || next.Course == j.Done.Course {
			return true
		}
		if j.Done = next; t.isLate() {
			break
		}
	}
	return false
}

func (t *tx) visitPlayersOnCourse(j *job, p period) (done bool) {
	rankings, visited := t.rankingsByCourse(j.Done.Course), map[uuid.UUID]bool{}
	for {
		var args database.Arguments
		condition := ranking{period: p, Course: j.Done.Course}.candidates(&args)
		if j.Kind == markCleared {
			condition += ` AND r.cleared = ` + args.Add(j.Old)
		}
		at := args.Add(j.Done.At)
		condition += ` AND r.at >= ` + at + ` AND (r.at > ` + at + ` OR r.id > ` + args.Add(j.Done.Run) + `) ORDER BY r.at, r.id` + args.Page(0, rowsAtOnce)
		runs := database.All[entry](t.Tx, `SELECT r.id, r.at, r.player FROM runs r WHERE `+condition, args...)
		rest := doSome(t, runs, func(e entry) {
			if !visited[e.Player] {
				t.visit(*j, PlayerOnCourse{e.Player, j.Done.Course}, rankings)
			}
			if len(t.staleTotals) >= totalsAtOnce { // so that their cost counts towards the slice
				t.saveRankings()
			}
			visited[e.Player], j.Done.At, j.Done.Run = true, e.At, e.ID
		})
		if done = len(rest) == 0 && len(runs) < rowsAtOnce; done || t.isLate() {
			return done
		}
	}
}

// visitCourses advances a job over the courses of a player.
func (t *tx) visitCourses(j *job) (done bool) {
	courses := database.All[string](t.Tx, `SELECT course FROM runs WHERE player IN ($1, $2) AND course > $3
		UNION SELECT course FROM standings WHERE player = $1 AND course > $3 ORDER BY course`, j.Player, j.Placeholder, j.Done.Course)
	rest := doSome(t, courses, func(course string) {
		t.visit(*j, PlayerOnCourse{j.Player, course}, t.rankingsByCourse(course))
		j.Done.Course = course
	})
	if len(rest) == 0 && j.Placeholder != uuid.Nil {
		t.Exec(`DELETE FROM players WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM runs WHERE player = $1)`, j.Placeholder)
	}
	return len(rest) == 0
}

// visit does a job for one player on one course.
func (t *tx) visit(j job, who PlayerOnCourse, rankings map[string][]ranking) {
	// "+ 0" keeps both databases on the player's index.
	switch {
	case j.Kind == markCleared:
		t.Exec(`UPDATE runs SET cleared = $1 WHERE player = $2 AND course = $3 AND season = $4 AND cleared = $5 AND id + 0 <= $6`,
			j.New, who.Player, who.Course, j.Board, j.Old, j.Through)
	case j.Kind == moveSeason:
		t.Exec(`UPDATE runs SET season = $1 WHERE player = $2 AND course = $3 AND season = $4`, j.New, who.Player, who.Course, j.Board)
	case j.Kind == countMedals:
		if i := slices.IndexFunc(rankings[who.Course], func(r ranking) bool { return r.ID == j.Board }); i >= 0 {
			t.staleTotals[totalOf{rankings[who.Course][i].period, who.Player}] = true
		}
		return
	case j.Placeholder != uuid.Nil:
		t.Exec(`UPDATE runs SET player = $1 WHERE player = $2 AND course = $3`, who.Player, j.Placeholder, who.Course)
		t.rebuildStandings(j.Placeholder, rankings)
	}
	t.rebuildStandings(who.Player, rankings)
}

func (t *tx) sweep(board int64) (done bool) {
	for _, table := range []struct{ name, course, where string }{{"standings", "course", "course = $2"}, {"totals", "''", "$2 = ''"}} {
		for {
			rows := database.All[PlayerOnCourse](t.Tx, `SELECT player, `+table.course+` AS course FROM `+table.name+` WHERE board = $1 LIMIT $2`, board, rowsAtOnce)
			if len(rows) == 0 {
				break
			}
			var players []uuid.UUID
			for _, row := range rows {
				if row.Course == rows[0].Course {
					players = append(players, row.Player)
				}
			}
			if t.execForPlayers(`DELETE FROM `+table.name+` WHERE board = $1 AND `+table.where, players, board, rows[0].Course); t.isLate() {
				return false
			}
		}
	}
	for t.Exec(`DELETE FROM bands WHERE board = $1 AND course = (SELECT MIN(course) FROM bands WHERE board = $1)`, board) > 0 {
		if t.isLate() {
			return false
		}
	}
	t.Exec(`DELETE FROM board_courses WHERE board = $1`, board)
	return true
}

// doJobsFor puts a player's own standings on a course right, ahead of their turn.
// It returns the jobs that have yet to do the same for others in a season.
func (t *tx) doJobsFor(who PlayerOnCourse, season int64) (unfinished []job) {
	for _, j := range t.jobs() {
		if j.Kind == sweepBoard || j.Kind == countMedals || j.Kind == rankPlayer && j.Player != who.Player || j.Course != "" && j.Course != who.Course {
			continue
		}
		t.visit(j.job, who, t.rankingsByCourse(who.Course))
		if j.Board == season || j.Kind == moveSeason {
			unfinished = append(unfinished, j.job)
		}
	}
	return unfinished
}

// recountPlace reads a season's record on a course, and the rank of a best, from the runs as the jobs will leave them.
func (t *tx) recountPlace(r ranking, bestMS int64, unfinished []job) (recordMS int64, rank int) {
	reset, movedFrom := job{}, r.ID
	for _, j := range unfinished {
		switch j.Kind {
		case markCleared:
			reset = j
		case moveSeason:
			movedFrom = j.Board
		default:
		}
	}
	t.Row(`SELECT COALESCE(MIN(r.ms), 0), 1 + COUNT(DISTINCT CASE WHEN r.ms < $1 THEN r.player END)
		FROM runs r JOIN board_courses c ON c.course = r.course AND c.board = $2
		WHERE r.course = $3 AND r.season IN ($2, $4) AND CASE WHEN r.cleared = $5 AND r.id + 0 <= $6 THEN $7 ELSE r.cleared END = 0
			AND NOT r.struck AND r.player NOT IN (SELECT id FROM players WHERE hidden) AND (c.rank_old OR `+onRevision+`)`,
		bestMS, r.ID, r.Course, movedFrom, reset.Old, reset.Through, reset.New)(&recordMS, &rank)
	return recordMS, rank
}
