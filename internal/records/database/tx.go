package database

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"
)

// Tx is a transaction that remembers its first error and does nothing after it, so that a series
// of statements reads as one. Whoever began it gets the error, and nothing is committed.
type Tx struct {
	ctx         context.Context
	sql         *sql.Tx
	err         error
	changedRows bool
	// prepared saves SQLite from parsing a statement for each row of an import. It is nil for PostgreSQL.
	prepared map[string]*sql.Stmt
	// inserts has the statement of Insert for each table, which an import would otherwise word for each row.
	inserts map[string]string
}

func (d *DB) run(ctx context.Context, begun *sql.Tx, f func(*Tx)) error {
	defer func() { _ = begun.Rollback() }()
	t := &Tx{ctx: ctx, sql: begun, inserts: map[string]string{}}
	if !d.IsPostgres() {
		t.prepared = map[string]*sql.Stmt{}
	}
	if f(t); t.err == nil {
		began := time.Now()
		if t.err = begun.Commit(); d.IsPostgres() {
			noteWait(ctx, began)
		}
	}
	if t.err != nil && ctx.Err() != nil {
		return ctx.Err() // the drivers have several words for it
	}
	return t.err
}

// IsPostgres is true of records that other sidecars may share.
func (t *Tx) IsPostgres() bool { return t.prepared == nil }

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

// Insert adds a row. Columns and their values alternate. All the rows of a table must have the same columns.
func (t *Tx) Insert(table string, pairs ...any) {
	values := make([]any, 0, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		values = append(values, pair[1])
	}
	if t.inserts[table] == "" {
		var columns []string
		for pair := range slices.Chunk(pairs, 2) {
			columns = append(columns, pair[0].(string))
		}
		t.inserts[table] = `INSERT INTO ` + table + ` (` + strings.Join(columns, ", ") + `) VALUES ` + List(new(Arguments), values)
	}
	t.Exec(t.inserts[table], values...)
}
