package records

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"
)

// Change says that the scores under a name on a course may have changed. The log keeps only the
// newest change for each name and course, so reading all of it visits each once.
type Change struct {
	Number int64
	Course string
	Holder string
	Finish bool // it came from a finish, and not from moderation, an import or a new name
}

// Head is the end of the change log. No change at or below Number can still appear.
// Number also rises when any other board changes, so a Head that is the same means that all boards are.
type Head struct {
	// Lineage differs between databases, between a database and its backup, and after a season ends or is opened again.
	// Then any score may have changed, and the whole log must be read again.
	Lineage string
	Number  int64
	Season  int64 // identifies the current season
}

// Scores are what a scoreboard should show under a name on a course.
type Scores struct {
	Last, Best time.Duration
	Rank       int
	Finishes   int   // 0 if it should show nothing
	Change     int64 // the number of their newest change
}

func (t *tx) nextChange() int64 {
	if t.lastChange == 0 {
		t.lastChange = t.number(`SELECT last_change FROM counters`)
	}
	t.lastChange++
	return t.lastChange
}

func (t *tx) logChange(player uuid.UUID, course string) {
	t.exec(`INSERT INTO changes (holder, course, number, finish)
		SELECT holder, CAST($2 AS TEXT), CAST($3 AS BIGINT), CAST($4 AS BOOLEAN) FROM players WHERE id = $1 AND holder IS NOT NULL
		ON CONFLICT (holder, course) DO UPDATE SET number = excluded.number, finish = excluded.finish`, player, course, t.nextChange(), t.recording)
}

func (t *tx) saveLastChange() {
	if t.lastChange != 0 {
		t.exec(`UPDATE counters SET last_change = $1`, t.lastChange)
	}
}

// logPlayer logs a change to all the scores under a player's present name.
func (t *tx) logPlayer(player uuid.UUID) {
	// Past seasons too: opening one again logs nothing, and its scores must be found under the name.
	for _, course := range collect(t, scanOne[string], `SELECT DISTINCT course FROM standings WHERE player = $1`, player) {
		t.logChange(player, course)
	}
}

// Head returns the end of the change log.
func (s *Store) Head(ctx context.Context) (head Head, err error) {
	err = s.records.read(ctx, func(t *tx) {
		var rereads int
		t.row(`SELECT lineage, last_change, season, rereads FROM counters`)(&head.Lineage, &head.Number, &head.Season, &rereads)
		if rereads > 0 {
			head.Lineage += "." + strconv.Itoa(rereads)
		}
	})
	return head, err
}

// Changes returns the first few changes with after < Number <= through, oldest first.
func (s *Store) Changes(ctx context.Context, after, through int64, limit int) (changes []Change, err error) {
	err = s.records.read(ctx, func(t *tx) {
		changes = t.changes(`WHERE number > $1 AND number <= $2 ORDER BY number LIMIT $3`, after, through, limit)
	})
	return changes, err
}

// ChangesOf returns the newest change on each course where a name has, or has had, scores.
func (s *Store) ChangesOf(ctx context.Context, holder string) (changes []Change, err error) {
	err = s.records.read(ctx, func(t *tx) { changes = t.changes(`WHERE holder = $1`, storable(holder)) })
	return changes, err
}

func (t *tx) changes(rest string, args ...any) []Change {
	return collect(t, func(scan scanner) (c Change) {
		scan(&c.Number, &c.Course, &c.Holder, &c.Finish)
		return c
	}, `SELECT number, course, holder, finish FROM changes `+rest, args...)
}

// Scores returns the present scores of whoever has a name.
func (s *Store) Scores(ctx context.Context, course, holder string) (scores Scores, err error) {
	err = s.records.read(ctx, func(t *tx) {
		scores.Change = t.number(`SELECT number FROM changes WHERE holder = $1 AND course = $2`, holder, course)
		season := t.currentSeason()
		found := t.row(`SELECT last_ms, best_ms, finishes FROM standings
			WHERE player = (SELECT id FROM players WHERE holder = $1) AND course = $2 AND board = $3`,
			holder, course, season)(millis{&scores.Last}, millis{&scores.Best}, &scores.Finishes)
		if found {
			scores.Rank = t.rank(season, course, scores.Best.Milliseconds())
		}
	})
	return scores, err
}

// Ranks returns the ranks on a course, by name, of its first few players and of the given names.
func (s *Store) Ranks(ctx context.Context, course string, firstFew int, holders []string) (leading, named map[string]int, err error) {
	leading, named = map[string]int{}, map[string]int{}
	err = s.records.read(ctx, func(t *tx) {
		season := t.currentSeason()
		t.each(func(scan scanner) {
			var holder string
			var rank int
			scan(&holder, &rank)
			leading[holder] = rank
		}, `SELECT p.holder, s.place FROM (
				SELECT player, RANK() OVER (ORDER BY best_ms) AS place FROM (
					SELECT player, best_ms FROM standings WHERE board = $3 AND course = $1 ORDER BY best_ms, best_run LIMIT $2) few
			) s CROSS JOIN players p WHERE p.id = s.player AND p.holder IS NOT NULL`, course, firstFew, season)

		bests := t.bestsByHolder(season, course, holders)
		ranks := t.ranks(season, course, slices.Sorted(maps.Values(bests)))
		for holder, ms := range bests {
			named[holder] = ranks[ms]
		}
	})
	return leading, named, err
}

func (t *tx) bestsByHolder(season int64, course string, holders []string) map[string]int64 {
	bests := map[string]int64{}
	for some := range slices.Chunk(holders, idsPerQuery) {
		args := arguments{course, season}
		list := addEach(&args, some, func(holder string) any { return storable(holder) })
		t.each(func(scan scanner) {
			var holder string
			var ms int64
			scan(&holder, &ms)
			bests[holder] = ms
		}, `SELECT p.holder, s.best_ms FROM players p CROSS JOIN standings s
			WHERE s.player = p.id AND s.course = $1 AND s.board = $2 AND p.holder IN `+list, args...)
	}
	return bests
}
