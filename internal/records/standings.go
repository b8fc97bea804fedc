package records

import (
	"github.com/google/uuid"
)

// entry is what the rankings need to know of a run.
type entry struct {
	id, ms, at      int64
	player          uuid.UUID
	season, cleared int64
	revision        string

	imported, struck, hidden bool
}

// eachEntry visits the runs r that match a condition, in the order stored.
func (t *tx) eachEntry(visit func(entry), condition string, args ...any) {
	t.each(func(scan scanner) {
		var e entry
		scan(&e.id, &e.ms, &e.at, &e.player, &e.season, &e.cleared, &e.revision, &e.imported, &e.struck, &e.hidden)
		visit(e)
	}, `SELECT r.id, r.ms, r.at, r.player, r.season, r.cleared, r.revision, r.imported, r.struck,
		r.player IN (SELECT id FROM players WHERE hidden) FROM runs r WHERE `+condition+` ORDER BY r.id`, args...)
}

// standing sums up a player's runs in a ranking. The zero value is no runs.
type standing struct {
	bestMS, bestRun, bestAt int64
	lastMS, lastAt          int64
	finishes                int64
}

// with adds a run that was stored after all the others. Only an import's date is trusted to say
// that it is older than they are: the system clock can step back.
func (s standing) with(e entry) standing {
	if s.finishes == 0 || e.ms < s.bestMS {
		s.bestMS, s.bestRun, s.bestAt = e.ms, e.id, e.at
	}
	if s.finishes == 0 || !e.imported || e.at >= s.lastAt {
		s.lastMS, s.lastAt = e.ms, e.at
	}
	s.finishes++
	return s
}

const standingColumns = `best_ms, best_run, best_at, last_ms, last_at, finishes`

func (s *standing) fields() []any {
	return []any{&s.bestMS, &s.bestRun, &s.bestAt, &s.lastMS, &s.lastAt, &s.finishes}
}

func (t *tx) standing(r ranking, player uuid.UUID) (s standing) {
	t.row(`SELECT `+standingColumns+` FROM standings WHERE player = $1 AND course = $2 AND board = $3`, player, r.course, r.id)(s.fields()...)
	return s
}

// replaceStanding is the only writer of standings: it keeps the bands, the totals and the change log in step.
func (t *tx) replaceStanding(r ranking, player uuid.UUID, old, next standing) {
	if next == old {
		return
	}
	if next.finishes == 0 {
		t.exec(`DELETE FROM standings WHERE player = $1 AND course = $2 AND board = $3`, player, r.course, r.id)
	} else {
		t.exec(`INSERT INTO standings (player, course, board, `+standingColumns+`, points) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 1)
			ON CONFLICT (player, course, board) DO UPDATE SET best_ms = $4, best_run = $5, best_at = $6, last_ms = $7, last_at = $8, finishes = $9`,
			player, r.course, r.id, next.bestMS, next.bestRun, next.bestAt, next.lastMS, next.lastAt, next.finishes)
	}
	if band(old.bestMS) != band(next.bestMS) {
		t.tally(r, old.bestMS, -1)
		t.tally(r, next.bestMS, +1)
	}
	if old.bestRun != next.bestRun {
		t.stalePoints[r] = true
		t.staleTotals[totalOf{r.board, player}] = true
	}
	if r.isCurrentSeason() {
		t.logChange(player, r.course)
	} else {
		t.nextChange()
	}
}

// rebuildStandings derives a player's standings from the runs again, in two reads. The rankings are by course.
func (t *tx) rebuildStandings(player uuid.UUID, rankings map[string][]ranking) {
	args, where := arguments{player}, ` WHERE player = $1`
	if len(rankings) == 1 { // the player's other runs need not be read
		for course := range rankings {
			where += ` AND course = ` + args.add(course)
		}
	}
	var affected []ranking
	old, next := map[ranking]standing{}, map[ranking]standing{}
	t.each(func(scan scanner) {
		var course string
		e := entry{player: player}
		scan(&course, &e.id, &e.ms, &e.at, &e.season, &e.cleared, &e.revision, &e.imported, &e.struck, &e.hidden)
		for _, r := range rankings[course] {
			if !r.counts(e) {
				continue
			}
			if next[r].finishes == 0 {
				affected = append(affected, r)
			}
			next[r] = next[r].with(e)
		}
	}, `SELECT r.course, r.id, r.ms, r.at, r.season, r.cleared, r.revision, r.imported, r.struck, p.hidden
		FROM runs r JOIN players p ON p.id = r.player`+where+` ORDER BY r.id + 0`, args...)
	t.each(func(scan scanner) {
		var course string
		var board int64
		var s standing
		scan(append(s.fields(), &course, &board)...)
		for _, r := range rankings[course] {
			if r.id != board {
				continue
			}
			if old[r] = s; next[r].finishes == 0 {
				affected = append(affected, r)
			}
		}
	}, `SELECT `+standingColumns+`, course, board FROM standings`+where, args...)
	for _, r := range affected {
		t.replaceStanding(r, player, old[r], next[r])
	}
}

func (t *tx) rebuildPlayer(player uuid.UUID) {
	courses := collect(t, scanOne[string], `SELECT course FROM runs WHERE player = $1 UNION SELECT course FROM standings WHERE player = $1`, player)
	t.rebuildStandings(player, t.rankingsByCourse(courses...))
}

// rebuildCourse derives every player's standings on a course again.
func (t *tx) rebuildCourse(course string) {
	for _, r := range t.rankingsOf(course) {
		t.rebuildRanking(r)
	}
}

func (t *tx) rebuildRanking(r ranking) {
	var players []uuid.UUID
	old, next := map[uuid.UUID]standing{}, map[uuid.UUID]standing{}
	t.each(func(scan scanner) {
		var player uuid.UUID
		var s standing
		scan(append(s.fields(), &player)...)
		old[player] = s
		players = append(players, player)
	}, `SELECT `+standingColumns+`, player FROM standings WHERE board = $1 AND course = $2 ORDER BY best_ms`, r.id, r.course)
	var args arguments
	candidates := r.candidates(&args)
	t.eachEntry(func(e entry) {
		if !r.counts(e) {
			return
		}
		if old[e.player].finishes == 0 && next[e.player].finishes == 0 {
			players = append(players, e.player)
		}
		next[e.player] = next[e.player].with(e)
	}, candidates, args...)
	for _, player := range players {
		t.replaceStanding(r, player, old[player], next[player])
	}
}

// candidates is a condition that spares reading most of the runs that a ranking does not count.
func (r ranking) candidates(args *arguments) string {
	condition := `r.course = ` + args.add(r.course)
	if r.event == "" {
		return condition + ` AND r.season = ` + args.add(r.id)
	}
	return condition + ` AND r.at >= ` + args.add(r.opens) + ` AND r.at < ` + args.add(r.closes)
}
