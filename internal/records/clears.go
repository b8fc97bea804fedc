package records

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"tasidecar/internal/records/database"
)

// A clear is the finish of a resumed run. It has no time, so it is kept apart from the runs, and no ranking can read it.

// clears gives each as a Run with no ID.
func (t *tx) clears(rest string, args ...any) []Run {
	return database.All[Run](t.Tx, `SELECT c.run_key AS key, c.player, p.name, COALESCE(p.holder, '') AS holder, c.course, c.at, TRUE AS untimed,
		c.first_finish AS "then.first", c.daily AS "then.daily" FROM clears c JOIN players p ON p.id = c.player `+rest, args...)
}

// placeClear says what a new clear earns. The caller inserts it.
func (t *tx) placeClear(r Run) Run {
	r.Then = Placing{}
	if player, _ := t.player(r.Player); !player.Hidden {
		r.Then.First, r.Then.Daily = t.isFirst(r.Finish)
	}
	t.nextChange()
	return r
}

func (t *tx) insertClear(r Run) {
	t.Exec(`INSERT INTO clears (run_key, player, course, at, first_finish, daily) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
		r.Key, r.Player, r.Course, r.At.UnixMilli(), r.Then.First, r.Then.Daily)
}

// clearedBy selects the courses that a player has ever finished, in any season, with or without a time.
func clearedBy(player string) string {
	return `SELECT course FROM runs WHERE player = ` + player + ` AND NOT struck UNION SELECT course FROM clears WHERE player = ` + player
}

// Cleared lists the courses that a player has ever finished, with or without a time. A struck run does not count.
func (s *Store) Cleared(ctx context.Context, player uuid.UUID) (courses []string, err error) {
	err = s.read(ctx, func(t *tx) { courses = database.All[string](t.Tx, clearedBy(`$1`), player) })
	return courses, err
}

// CountCleared counts those courses for whoever has each name. A hidden player has none.
func (s *Store) CountCleared(ctx context.Context, holders []string) (counts map[string]int, err error) {
	counts = map[string]int{}
	err = s.read(ctx, func(t *tx) {
		for some := range slices.Chunk(holders, database.ListLimit) {
			var args database.Arguments
			query := `SELECT holder, (SELECT COUNT(*) FROM (` + clearedBy(`p.id`) + `) c) AS courses FROM players p WHERE NOT hidden AND holder IN ` + database.List(&args, some)
			for row := range database.Each[Row](t.Tx, query, args...) {
				counts[row.Holder] = row.Courses
			}
		}
	})
	return counts, err
}
