package players

import (
	"context"
	"log/slog"
	"slices"

	"tasidecar/internal/course"
)

// Scan looks for pads and puts their courses to use. It logs each warning when it first appears.
func (r *Roster) Scan(ctx context.Context) (course.Report, error) {
	report, err := r.options.Library.Scan(ctx, nil)
	if err != nil {
		return report, err
	}
	r.refreshCourses()
	if len(report.Added)+len(report.Changed)+len(report.Removed) > 0 {
		slog.Info("pads changed the courses", "added", report.Added, "changed", report.Changed, "removed", report.Removed)
	}

	warnings := slices.Concat(report.Unread, report.Damaged)
	for _, pad := range r.options.Library.Catalog().StrayPads() {
		warnings = append(warnings, pad.String())
	}
	r.refreshing.Lock()
	defer r.refreshing.Unlock()
	warned := make(map[string]bool, len(warnings))
	for _, warning := range warnings {
		if !r.scanWarned[warning] {
			slog.Warn("scan", "problem", warning)
		}
		warned[warning] = true
	}
	r.scanWarned = warned
	return report, nil
}
