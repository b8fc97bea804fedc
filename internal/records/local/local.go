// Package local keeps what belongs to one sidecar alone, whichever database holds the records: the journal
// of its finishes, and what its parts save over a restart.
package local

import (
	"context"

	"github.com/google/uuid"

	"tasidecar/internal/records/database"
)

// File is the sidecar's own database. It is safe for many goroutines.
type File struct{ *database.DB }

// Open succeeds with a full disk or a damaged file: each use then says so.
func Open(dataDir string) (*File, error) {
	db, err := database.OpenLocal(dataDir)
	return &File{db}, err
}

// Suspended is a player's runs in progress, kept over a clean restart.
type Suspended struct {
	Player uuid.UUID
	State  []byte
}

// SaveSuspended keeps runs in progress on local disk, in place of any kept before.
func (f *File) SaveSuspended(ctx context.Context, all []Suspended) error {
	return f.Write(ctx, func(t *database.Tx) {
		t.Exec(`DELETE FROM suspended`)
		for _, one := range all {
			if len(one.State) > 0 {
				t.Exec(`INSERT OR REPLACE INTO suspended (player, state) VALUES ($1, $2)`, one.Player, one.State)
			}
		}
	})
}

// TakeSuspended returns what SaveSuspended kept, once only: if it cannot be erased it is not returned.
func (f *File) TakeSuspended(ctx context.Context) ([]Suspended, error) {
	var all []Suspended
	err := f.Write(ctx, func(t *database.Tx) {
		all = database.All[Suspended](t, `DELETE FROM suspended RETURNING player, state`)
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// SaveMirrorState keeps the mirror's account of what it has written to this sidecar's server.
func (f *File) SaveMirrorState(ctx context.Context, state []byte) error {
	return f.Write(ctx, func(t *database.Tx) { t.Exec(`INSERT OR REPLACE INTO mirror (id, state) VALUES (1, $1)`, state) })
}

// MirrorState returns what SaveMirrorState kept, or nil.
func (f *File) MirrorState(ctx context.Context) (state []byte, err error) {
	err = f.Read(ctx, func(t *database.Tx) { t.Row(`SELECT state FROM mirror`)(&state) })
	return state, err
}
