// Package feature has what the features share. Each is a package in this folder, whose New takes
// the [Parts] and gives a [session.Feature]. None imports another.
package feature

import (
	"context"
	"fmt"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/records"
	"tasidecar/internal/records/recorder"
	"tasidecar/internal/session"
)

// Parts are the parts of the sidecar that a feature may use. None of them waits for a player's lock.
type Parts struct {
	Store    *records.Store
	Recorder *recorder.Recorder
	Console  *console.Console
	// Settings gives the current ones.
	Settings func() *session.Settings
	// Online lists the players who are in the game.
	Online func() []*session.Session

	Library *course.Library
	// ApplyCourses puts the library's courses to use. Scan and Reload do that by themselves.
	ApplyCourses func()
	Scan         func(context.Context) (course.Report, error)
	Reload       func() error
}

// resultLife is how long after an event has closed its result is still announced.
const resultLife = 24 * time.Hour

// ClaimResult gives the final standings of an event that has just closed, once for each audience, over
// restarts too. Otherwise it gives nil. An event that is extended after its close has another result.
func (p Parts) ClaimResult(ctx context.Context, event course.Event, audience string) (*records.Page, error) {
	key := fmt.Sprint("event ", event.ID, " closed ", event.To.Unix(), " on ", audience)
	if time.Since(event.To) >= resultLife || p.Recorder.Claimed(key) {
		return nil, nil
	}
	if final, err := p.Recorder.IsFinal(ctx, event); !final {
		return nil, err
	}
	page, err := p.Store.Board(ctx, records.BoardQuery{Board: records.OverallBoard(records.InEvent(event.ID))})
	if err != nil {
		return nil, err
	}
	if won, err := p.Recorder.Claim(ctx, key); !won {
		return nil, err
	}
	return &page, nil
}
