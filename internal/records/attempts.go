package records

import (
	"context"
	"maps"
	"slices"

	"tasidecar/internal/records/database"

	"github.com/google/uuid"
)

// PlayerOnCourse is a player, and a course's id.
type PlayerOnCourse struct {
	Player uuid.UUID
	Course string
}

// FallFrom is a block of a course, in one revision.
type FallFrom struct {
	Course, Revision string
	Block            [3]int
}

// AddCounts adds attempts that did not end in a finish, and falls, and takes them out of the maps. It may leave some for another call.
func (s *Store) AddCounts(ctx context.Context, unfinished map[PlayerOnCourse]int, falls map[FallFrom]int) error {
	var players []PlayerOnCourse
	var blocks []FallFrom
	err := s.write(ctx, func(t *tx) {
		season := t.currentSeason()
		doSome(t, slices.Collect(maps.Keys(unfinished)), func(one PlayerOnCourse) {
			t.Exec(`INSERT INTO unfinished (player, season, course, attempts) VALUES ($1, $2, $3, $4)
				ON CONFLICT (player, season, course) DO UPDATE SET attempts = unfinished.attempts + $4`, one.Player, season, database.Storable(one.Course), unfinished[one])
			players = append(players, one)
		})
		doSome(t, slices.Collect(maps.Keys(falls)), func(from FallFrom) {
			t.Exec(`INSERT INTO falls (course, revision, x, y, z, falls) VALUES ($1, $2, $3, $4, $5, $6)
				ON CONFLICT (course, revision, x, y, z) DO UPDATE SET falls = falls.falls + $6`,
				database.Storable(from.Course), database.Storable(from.Revision), from.Block[0], from.Block[1], from.Block[2], falls[from])
			blocks = append(blocks, from)
		})
	})
	if err != nil {
		return err
	}
	for _, one := range players {
		delete(unfinished, one)
	}
	for _, from := range blocks {
		delete(falls, from)
	}
	return nil
}

// Attempts returns, by course, how often a player has set off in the current season, whether or not they finished.
// With no courses it takes them all.
func (s *Store) Attempts(ctx context.Context, player uuid.UUID, courses ...string) (attempts map[string]int, err error) {
	attempts = map[string]int{}
	args, where := database.Arguments{player}, ` WHERE player = $1 AND season = `+currentSeason
	if len(courses) > 0 {
		where += ` AND course IN ` + database.List(&args, courses)
	}
	err = s.read(ctx, func(t *tx) {
		for row := range database.Each[struct {
			Course   string
			Attempts int
		}](t.Tx, `SELECT course, COUNT(*) AS attempts FROM runs`+where+` GROUP BY course UNION ALL SELECT course, attempts FROM unfinished`+where, args...) {
			attempts[row.Course] += row.Attempts
		}
	})
	return attempts, err
}

// FallSpot is a block that runners have fallen from.
type FallSpot struct {
	X, Y, Z int
	Falls   int
}

// FallSpots returns the blocks with the most falls on a course as it is now, the worst first.
func (s *Store) FallSpots(ctx context.Context, course string, limit int) (spots []FallSpot, err error) {
	args := database.Arguments{database.Storable(course)}
	page := args.Page(0, limit)
	err = s.read(ctx, func(t *tx) {
		spots = database.All[FallSpot](t.Tx, `SELECT x, y, z, falls FROM falls WHERE course = $1 AND revision = (SELECT revision FROM courses WHERE id = $1)
			ORDER BY falls DESC, x, y, z`+page, args...)
	})
	return spots, err
}
