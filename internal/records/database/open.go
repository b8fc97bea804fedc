package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// The files in the data directory.
const (
	RecordsFile = "records.db"
	LocalFile   = "local.db"
)

// OpenRecords opens PostgreSQL if there is a URL, and otherwise the file in the data directory.
// It does not contact PostgreSQL, so it succeeds while that is away. It also succeeds with a full
// disk or a damaged file, which must not keep players out: each use then says so.
func OpenRecords(ctx context.Context, dataDir, postgresURL string) (d *DB, err error) {
	if err := makeDataDir(dataDir); err != nil {
		return nil, err
	}
	if postgresURL != "" {
		d, err = openPostgres(postgresURL)
	} else {
		d, err = openSQLite(filepath.Join(dataDir, RecordsFile), recordsSchema)
	}
	if err != nil {
		return nil, err
	}
	d.dataDir = dataDir
	// Upgrading large records takes a while, so a sidecar leaves it to their first use and lets players in meanwhile.
	if !d.IsPostgres() && (!holdsLock(dataDir) || !d.isOlder(ctx)) {
		if err := d.Ready(ctx); err != nil && !IsFault(err) && !errors.Is(err, errOlderFormat) {
			return nil, errors.Join(err, d.Close())
		}
	}
	return d, nil
}

// PeekRecords is OpenRecords for a look that must change nothing. It fails unless there are records in the present format.
func PeekRecords(ctx context.Context, dataDir, postgresURL string) (d *DB, err error) {
	path := filepath.Join(dataDir, RecordsFile)
	if postgresURL != "" {
		d, err = openPostgres(postgresURL)
	} else if _, err = os.Stat(path); err == nil {
		d, err = openSQLite(path, recordsSchema)
	}
	if err != nil {
		return nil, err
	}
	found, err := d.format(ctx)
	if err == nil && found != d.newestFormat() {
		err = fmt.Errorf("%s has format %d, and this tasidecar has %d", d, found, d.newestFormat())
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	d.migrated.Store(true)
	return d, nil
}

// OpenLocal opens the sidecar's own file, which is first touched when it is used.
func OpenLocal(dataDir string) (*DB, error) {
	if err := makeDataDir(dataDir); err != nil {
		return nil, err
	}
	d, err := openSQLite(filepath.Join(dataDir, LocalFile), localSchema)
	if err == nil {
		d.dataDir = dataDir
	}
	return d, err
}

// OpenCopy opens a records file that no sidecar uses. Its first transaction upgrades it.
func OpenCopy(path string) (*DB, error) { return openSQLite(path, recordsSchema) }

func limited(pool *sql.DB) *sql.DB {
	pool.SetMaxOpenConns(maxConnections)
	pool.SetMaxIdleConns(maxConnections)
	return pool
}

func fileURL(path, query string) string {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query}
	return address.String()
}

func openPool(path string) (*sql.DB, error) {
	pool, err := sql.Open("sqlite", fileURL(path, url.Values{
		"_txlock": {"immediate"},
		"_pragma": {"busy_timeout(500)", "synchronous(FULL)", "journal_size_limit(16777216)"},
	}.Encode()))
	if err != nil {
		return nil, err
	}
	return limited(pool), nil
}

func openSQLite(path, schema string) (*DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	pool, err := openPool(path)
	if err != nil {
		return nil, err
	}
	return newDatabase(pool, path, schema), nil
}

func openPostgres(address string) (*DB, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		// The parser's own text quotes the URL, password and all.
		return nil, errors.New("the database URL cannot be used: write it as postgres://user:password@host:5432/name, with %-escapes for special characters, and check any certificate files that it names")
	}
	if !strings.Contains(address, "default_query_exec_mode") {
		// Behind PgBouncer a named statement would be left on a connection that the next client gets.
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	return newDatabase(limited(stdlib.OpenDB(*config)), "", recordsSchema), nil
}
