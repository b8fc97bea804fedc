package records

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/records/database"
)

// Places tells how many players stand, at less cost than a Row for each. The board can have no filter.
func (s *Store) Places(ctx context.Context, board Board, players []uuid.UUID) (places map[uuid.UUID]Place, err error) {
	err = s.read(ctx, func(t *tx) { places = t.table(board).places(players) })
	return places, err
}

func (b table) places(players []uuid.UUID) map[uuid.UUID]Place {
	var rows []Row
	for some := range slices.Chunk(players, database.ListLimit) {
		rows = append(rows, b.rows(func(args *database.Arguments) string { return `WHERE player IN ` + database.List(args, some) })...)
	}
	var costs []int64
	for _, row := range rows {
		costs = append(costs, row.cost)
	}
	slices.Sort(costs)
	ranks, places := b.ranks(costs), map[uuid.UUID]Place{}
	for _, row := range rows {
		row.setRank(ranks[row.cost])
		places[row.Player] = row.Place
	}
	return places
}

// Ranks returns the ranks on a board, by the name that holds their scores, of its first few players and of the given names.
func (s *Store) Ranks(ctx context.Context, board Board, firstFew int, holders []string) (leading, named map[string]int, err error) {
	leading, named = map[string]int{}, map[string]int{}
	err = s.read(ctx, func(t *tx) {
		b := t.table(board)
		args := slices.Clone(b.args)
		leaders := `SELECT p.holder, s.rank FROM (
				SELECT player, RANK() OVER (ORDER BY cost) AS rank FROM (SELECT player, cost FROM` + b.from + `ORDER BY cost, ` + b.tieBreak + ` LIMIT ` + args.Add(firstFew) + `) few
			) s CROSS JOIN players p WHERE p.id = s.player AND p.holder IS NOT NULL`
		for row := range database.Each[Row](t.Tx, leaders, args...) {
			leading[row.Holder] = row.Rank
		}
		names := t.playersHolding(holders)
		for player, place := range b.places(slices.Collect(maps.Keys(names))) {
			named[names[player]] = place.Rank
		}
	})
	return leading, named, err
}

// CoursePoints is what one course gives a player towards their total.
type CoursePoints struct {
	PlayerOnCourse
	Points int
	Time   time.Duration
}

// PointsByCourse lists where these players' totals in a period come from.
func (s *Store) PointsByCourse(ctx context.Context, period Period, players []uuid.UUID) (all []CoursePoints, err error) {
	err = s.read(ctx, func(t *tx) {
		for some := range slices.Chunk(players, database.ListLimit) {
			args := database.Arguments{t.period(period).ID}
			query := `SELECT player, course, points, best_ms AS time FROM standings WHERE board = $1 AND player IN ` + database.List(&args, some)
			all = append(all, database.All[CoursePoints](t.Tx, query, args...)...)
		}
	})
	return all, err
}

// SeasonPlace is how a player stood overall in a past season.
type SeasonPlace struct {
	Season string
	Place
}

// PastPlaces lists a player's, the latest first.
func (s *Store) PastPlaces(ctx context.Context, player uuid.UUID) (all []SeasonPlace, err error) {
	err = s.read(ctx, func(t *tx) {
		for _, b := range t.periods(`WHERE b.event IS NULL AND b.name <> '' AND EXISTS (SELECT 1 FROM totals WHERE player = $1 AND board = b.id)
			ORDER BY b.closes DESC, b.id DESC`, player) {
			all = append(all, SeasonPlace{b.Name, t.totalsTable(b, Board{}).places([]uuid.UUID{player})[player]})
		}
	})
	return all, err
}

// PointsOf gives the points in this season of whoever has each name.
func (s *Store) PointsOf(ctx context.Context, holders []string) (points map[string]int, err error) {
	points = map[string]int{}
	err = s.read(ctx, func(t *tx) {
		for some := range slices.Chunk(holders, database.ListLimit) {
			var args database.Arguments
			query := `SELECT p.holder, t.points FROM players p CROSS JOIN totals t WHERE t.player = p.id AND t.board = ` + currentSeason + ` AND p.holder IN ` + database.List(&args, some)
			for row := range database.Each[Row](t.Tx, query, args...) {
				points[row.Holder] = row.Points
			}
		}
	})
	return points, err
}

// playersHolding finds who has each name now.
func (t *tx) playersHolding(holders []string) map[uuid.UUID]string {
	names := map[uuid.UUID]string{}
	for some := range slices.Chunk(holders, database.ListLimit) {
		var storable []string
		for _, holder := range some {
			storable = append(storable, database.Storable(holder))
		}
		var args database.Arguments
		query := `SELECT id, name FROM players WHERE holder IN ` + database.List(&args, storable)
		for p := range database.Each[Player](t.Tx, query, args...) {
			names[p.ID] = p.Name
		}
	}
	return names
}
