package sidecar

import (
	"context"
	"io"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"tasidecar/internal/session"
	"tasidecar/timing"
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

func TestAPanicInAFeatureCostsOnlyThatFeature(t *testing.T) {
	w := newWorld(t, dash)
	slog.SetDefault(slog.New(slog.NewTextHandler(io.Discard, nil))) // the world fails on a panic in its log
	calls, cleanedUp := 0, make(chan struct{})
	w.sidecar.roster.Use([]session.Feature{{
		Event: func(_ *session.Session, _ time.Time, e timing.Event) {
			if e.Kind == timing.Move && e.Pos.X > 10 {
				calls++
				panic("a fault")
			}
		},
		Failed: func(*session.Session) { close(cleanedUp) },
	}})
	alice := w.join("Alice", v1_8)
	alice.hears(alice.dash(50))
	<-cleanedUp
	if alice.quit(); calls != 1 {
		t.Errorf("the hook ran %d times", calls)
	}
}
