package records

import (
	"context"
	"slices"

	"tasidecar/internal/records/database"
)

// Claim is something that must happen only once among all sidecars, and who has taken it on.
type Claim struct {
	Key   string `db:"claim"`
	Owner string
}

// Claim notes that owner takes on something, unless another has.
// It returns whoever was first, so it is safe to repeat after an error.
func (s *Store) Claim(ctx context.Context, key, owner string) (first string, err error) {
	key = database.Storable(key)
	err = s.write(ctx, func(t *tx) {
		t.addClaim(Claim{key, owner})
		t.Row(`SELECT owner FROM claims WHERE claim = $1`, key)(&first)
	})
	return first, err
}

func (t *tx) addClaim(c Claim) {
	if t.Exec(`INSERT INTO claims (claim, owner) VALUES ($1, $2) ON CONFLICT DO NOTHING`, c.Key, c.Owner) > 0 {
		t.nextChange() // so that losing it shows
	}
}

// Unclaimed returns those of the keys that nobody has taken on.
func (s *Store) Unclaimed(ctx context.Context, keys ...string) (free []string, err error) {
	err = s.read(ctx, func(t *tx) {
		for some := range slices.Chunk(keys, database.ListLimit) {
			var args database.Arguments
			query := `SELECT claim FROM claims WHERE claim IN ` + database.List(&args, some)
			taken := database.All[string](t.Tx, query, args...)
			free = append(free, slices.DeleteFunc(slices.Clone(some), func(key string) bool { return slices.Contains(taken, key) })...)
		}
	})
	return free, err
}

// RecoverClaims stores again those that the records lack.
func (s *Store) RecoverClaims(ctx context.Context, claims []Claim) error {
	return s.writeInSlices(ctx, func(t *tx) bool {
		claims = doSome(t, claims, t.addClaim)
		return len(claims) > 0
	})
}
