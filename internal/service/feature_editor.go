package service

import (
	"context"
	"log/slog"
	"time"

	"tasidecar/internal/editor"
	"tasidecar/internal/players"
)

// marksInterval is how soon courses that a shell command has saved are in use.
const marksInterval = time.Second

func (s *Service) editor() players.Feature {
	s.parts = append(s.parts, s.followMarks)
	return editor.New(editor.Options{
		Library: s.library, Store: s.store, Console: s.console,
		Changed: s.refreshCourses, Scan: s.scan, Reload: s.Reload,
	})
}

func (s *Service) followMarks(ctx context.Context) {
	ticker := time.NewTicker(marksInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if err := s.library.Refresh(); err != nil {
			slog.Error("cannot read the marked courses again; those in use stay", "error", err)
		}
		s.refreshCourses()
	}
}
