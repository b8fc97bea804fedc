package database

import (
	"database/sql"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/georgysavva/scany/v2/dbscan"
)

// Each gives a query's rows. A struct is filled by column name: best_ms goes to BestMS, or to the field
// with that db tag. A time or a duration is read from milliseconds. The loop must not use t for another statement.
func Each[T any](t *Tx, query string, args ...any) iter.Seq[T] {
	return func(yield func(T) bool) {
		t.query(query, args, func(found rows) {
			for scanner := dbscan.NewRowScanner(found); t.err == nil && found.Next(); {
				var row T
				if t.Fail(scanner.Scan(&row)); t.err == nil && !yield(row) {
					return
				}
			}
		})
	}
}

// All is Each as a slice.
func All[T any](t *Tx, query string, args ...any) []T {
	return slices.Collect(Each[T](t, query, args...))
}

// First is for a list of at most one row.
func First[T any](all []T) (row T, found bool) {
	if len(all) == 0 {
		return row, false
	}
	return all[0], true
}

// Row prepares a query for a few values. The function returned scans them, and reports whether there was a row.
func (t *Tx) Row(query string, args ...any) func(into ...any) bool {
	return func(into ...any) (exists bool) {
		t.query(query, args, func(found rows) {
			if exists = found.Next(); exists {
				t.Fail(found.Scan(into...))
			}
		})
		return exists && t.err == nil
	}
}

// Number runs a query for one integer; no row or NULL is 0.
func (t *Tx) Number(query string, args ...any) int64 {
	var n sql.NullInt64
	t.Row(query, args...)(&n)
	return n.Int64
}

func (t *Tx) query(query string, args []any, read func(rows)) {
	var found *sql.Rows
	switch statement := t.statement(query); {
	case t.err != nil:
	case statement != nil:
		found, t.err = statement.QueryContext(t.ctx, args...)
	default:
		began := time.Now()
		found, t.err = t.sql.QueryContext(t.ctx, query, args...)
		noteWait(t.ctx, began)
	}
	if t.err == nil {
		defer func() { t.Fail(errors.Join(found.Err(), found.Close())) }()
		read(rows{found})
	}
}

// rows reads times and durations as they are stored.
type rows struct{ *sql.Rows }

func (r rows) Scan(into ...any) error {
	for i, field := range into {
		switch field := field.(type) {
		case *time.Duration:
			into[i] = millis(func(ms int64) { *field = time.Duration(ms) * time.Millisecond })
		case *time.Time:
			into[i] = millis(func(ms int64) { *field = time.UnixMilli(ms).UTC() })
		}
	}
	return r.Rows.Scan(into...)
}

// millis takes NULL for 0.
type millis func(int64)

func (set millis) Scan(value any) error {
	var n sql.NullInt64
	err := n.Scan(value)
	set(n.Int64)
	return err
}
