package records

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records/database"
)

const maxSeasonName = 64 // characters

// Season is a past season.
type Season struct {
	Name     string
	From, To time.Time // From is zero for the first season, and both are for one that an import made
	Players  int
}

// Seasons lists the past seasons, the latest first.
func (s *Store) Seasons(ctx context.Context) (seasons []Season, err error) {
	err = s.read(ctx, func(t *tx) {
		for _, b := range t.periods(`WHERE b.event IS NULL AND b.name <> '' ORDER BY b.closes DESC, b.id DESC`) {
			seasons = append(seasons, t.describeSeason(b))
		}
	})
	return seasons, err
}

// SeasonName gives a season's name as it is spelt, or ErrNotFound.
func (s *Store) SeasonName(ctx context.Context, typed string) (name string, err error) {
	err = s.read(ctx, func(t *tx) { name = t.season(typed).Name })
	return name, err
}

func (t *tx) describeSeason(b period) Season {
	season := Season{Name: b.Name, Players: int(t.Number(`SELECT COUNT(*) FROM totals WHERE board = $1`, b.ID))}
	if b.Opens != 0 {
		season.From = time.UnixMilli(b.Opens).UTC()
	}
	if b.Closes != 0 {
		season.To = time.UnixMilli(b.Closes).UTC()
	}
	return season
}

// findSeason takes a name in any case. The empty name is the current season's.
func (t *tx) findSeason(name string) (period, bool) {
	for _, b := range t.periods(`WHERE b.event IS NULL`) {
		if strings.EqualFold(b.Name, name) {
			return b, true
		}
	}
	return period{}, false
}

func (t *tx) season(name string) period {
	b, found := t.findSeason(name)
	if !found {
		t.Fail(fmt.Errorf("season %q: %w", name, ErrNotFound))
	}
	return b
}

func (t *tx) currentSeason() int64 { return t.Number(`SELECT season FROM counters`) }

// seasonAt finds the season of a finish, which is a past one if the finish waited for the database over its end.
func (t *tx) seasonAt(at time.Time) int64 {
	return t.Number(`SELECT COALESCE(
		(SELECT id FROM boards WHERE event IS NULL AND closes <> 0 AND closes > $1 ORDER BY closes LIMIT 1), `+currentSeason+`)`, at.UnixMilli())
}

// seasonForImport finds a season by name. If there is none, it makes a past one, without dates.
func (t *tx) seasonForImport(name string) period {
	if b, found := t.findSeason(name); found {
		return b
	}
	t.Fail(checkSeasonName(name))
	return t.addPeriod(period{Name: name, Scoring: course.ScoreByPoints})
}

func checkSeasonName(name string) error {
	switch {
	case name == "" || name != strings.TrimSpace(name) || strings.Trim(name, ".") == "":
		return i18n.Error("season_needs_name")
	case utf8.RuneCountInString(name) > maxSeasonName:
		return i18n.Error("season_name_long", maxSeasonName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return i18n.Error("season_name_odd", i18n.Quote(name))
	}
	return nil
}

// EndSeason closes the current season under a name, and begins an empty one. No run is touched, so it is quick at any size.
func (s *Store) EndSeason(ctx context.Context, name string, now time.Time) (ended Season, err error) {
	if err := checkSeasonName(name); err != nil {
		return Season{}, err
	}
	err = s.write(ctx, func(t *tx) {
		if b, taken := t.findSeason(name); taken {
			t.Fail(i18n.Error("season_exists", i18n.Quote(b.Name)))
		}
		ended = t.describeSeason(t.endSeason(name, now.UnixMilli()))
		t.logAction(Action{Kind: SeasonEnded, Subject: name, Detail: strconv.FormatInt(ended.To.UnixMilli(), 10)})
	})
	return ended, err
}

func (t *tx) endSeason(name string, at int64) period {
	old := t.season("")
	old.Name, old.Closes = name, max(at, old.Opens+1)
	t.Exec(`UPDATE boards SET name = $2, closes = $3 WHERE id = $1`, old.ID, old.Name, old.Closes)
	next := t.addPeriod(period{Scoring: course.ScoreByPoints, Opens: old.Closes})
	t.Exec(`INSERT INTO board_courses (course, board, `+rankingColumns+`)
		SELECT course, CAST($2 AS INTEGER), `+rankingColumns+` FROM board_courses WHERE board = $1`, old.ID, next.ID)
	t.switchSeason(next.ID)
	return old
}

func (t *tx) switchSeason(id int64) {
	t.Exec(`UPDATE counters SET season = $1, rereads = rereads + 1`, id)
	t.noteEdit()
}

// UndoSeasonEnd opens the season that ended last again, adds the runs made since to it, and returns it as it was.
// It is ErrNotFound if no season has ended. A name, unless empty, must be that season's.
func (s *Store) UndoSeasonEnd(ctx context.Context, name string) (reopened Season, err error) {
	var old period
	err = s.writeAfterJobs(ctx, func(t *tx) {
		var found bool
		if old, found = t.lastEnded(); !found {
			t.Fail(fmt.Errorf("a season that has ended: %w", ErrNotFound))
		}
		if name != "" && !strings.EqualFold(name, old.Name) {
			t.Fail(i18n.Error("season_not_last", i18n.Quote(old.Name)))
		}
		reopened = t.describeSeason(old)
	}, func(t *tx) {
		t.reopenSeason(old)
		t.logAction(Action{Kind: SeasonEnded, Undo: true, Subject: old.Name})
	})
	return reopened, err
}

func (t *tx) lastEnded() (period, bool) {
	return database.First(t.periods(`WHERE b.event IS NULL AND b.closes <> 0 ORDER BY b.closes DESC LIMIT 1`))
}

func (t *tx) reopenSeason(old period) {
	newer := t.season("")
	declared := t.rankings(`WHERE c.board = $1`, newer.ID)
	t.Exec(`INSERT INTO unfinished (player, season, course, attempts)
		SELECT player, CAST($1 AS INTEGER), course, attempts FROM unfinished WHERE season = $2
		ON CONFLICT (player, season, course) DO UPDATE SET attempts = unfinished.attempts + excluded.attempts`, old.ID, newer.ID)
	t.Exec(`DELETE FROM unfinished WHERE season = $1`, newer.ID)
	t.saveRankings()
	t.Exec(`DELETE FROM boards WHERE id = $1`, newer.ID)
	t.Exec(`UPDATE boards SET name = '', closes = 0 WHERE id = $1`, old.ID)
	t.switchSeason(old.ID)

	current, before := t.season(""), map[string]ranking{}
	for _, r := range t.rankings(`WHERE c.board = $1`, old.ID) {
		before[r.Course] = r
	}
	for _, next := range declared {
		if next.period = current; next != before[next.Course] {
			t.reviseRanking(before[next.Course], next)
		}
	}
	t.start(job{Kind: moveSeason, Board: newer.ID, New: old.ID})
	t.deletePeriod(newer.ID)
}
