package events

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

// chatRows is how many of the best a result shows in chat.
const chatRows = 5

// announce tells this server's players, once. It waits until somebody is there, since after a restart nobody is.
func (e *events) announce(ctx context.Context, _ records.Head) session.Round {
	var err error
	for _, event := range e.Settings().Catalog.Events() {
		if time.Now().Before(event.From) || len(e.Online()) == 0 {
			continue
		}
		if time.Now().Before(event.To) {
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
	key := "event " + event.Key() + " opened on " + e.SidecarID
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
	key := feature.ResultKey(event, e.SidecarID)
	if time.Since(event.To) >= feature.ResultLife || e.Recorder.Claimed(key) {
		return nil
	}
	result, err := e.Result(ctx, event, 0)
	if result == nil {
		return err
	}
	if won, err := e.Recorder.Claim(ctx, key); !won {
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
