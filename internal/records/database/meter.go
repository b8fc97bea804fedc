package database

import (
	"context"
	"time"
)

type waitedKey struct{}

// WithWaited adds to waited the time that one goroutine spends waiting for PostgreSQL, which is no work of this process.
func WithWaited(ctx context.Context, waited *time.Duration) context.Context {
	return context.WithValue(ctx, waitedKey{}, waited)
}

func noteWait(ctx context.Context, since time.Time) {
	if waited, asked := ctx.Value(waitedKey{}).(*time.Duration); asked {
		*waited += time.Since(since)
	}
}
