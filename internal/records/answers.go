package records

import (
	"context"
	"errors"
	"slices"
	"strings"

	"tasidecar/internal/records/database"
)

// ErrNoAnswer is Answer's error for a question of the kind EventClosed.
var ErrNoAnswer = errors.New("a closed event's result never changes; to hold it again, give it a new id, or dates after its close")

// Answer keeps the times that questions are about, or lets the changes begin anew. That holds for every sidecar.
// A new layout or new terms take effect when a sidecar next declares them.
func (s *Store) Answer(ctx context.Context, keep bool, questions ...Question) error {
	for _, q := range questions {
		if err := s.answer(ctx, keep, q); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) answer(ctx context.Context, keep bool, q Question) error {
	var err error
	switch {
	case q.Kind == EventClosed:
		return ErrNoAnswer
	case q.Kind == CourseRemoved && !keep:
		_, err = s.Reset(ctx, q.ID)
	case (q.Kind == LayoutChanged || q.Kind == CourseClashed) && keep:
		err = s.read(ctx, func(t *tx) { q.value = string(t.rankedRevisions(q.ID).with(strings.Fields(q.value)...)) })
	}
	if err != nil {
		return err
	}
	a := Action{Kind: BeganAnew, Subject: q.Subject(), Detail: string(q.Kind) + " " + q.value}
	if keep {
		a.Kind = KeptTimes
	}
	return s.write(ctx, func(t *tx) {
		t.logAction(a)
		t.answer(a)
	})
}

// answer does what an action says, now or when it is recovered.
func (t *tx) answer(a Action) {
	word, value, _ := strings.Cut(a.Detail, " ")
	id, keep := strings.TrimPrefix(a.Subject, eventSubject), a.Kind == KeptTimes
	switch kind := QuestionKind(word); {
	case kind == EventChanged && keep:
		t.Exec(`UPDATE boards SET anew = '', overruled = overruled || $2 WHERE event = $1`, id, string(listOf(value)))
	case kind == EventChanged:
		t.Exec(`UPDATE boards SET anew = $2 WHERE event = $1`, id, value)
	case kind == CourseRemoved:
		t.Exec(`UPDATE courses SET removed = $2 WHERE id = $1 AND removed <> ''`, id, removedAnswered)
	case keep:
		t.Exec(`UPDATE courses SET anew = '' WHERE id = $1`, id)
		t.rankTogether(id, wordList(value))
	case kind == CourseClashed:
		t.Exec(`UPDATE courses SET clash = '' WHERE id = $1`, id)
	default:
		t.Exec(`UPDATE courses SET anew = $2, clash = REPLACE(clash, ' ' || $2 || ' ', ' ') WHERE id = $1`, id, value)
	}
}

// rankedRevisions lists those of a course that have times on an open board, or that a sidecar is timing and ranks.
func (t *tx) rankedRevisions(id string) wordList {
	c := t.storedCourses(id)[id]
	revisions := []string{c.Revision}
	for _, d := range t.others(c) {
		if c.ranking().takes(d.Revision) {
			revisions = append(revisions, d.Revision)
		}
	}
	for _, r := range t.openRankings(id) {
		if r.takesAll() {
			var args database.Arguments
			query := `SELECT DISTINCT revision FROM runs r WHERE ` + r.candidates(&args)
			revisions = append(revisions, database.All[string](t.Tx, query, args...)...)
		}
	}
	return c.RanksWith.with(revisions...)
}

// rankTogether makes one ranking of some revisions, and of those that already rank with any of them.
func (t *tx) rankTogether(id string, revisions wordList) {
	for _, kept := range database.All[ranking](t.Tx, `SELECT revision, ranks_with FROM kept_revisions WHERE course = $1`, id) {
		if revisions.has(kept.Revision) {
			revisions = revisions.with(kept.RanksWith.words()...)
		}
	}
	for _, revision := range revisions.words() {
		t.Exec(`INSERT INTO kept_revisions (course, revision, ranks_with) VALUES ($1, $2, $3)
			ON CONFLICT (course, revision) DO UPDATE SET ranks_with = $3`, id, revision, string(revisions))
	}
	clash := slices.DeleteFunc(t.storedCourses(id)[id].Clash.words(), revisions.has)
	t.Exec(`UPDATE courses SET clash = $2 WHERE id = $1`, id, string(listOf(clash...)))
	for _, was := range t.openRankings(id) {
		if next := was; revisions.has(was.Revision) {
			next.RanksWith = revisions
			t.reviseRanking(was, next)
		}
	}
}
