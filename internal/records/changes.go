package records

import (
	"context"
	"strconv"
	"time"

	"tasidecar/internal/records/database"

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
// Number also rises when any other board changes or an action is logged, so a Head that is the same means that all boards are.
type Head struct {
	// LogID differs between databases, between a database and its backup, and after a season ends or is opened again.
	// Then any score may have changed, and the whole log must be read again.
	LogID  string
	Number int64
	Season int64 // identifies the current season
	// Edits rises with each change that is more than a finish or a name: of a course, of an event, or by an action.
	Edits int64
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
		t.lastChange = t.Number(`SELECT last_change FROM counters`)
	}
	t.lastChange++
	return t.lastChange
}

func (t *tx) logChange(player uuid.UUID, course string) {
	t.Exec(`INSERT INTO changes (holder, course, number, finish)
		SELECT holder, CAST($2 AS TEXT), CAST($3 AS BIGINT), CAST($4 AS BOOLEAN) FROM players WHERE id = $1 AND holder IS NOT NULL
		ON CONFLICT (holder, course) DO UPDATE SET number = excluded.number, finish = excluded.finish`, player, course, t.nextChange(), t.recording)
}

func (t *tx) noteEdit() {
	t.edited = true
	t.nextChange()
}

func (t *tx) saveLastChange() {
	if t.lastChange != 0 {
		t.Exec(`UPDATE counters SET last_change = $1, edits = edits + CASE WHEN $2 THEN 1 ELSE 0 END`, t.lastChange, t.edited)
	}
}

// logPlayer logs a change to all the scores under a player's present name.
func (t *tx) logPlayer(player uuid.UUID) {
	// Past seasons too: opening one again logs nothing, and its scores must be found under the name.
	before := t.nextChange() - 1
	t.lastChange = before + int64(t.Exec(`INSERT INTO changes (holder, course, number)
		SELECT p.holder, s.course, CAST($2 AS BIGINT) + ROW_NUMBER() OVER (ORDER BY s.course)
		FROM (SELECT course FROM standings WHERE player = $1 UNION SELECT course FROM clears WHERE player = $1) s, players p WHERE p.id = $1 AND p.holder IS NOT NULL
		ON CONFLICT (holder, course) DO UPDATE SET number = excluded.number, finish = FALSE`, player, before))
}

// Head returns the end of the change log.
func (s *Store) Head(ctx context.Context) (head Head, err error) {
	err = s.read(ctx, func(t *tx) { head = t.head() })
	return head, err
}

func (t *tx) head() (head Head) {
	var rereads int
	t.Row(`SELECT lineage, last_change, season, rereads, edits FROM counters`)(&head.LogID, &head.Number, &head.Season, &rereads, &head.Edits)
	if rereads > 0 {
		head.LogID += "." + strconv.Itoa(rereads)
	}
	return head
}

// SameEdits reports whether only finishes and names can differ between two heads.
func (h Head) SameEdits(other Head) bool { return h.LogID == other.LogID && h.Edits == other.Edits }

// Changes returns the first few changes with after < Number <= through, oldest first.
func (s *Store) Changes(ctx context.Context, after, through int64, limit int) (changes []Change, err error) {
	err = s.read(ctx, func(t *tx) {
		changes = t.changes(`WHERE number > $1 AND number <= $2 ORDER BY number LIMIT $3`, after, through, limit)
	})
	return changes, err
}

// ChangesOf returns the newest change on each course where a name has, or has had, scores.
func (s *Store) ChangesOf(ctx context.Context, holder string) (changes []Change, err error) {
	err = s.read(ctx, func(t *tx) { changes = t.changes(`WHERE holder = $1`, database.Storable(holder)) })
	return changes, err
}

func (t *tx) changes(rest string, args ...any) []Change {
	return database.All[Change](t.Tx, `SELECT number, course, holder, finish FROM changes `+rest, args...)
}

// Scores returns the present scores of whoever has a name.
func (s *Store) Scores(ctx context.Context, course, holder string) (scores Scores, err error) {
	err = s.read(ctx, func(t *tx) {
		scores.Change = t.Number(`SELECT number FROM changes WHERE holder = $1 AND course = $2`, holder, course)
		season := t.currentSeason()
		found := t.Row(`SELECT last_ms, best_ms, finishes FROM standings
			WHERE player = (SELECT id FROM players WHERE holder = $1) AND course = $2 AND board = $3`,
			holder, course, season)(&scores.Last, &scores.Best, &scores.Finishes)
		if found {
			scores.Rank = t.rank(season, course, scores.Best.Milliseconds())
		}
	})
	return scores, err
}

// RenewLog gives a copy of the records a change log of its own, since it will give out the same numbers
// as the original. The log also gets the given changes, so that its readers look at those names again.
func (s *Store) RenewLog(ctx context.Context, also ...Change) error {
	return s.write(ctx, func(t *tx) {
		t.Exec(`UPDATE counters SET lineage = $1`, uuid.NewString())
		for _, c := range also {
			t.Exec(`INSERT INTO changes (holder, course, number) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, c.Holder, c.Course, t.nextChange())
		}
	})
}
