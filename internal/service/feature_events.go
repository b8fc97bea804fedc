package service

import (
	"tasidecar/internal/discord"
	"tasidecar/internal/events"
	"tasidecar/internal/players"
	"tasidecar/internal/triggers"
)

func (s *Service) triggers() players.Feature {
	t := triggers.New(s.console)
	s.parts = append(s.parts, t.Run)
	return t.Feature()
}

// events takes a nil webhook if there is none.
func (s *Service) events(webhook *discord.Webhook) players.Feature {
	e := events.New(events.Options{
		Store: s.store, Recorder: s.recorder, Console: s.console, Roster: s.roster, Discord: webhook,
		Settings: s.settings.Load, DataDir: s.started.DataDir,
	})
	s.parts = append(s.parts, e.Run)
	return e.Feature()
}
