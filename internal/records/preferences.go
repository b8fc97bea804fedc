package records

import (
	"context"

	"github.com/google/uuid"

	"tasidecar/internal/records/database"
)

// Preference returns what a player has chosen under a name that a feature gives. The default is empty.
func (s *Store) Preference(ctx context.Context, player uuid.UUID, name string) (value string, err error) {
	err = s.read(ctx, func(t *tx) {
		t.Row(`SELECT value FROM preferences WHERE player = $1 AND name = $2`, player, name)(&value)
	})
	return value, err
}

// SetPreference keeps a player's choice. The store does not interpret it.
func (s *Store) SetPreference(ctx context.Context, player uuid.UUID, name, value string) error {
	return s.write(ctx, func(t *tx) {
		t.Exec(`DELETE FROM preferences WHERE player = $1 AND name = $2`, player, name)
		if value != "" {
			t.Insert("preferences", "player", player, "name", name, "value", database.Storable(value))
		}
	})
}
