// Package sidecar puts the parts of the sidecar together. It alone holds the
// config, and it starts, reloads and stops the parts.
package sidecar

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/robfig/cron/v3"

	"tasidecar/internal/config"
	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/gameserver/mirror"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/proxy"
	"tasidecar/internal/proxy/alias"
	"tasidecar/internal/records"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/local"
	"tasidecar/internal/records/recorder"
	"tasidecar/internal/session"
	"tasidecar/internal/sidecar/metrics"
	"tasidecar/internal/web"
	"tasidecar/rcon"
)

// The steps of stopping that can wait. Together they stay under 5 s.
const (
	disconnectTime = time.Second
	suspendTime    = time.Second
	drainTime      = 1500 * time.Millisecond
)

// Service is a sidecar.
type Service struct {
	// started has the settings that only a restart changes.
	started  *config.Config
	load     func() (*config.Config, error)
	settings atomic.Pointer[session.Settings]
	reviewed atomic.Pointer[reviewed]
	id       string // tells this sidecar from the others on a network

	store    *records.Store
	journal  *local.File
	recorder *recorder.Recorder
	library  *course.Library
	console  *console.Console
	mirror   *mirror.Mirror
	metrics  *metrics.Metrics
	roster   *session.Roster
	access   *access
	aliases  *alias.Table
	proxy    *proxy.Server
	web      *web.Server

	// parts run from Run until the stop.
	parts []func(context.Context)

	// ctx ends the parts and the jobs, which running counts.
	ctx     context.Context
	running sync.WaitGroup
	jobs    *cron.Cron
	stops   []func() error // run last to first

	backingUp sync.Mutex // held for a whole backup

	mu         sync.Mutex // held for a whole change of the settings; guards the rest
	stopping   bool
	scanWarned map[string]bool
}

// Open reads the config and listens, whether or not the server and RCON are up.
// The context covers only opening. Run must follow.
func Open(ctx context.Context, configPath string) (*Service, error) {
	return OpenWith(ctx, func() (*config.Config, error) { return config.Load(configPath) })
}

// OpenWith is Open for a config that load gives, now and at each reload.
func OpenWith(ctx context.Context, load func() (*config.Config, error)) (*Service, error) {
	cfg, err := load()
	if err != nil {
		return nil, err
	}
	s := &Service{started: cfg, load: load, jobs: newCron()}
	if err := s.open(ctx, cfg); err != nil {
		return nil, errors.Join(err, s.stop())
	}
	s.warn(cfg)
	slog.Info("listening", "address", s.Addr(), "backend", cfg.Backend.Address, "auth", cfg.Auth.Mode, "courses", len(s.library.Catalog().All()))
	return s, nil
}

