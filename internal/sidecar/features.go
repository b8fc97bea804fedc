package sidecar

import (
	"time"

	"tasidecar/internal/feature/cues"
	"tasidecar/internal/feature/discord"
	"tasidecar/internal/feature/editor"
	"tasidecar/internal/feature/editor/outline"
	"tasidecar/internal/feature/events"
	"tasidecar/internal/feature/ghosts"
	"tasidecar/internal/feature/holograms"
	"tasidecar/internal/feature/messages"
	"tasidecar/internal/feature/moderation"
	"tasidecar/internal/feature/rankings"
	"tasidecar/internal/feature/travel"
	"tasidecar/internal/feature/triggers"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
	"tasidecar/internal/session/scene"
)

// addFeatures is the one place that knows them all. A feature can have hooks
// and verbs for each player, run a part of its own, and take saved finishes.
func (s *Service) addFeatures() {
	webhook := s.addDiscord()
	tournaments := events.New(events.Options{
		Store: s.store, Recorder: s.recorder, Console: s.console, Roster: s.roster, Discord: webhook,
		Settings: s.settings.Load, DataDir: s.started.DataDir,
	})
	commands := triggers.New(s.console)
	races := ghosts.New(s.store, s.recorder, s.roster)
	leaderboards := holograms.New(s.store, s.roster, s.settings.Load)

	s.roster.Use([]session.Feature{
		messages.New(s.store),
		travel.New(s.console),
		rankings.New(s.store),
		tournaments.Feature(),
		commands.Feature(),
		messages.Timer(s.store, s.recorder),
		editor.New(editor.Options{Library: s.library, Store: s.store, Console: s.console, Changed: s.refreshCourses, Scan: s.scan, Reload: s.Reload}),
		moderation.New(s.store),
		{
			Arrived: func(p *session.Session, _ time.Time) { s.mirror.SetOnline(p.Conn.UUID, p.Conn.Name, true) },
			Left:    func(p *session.Session, _ time.Time) { s.mirror.SetOnline(p.Conn.UUID, p.Conn.Name, false) },
		},
		cues.New(),
		outline.New(),
		races.Feature(),
		leaderboards.Feature(),
		scene.Feature(), // last, to send what the others have asked for
	})
	s.parts = append(s.parts, tournaments.Run, commands.Run, races.Run, leaderboards.Run, moderation.Notifier{Store: s.store, Roster: s.roster}.Run)
	s.onSaved = append(s.onSaved,
		func(records.Finish, records.Placing) { s.mirror.Nudge() },
		messages.NewAnnouncer(s.roster, s.settings.Load).Announce,
	)
}

// addDiscord gives nil while there is no webhook.
func (s *Service) addDiscord() *discord.Webhook {
	if s.started.Discord.WebhookURL == "" {
		return nil
	}
	webhook := discord.New(string(s.started.Discord.WebhookURL))
	s.parts = append(s.parts, webhook.Run)
	s.onSaved = append(s.onSaved, func(finish records.Finish, placing records.Placing) {
		if placing.Record {
			name := s.settings.Load().CourseName(finish.Course).Plain()
			webhook.Announce(discord.Record{Course: name, Player: finish.Name, Time: finish.Time, Previous: placing.PreviousRecord})
		}
	})
	return webhook
}
