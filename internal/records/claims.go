package records

import (
	"context"

	"tasidecar/internal/records/database"
)

// Claim notes that owner takes on something that must happen once, unless another has among all sidecars.
// It returns whoever was first, so it is safe to repeat after an error.
func (s *Store) Claim(ctx context.Context, key, owner string) (first string, err error) {
	key = database.Storable(key)
	err = s.write(ctx, func(t *tx) {
		t.addClaim(key, owner)
		t.Row(`SELECT owner FROM claims WHERE claim = $1`, key)(&first)
	})
	return first, err
}

func (t *tx) addClaim(key, owner string) {
	t.Exec(`INSERT INTO claims (claim, owner) VALUES ($1, $2) ON CONFLICT DO NOTHING`, key, owner)
}
