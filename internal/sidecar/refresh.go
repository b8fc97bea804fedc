package sidecar

import (
	"context"
	"sync/atomic"
	"time"

	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

const (
	refreshEvery = 500 * time.Millisecond
	// refreshTimeout gives up on a database connection that has died silently.
	refreshTimeout = 10 * time.Second
)

// backgroundParts gives what the features do by themselves, and the one part that watches the records for them all.
func (s *Service) backgroundParts(features []session.Feature) (parts []func(context.Context)) {
	var head atomic.Pointer[records.Head]
	head.Store(new(records.Head))
	var wakeUps []chan struct{}
	for _, f := range features {
		if f.Run != nil {
			parts = append(parts, f.Run)
		}
		if f.Refresh != nil {
			woken := make(chan struct{}, 1)
			wakeUps = append(wakeUps, woken)
			parts = append(parts, func(ctx context.Context) {
				repeat(ctx, woken, func(ctx context.Context) { s.roster.Do(f.Refresh(ctx, *head.Load())) })
			})
		}
	}
	return append(parts, func(ctx context.Context) {
		repeat(ctx, time.Tick(refreshEvery), func(ctx context.Context) {
			// The recorder logs a database that is away.
			if latest, err := s.store.Head(ctx); err == nil {
				head.Store(&latest)
			}
			for _, woken := range wakeUps {
				select {
				case woken <- struct{}{}:
				default:
				}
			}
		})
	})
}

func repeat[T any](ctx context.Context, signals <-chan T, work func(context.Context)) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-signals:
			limited, cancel := context.WithTimeout(ctx, refreshTimeout)
			work(limited)
			cancel()
		}
	}
}
