package service

import (
	"context"
	"log/slog"
	"runtime/debug"
	"time"

	"tasidecar/internal/cues"
	"tasidecar/internal/ghosts"
	"tasidecar/internal/holograms"
	"tasidecar/internal/outline"
	"tasidecar/internal/players"
	"tasidecar/internal/scene"
)

// sceneFeatures gives those that show a player what the server knows nothing of.
func (s *Service) sceneFeatures() []players.Feature {
	races := ghosts.New(s.store, s.recorder, s.roster)
	leaderboards := holograms.New(s.store, s.roster, s.settings.Load)
	s.parts = append(s.parts, restartOnPanic(races.Run), restartOnPanic(leaderboards.Run))
	return []players.Feature{cues.New(), outline.New(), races.Feature(), leaderboards.Feature(), scene.Feature()}
}

// restartDelay keeps a fault that comes back at once from filling the log.
const restartDelay = time.Minute

// restartOnPanic is for a part whose fault must not end everyone's connection.
func restartOnPanic(part func(context.Context)) func(context.Context) {
	once := func(ctx context.Context) {
		defer func() {
			if cause := recover(); cause != nil {
				slog.Error("internal fault; please report it", "panic", cause, "stack", string(debug.Stack()))
			}
		}()
		part(ctx)
	}
	return func(ctx context.Context) {
		for ctx.Err() == nil {
			once(ctx)
			select {
			case <-ctx.Done():
			case <-time.After(restartDelay):
			}
		}
	}
}
