package detect

import (
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"net"
	"os"
	"strings"

	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/i18n/locale"
	"tasidecar/internal/records"
	"tasidecar/rcon"
	"tasidecar/scoreboard"
)

func (d *doctor) checkRCON(ctx context.Context) {
	address := d.cfg.RCON.Address
	client := rcon.New(address, string(d.cfg.RCON.Password))
	defer client.Close()
	server := console.New(client)
	err := server.Ping(ctx)
	if errors.Is(err, rcon.ErrPassword) {
		d.report(failed, "RCON", locale.T("the server refused the password"),
			locale.T("Make [rcon] password the same as rcon.password in server.properties. The server reads it only when it starts."))
	} else if err != nil {
		_, port, _ := net.SplitHostPort(address)
		d.report(failed, "RCON", err.Error(),
			locale.T("In server.properties, set enable-rcon=true, rcon.port=%s and an rcon.password; then restart the server.", port))
	}
	subject := locale.T("scoreboard")
	if err != nil {
		d.report(skipped, subject, locale.T("it needs RCON"))
		return
	}
	d.report(passed, "RCON", locale.T("logged in at %s", address))

	if err := tryScoreboard(ctx, server.Scores()); err != nil {
		d.report(failed, subject, err.Error(),
			locale.T("Try /scoreboard objectives list in the server's console. If a plugin has taken over /scoreboard, remove it or its alias."))
		return
	}
	d.report(passed, subject, locale.T("wrote a score, read it back and removed it"))
}

func tryScoreboard(ctx context.Context, board *scoreboard.Board) (err error) {
	const holder, objective = "#doctor", "ta.doctor"
	want := 1 + rand.Int32N(1_000_000) // so that an earlier run's score cannot pass for this one's
	defer func() {
		if removal := board.RemoveObjective(context.WithoutCancel(ctx), objective); err == nil {
			err = removal
		}
	}()
	if err := board.Set(ctx, holder, objective, want); err != nil {
		return err
	}
	got, _, err := board.Get(ctx, holder, objective)
	if err == nil && got != want {
		return locale.Errorf("wrote %d, but read back %d", want, got)
	}
	return err
}

// checkDatabase finds what the sidecar starts in spite of: a damaged or locked file, a full disk, a wrong URL.
func (d *doctor) checkDatabase(ctx context.Context) {
	subject, postgres := locale.T("database"), d.cfg.Database.URL != ""
	if files, _ := fs.Glob(os.DirFS(d.cfg.DataDir), "*.db"); files == nil && !postgres {
		d.report(skipped, subject, locale.T("%s has no records yet", d.cfg.DataDir))
		return
	}
	db, err := records.Open(ctx, records.Options{DataDir: d.cfg.DataDir, PostgresURL: string(d.cfg.Database.URL)})
	if err == nil {
		defer db.Close()
		err = db.Check(ctx)
	}
	if err != nil {
		faults := strings.Split(err.Error(), "\n")
		d.report(failed, subject, faults[0], faults[1:]...)
		return
	}
	if postgres {
		d.checkPostgres(ctx, subject, db)
	} else {
		d.report(passed, subject, locale.T("the files in %s are sound", d.cfg.DataDir))
	}
}

func (d *doctor) checkPostgres(ctx context.Context, subject string, db *records.Store) {
	if err := db.Ping(ctx); err != nil {
		d.report(failed, subject, err.Error(), locale.T("Start PostgreSQL, or correct [database] url. Until then, finishes wait in data_dir and get no scores."))
		return
	}
	switch left, err := db.LeftBehind(ctx); {
	case err != nil:
		d.report(warned, subject, locale.T("cannot compare %s with PostgreSQL: %v", records.RecordsFile, err))
	case left:
		d.report(warned, subject, records.LeftBehindWarning, records.LeftBehindAdvice)
	default:
		d.report(passed, subject, locale.T("read the records in PostgreSQL"))
	}
}
