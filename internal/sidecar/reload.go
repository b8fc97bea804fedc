package sidecar

import (
	"errors"
	"log/slog"
	"reflect"
	"slices"

	"tasidecar/internal/config"
	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/rewards"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

// Reload reads the config again, and disconnects nobody. On an error the old settings stay.
func (s *Service) Reload() error {
	if err := s.reloadConfig(); err != nil {
		return err
	}
	s.refreshCourses()
	return nil
}

func (s *Service) reloadConfig() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopping {
		return errors.New("the sidecar is stopping")
	}
	cfg, err := s.load()
	if err == nil {
		err = s.library.SetConfig(cfg.CourseSettings())
	}
	if err != nil {
		slog.Error("the config was not reloaded; the old one stays", "error", err)
		return err
	}
	before := s.settings.Load()
	s.apply(cfg)
	s.proxy.SetRules(s.rules())
	s.schedule(cfg)
	if !slices.Equal(before.Pads.Worlds, cfg.Pads.Worlds) {
		s.running.Go(func() { supervise(s.ctx, s.scanJob) })
	}
	s.warn(cfg)
	if stale := needRestart(s.started, cfg); len(stale) > 0 {
		slog.Warn("some changes take effect only on a restart", "settings", stale)
	}
	slog.Info("reloaded", "courses", len(s.library.Catalog().All()))
	return nil
}

// apply puts a config and the library's courses to use. It needs s.mu, or to run alone.
func (s *Service) apply(cfg *config.Config) {
	catalog := s.library.Catalog()
	// The store hears of a course before anyone can finish it.
	s.recorder.SetCourses(storedCourses(catalog))
	s.recorder.SetEvents(catalog.WantedEvents())
	s.mirror.Configure(rewards.Terms{Courses: catalog.All(), Events: catalog.Events(), Commands: cfg.Commands})

	s.settings.Store(&session.Settings{Config: cfg, Catalog: catalog})
	s.roster.ApplySettings()
}

func storedCourses(catalog *course.Catalog) (stored []records.Course) {
	for _, c := range catalog.All() {
		stored = append(stored, records.CourseOf(c))
	}
	return stored
}

func needRestart(a, b *config.Config) (settings []string) {
	compare := func(name string, a, b any) {
		if !reflect.DeepEqual(a, b) {
			settings = append(settings, name)
		}
	}
	compare("listen", a.Listen, b.Listen)
	compare("data_dir", a.DataDir, b.DataDir)
	backend := b.Backend
	backend.RefuseUnknownVersions = a.Backend.RefuseUnknownVersions // a reload takes that up
	compare("backend", a.Backend, backend)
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
