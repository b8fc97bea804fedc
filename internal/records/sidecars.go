package records

import (
	"context"
	"time"

	"tasidecar/internal/course"
)

// SetStoredThrough tells the other sidecars that this one has stored every finish that it timed before a moment.
// The zero time says that it has stopped, with none left.
func (s *Store) SetStoredThrough(ctx context.Context, through time.Time) error {
	return s.write(ctx, func(t *tx) {
		if through.IsZero() {
			t.Exec(`DELETE FROM sidecars WHERE id = $1`, s.sidecar)
		} else {
			t.Exec(`INSERT INTO sidecars (id, stored_through) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET stored_through = $2`, s.sidecar, through.UnixMilli())
		}
	})
}

// AwaitsSidecar reports whether another sidecar may still bring a finish for an event.
// One that has been silent since a day before it opened is taken to be gone.
func (s *Store) AwaitsSidecar(ctx context.Context, e course.Event) (awaits bool, err error) {
	err = s.read(ctx, func(t *tx) {
		awaits = t.Number(`SELECT 1 FROM sidecars s JOIN declarations d ON d.sidecar = s.id JOIN board_courses c ON c.course = d.course
			WHERE c.board = (SELECT id FROM boards WHERE event = $1) AND s.id <> $2 AND s.stored_through >= $3 AND s.stored_through < $4 LIMIT 1`,
			e.ID, s.sidecar, e.From.Add(-24*time.Hour).UnixMilli(), e.To.UnixMilli()) == 1
	})
	return awaits, err
}
