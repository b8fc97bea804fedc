package doctor

import (
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"net"
	"os"

	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
	"tasidecar/internal/records"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/local"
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
		d.report(detect.Failed, i18n.Plain("RCON"), i18n.T("rcon_refused"),
			i18n.T("rcon_refused_fix"))
	} else if err != nil {
		_, port, _ := net.SplitHostPort(address)
		d.report(detect.Failed, i18n.Plain("RCON"), i18n.Plain(err),
			i18n.T("rcon_down_fix", port))
	}
	subject := i18n.T("check_scoreboard")
	if err != nil {
		d.report(detect.Skipped, subject, i18n.T("scoreboard_needs_rcon"))
		return
	}
	d.report(detect.Passed, i18n.Plain("RCON"), i18n.T("rcon_works", address))

	if err := tryScoreboard(ctx, server.Scores()); err != nil {
		d.report(detect.Failed, subject, i18n.Plain(err),
			i18n.T("scoreboard_fix"))
		return
	}
	d.report(detect.Passed, subject, i18n.T("scoreboard_works"))
}

func tryScoreboard(ctx context.Context, board *scoreboard.Client) (err error) {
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
		return i18n.Error("scoreboard_differs", want, got)
	}
	return err
}

// checkDatabase finds what the sidecar starts in spite of: a damaged or locked file, a full disk, a wrong URL.
func (d *doctor) checkDatabase(ctx context.Context) {
	subject, postgres := i18n.T("check_database"), d.cfg.Database.URL != ""
	if files, _ := fs.Glob(os.DirFS(d.cfg.DataDir), "*.db"); files == nil && !postgres {
		d.report(detect.Skipped, subject, i18n.T("database_empty", d.cfg.DataDir))
		return
	}
	db, err := records.Open(ctx, records.Options{DataDir: d.cfg.DataDir, PostgresURL: string(d.cfg.Database.URL)})
	if err == nil {
		defer db.Close()
		err = errors.Join(db.DB().Check(ctx), checkJournal(ctx, d.cfg.DataDir))
	}
	if err != nil {
		d.report(detect.Failed, subject, i18n.Plain(err))
		return
	}
	if postgres {
		d.checkPostgres(ctx, subject, db)
	} else {
		d.report(detect.Passed, subject, i18n.T("database_sound", d.cfg.DataDir))
	}
}

func (d *doctor) checkPostgres(ctx context.Context, subject i18n.Phrase, db *records.Store) {
	if _, err := db.Head(ctx); err != nil {
		d.report(detect.Failed, subject, i18n.Plain(err), i18n.T("postgres_down_fix"))
		return
	}
	switch left, err := backup.LeftBehind(ctx, db, d.cfg.DataDir); {
	case err != nil:
		d.report(detect.Warned, subject, i18n.T("postgres_cannot_compare", database.RecordsFile, err))
	case left:
		d.report(detect.Warned, subject, backup.LeftBehindWarning, backup.LeftBehindAdvice)
	default:
		d.report(detect.Passed, subject, i18n.T("postgres_works"))
	}
}

func checkJournal(ctx context.Context, dataDir string) error {
	journal, err := local.Open(dataDir)
	if err != nil {
		return err
	}
	defer journal.Close()
	return journal.Check(ctx)
}
