package session

import (
	"tasidecar/internal/config"
	"tasidecar/internal/course"
	"tasidecar/internal/minecraft/text"
)

// Settings are the config and the courses at one moment. A reload, a scan or an
// edit of a course makes new ones.
type Settings struct {
	*config.Config
	Catalog *course.Catalog
}

// CourseName falls back on the id, for a course that has been removed.
func (s *Settings) CourseName(id string) text.Text {
	if c := s.Catalog.ByID(id); c != nil {
		return text.Parse(c.Name)
	}
	return text.Literal(id)
}
