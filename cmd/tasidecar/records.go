package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/user"
	"strings"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/config"
	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/importers/sheet"
	"tasidecar/internal/task"
)

// shellRecords is what the commands that read and moderate times work on.
type shellRecords struct {
	*task.Env
	acted bool // asUser has been called
}

func openStore(ctx context.Context, cfg *config.Config) (*records.Store, error) {
	return records.Open(ctx, task.StoreOptions(cfg))
}

func (f configFlag) openRecords(ctx context.Context) (*shellRecords, error) {
	cfg, library, err := f.openCourses(config.LoadForShell)
	if err != nil {
		return nil, err
	}
	s, err := openStore(ctx, cfg)
	if err != nil {
		return nil, err
	}
	return &shellRecords{Env: shellEnv(task.Env{Config: cfg, Library: library, Store: s})}, nil
}

// onRecords opens the records for some work.
func (f configFlag) onRecords(ctx context.Context, work func(*shellRecords) error) error {
	r, err := f.openRecords(ctx)
	if err != nil {
		return err
	}
	defer r.Close()
	return work(r)
}

// optionalCourseID leaves an empty text empty, for a --course that was not given.
func (r *shellRecords) optionalCourseID(ctx context.Context, text string) (string, error) {
	if text == "" {
		return "", nil
	}
	return r.CourseID(ctx, text)
}

// asUser has the store note who ran this command.
func (r *shellRecords) asUser(ctx context.Context, reason string) context.Context {
	var name string
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	r.acted = true
	return records.WithActor(ctx, records.Actor{Name: cmp.Or(os.Getenv("SUDO_USER"), name, "somebody") + " (shell)", Reason: reason})
}

// Close first keeps a copy of what was decided, since no sidecar may be running to do so.
func (r *shellRecords) Close() error {
	if r.acted {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		defer cancel()
		if err := backup.KeepDecisions(ctx, r.Store, r.Config.DataDir); err != nil {
			fmt.Fprintln(os.Stderr, "warning: this is done, but would not outlast a restore until a sidecar has run:", err)
		}
	}
	return r.Store.Close()
}

// event finds an event of the config, or one that has since left it.
func (r *shellRecords) event(ctx context.Context, text string) (course.Event, error) {
	configured := r.Library.Catalog().Event(text)
	if configured != nil {
		text = configured.ID
	}
	events, err := r.Events(ctx)
	if err != nil {
		return course.Event{}, err
	}
	var ids []string
	for _, event := range events {
		if event.ID == text {
			return event, nil
		}
		ids = append(ids, event.ID)
	}
	switch {
	case configured != nil:
		return course.Event{}, fmt.Errorf("the sidecar has not loaded the event %s yet: start it, or reload its config", text)
	case len(ids) == 0:
		return course.Event{}, fmt.Errorf("there is no event %q; add an [[event]] to the config", text)
	}
	return course.Event{}, fmt.Errorf("there is no event %q; use one of %s", text, strings.Join(ids, ", "))
}

// runJSON is a run as --json prints it.
type runJSON struct {
	Rank     int       `json:"rank,omitempty"`
	Run      int64     `json:"run"`
	Course   string    `json:"course"`
	Player   string    `json:"player"`
	UUID     uuid.UUID `json:"uuid"`
	MS       int64     `json:"ms"`
	Date     time.Time `json:"date"`
	Method   string    `json:"method"`
	Imported bool      `json:"imported"`
	Status   string    `json:"status"`
	Finishes int       `json:"finishes,omitempty"`
	AtMostMS *int64    `json:"at_most_ms"` // null if unknown
	Falls    int       `json:"falls"`
	Season   string    `json:"season,omitempty"`
	Tied     bool      `json:"tied,omitempty"`
	First    bool      `json:"first,omitempty"`
}

func newRunJSON(run records.Run) runJSON {
	row := runJSON{
		Run: run.ID, Course: run.Course, Player: run.Name, UUID: run.Player, MS: run.Time.Milliseconds(),
		Date: run.At.UTC(), Method: run.Method, Imported: run.Imported, Status: sheet.Status(run), Falls: run.Falls, Season: run.Season,
	}
	if run.AtMost > 0 {
		row.AtMostMS = new(run.AtMost.Milliseconds())
	}
	return row
}

// methodOf marks an imported time as such, whatever its file claimed.
func methodOf(run records.Run) string {
	if run.Imported {
		return records.MethodImported
	}
	return run.Method
}
