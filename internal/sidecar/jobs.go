package sidecar

import (
	"context"
	"log/slog"
	"time"

	"github.com/robfig/cron/v3"

	"tasidecar/internal/config"
)

func newCron() *cron.Cron {
	panics := cron.PrintfLogger(slog.NewLogLogger(slog.Default().Handler(), slog.LevelError))
	return cron.New(cron.WithChain(cron.SkipIfStillRunning(cron.DiscardLogger), cron.Recover(panics)))
}

// schedule sets the cron jobs, in place of any before.
func (s *Service) schedule(cfg *config.Config) {
	for _, entry := range s.jobs.Entries() {
		s.jobs.Remove(entry.ID)
	}
	add := func(schedule string, job func()) {
		if _, err := s.jobs.AddFunc(schedule, job); err != nil {
			slog.Error("cannot schedule a job", "schedule", schedule, "error", err)
		}
	}
	add(cfg.Runs.ExpirySchedule, s.roster.Expire)
	add(cfg.Pads.Schedule, func() { s.scanJob(s.ctx) })
	add("@hourly", s.pruneTraces)
}

func (s *Service) scanJob(ctx context.Context) {
	if len(s.settings.Load().Pads.Worlds) == 0 {
		return
	}
	if _, err := s.scan(ctx); err != nil && ctx.Err() == nil {
		slog.Warn("cannot scan for pads", "error", err)
	}
}

func (s *Service) pruneTraces() {
	if _, err := s.store.PruneTraces(s.ctx, time.Now()); err != nil && s.ctx.Err() == nil {
		slog.Warn("cannot remove old traces", "error", err)
	}
}
