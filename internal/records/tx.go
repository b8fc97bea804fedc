package records

import (
	"context"
	"database/sql"
	"strings"
	"time"
)

// tx is a transaction that remembers its first error and does nothing after it, so that a series
// of statements reads as one. Whoever began it gets the error, and nothing is committed.
type tx struct {
	ctx         context.Context
	sql         *sql.Tx
	err         error
	changedRows bool
	// prepared saves SQLite from parsing a statement for each row of an import. It is nil for PostgreSQL, whose driver does that itself.
	prepared map[string]*sql.Stmt

	// These reach the database once, at the end: PostgreSQL takes quadratic time to update one row over and over in a transaction.
	lastChange  int64 // 0 until a change is logged
	tallies     map[bandOf]int
	stalePoints map[ranking]bool
	staleTotals map[totalOf]bool

	// recording is set while the changes that are logged come from a finish.
	recording bool
	// revisions caches the revision of each course that is known to be in a season.
	revisions map[courseInSeason]string
}

func (d *database) run(ctx context.Context, begun *sql.Tx, f func(*tx)) error {
	defer func() { _ = begun.Rollback() }()
	t := &tx{
		ctx: ctx, sql: begun,
		tallies: map[bandOf]int{}, stalePoints: map[ranking]bool{}, staleTotals: map[totalOf]bool{}, revisions: map[courseInSeason]string{},
	}
	if !d.isPostgres() {
		t.prepared = map[string]*sql.Stmt{}
	}
	if f(t); t.err == nil {
		t.err = begun.Commit()
	}
	if t.err != nil && ctx.Err() != nil {
		return ctx.Err() // the drivers have several words for it
	}
	return t.err
}

func (t *tx) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// statement returns nil for PostgreSQL, or after an error.
func (t *tx) statement(query string) *sql.Stmt {
	if t.err == nil && t.prepared != nil && t.prepared[query] == nil {
		t.prepared[query], t.err = t.sql.PrepareContext(t.ctx, query)
	}
	return t.prepared[query]
}

// exec returns the number of rows changed.
func (t *tx) exec(query string, args ...any) int {
	var result sql.Result
	var err error
	switch statement := t.statement(query); {
	case t.err != nil:
		return 0
	case statement != nil:
		result, err = statement.ExecContext(t.ctx, args...)
	default:
		result, err = t.sql.ExecContext(t.ctx, query, args...)
	}
	if err != nil {
		t.fail(err)
		return 0
	}
	changed, err := result.RowsAffected()
	t.fail(err)
	t.changedRows = t.changedRows || changed > 0
	return int(changed)
}

// scanner reads the current row into pointers.
type scanner func(into ...any)

// each calls visit for every row. visit must not use t for another statement.
func (t *tx) each(visit func(scanner), query string, args ...any) {
	var rows *sql.Rows
	var err error
	switch statement := t.statement(query); {
	case t.err != nil:
		return
	case statement != nil:
		rows, err = statement.QueryContext(t.ctx, args...)
	default:
		rows, err = t.sql.QueryContext(t.ctx, query, args...)
	}
	if err != nil {
		t.fail(err)
		return
	}
	defer rows.Close()
	for t.err == nil && rows.Next() {
		visit(func(into ...any) { t.fail(rows.Scan(into...)) })
	}
	t.fail(rows.Err())
}

// row prepares a query for at most one row. The function returned scans it and reports whether there was one.
func (t *tx) row(query string, args ...any) func(into ...any) bool {
	return func(into ...any) (found bool) {
		t.each(func(scan scanner) { scan(into...); found = true }, query, args...)
		return found && t.err == nil
	}
}

// number runs a query for one integer; no row or NULL is 0.
func (t *tx) number(query string, args ...any) int64 {
	var n sql.NullInt64
	t.row(query, args...)(&n)
	return n.Int64
}

func collect[T any](t *tx, read func(scanner) T, query string, args ...any) []T {
	var all []T
	t.each(func(scan scanner) { all = append(all, read(scan)) }, query, args...)
	return all
}

func first[T any](all []T) (value T, found bool) {
	if len(all) == 0 {
		return value, false
	}
	return all[0], true
}

func scanOne[T any](scan scanner) (value T) {
	scan(&value)
	return value
}

// millis scans a count of milliseconds into a duration.
type millis struct{ into *time.Duration }

func (m millis) Scan(value any) error {
	var n sql.NullInt64
	err := n.Scan(value)
	*m.into = time.Duration(n.Int64) * time.Millisecond
	return err
}

// instant scans Unix milliseconds into a time in UTC.
type instant struct{ into *time.Time }

func (i instant) Scan(value any) error {
	var n sql.NullInt64
	err := n.Scan(value)
	*i.into = time.UnixMilli(n.Int64).UTC()
	return err
}

// storable replaces what PostgreSQL refuses in text.
func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}
