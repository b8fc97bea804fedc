package task

import (
	"context"
	"errors"

	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/records/importers/plugins"
)

// Import adds times, or a plugin's courses and times.
type Import struct {
	File   string `arg:"" optional:"" help:"A CSV file (- for standard input), the Parkour plugin's folder, or TimingSystem's folder or database."`
	DryRun bool   `help:"Say what would be added, and add nothing."`
	Season string `placeholder:"NAME" help:"File the times in this past season, so that they do not top the current ranking."`
	List   bool   `help:"List the imports that can be undone."`
	Undo   int64  `placeholder:"NUMBER" help:"Take out all the times that one import added."`

	Course             string            `group:"CSV" help:"The course of rows that name none."`
	Map                map[string]string `placeholder:"THEIRS=OURS" help:"Which course a name or number in the file stands for. May be repeated."`
	Unit               string            `group:"CSV" enum:",ms,s,ticks" default:"" help:"What a time that is a plain number counts: ms, s or ticks."`
	SkipBadRows        bool              `group:"CSV" help:"Add the good rows, and list the others."`
	SkipUnknownCourses bool              `group:"CSV" help:"Leave out the rows of courses that are not here."`
	Encoding           string            `group:"CSV" placeholder:"NAME" help:"The file's encoding, such as shift_jis for the plain CSV of Japanese Excel (default: UTF-8, or UTF-16 with a byte order mark)."`
	DateOrder          string            `group:"CSV" enum:",dmy,mdy,ymd" default:"" placeholder:"ORDER" help:"How to read a date such as 01/02/2026: dmy, mdy or ymd."`
}

// Do needs the store and the library.
func (t *Import) Do(ctx context.Context, e *Env) error {
	switch {
	case (t.File != "") == (t.List || t.Undo != 0):
		return i18n.Error("import_what")
	case t.Undo != 0 && t.DryRun:
		return i18n.Error("import_undo_not_dry")
	case t.Undo != 0:
		return e.undoImport(ctx, t.Undo)
	case t.List:
		return e.listImports(ctx)
	}
	path, err := e.reach(t.File)
	if err != nil {
		return err
	}
	times, err := newImportedTimes(ctx, e, t.Season)
	if err != nil {
		return err
	}
	defer times.Close()
	read := t.readSheet
	if path != "-" && plugins.Recognises(path) {
		read = t.readPlugin
	}
	explain, err := read(ctx, e, path, times)
	if err != nil {
		return i18n.Error("import_refused", err)
	}
	report, err := times.store(ctx, t.File, t.DryRun)
	if err != nil {
		return i18n.Error("import_failed", err)
	}
	times.describe()
	explain()
	if added := i18n.Count("times", report.Added); t.DryRun {
		e.Say(i18n.T("import_would_add", added, report.Duplicates))
	} else {
		e.Say(i18n.T("import_added", added, report.Duplicates))
	}
	if report.Batch != 0 {
		e.Say(i18n.T("import_how_to_undo", e.command("import --undo", report.Batch)))
	}
	return nil
}

func (e *Env) listImports(ctx context.Context) error {
	batches, err := e.Batches(ctx)
	if err == nil && len(batches) == 0 {
		e.Say(i18n.T("no_imports"))
	}
	for _, batch := range batches {
		e.Say(i18n.T("import_row", batch.ID, LocalMinute(batch.At), i18n.Count("times", batch.Runs), Printable(batch.Source)))
	}
	return err
}

func (e *Env) undoImport(ctx context.Context, batch int64) error {
	runs, err := e.UndoImport(ctx, batch)
	if errors.Is(err, records.ErrNotFound) {
		return i18n.Error("no_such_import", batch, e.command("import --list"))
	} else if err == nil {
		e.Say(i18n.T("import_undone", i18n.Count("times", runs), batch))
	}
	return err
}

func (e *Env) warnOfRows(rows int, problem i18n.Phrase) {
	if rows > 0 {
		e.Warn(i18n.T("error_at", i18n.Count("rows", rows), problem))
	}
}
