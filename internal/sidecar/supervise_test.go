package sidecar

import (
	"context"
	"io"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"tasidecar/internal/session"
)

func TestAPartIsRunAgainAfterAPanicOnly(t *testing.T) {
	slog.SetDefault(slog.New(slog.NewTextHandler(io.Discard, nil)))
	synctest.Test(t, func(t *testing.T) {
		runs, began := 0, time.Now()
		supervise(t.Context(), func(context.Context) {
			if runs++; runs < 3 {
				panic("a fault")
			}
		})
		if runs != 3 || time.Since(began) != 2*restartDelay {
			t.Errorf("%d runs in %v", runs, time.Since(began))
		}
	})
}

// Use adds features to a running service, for the tests outside the package.
func (s *Service) Use(features []session.Feature) { s.roster.Use(features) }
