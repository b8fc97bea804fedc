package sidecar

import (
	"context"
	"log/slog"
	"time"

	"github.com/robfig/cron/v3"

	"tasidecar/internal/config"
	"tasidecar/internal/records/backup"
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
	if cfg.Backup.Schedule != "" {
		add(cfg.Backup.Schedule, s.backUp)
	}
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

const (
	// A server that was off when its backup was due makes one so long after it has started.
	missedBackupDelay = time.Minute
	// backupTimeout gives up on a database connection that has died silently.
	backupTimeout = 6 * time.Hour
)

func (s *Service) backUpIfMissed(ctx context.Context) {
	select {
	case <-ctx.Done():
		return
	case <-time.After(missedBackupDelay):
	}
	schedule, err := cron.ParseStandard(s.settings.Load().Backup.Schedule)
	if latest := backup.Latest(s.started.DataDir); err == nil && (latest.IsZero() || schedule.Next(latest.Local()).Before(time.Now())) {
		s.backUp()
	}
}

func (s *Service) backUp() {
	if !s.backingUp.TryLock() {
		return
	}
	defer s.backingUp.Unlock()
	ctx, cancel := context.WithTimeout(s.ctx, backupTimeout)
	defer cancel()
	switch path, err := backup.Rotate(ctx, s.store, s.started.DataDir, MarkedFiles, s.settings.Load().Backup.Keep); {
	case err != nil && s.ctx.Err() == nil:
		slog.Warn("cannot make a backup", "error", err)
	case path != "":
		slog.Info("made a backup", "file", path)
	}
}
