package wrap

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"tasidecar/internal/i18n"
)

// tendInterval is well below the time that Java takes to start, so a server that its script starts again finds our settings.
const tendInterval = 250 * time.Millisecond

// keepTending calls tend until ctx ends, and logs each new failure once.
func keepTending(ctx context.Context, tend func() error) {
	for last := ""; sleep(ctx, tendInterval); {
		err := tend()
		if err != nil && err.Error() != last {
			slog.Warn("cannot keep the server's settings as the sidecar needs them", "error", err)
		}
		last = fmt.Sprint(err)
	}
}

// tend keeps the changes in force, whatever happens to the files while the server runs.
func (j *journal) tend(out io.Writer, dir string) error {
	if !exists(journalPath(dir)) {
		if err := j.save(dir); err != nil {
			return err
		}
	}
	for i := range j.Files {
		if err := j.tendFile(out, dir, &j.Files[i]); err != nil {
			return i18n.Error("cannot_change_file", j.Files[i].Name, err)
		}
	}
	return nil
}

func (j *journal) tendFile(out io.Writer, dir string, f *changedFile) error {
	if err := f.keepPrivate(dir); err != nil {
		return err
	}
	if !f.Copied && f.Name != lastFile {
		return nil // no other file decides who can reach the server
	}
	own, _ := os.ReadFile(filepath.Join(dir, f.Name))
	inUse, _ := os.ReadFile(f.pathInUse(dir))
	// A file that has just changed may be half written.
	texts := [2]string{string(own), string(inUse)}
	settled := texts == f.lastSeen
	if f.lastSeen = texts; !settled || len(own) == 0 || texts == f.lastTended {
		return nil
	}

	updated, rewrite := *f, !f.isInForce(string(inUse))
	if f.Copied {
		rewrite = rewrite || string(own) != string(f.Original)
		text, err := f.takeFromCopy(dir)
		if err != nil {
			return err
		}
		updated.Original = []byte(text)
	} else if rewrite {
		text, err := f.reverted(string(own))
		if err != nil {
			return err
		}
		updated.Original = []byte(text)
		go fmt.Fprintln(out, i18n.T("wrap_edit_deferred", f.Name)) // the terminal may be stuck
	}
	if _, err := updated.changed(); err != nil {
		return err
	}
	*f = updated
	err := j.save(dir)
	if err == nil && rewrite {
		err = f.apply(dir)
	} else if err == nil {
		f.lastTended = texts
	}
	return err
}