func (s *Service) open(ctx context.Context, cfg *config.Config) error {
	if err := restoreIfAsked(ctx, cfg); err != nil {
		return err
	}
	unlock, err := database.Lock(cfg.DataDir)
	if err != nil {
		return err
	}
	s.onStop(unlock)
	if s.library, err = course.Open(cfg.CourseSettings()); err != nil {
		return err
	}
	s.adoptCourses(cfg.DataDir)
	if s.aliases, err = alias.Open(cfg.DataDir); err != nil {
		return err
	}
	s.access = newAccess(cfg)
	if s.id, err = local.EnsureSidecarID(cfg.DataDir); err != nil {
		slog.Warn("cannot keep this sidecar's name, so events may be announced again after a restart", "error", err)
	}
	if s.store, err = records.Open(ctx, records.Options{DataDir: cfg.DataDir, PostgresURL: string(cfg.Database.URL), Sidecar: s.id}); err != nil {
		return err
	}
	s.onStop(s.store.Close)
	if s.journal, err = local.Open(cfg.DataDir); err != nil {
		return err
	}
	s.onStop(s.journal.Close)
	client := rcon.New(cfg.RCON.Address, string(cfg.RCON.Password))
	s.onStop(client.Close)
	s.console = console.New(client)

	var cancel context.CancelFunc
	s.ctx, cancel = context.WithCancel(context.Background())
	s.onStop(func() error {
		cancel()
		<-s.jobs.Stop().Done()
		s.running.Wait()
		return nil
	})

	// The courses come first, so that finishes which are recovered from the journal keep their medals.
	s.recorder = recorder.New(s.store, s.journal, storedCourses(s.library.Catalog())...)
	s.onStop(within(drainTime, s.recorder.Close))
	s.mirror = mirror.New(mirror.Options{
		Store: s.store, Journal: s.journal, Recorder: s.recorder, Console: s.console, Online: s.onlineNames, OnPrize: s.tellPrize,
	})
	s.metrics = metrics.New(metrics.Sources{
		Players: s.Online,
		RCONUp:  func() bool { return s.mirror.Status().Connected },
		Backlog: func() int { return s.mirror.Status().Backlog },
		Unsaved: s.recorder.InMemory,
		Waiting: s.recorder.Waiting,
		Fault:   s.recorder.Fault,
	})
	s.roster = session.NewRoster(session.Options{
		Journal: s.journal, Recorder: s.recorder, Metrics: s.metrics, Auth: cfg.Auth, Settings: s.settings.Load,
		IsOperator: s.access.isOperator,
	})
	s.onStop(s.roster.Close)
	s.reviewed.Store(new(reviewed))
	s.apply(cfg)
	s.refreshCourses()
	s.schedule(cfg)
	features := s.features()
	s.roster.Use(features)
	s.parts = append(s.backgroundParts(features), s.mirror.Run, s.followCourses, s.followAccess, s.saveAliases, s.scanJob, s.backUpIfMissed, s.warnOfRunsLeftBehind)
	if err := s.listen(cfg); err != nil {
		return err
	}
	// Only now, when nothing can fail any more, since saved runs can be taken once only.
	if err := s.roster.Resume(ctx); err != nil {
		slog.Warn("cannot resume the runs that were in progress", "error", err)
	}
	s.onStop(within(suspendTime, s.roster.Suspend))
	s.onStop(within(disconnectTime, func(ctx context.Context) error {
		s.proxy.Shutdown(ctx)
		return nil
	}))
	return nil
}

// Run serves until ctx ends. Then it tells the players, saves their runs, and
// waits for every part and every job to stop.
func (s *Service) Run(ctx context.Context) error {
	for _, part := range s.parts {
		s.running.Go(func() { supervise(s.ctx, part) })
	}
	s.running.Go(s.proxy.Serve)
	s.jobs.Start()
	<-ctx.Done()
	slog.Info("stopping")
	return s.stop()
}

func (s *Service) stop() error {
	s.mu.Lock()
	s.stopping = true
	s.mu.Unlock()
	var errs []error
	for _, stop := range slices.Backward(s.stops) {
		errs = append(errs, stop())
	}
	return errors.Join(errs...)
}

func (s *Service) onStop(stop func() error) { s.stops = append(s.stops, stop) }

func within(limit time.Duration, work func(context.Context) error) func() error {
	return func() error {
		ctx, cancel := context.WithTimeout(context.Background(), limit)
		defer cancel()
		return work(ctx)
	}
}

func (s *Service) onlineNames() map[uuid.UUID]string {
	names := map[uuid.UUID]string{}
	for _, player := range s.roster.Online() {
		names[player.Conn.UUID] = player.Conn.Name
	}
	return names
}

func (s *Service) tellPrize(winner uuid.UUID, event course.Event, rank int) {
	for _, player := range s.roster.Online() {
		if player.Conn.UUID == winner {
			player.Tell("event_prize", i18n.Args{"event": text.Parse(event.Name), "rank": text.Number(rank)})
		}
	}
}

// warnOfRunsLeftBehind says nothing if PostgreSQL is away: the recorder logs that.
func (s *Service) warnOfRunsLeftBehind(ctx context.Context) {
	if left, _ := backup.LeftBehind(ctx, s.store, s.started.DataDir); left {
		slog.Warn(backup.LeftBehindWarning.String(), "advice", backup.LeftBehindAdvice.String())
	}
}

// Addr is where players connect.
func (s *Service) Addr() net.Addr { return s.proxy.Addr() }

// WebAddr is where the leaderboard is, or nil while it is off.
func (s *Service) WebAddr() net.Addr {
	if s.web == nil {
		return nil
	}
	return s.web.Addr()
}

// Online counts the players in the game. It takes each one's lock, so a watchdog
// can call it to detect a deadlock.
func (s *Service) Online() int { return s.roster.Count() }
