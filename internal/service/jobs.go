package service

import (
	"log/slog"
	"time"

	"github.com/robfig/cron/v3"

	"tasidecar/internal/config"
)

// schedule starts the cron jobs, in place of any before. It needs s.mu, or to run alone.
func (s *Service) schedule(cfg *config.Config) {
	if s.jobs != nil {
		s.jobs.Stop()
	}
	panics := cron.PrintfLogger(slog.NewLogLogger(slog.Default().Handler(), slog.LevelError))
	s.jobs = cron.New(cron.WithChain(cron.SkipIfStillRunning(cron.DiscardLogger), cron.Recover(panics)))
	add := func(schedule string, job func()) {
		if _, err := s.jobs.AddFunc(schedule, job); err != nil {
			slog.Error("cannot schedule a job", "schedule", schedule, "error", err)
		}
	}
	add(cfg.Runs.ExpirySchedule, s.roster.Expire)
	add(cfg.Pads.Schedule, s.scan)
	add("@hourly", s.pruneTraces)
	s.jobs.Start()
}

func (s *Service) scan() {
	if len(s.current.Load().Pads.Worlds) == 0 {
		return
	}
	if _, err := s.roster.Scan(s.ctx); err != nil && s.ctx.Err() == nil {
		slog.Warn("cannot scan for pads", "error", err)
	}
}

func (s *Service) pruneTraces() {
	if _, err := s.store.PruneTraces(s.ctx, time.Now()); err != nil && s.ctx.Err() == nil {
		slog.Warn("cannot remove old traces", "error", err)
	}
}
