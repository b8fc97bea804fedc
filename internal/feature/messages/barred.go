package messages

import (
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

// toldRules has, by course, the rules that a connection has heard of since its last run there began.
type toldRules map[string]map[timing.Reason]bool

// tellBarred says why a run did not start. Once is enough for someone who is only passing by.
func tellBarred(s *session.Session, _ time.Time, _ timing.Input) {
	course, reason := s.Timer().Barred()
	if reason == 0 {
		return
	}
	told := session.State[toldRules](s)
	if (*told)[course][reason] {
		return
	}
	if *told == nil {
		*told = toldRules{}
	}
	if (*told)[course] == nil {
		(*told)[course] = map[timing.Reason]bool{}
	}
	(*told)[course][reason] = true
	s.Tell("barred", i18n.Args{"course": s.Settings().CourseName(course), "rule": s.Render(i18n.Key("barred_"+reason.String()), nil)})
}

func forgetBarred(s *session.Session, course string) {
	delete(*session.State[toldRules](s), course)
}
