package sidecar

import (
	"context"
	"log/slog"
	"slices"

	"tasidecar/internal/course"
)

// scan looks for pads and puts their courses to use. It logs each warning when it first appears.
func (s *Service) scan(ctx context.Context) (course.Report, error) {
	report, err := s.library.Scan(ctx, nil)
	if err != nil {
		return report, err
	}
	s.refreshCourses()
	if len(report.Added)+len(report.Changed)+len(report.Removed) > 0 {
		slog.Info("pads changed the courses", "added", report.Added, "changed", report.Changed, "removed", report.Removed)
	}

	warnings := slices.Concat(report.Unread, report.Damaged)
	for _, pad := range s.library.Catalog().StrayPads() {
		warnings = append(warnings, pad.String())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	warned := make(map[string]bool, len(warnings))
	for _, warning := range warnings {
		if !s.scanWarned[warning] {
			slog.Warn("scan", "problem", warning)
		}
		warned[warning] = true
	}
	s.scanWarned = warned
	return report, nil
}
