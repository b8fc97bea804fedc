package records

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"tasidecar/internal/records/database"
)

// Batch is the runs that one import added.
type Batch struct {
	ID     int64
	At     time.Time
	Source string // the file or folder
	Runs   int
}

// beginBatch returns the number for an import to put in each Run.Batch.
func (t *tx) beginBatch(source string) int64 {
	id := t.Number(`SELECT MAX(id) FROM imports`) + 1
	t.Exec(`INSERT INTO imports (id, at, source, undone) VALUES ($1, $2, $3, FALSE)`, id, time.Now().UnixMilli(), database.Storable(source))
	return id
}

// Batches lists the imports that have runs and can be undone, the latest first.
func (s *Store) Batches(ctx context.Context) (batches []Batch, err error) {
	err = s.read(ctx, func(t *tx) {
		batches = database.All[Batch](t.Tx, `SELECT i.id, i.at, i.source, n.runs FROM imports i
			JOIN (SELECT batch, COUNT(*) AS runs FROM runs WHERE batch <> 0 GROUP BY batch) n ON n.batch = i.id ORDER BY i.id DESC`)
	})
	return batches, err
}

// UndoImport deletes the runs of an import, so that a corrected file can be imported in its place, and returns how many.
func (s *Store) UndoImport(ctx context.Context, batch int64) (runs int, err error) {
	err = s.write(ctx, func(t *tx) {
		at := t.Number(`SELECT at FROM imports WHERE id = CAST($1 AS BIGINT) AND NOT undone`, batch)
		if at == 0 {
			t.Fail(fmt.Errorf("import %d: %w", batch, ErrNotFound))
		}
		runs = t.undoImport(batch)
		t.logAction(Action{Kind: Imported, Undo: true, Subject: strconv.FormatInt(batch, 10), Detail: strconv.FormatInt(at, 10)})
	})
	return runs, err
}

func (t *tx) undoImport(batch int64) (runs int) {
	t.takeTime()
	t.doJobs()
	t.Exec(`UPDATE imports SET undone = TRUE WHERE id = $1`, batch)
	courses := database.All[string](t.Tx, `SELECT DISTINCT course || '' FROM runs WHERE batch = $1`, batch)
	t.Exec(`DELETE FROM traces WHERE run IN (SELECT id FROM runs WHERE batch = $1)`, batch)
	runs = t.Exec(`DELETE FROM runs WHERE batch = $1`, batch)
	for _, course := range courses {
		t.rebuildCourse(course)
	}
	// Players and seasons that only an import brought go with their last runs.
	t.Exec(`DELETE FROM players WHERE named_at = 0 AND NOT hidden AND NOT EXISTS (SELECT 1 FROM runs WHERE player = players.id)
		AND NOT EXISTS (SELECT 1 FROM preferences WHERE player = players.id)`)
	for _, b := range t.periods(`WHERE b.event IS NULL AND b.name <> '' AND b.closes = 0 AND NOT EXISTS (SELECT 1 FROM runs WHERE season = b.id)`) {
		t.deletePeriod(b.ID)
	}
	return runs
}
