package session

import (
	"net/url"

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

// Page gives the address of a page of the site, such as "runs/7", or "" if the config does not say where that is.
func (s *Settings) Page(path, season string) string {
	switch {
	case s.PublicURL == "":
		return ""
	case season != "":
		path += "?season=" + url.QueryEscape(season)
	}
	return s.PublicURL + path
}
