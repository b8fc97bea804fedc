package service

import (
	"tasidecar/internal/cues"
	"tasidecar/internal/ghosts"
	"tasidecar/internal/holograms"
	"tasidecar/internal/outline"
	"tasidecar/internal/players"
	"tasidecar/internal/scene"
)

// sceneFeatures gives those that show a player what the server knows nothing of.
func (s *Service) sceneFeatures() []players.Feature {
	races := ghosts.New(s.store, s.recorder, s.roster)
	leaderboards := holograms.New(s.store, s.roster, s.settings.Load)
	s.parts = append(s.parts, races.Run, leaderboards.Run)
	return []players.Feature{cues.New(), outline.New(), races.Feature(), leaderboards.Feature(), scene.Feature()}
}
