package database

import (
	"context"
	"database/sql"
	"slices"
	"strings"
)

// Tx is a transaction that remembers its first error and does nothing after it, so that a series
// of statements reads as one. Whoever began it gets the error, and nothing is committed.
type Tx struct {
	ctx         context.Context
	sql         *sql.Tx
	err         error
	changedRows bool
	// prepared saves SQLite from parsing a statement for each row of an import. It is nil for PostgreSQL, whose driver does that itself.
	prepared map[string]*sql.Stmt
}

func (d *DB) run(ctx context.Context, begun *sql.Tx, f func(*Tx)) error {
	defer func() { _ = begun.Rollback() }()
	t := &Tx{ctx: ctx, sql: begun}
	if !d.IsPostgres() {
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

// Err is the first error so far.
func (t *Tx) Err() error { return t.err }

// Detach lets statements run on after the transaction's context ends. The drivers spend a
// goroutine on each statement that can be cancelled, which a long import cannot afford.
func (t *Tx) Detach() { t.ctx = context.WithoutCancel(t.ctx) }

// Fail keeps the transaction from committing, unless err is nil.
func (t *Tx) Fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// statement returns nil for PostgreSQL, or after an error.
func (t *Tx) statement(query string) *sql.Stmt {
	if t.err == nil && t.prepared != nil && t.prepared[query] == nil {
		t.prepared[query], t.err = t.sql.PrepareContext(t.ctx, query)
	}
	return t.prepared[query]
}

// Exec returns the number of rows changed.
func (t *Tx) Exec(query string, args ...any) int {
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
		t.Fail(err)
		return 0
	}
	changed, err := result.RowsAffected()
	t.Fail(err)
	t.changedRows = t.changedRows || changed > 0
	return int(changed)
}

// Insert adds a row. Columns and their values alternate.
func (t *Tx) Insert(table string, pairs ...any) {
	var columns []string
	var values []any
	for pair := range slices.Chunk(pairs, 2) {
		columns, values = append(columns, pair[0].(string)), append(values, pair[1])
	}
	list := List(new(Arguments), values)
	t.Exec(`INSERT INTO `+table+` (`+strings.Join(columns, ", ")+`) VALUES `+list, values...)
}
