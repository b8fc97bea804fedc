package records

import "context"

type claim struct{ key, owner string }

// Claim reports whether owner is the first, among all sidecars and for good, to claim a key.
// Asking again gives the same answer, so it is safe to repeat after an error.
func (s *Store) Claim(ctx context.Context, key, owner string) (bool, error) {
	c := claim{storable(key), storable(owner)}
	// A local copy keeps the claim if the records are replaced by older ones. Its errors do not matter: the records decide.
	first := c
	_ = s.local.read(ctx, func(t *tx) { t.row(`SELECT owner FROM claims WHERE claim = $1`, c.key)(&first.owner) })
	err := s.records.write(ctx, func(t *tx) {
		t.addClaim(first)
		t.row(`SELECT owner FROM claims WHERE claim = $1`, c.key)(&first.owner)
	})
	if err != nil {
		return false, err
	}
	_ = s.local.write(ctx, func(t *tx) { t.addClaim(first) })
	return first == c, nil
}

func (t *tx) addClaim(c claim) {
	t.exec(`INSERT INTO claims (claim, owner) VALUES ($1, $2) ON CONFLICT DO NOTHING`, c.key, c.owner)
}
