package local

import (
	"context"

	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
)

// Claim is this sidecar's copy of one that it has asked for. It keeps the claim if the records are replaced by older ones.
type Claim struct {
	Owner     string // empty if it has never asked
	Fulfilled bool
	// OwnName is the owner that stands for this file.
	OwnName string
}

// Claim returns what is known here of a claim.
func (f *File) Claim(ctx context.Context, key string) (c Claim, err error) {
	err = f.Read(ctx, func(t *database.Tx) {
		t.Row(`SELECT name FROM owner`)(&c.OwnName)
		t.Row(`SELECT owner, fulfilled FROM claims WHERE claim = $1`, key)(&c.Owner, &c.Fulfilled)
	})
	return c, err
}

// SaveClaim keeps the records' answer to a claim.
func (f *File) SaveClaim(ctx context.Context, key, owner string) error {
	return f.Write(ctx, func(t *database.Tx) {
		t.Exec(`INSERT INTO claims (claim, owner) VALUES ($1, $2) ON CONFLICT DO NOTHING`, key, owner)
	})
}

// Fulfil notes that claims have been carried out, and in the same step adds the payment that does so, unless it has no commands.
func (f *File) Fulfil(ctx context.Context, p Payment, keys ...string) error {
	return f.Write(ctx, func(t *database.Tx) {
		for _, key := range keys {
			if t.Exec(`UPDATE claims SET fulfilled = TRUE WHERE claim = $1 AND NOT fulfilled`, key) == 0 {
				p.Commands = nil
			}
		}
		addPayment(t, p)
	})
}

// Claims returns the copies, the newest first.
func (f *File) Claims(ctx context.Context, limit int) (claims []records.Claim, err error) {
	err = f.Read(ctx, func(t *database.Tx) {
		claims = database.All[records.Claim](t, `SELECT claim, owner FROM claims ORDER BY rowid DESC LIMIT $1`, limit)
	})
	return claims, err
}
