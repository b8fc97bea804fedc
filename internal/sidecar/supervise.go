package sidecar

import (
	"context"
	"log/slog"
	"runtime/debug"
	"time"
)

// restartDelay keeps a fault that comes back at once from filling the log.
const restartDelay = time.Minute

// supervise runs a part until it returns, and again after a panic, which must not end everyone's connection.
func supervise(ctx context.Context, part func(context.Context)) {
	for panics(ctx, part) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(restartDelay):
		}
	}
}

func panics(ctx context.Context, part func(context.Context)) (panicked bool) {
	defer func() {
		if cause := recover(); cause != nil {
			panicked = true
			slog.Error("internal fault; please report it", "panic", cause, "stack", string(debug.Stack()))
		}
	}()
	part(ctx)
	return false
}
