package records

import (
	"iter"

	"github.com/google/uuid"

	"tasidecar/internal/records/database"
)

// entry is what the rankings need to know of a run.
type entry struct {
	ID, MS, At       int64
	Player           uuid.UUID
	Season, Cleared  int64
	Course, Revision string

	Imported, Struck, Hidden bool
}

const entryColumns = `r.id, r.ms, r.at, r.player, r.season, r.cleared, r.revision, r.imported, r.struck`

// entries gives the runs r that match a condition, in the order stored.
func (t *tx) entries(condition string, args ...any) iter.Seq[entry] {
	return database.Each[entry](t.Tx, `SELECT `+entryColumns+`, r.player IN (SELECT id FROM players WHERE hidden) AS hidden
		FROM runs r WHERE `+condition+` ORDER BY r.id`, args...)
}

// standing sums up a player's runs in a ranking. The zero value is no runs.
type standing struct {
	BestMS, BestRun, BestAt int64
	LastMS, LastAt          int64
	Finishes                int64
}

// with adds a run that was stored after all the others. Only an import's date is trusted to say
// that it is older than they are: the system clock can step back.
func (s standing) with(e entry) standing {
	if s.Finishes == 0 || e.MS < s.BestMS {
		s.BestMS, s.BestRun, s.BestAt = e.MS, e.ID, e.At
	}
	if s.Finishes == 0 || !e.Imported || e.At >= s.LastAt {
		s.LastMS, s.LastAt = e.MS, e.At
	}
	s.Finishes++
	return s
}

const standingColumns = `best_ms, best_run, best_at, last_ms, last_at, finishes`

// standingRow says whose standing it is, and where.
type standingRow struct {
	standing
	Player uuid.UUID
	Course string
	Board  int64
}

func (t *tx) standing(r ranking, player uuid.UUID) standing {
	s, _ := database.First(database.All[standing](t.Tx,
		`SELECT `+standingColumns+` FROM standings WHERE player = $1 AND course = $2 AND board = $3`, player, r.Course, r.ID))
	return s
}

// replaceStanding is the only writer of standings: it keeps the bands, the totals and the change log in step.
func (t *tx) replaceStanding(r ranking, player uuid.UUID, old, next standing) {
	if next == old {
		return
	}
	if next.Finishes == 0 {
		t.Exec(`DELETE FROM standings WHERE player = $1 AND course = $2 AND board = $3`, player, r.Course, r.ID)
	} else {
		t.Exec(`INSERT INTO standings (player, course, board, `+standingColumns+`, points) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 1)
			ON CONFLICT (player, course, board) DO UPDATE SET best_ms = $4, best_run = $5, best_at = $6, last_ms = $7, last_at = $8, finishes = $9`,
			player, r.Course, r.ID, next.BestMS, next.BestRun, next.BestAt, next.LastMS, next.LastAt, next.Finishes)
	}
	if band(old.BestMS) != band(next.BestMS) {
		t.tally(r, old.BestMS, -1)
		t.tally(r, next.BestMS, +1)
	}
	if old.BestRun != next.BestRun {
		t.stalePoints[r] = true
		t.staleTotals[totalOf{r.period, player}] = true
	}
	if r.isCurrentSeason() {
		t.logChange(player, r.Course)
	} else {
		t.nextChange()
	}
}

// rebuildStandings derives a player's standings from the runs again, in two reads. The rankings are by course.
func (t *tx) rebuildStandings(player uuid.UUID, rankings map[string][]ranking) {
	args, where := database.Arguments{player}, ` WHERE player = $1`
	if len(rankings) == 1 { // the player's other runs need not be read
		for course := range rankings {
			where += ` AND course = ` + args.Add(course)
		}
	}
	var affected []ranking
	old, next := map[ranking]standing{}, map[ranking]standing{}
	for e := range database.Each[entry](t.Tx,
		`SELECT `+entryColumns+`, r.course, p.hidden FROM runs r JOIN players p ON p.id = r.player`+where+` ORDER BY r.id + 0`, args...) {
		for _, r := range rankings[e.Course] {
			if !r.counts(e) {
				continue
			}
			if next[r].Finishes == 0 {
				affected = append(affected, r)
			}
			next[r] = next[r].with(e)
		}
	}
	for row := range database.Each[standingRow](t.Tx, `SELECT `+standingColumns+`, course, board FROM standings`+where, args...) {
		for _, r := range rankings[row.Course] {
			if r.ID != row.Board {
				continue
			}
			if old[r] = row.standing; next[r].Finishes == 0 {
				affected = append(affected, r)
			}
		}
	}
	for _, r := range affected {
		t.replaceStanding(r, player, old[r], next[r])
	}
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
	for row := range database.Each[standingRow](t.Tx,
		`SELECT `+standingColumns+`, player FROM standings WHERE board = $1 AND course = $2 ORDER BY best_ms`, r.ID, r.Course) {
		old[row.Player], players = row.standing, append(players, row.Player)
	}
	var args database.Arguments
	candidates := r.candidates(&args)
	for e := range t.entries(candidates, args...) {
		if !r.counts(e) {
			continue
		}
		if old[e.Player].Finishes == 0 && next[e.Player].Finishes == 0 {
			players = append(players, e.Player)
		}
		next[e.Player] = next[e.Player].with(e)
	}
	for _, player := range players {
		t.replaceStanding(r, player, old[player], next[player])
	}
}

// candidates is a condition that spares reading most of the runs that a ranking does not count.
func (r ranking) candidates(args *database.Arguments) string {
	condition := `r.course = ` + args.Add(r.Course)
	if r.Event == "" {
		return condition + ` AND r.season = ` + args.Add(r.ID)
	}
	return condition + ` AND r.at >= ` + args.Add(r.Opens) + ` AND r.at < ` + args.Add(r.Closes)
}
