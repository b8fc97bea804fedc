package service

import (
	"time"

	"tasidecar/internal/config"
	"tasidecar/internal/discord"
	"tasidecar/internal/messages"
	"tasidecar/internal/moderation"
	"tasidecar/internal/players"
	"tasidecar/internal/rankings"
	"tasidecar/internal/store"
	"tasidecar/internal/travel"
)

// addFeatures is the one place that knows them all. A feature can have hooks
// and verbs for each player, take saved finishes, and run a part of its own.
func (s *Service) addFeatures(cfg *config.Config) error {
	var webhook *discord.Webhook
	if cfg.Discord.WebhookURL != "" {
		webhook = discord.New(string(cfg.Discord.WebhookURL))
	}
	s.roster.Use(append([]players.Feature{
		messages.New(s.store),
		moderation.New(s.store),
		rankings.New(s.store),
		s.events(webhook),
		s.triggers(),
		travel.New(s.console),
		messages.Timer(s.store, s.recorder),
		s.editor(),
		{
			Arrived: func(p *players.Session, _ time.Time) { s.mirror.SetOnline(p.Conn.UUID, p.Conn.Name, true) },
			Left:    func(p *players.Session, _ time.Time) { s.mirror.SetOnline(p.Conn.UUID, p.Conn.Name, false) },
		},
	}, s.sceneFeatures()...))

	s.parts = append(s.parts, moderation.Teller{Store: s.store, Roster: s.roster}.Run)
	s.onSaved = append(s.onSaved, func(store.Finish, store.Placing) { s.mirror.Nudge() })
	s.onSaved = append(s.onSaved, messages.NewAnnouncer(s.roster, s.settings.Load).Announce)
	if webhook != nil {
		s.parts = append(s.parts, webhook.Run)
		s.onSaved = append(s.onSaved, func(finish store.Finish, placing store.Placing) {
			if placing.Record && placing.Rank > 0 {
				name := s.settings.Load().CourseName(finish.Course).Plain()
				webhook.Announce(discord.Record{Course: name, Player: finish.Name, Time: finish.Time, Previous: placing.PreviousRecord})
			}
		})
	}
	return nil
}
