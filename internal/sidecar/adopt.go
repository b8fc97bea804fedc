package sidecar

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"tasidecar/internal/course"
	"tasidecar/internal/records/database"
)

// adoptCourses must come before the records are opened, since their files tell an upgrade from a new set-up.
func (s *Service) adoptCourses(dataDir string) {
	usedBefore := slices.ContainsFunc([]string{database.LocalFile, database.RecordsFile, course.MarksFile}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dataDir, name))
		return err == nil
	})
	if err := s.library.AdoptCourses(usedBefore); err != nil {
		slog.Warn("courses", "problem", err)
	}
}
