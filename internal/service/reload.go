package service

import (
	"errors"
	"log/slog"
	"reflect"
	"slices"

	"tasidecar/internal/config"
)

// Reload reads the config again, and disconnects nobody. On an error the old settings stay.
func (s *Service) Reload() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.jobs == nil {
		return errors.New("the sidecar is stopping")
	}
	cfg, err := config.Load(s.started.Path)
	if err == nil {
		err = s.library.SetConfig(cfg)
	}
	if err != nil {
		slog.Error("the config was not reloaded; the old one stays", "error", err)
		return err
	}
	before := s.current.Swap(cfg)
	s.roster.Configure(cfg)
	s.schedule(cfg)
	if !slices.Equal(before.Pads.Worlds, cfg.Pads.Worlds) {
		go s.scan()
	}
	s.warn(cfg)
	if stale := needRestart(s.started, cfg); len(stale) > 0 {
		slog.Warn("some changes take effect only on a restart", "settings", stale)
	}
	slog.Info("reloaded", "courses", len(s.library.Catalog().All()))
	return nil
}

func needRestart(a, b *config.Config) (settings []string) {
	compare := func(name string, a, b any) {
		if !reflect.DeepEqual(a, b) {
			settings = append(settings, name)
		}
	}
	compare("listen", a.Listen, b.Listen)
	compare("data_dir", a.DataDir, b.DataDir)
	compare("backend", a.Backend, b.Backend)
	compare("auth", a.Auth, b.Auth)
	compare("rcon", a.RCON, b.RCON)
	compare("limits", a.Limits, b.Limits)
	compare("database", a.Database, b.Database)
	compare("web", a.Web, b.Web)
	compare("metrics", a.Metrics, b.Metrics)
	compare("discord", a.Discord, b.Discord)
	return settings
}

func (s *Service) warn(cfg *config.Config) {
	for _, warning := range cfg.Warnings {
		slog.Warn("config", "problem", warning.String())
	}
	for _, note := range s.library.Catalog().Notes() {
		slog.Warn("courses", "problem", note)
	}
}
