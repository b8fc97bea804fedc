package events

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/moby/sys/atomicwriter"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

const (
	// idFile, in data_dir, holds a random name for this sidecar.
	idFile = "sidecar-id"
	// chatRows is how many of the best a result shows in chat.
	chatRows = 5
)

// announce tells this server's players, once. It waits until somebody is there, since after a restart nobody is.
func (e *events) announce(ctx context.Context, _ records.Head) session.Round {
	var err error
	for _, event := range e.Settings().Catalog.Events() {
		if time.Now().Before(event.From) || len(e.Online()) == 0 {
			continue
		}
		if failure := e.readID(); failure != nil {
			err = failure
		} else if time.Now().Before(event.To) {
			err = errors.Join(err, e.announceOpening(ctx, event))
		} else {
			err = errors.Join(err, e.announceResult(ctx, event))
		}
	}
	if err != nil && !e.failing && !errors.Is(err, context.Canceled) {
		slog.Warn("cannot announce events; they wait", "error", err)
	}
	e.failing = err != nil
	return session.Round{}
}

func (e *events) announceOpening(ctx context.Context, event course.Event) error {
	key := "event " + event.ID + " opened on " + e.server
	if e.Recorder.Claimed(key) {
		return nil
	}
	if ranked, err := e.Store.HasEvent(ctx, event); !ranked {
		return err
	}
	if won, err := e.Recorder.Claim(ctx, key); !won {
		return err
	}
	slog.Info("announcing that an event has opened", "event", event.ID)
	for _, s := range e.Online() {
		s.Send(heading(s, "event_opened", event, time.Until(event.To)).WithClick(s.Command("event " + event.ID)))
	}
	return nil
}

func (e *events) announceResult(ctx context.Context, event course.Event) error {
	result, err := e.ClaimResult(ctx, event, e.server)
	if result == nil {
		return err
	}
	slog.Info("announcing the result of an event", "event", event.ID, "players", result.Total)
	for _, s := range e.Online() {
		shown := records.Page{Total: result.Total, Rows: result.Rows[:min(len(result.Rows), chatRows)]}
		if i := slices.IndexFunc(result.Rows, func(row records.Row) bool { return row.Player == s.Conn.UUID }); i >= 0 {
			shown.Own = &result.Rows[i]
		}
		s.Send(heading(s, "event_result", event, 0).WithClick(s.Command("event " + event.ID)))
		tellStandings(s, event, shown)
	}
	return nil
}

func (e *events) readID() error {
	if e.server != "" {
		return nil
	}
	path := filepath.Join(e.Settings().DataDir, idFile)
	id, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		id = []byte(uuid.NewString())
		err = atomicwriter.WriteFile(path, id, 0o600)
	}
	if err == nil {
		e.server = string(id)
	}
	return err
}
