package events

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/google/uuid"
	"github.com/moby/sys/atomicwriter"

	"tasidecar/internal/course"
	"tasidecar/internal/feature/discord"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
)

const (
	// idFile, in data_dir, holds a random name for this sidecar.
	idFile = "sidecar-id"
	// chatRows is how many of the best a result shows in chat.
	chatRows = 5
)

// Each server of a network tells its own players. It waits until somebody is there, since after a restart nobody is.

func (e *Events) announceOpening(ctx context.Context, event course.Event, anybodyOnline bool) error {
	if !anybodyOnline {
		return nil
	}
	if won, err := e.claimHere(ctx, event.ID+" opened"); !won {
		return err
	}
	slog.Info("announcing that an event has opened", "event", event.ID)
	e.Roster.Each(func(s *session.Session) {
		s.Send(heading(s, "event_opened", event, time.Until(event.To)).WithClick(s.Command("event " + event.ID)))
	})
	return nil
}

// resultClaim has the closing time in it, because an event that is extended after its close gets another.
func resultClaim(event course.Event) string { return fmt.Sprint(event.ID, " closed ", event.To.Unix()) }

func (e *Events) announceResult(ctx context.Context, event course.Event, anybodyOnline bool) error {
	if !anybodyOnline || e.claimed[e.here(resultClaim(event))] {
		return nil
	}
	page, err := e.standings(ctx, event, 0, 0, uuid.Nil)
	if err != nil {
		return err
	}
	if won, err := e.claimHere(ctx, resultClaim(event)); !won {
		return err
	}
	slog.Info("announcing the result of an event", "event", event.ID, "players", page.Total)
	e.Roster.Each(func(s *session.Session) {
		shown := page
		shown.Rows = page.Rows[:min(len(page.Rows), chatRows)]
		for i, row := range page.Rows {
			if row.Player == s.Conn.UUID {
				shown.Own = &page.Rows[i]
			}
		}
		s.Send(heading(s, "event_result", event, 0).WithClick(s.Command("event " + event.ID)))
		tellStandings(s, event, shown)
	})
	return nil
}

// postResult is done by one sidecar of a network.
func (e *Events) postResult(ctx context.Context, event course.Event) error {
	name := resultClaim(event) + " on Discord"
	if e.Discord == nil || e.claimed[name] {
		return nil
	}
	page, err := e.standings(ctx, event, 0, session.ListLength, uuid.Nil)
	if err != nil || page.Total == 0 {
		return err
	}
	if won, err := e.claim(ctx, name); !won {
		return err
	}
	result := discord.Result{Event: text.Parse(event.Name).Plain()}
	for _, row := range page.Rows {
		score := fmt.Sprintf("%s (%d/%d)", i18n.Clock(row.Time), row.Courses, len(event.Courses))
		if event.Scoring == course.ScoreByPoints {
			score = fmt.Sprint(row.Points, " pt")
		}
		result.Places = append(result.Places, discord.Place{Rank: row.Rank, Player: row.Name, Score: score})
	}
	e.Discord.AnnounceResult(result)
	return nil
}

func (e *Events) here(name string) string { return name + " on " + e.server }

// claimHere is claim for this sidecar alone.
func (e *Events) claimHere(ctx context.Context, name string) (bool, error) {
	if e.server == "" {
		path := filepath.Join(e.DataDir, idFile)
		id, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			id = []byte(uuid.NewString())
			err = atomicwriter.WriteFile(path, id, 0o600)
		}
		if err != nil {
			return false, err
		}
		e.server = string(id)
	}
	return e.claim(ctx, e.here(name))
}
