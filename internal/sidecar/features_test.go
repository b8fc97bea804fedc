package sidecar_test

import (
	"io"
	"log/slog"
	"testing"
	"time"

	"tasidecar/internal/session"
	"tasidecar/internal/sim/playtest"
	"tasidecar/timing"
)

func TestAPanicInAFeatureCostsOnlyThatFeature(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	slog.SetDefault(slog.New(slog.NewTextHandler(io.Discard, nil))) // the world fails on a panic in its log
	calls, cleanedUp := 0, make(chan struct{})
	w.Sidecar.Use([]session.Feature{{
		Input: func(_ *session.Session, _ time.Time, in timing.Input) {
			if in.Kind == timing.Move && in.Pos.X > 10 {
				calls++
				panic("a fault")
			}
		},
		Failed: func(*session.Session) { close(cleanedUp) },
	}})
	alice := w.Join("Alice", playtest.V1_8)
	alice.Hears(alice.Dash(50))
	<-cleanedUp
	if alice.Quit(); calls != 1 {
		t.Errorf("the hook ran %d times", calls)
	}
}
