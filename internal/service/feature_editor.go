package service

import (
	"tasidecar/internal/editor"
	"tasidecar/internal/players"
)

func (s *Service) editor() players.Feature {
	return editor.New(editor.Options{Library: s.library, Console: s.console, Changed: s.refreshCourses, Scan: s.scan, Reload: s.Reload})
}
