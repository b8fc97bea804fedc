package holograms

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/google/uuid"

	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

// maxChanges is how many changes are looked through. After more, every board is read again.
const maxChanges = 200

// cache holds the rankings that somebody is looking at, each read once for all its viewers.
type cache struct {
	byBoard map[records.Board]*cached
	// head and settings are what they were read at.
	head     records.Head
	settings *session.Settings
}

type cached struct {
	top  *top
	rows int // asked for
	// places has every viewer who has been asked about, on the board or not.
	places map[uuid.UUID]records.Place
	stale  bool
}

// audience is who sees a board, and how much of it.
type audience struct {
	players []uuid.UUID
	rows    int
}

func (a *audience) add(player uuid.UUID, rows int) {
	if n := len(a.players); n == 0 || a.players[n-1] != player {
		a.players = append(a.players, player)
	}
	a.rows = max(a.rows, rows)
}

func (all *cache) update(ctx context.Context, db *records.Store, head records.Head, audiences map[records.Board]*audience, settings *session.Settings) error {
	if all.byBoard == nil || settings != all.settings {
		all.byBoard, all.settings = map[records.Board]*cached{}, settings
	}
	maps.DeleteFunc(all.byBoard, func(b records.Board, _ *cached) bool { return audiences[b] == nil })
	if len(audiences) == 0 {
		return nil
	}
	if err := all.followChanges(ctx, db, head); err != nil {
		return err
	}
	for id, audience := range audiences {
		b := all.byBoard[id]
		if b == nil || b.stale || b.rows < audience.rows {
			page, err := db.Board(ctx, records.BoardQuery{Board: id, Limit: audience.rows})
			// The store may not have been told of a new event yet.
			if err != nil && !errors.Is(err, records.ErrNotFound) {
				return err
			}
			fresh := &cached{top: newTop(page.Rows, settings.Messages), rows: audience.rows, places: map[uuid.UUID]records.Place{}}
			if b != nil && b.top.equal(fresh.top) {
				fresh.top = b.top // so that no viewer's lines are made again
			}
			b, all.byBoard[id] = fresh, fresh
		}
		unknown := slices.DeleteFunc(audience.players, func(player uuid.UUID) bool {
			_, asked := b.places[player]
			return asked
		})
		if len(unknown) == 0 {
			continue
		}
		places, err := db.Places(ctx, id, unknown)
		if err != nil && !errors.Is(err, records.ErrNotFound) {
			return err
		}
		for _, player := range unknown {
			b.places[player] = places[player]
		}
	}
	return nil
}

// followChanges marks the boards that any process has changed since the last call.
func (all *cache) followChanges(ctx context.Context, db *records.Store, head records.Head) error {
	if head == all.head {
		return nil
	}
	changes, err := db.Changes(ctx, all.head.Number, head.Number, maxChanges)
	if err != nil {
		return err
	}
	// A number with no entry is a change that the log does not describe, which may be to any board.
	complete := head.LogID == all.head.LogID && int64(len(changes)) == head.Number-all.head.Number
	for id, b := range all.byBoard {
		b.stale = b.stale || !complete || slices.ContainsFunc(changes, func(c records.Change) bool {
			return !c.Finish || id.Kind != records.OneCourse || id.Course == c.Course
		})
	}
	all.head = head
	return nil
}
