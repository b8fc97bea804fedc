package records

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records/database"
)

// Course is what the store needs to know of a course.
type Course struct {
	ID           string
	Name         string // with & codes
	Revision     string
	RankOldTimes bool // whether runs on other revisions rank
	Medals       course.Medals
	// Zones has its [course.Course.ZoneKeys], with spaces between.
	Zones string
	// Secret hides its route. It holds while any sidecar says so, and after the last has removed the course.
	Secret bool
	// StrictRevision is not stored. A course that is found under it takes Revision, with its times.
	StrictRevision string
}

// CourseOf gives what the store needs of a course.
func CourseOf(c *course.Course) Course {
	return Course{
		ID: c.ID, Name: c.Name, Revision: c.Revision, StrictRevision: c.StrictRevision, RankOldTimes: c.RankOldTimes, Medals: c.Medals,
		Zones: strings.Join(c.ZoneKeys(), " "), Secret: !c.Ghosts,
	}
}

// CourseSummary is a course with the head of its ranking in the current season.
type CourseSummary struct {
	Course
	Players      int           // how many are ranked
	Record       time.Duration // 0 if nobody is
	RecordHolder string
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
	if !was.takesAllOf(next) || !next.takesAllOf(was) {
		t.start(job{Kind: rankAgain, Board: next.ID, Course: next.Course})
	}
	if was.Medals != next.Medals {
		t.start(job{Kind: countMedals, Board: next.ID, Course: next.Course})
	}
}

func (t *tx) openRankings(course string) []ranking {
	return slices.DeleteFunc(t.rankingsOf(course), func(r ranking) bool { return !r.isOpen(time.Now()) })
}

func (t *tx) ensureCourse(id string) {
	if t.Exec(`INSERT INTO courses (id, name, revision, rank_old) VALUES ($1, $1, '', FALSE) ON CONFLICT DO NOTHING`, id) > 0 {
		t.ensureInSeason(id, t.currentSeason())
		t.noteEdit()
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
	courseColumns = `c.id, c.name, c.revision, c.rank_old AS rank_old_times, c.secret, ` + zonesOfCourse + ` AS zones, ` + medalColumns
	zonesOfCourse = `COALESCE((SELECT zones FROM layouts WHERE course = c.id AND revision = c.revision), '')`
	medalColumns  = `gold AS "medals.gold", silver AS "medals.silver", bronze AS "medals.bronze"`
	coursesJoined = ` courses c JOIN board_courses m ON m.course = c.id AND m.board = ` + currentSeason + ` `
)

// Courses lists the courses that are declared or have runs, by id.
func (s *Store) Courses(ctx context.Context) (courses []CourseSummary, err error) {
	err = s.read(ctx, func(t *tx) { courses = t.summaries(`ORDER BY c.id`) })
	return courses, err
}

// BareCourses is Courses at less cost.
func (s *Store) BareCourses(ctx context.Context) (courses []Course, err error) {
	err = s.read(ctx, func(t *tx) {
		courses = database.All[Course](t.Tx, `SELECT `+courseColumns+` FROM`+coursesJoined+`ORDER BY c.id`)
	})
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
