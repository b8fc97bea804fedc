package records

import (
	"context"
	"encoding/json"

	"tasidecar/internal/course"
)

// ProgressChange gives a player's new progress on a course from what is stored, which another sidecar may have changed.
type ProgressChange struct {
	PlayerOnCourse
	Apply func(course.Progress) course.Progress
}

// SavedProgress gives how far a player has come on a course since they last finished it.
func (s *Store) SavedProgress(ctx context.Context, who PlayerOnCourse) (saved course.Progress, err error) {
	err = s.read(ctx, func(t *tx) { saved = t.progress(who) })
	return saved, err
}

func (t *tx) progress(who PlayerOnCourse) (saved course.Progress) {
	var text []byte
	if t.Row(`SELECT progress FROM progress WHERE player = $1 AND course = $2`, who.Player, who.Course)(&text) {
		t.Fail(json.Unmarshal(text, &saved))
	}
	return saved
}

// ChangeProgress makes the first of the changes, in order, and says how many.
func (s *Store) ChangeProgress(ctx context.Context, changes []ProgressChange) (done int, err error) {
	err = s.write(ctx, func(t *tx) {
		doSome(t, changes, func(c ProgressChange) {
			done++
			saved := c.Apply(t.progress(c.PlayerOnCourse))
			if t.Exec(`DELETE FROM progress WHERE player = $1 AND course = $2`, c.Player, c.Course); len(saved.Passed) > 0 {
				text, err := json.Marshal(saved)
				t.Fail(err)
				t.Insert("progress", "player", c.Player, "course", c.Course, "progress", string(text))
			}
		})
	})
	if err != nil {
		return 0, err
	}
	return done, nil
}
