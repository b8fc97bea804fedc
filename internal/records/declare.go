package records

import (
	"context"
	"slices"

	"tasidecar/internal/records/database"
)

// The values of courses.removed.
const removedUnasked, removedAnswered = "unasked", "answered"

// storedCourse is a course with all that decides whether it may change.
type storedCourse struct {
	Course
	RanksWith, Clash wordList
	Removed, Anew    string

	declarations []declaration
}

// declaration is what one sidecar last said of a course.
type declaration struct {
	Course, Sidecar, Revision string
	Secret, Outvoted          bool
}

// storedCourses reads one course, or with no id all.
func (t *tx) storedCourses(id string) map[string]storedCourse {
	var ofCourse, ofDeclaration string
	var args database.Arguments
	if id != "" {
		ofCourse, ofDeclaration, args = `WHERE c.id = $1`, `WHERE course = $1`, database.Arguments{id}
	}
	courses := map[string]storedCourse{}
	for c := range database.Each[storedCourse](t.Tx, `SELECT `+courseColumns+`, m.ranks_with, c.clash, c.removed, c.anew FROM`+coursesJoined+ofCourse, args...) {
		courses[c.ID] = c
	}
	for d := range database.Each[declaration](t.Tx, `SELECT course, sidecar, revision, secret, outvoted FROM declarations `+ofDeclaration, args...) {
		if c, found := courses[d.Course]; found {
			c.declarations = append(c.declarations, d)
			courses[d.Course] = c
		}
	}
	return courses
}

func (c storedCourse) declaredBy(sidecar string) (own declaration, found bool) {
	if i := slices.IndexFunc(c.declarations, func(d declaration) bool { return d.Sidecar == sidecar }); i >= 0 {
		return c.declarations[i], true
	}
	return own, false
}

func (c storedCourse) ranking() ranking {
	return ranking{Course: c.ID, Revision: c.Revision, RanksWith: c.RanksWith, RankOld: c.RankOldTimes, Medals: c.Medals}
}

// rankingFor is how a course would rank if it were declared.
func (t *tx) rankingFor(c Course) ranking {
	r := ranking{Course: c.ID, Revision: c.Revision, RankOld: c.RankOldTimes, Medals: c.Medals}
	t.Row(`SELECT ranks_with FROM kept_revisions WHERE course = $1 AND revision = $2`, c.ID, c.Revision)(&r.RanksWith)
	return r
}

// SetCourses declares this sidecar's courses, and ranks again those that have changed. A course that
// raises a [Question] stays as it was. The runs of a course that is left out are kept.
func (s *Store) SetCourses(ctx context.Context, courses []Course) error {
	done := 0
	return s.writeInSlices(ctx, func(t *tx) (more bool) {
		done, more = t.declareCourses(courses, done)
		return more
	})
}

// SetSomeCourses is one slice of SetCourses, which has done so many before.
func (s *Store) SetSomeCourses(ctx context.Context, courses []Course, before int) (done int, more bool, err error) {
	if err := s.write(ctx, func(t *tx) { done, more = t.declareCourses(courses, before) }); err != nil {
		return before, true, err
	}
	return done, more, nil
}

// SetCourse is SetCourses for one course, and says nothing of the others.
func (s *Store) SetCourse(ctx context.Context, c Course) error {
	return s.write(ctx, func(t *tx) { t.declareIfAllowed(t.storedCourses(c.ID)[c.ID], c) })
}

func (t *tx) declareCourses(courses []Course, before int) (done int, more bool) {
	stored := t.storedCourses("")
	for i := before; i < len(courses); i++ {
		if t.declareIfAllowed(stored[courses[i].ID], courses[i]) && t.isLate() {
			return i + 1, true
		}
	}
	for _, c := range courses {
		delete(stored, c.ID)
	}
	for _, c := range stored {
		if t.withdraw(c) && t.isLate() {
			return len(courses), true
		}
	}
	return len(courses), false
}

// declareIfAllowed reports whether there was anything to do.
func (t *tx) declareIfAllowed(old storedCourse, c Course) bool {
	c.Name = database.Storable(c.Name)
	if old.Revision != "" && old.Revision == c.StrictRevision && old.Revision != c.Revision {
		t.renameRevision(c.ID, old.Revision, c.Revision)
		old.Revision = c.Revision
	}
	own, declared := old.declaredBy(t.sidecar)
	said := declaration{c.ID, t.sidecar, c.Revision, c.Secret, own.Outvoted && own.Revision == c.Revision}
	c.StrictRevision, c.Secret = "", c.Secret || slices.ContainsFunc(t.others(old), func(d declaration) bool { return d.Secret })
	if declared && own == said && c == old.Course && old.Removed == "" {
		return false
	}
	if _, asks := t.questionOn(old, c); !asks {
		said.Outvoted = false
		t.declare(old, c)
	}
	t.Exec(`UPDATE courses SET secret = $2, removed = '' WHERE id = $1`, c.ID, c.Secret)
	t.Exec(`INSERT INTO declarations (course, sidecar, revision, secret, outvoted) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (course, sidecar) DO UPDATE SET revision = $3, secret = $4, outvoted = $5`, c.ID, t.sidecar, said.Revision, said.Secret, said.Outvoted)
	t.noteEdit()
	return true
}

// others gives what the other sidecars say of a course. A file has none: its rows are of where it was copied from.
func (t *tx) others(c storedCourse) []declaration {
	return slices.DeleteFunc(slices.Clone(c.declarations), func(d declaration) bool { return d.Sidecar == t.sidecar || !t.IsPostgres() })
}

func (t *tx) declare(old storedCourse, c Course) {
	if old.ID == "" {
		t.ensureCourse(c.ID)
	}
	t.Exec(`UPDATE courses SET name = $2, revision = $3, rank_old = $4 WHERE id = $1`, c.ID, c.Name, c.Revision, c.RankOldTimes)
	t.addLayout(c)
	if old.Revision == "" {
		// Times imported before the course was first declared belong to its first revision.
		t.Exec(`UPDATE runs SET revision = $2 WHERE course = $1 AND revision = ''`, c.ID, c.Revision)
	}
	next := t.rankingFor(c)
	if old.Anew == layoutOf(c) {
		t.Exec(`UPDATE courses SET anew = '' WHERE id = $1`, c.ID)
		for _, d := range t.others(old) {
			t.Exec(`UPDATE declarations SET outvoted = $3 WHERE course = $1 AND sidecar = $2`, c.ID, d.Sidecar, !next.takes(d.Revision))
		}
	}
	for _, was := range t.openRankings(c.ID) {
		if next.period = was.period; next != was {
			t.reviseRanking(was, next)
		}
	}
}

// withdraw notes that this sidecar does not have a course, and reports whether that is news.
func (t *tx) withdraw(c storedCourse) bool {
	_, declared := c.declaredBy(t.sidecar)
	switch {
	case !declared && t.IsPostgres(): // it may be another sidecar's
		return false
	case !t.IsPostgres() && t.Exec(`DELETE FROM courses WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM runs WHERE course = $1)`, c.ID) > 0:
		t.Exec(`DELETE FROM board_courses WHERE course = $1 AND board IN (SELECT id FROM boards WHERE event IS NULL)`, c.ID)
	case c.Removed != "" || c.Revision == "":
		return false
	case len(t.others(c)) == 0:
		t.Exec(`UPDATE courses SET removed = $2 WHERE id = $1`, c.ID, removedUnasked)
	}
	t.Exec(`DELETE FROM declarations WHERE course = $1 AND sidecar = $2`, c.ID, t.sidecar)
	t.noteEdit()
	return true
}
