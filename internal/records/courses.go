package records

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records/database"

	"github.com/google/uuid"
)

// Course is what the store needs to know of a course.
type Course struct {
	ID           string
	Name         string // with & codes
	Revision     string
	RankOldTimes bool // whether runs on other revisions rank
	Medals       course.Medals
	// StrictRevision is not stored. A course that is found under it takes Revision, with its times.
	StrictRevision string
}

// CourseSummary is a course with the head of its ranking in the current season.
type CourseSummary struct {
	Course
	Players      int           // how many are ranked
	Record       time.Duration // 0 if nobody is
	RecordHolder string
}

// SetCourses declares the courses in use, and ranks again those whose revision or rule has changed.
// The runs of a course that is left out are kept.
func (s *Store) SetCourses(ctx context.Context, courses []Course) error {
	var unranked []CourseSummary
	err := s.write(ctx, func(t *tx) {
		known := map[string]Course{}
		for _, c := range t.courses() {
			known[c.ID] = c
		}
		for _, c := range courses {
			c.ID, c.Name, c.Revision = database.Storable(c.ID), database.Storable(c.Name), database.Storable(c.Revision)
			old := known[c.ID]
			if old.Revision != "" && old.Revision == c.StrictRevision && old.Revision != c.Revision {
				t.renameRevision(c.ID, old.Revision, c.Revision)
				old.Revision = c.Revision
			}
			c.StrictRevision = ""
			if old.Revision != "" && old.Revision != c.Revision && !c.RankOldTimes {
				unranked = append(unranked, t.course(c.ID))
			}
			if c != old {
				t.declare(old, c)
			}
			delete(known, c.ID)
		}
		if s.db.IsPostgres() {
			return // the rest may be another sidecar's
		}
		for id := range known {
			if t.Exec(`DELETE FROM courses WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM runs WHERE course = $1)`, id) > 0 {
				t.Exec(`DELETE FROM board_courses WHERE course = $1 AND board IN (SELECT id FROM boards WHERE event IS NULL)`, id)
			}
		}
	})
	if err != nil {
		return err
	}
	for _, c := range unranked {
		if c.Players > 0 {
			slog.Warn("a course has changed, so its earlier times no longer rank; to keep them, undo the change or set rank_old_times = true",
				"course", c.ID, "players", c.Players)
		}
	}
	return nil
}

func (t *tx) declare(old, c Course) {
	t.ensureCourse(c.ID)
	t.Exec(`UPDATE courses SET name = $2, revision = $3, rank_old = $4 WHERE id = $1`, c.ID, c.Name, c.Revision, c.RankOldTimes)
	if old.Revision == "" {
		// Times imported before the course was first declared belong to its first revision.
		t.Exec(`UPDATE runs SET revision = $2 WHERE course = $1 AND revision = ''`, c.ID, c.Revision)
	}
	for _, was := range t.rankingsOf(c.ID) {
		if was.isOpen(time.Now()) {
			t.reviseRanking(was, ranking{period: was.period, Course: c.ID, Revision: c.Revision, RankOld: c.RankOldTimes, Medals: c.Medals})
		}
	}
	t.nextChange()
}

// renameRevision changes no ranking: runs that had the new name before get another.
func (t *tx) renameRevision(course, from, to string) {
	t.Exec(`UPDATE courses SET revision = $2 WHERE id = $1`, course, to)
	for _, table := range []string{"runs", "board_courses", "falls"} {
		for _, change := range [][2]string{{to, to + "-" + from}, {from, to}} {
			t.Exec(`UPDATE `+table+` SET revision = $3 WHERE course = $1 AND revision = $2`, course, change[0], change[1])
		}
	}
}

// reviseRanking changes a course's revision, rule or medals on one period.
func (t *tx) reviseRanking(was, next ranking) {
	t.saveRanking(next)
	if was.RankOld != next.RankOld || was.Revision != next.Revision && !next.RankOld {
		t.rebuildRanking(next)
	}
	if was.Medals != next.Medals {
		for _, player := range database.All[uuid.UUID](t.Tx, `SELECT player FROM standings WHERE board = $1 AND course = $2`, next.ID, next.Course) {
			t.staleTotals[totalOf{next.period, player}] = true
		}
	}
}

func (t *tx) ensureCourse(id string) {
	if t.Exec(`INSERT INTO courses (id, name, revision, rank_old) VALUES ($1, $1, '', FALSE) ON CONFLICT DO NOTHING`, id) > 0 {
		t.ensureInSeason(id, t.currentSeason())
	}
}

type courseInSeason struct {
	course string
	season int64
}

// ensureInSeason makes sure that a season has a course, and returns its revision there.
// In a past season that lacked it, runs on any revision rank.
func (t *tx) ensureInSeason(course string, season int64) string {
	revision, known := t.revisions[courseInSeason{course, season}]
	if !known && !t.Row(`SELECT revision FROM board_courses WHERE course = $1 AND board = $2`, course, season)(&revision) {
		t.saveRanking(ranking{period: period{ID: season}, Course: course})
	}
	t.revisions[courseInSeason{course, season}] = revision
	return revision
}

const (
	courseColumns = `c.id, c.name, c.revision, c.rank_old AS rank_old_times, ` + medalColumns
	medalColumns  = `gold AS "medals.gold", silver AS "medals.silver", bronze AS "medals.bronze"`
	coursesJoined = ` courses c JOIN board_courses m ON m.course = c.id AND m.board = ` + currentSeason + ` `
)

func (t *tx) courses() []Course {
	return database.All[Course](t.Tx, `SELECT `+courseColumns+` FROM`+coursesJoined)
}

// Courses lists the courses that are declared or have runs, by id.
func (s *Store) Courses(ctx context.Context) (courses []CourseSummary, err error) {
	err = s.read(ctx, func(t *tx) { courses = t.summaries(`ORDER BY c.id`) })
	return courses, err
}

// Course finds one course by its id.
func (s *Store) Course(ctx context.Context, id string) (course CourseSummary, err error) {
	err = s.read(ctx, func(t *tx) { course = t.course(id) })
	return course, err
}

func (t *tx) course(id string) CourseSummary {
	course, found := database.First(t.summaries(`WHERE c.id = $1`, database.Storable(id)))
	if !found {
		t.Fail(fmt.Errorf("course %q: %w", id, ErrNotFound))
	}
	return course
}

func (t *tx) summaries(rest string, args ...any) []CourseSummary {
	return database.All[CourseSummary](t.Tx, `SELECT `+courseColumns+`, r.ms AS record, COALESCE(p.name, '') AS record_holder,
			(SELECT CAST(COALESCE(SUM(players), 0) AS BIGINT) FROM bands WHERE board = m.board AND course = c.id) AS players
		FROM`+coursesJoined+`
		LEFT JOIN runs r ON r.id = (SELECT best_run FROM standings WHERE board = m.board AND course = c.id ORDER BY best_ms, best_run LIMIT 1)
		LEFT JOIN players p ON p.id = r.player `+rest, args...)
}
