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
	// Questions gives the changes that were last seen to wait for an admin.
	Questions func() []records.Question

	// SuspendScores keeps the scoreboard from being written, from its return until resume is called.
	SuspendScores func() (resume func())
	// MarkedFiles are those of the data directory that a backup holds.
	MarkedFiles []string

	// SidecarID tells this sidecar from the others on a network, over restarts too.
	SidecarID string
}

// ResultLife is how long after an event has closed its result is still announced.
const ResultLife = 24 * time.Hour

// ResultKey is the claim to tell one audience of an event's result.
func ResultKey(event course.Event, audience string) string {
	return fmt.Sprint("event ", event.Key(), " closed ", event.To.Unix(), " on ", audience)
}

// Result gives the final standings of an event, or nil while they can still change. A limit of 0 is no limit.
func (p Parts) Result(ctx context.Context, event course.Event, limit int) (*records.Page, error) {
	if final, err := p.Recorder.IsFinal(ctx, event); !final {
		return nil, err
	}
	page, err := p.Store.Board(ctx, records.BoardQuery{Board: records.OverallBoard(records.InEvent(event.ID)), Limit: limit})
	if err != nil {
		return nil, err
	}
	return &page, nil
}
