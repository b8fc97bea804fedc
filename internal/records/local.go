package records

import (
	"context"

	"github.com/google/uuid"
)

// Suspended is a player's runs in progress, kept over a clean restart.
type Suspended struct {
	Player uuid.UUID
	State  []byte
}

// SaveSuspended keeps runs in progress on local disk, in place of any kept before.
func (s *Store) SaveSuspended(ctx context.Context, all []Suspended) error {
	return s.local.write(ctx, func(t *tx) {
		t.exec(`DELETE FROM suspended`)
		for _, one := range all {
			if len(one.State) > 0 {
				t.exec(`INSERT OR REPLACE INTO suspended (player, state) VALUES ($1, $2)`, one.Player, one.State)
			}
		}
	})
}

// TakeSuspended returns what SaveSuspended kept, once only: if it cannot be erased it is not returned.
func (s *Store) TakeSuspended(ctx context.Context) ([]Suspended, error) {
	var all []Suspended
	err := s.local.write(ctx, func(t *tx) {
		all = collect(t, func(scan scanner) (one Suspended) {
			scan(&one.Player, &one.State)
			return one
		}, `DELETE FROM suspended RETURNING player, state`)
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// SaveMirrorState keeps the mirror's account of what it has written to this sidecar's server.
func (s *Store) SaveMirrorState(ctx context.Context, state []byte) error {
	return s.local.write(ctx, func(t *tx) { t.exec(`INSERT OR REPLACE INTO mirror (id, state) VALUES (1, $1)`, state) })
}

// MirrorState returns what SaveMirrorState kept, or nil.
func (s *Store) MirrorState(ctx context.Context) (state []byte, err error) {
	err = s.local.read(ctx, func(t *tx) { t.row(`SELECT state FROM mirror`)(&state) })
	return state, err
}
