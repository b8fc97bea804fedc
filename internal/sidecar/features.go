package sidecar

import (
	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/feature/admin"
	"tasidecar/internal/feature/changes"
	"tasidecar/internal/feature/cues"
	"tasidecar/internal/feature/discord"
	"tasidecar/internal/feature/editor"
	"tasidecar/internal/feature/events"
	"tasidecar/internal/feature/ghosts"
	"tasidecar/internal/feature/holograms"
	"tasidecar/internal/feature/hotbar"
	"tasidecar/internal/feature/messages"
	"tasidecar/internal/feature/moderation"
	"tasidecar/internal/feature/rankings"
	"tasidecar/internal/feature/splits"
	"tasidecar/internal/feature/timer"
	"tasidecar/internal/feature/travel"
	"tasidecar/internal/feature/triggers"
	"tasidecar/internal/feature/worlds"
	"tasidecar/internal/proxy/alias"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
	"tasidecar/internal/session/scene"
)

// MarkedFiles hold what was marked in the game. They are all that a backup has of the data directory,
// beside the records: other files there may hold secrets.
var MarkedFiles = []string{course.MarksFile, holograms.FileName, course.PadsFile, course.TiesFile, alias.FileName}

// features is the one place that knows them all. They are in the order of their hooks and their help.
func (s *Service) features() []session.Feature {
	parts := feature.Parts{
		Store: s.store, Recorder: s.recorder, Console: s.console, Settings: s.settings.Load, Online: s.roster.Online,
		Library: s.library, ApplyCourses: s.refreshCourses, Scan: s.scan, Reload: s.Reload, Questions: s.questions, SidecarID: s.id,
		MarkedFiles: MarkedFiles, SuspendScores: s.mirror.Suspend,
	}
	return []session.Feature{
		{Saved: func(records.Finish, records.Placing) { s.mirror.Nudge() }},
		worlds.New(parts), // first, so that the others see a world that is in doubt as such
		messages.New(parts),
		splits.New(parts),
		editor.New(parts), // before travel, to take an admin's click on a button
		travel.New(parts),
		hotbar.New(parts),
		rankings.New(parts),
		events.New(parts),
		triggers.New(parts),
		timer.New(parts),
		changes.New(parts),
		moderation.New(parts),
		admin.New(parts),
		cues.New(parts),
		ghosts.New(parts),
		holograms.New(parts),
		discord.New(parts),
		scene.Feature(), // last, to send what the others have asked for
	}
}
