// Package service puts the parts of the sidecar together, and starts, reloads and stops them.
package service

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/robfig/cron/v3"

	"tasidecar/internal/auth"
	"tasidecar/internal/chat"
	"tasidecar/internal/config"
	"tasidecar/internal/course"
	"tasidecar/internal/discord"
	"tasidecar/internal/metrics"
	"tasidecar/internal/mirror"
	"tasidecar/internal/players"
	"tasidecar/internal/proxy"
	"tasidecar/internal/store"
	"tasidecar/internal/web"
	"tasidecar/rcon"
)

// The steps of stopping that can wait. Together they stay under 5 s.
const (
	farewellTime = time.Second
	suspendTime  = time.Second
	drainTime    = 1500 * time.Millisecond
)

// Service is a running sidecar.
type Service struct {
	// started has the settings that only a restart changes.
	started *config.Config
	current atomic.Pointer[config.Config]

	store   *store.Store
	library *course.Library
	roster  *players.Roster
	proxy   *proxy.Server
	web     *web.Server

	// ctx ends the background work.
	ctx   context.Context
	stops []func() error // run last to first

	mu   sync.Mutex // guards jobs; held for a whole reload
	jobs *cron.Cron // nil once closed
}

// Start reads the config and listens, whether or not the server and RCON are up.
// The context covers only starting.
func Start(ctx context.Context, configPath string) (*Service, error) {
	cfg, err := config.Load(configPath)
	if err != nil {
		return nil, err
	}
	s := &Service{started: cfg}
	s.current.Store(cfg)
	if err := s.start(ctx, cfg); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.warn(cfg)
	slog.Info("listening", "address", s.Addr(), "backend", cfg.Backend.Address, "auth", cfg.Auth.Mode, "courses", len(s.library.Catalog().All()))
	return s, nil
}

func (s *Service) start(ctx context.Context, cfg *config.Config) error {
	unlock, err := store.Lock(cfg.DataDir)
	if err != nil {
		return err
	}
	s.onClose(unlock)
	if s.library, err = course.Open(cfg); err != nil {
		return err
	}
	if s.store, err = store.Open(ctx, store.Options{DataDir: cfg.DataDir, PostgresURL: string(cfg.Database.URL)}); err != nil {
		return err
	}
	s.onClose(s.store.Close)

	console := rcon.New(cfg.RCON.Address, string(cfg.RCON.Password))
	s.onClose(console.Close)
	var workers sync.WaitGroup
	var stopWorkers context.CancelFunc
	s.ctx, stopWorkers = context.WithCancel(context.Background())
	s.onClose(func() error {
		stopWorkers()
		workers.Wait()
		return nil
	})

	recorder := store.NewRecorder(s.store)
	s.onClose(within(drainTime, recorder.Close))
	board := mirror.New(mirror.Options{Store: s.store, Console: console})
	counts := metrics.New(metrics.Sources{
		Players: s.Online,
		RCONUp:  func() bool { return board.Status().Connected },
		Backlog: func() int { return board.Status().Backlog },
		Unsaved: recorder.InMemory,
		Waiting: recorder.Waiting,
	})
	var webhook *discord.Webhook
	if cfg.Discord.WebhookURL != "" {
		webhook = discord.New(string(cfg.Discord.WebhookURL))
		workers.Go(func() { webhook.Run(s.ctx) })
	}
	s.roster = players.NewRoster(players.Options{
		Store: s.store, Recorder: recorder, Mirror: board, Console: console,
		Library: s.library, Metrics: counts, Discord: webhook, Reload: s.Reload,
	}, cfg)
	s.onClose(s.roster.Close)

	if err := s.listen(cfg, counts); err != nil {
		return err
	}
	// Only now, when nothing can fail any more, since saved runs can be taken once only.
	if err := s.roster.Resume(ctx); err != nil {
		slog.Warn("cannot resume the runs that were in progress", "error", err)
	}
	s.onClose(within(suspendTime, s.roster.Suspend))
	s.onClose(within(farewellTime, func(ctx context.Context) error {
		s.proxy.Shutdown(ctx)
		return nil
	}))
	s.schedule(cfg)
	workers.Go(func() { board.Run(s.ctx) })
	workers.Go(s.scan)
	workers.Go(s.warnOfRunsLeftBehind)
	workers.Go(s.proxy.Serve)
	return nil
}

// listen opens the ports. The players' comes last, because it has no Close short of Shutdown.
func (s *Service) listen(cfg *config.Config, counts *metrics.Metrics) (err error) {
	if cfg.Web.Listen != "" {
		if s.web, err = web.Listen(cfg.Web.Listen, web.Handler(s.store)); err != nil {
			return fmt.Errorf("web.listen: %w", err)
		}
		s.onClose(s.web.Close)
		slog.Info("serving the leaderboard", "address", s.web.Addr())
	}
	if cfg.Metrics.Listen != "" {
		server, err := web.Listen(cfg.Metrics.Listen, counts.Handler())
		if err != nil {
			return fmt.Errorf("metrics.listen: %w", err)
		}
		s.onClose(server.Close)
		slog.Info("serving metrics", "address", server.Addr())
	}
	s.proxy, err = proxy.Listen(proxy.Options{
		Listen:                cfg.Listen,
		Backend:               cfg.Backend.Address,
		Mode:                  proxy.Mode(cfg.Auth.Mode),
		Forwarding:            proxy.Forwarding(cfg.Backend.Forwarding),
		Secret:                string(cfg.Backend.Secret),
		Accounts:              auth.Hosts{Session: cfg.Auth.SessionServer},
		SessionListen:         cfg.Backend.SessionListen,
		Upstreams:             cfg.Auth.Upstreams,
		ProxyProtocolFrom:     cfg.Auth.ProxyProtocolFrom,
		RefuseUnknownVersions: cfg.Backend.RefuseUnknownVersions,
		Limits: proxy.Limits{
			Connections:      cfg.Limits.Connections,
			LoginsPerAddress: cfg.Limits.LoginsPerAddress,
			LoginsPerMinute:  cfg.Limits.LoginsPerMinute,
		},
		Refusal: func(key chat.Key) chat.Text { return s.current.Load().Messages.Both(key) },
		Join:    s.roster.Join,
	})
	return err
}

// warnOfRunsLeftBehind says nothing if PostgreSQL is away: the recorder logs that.
func (s *Service) warnOfRunsLeftBehind() {
	if left, _ := s.store.LeftBehind(s.ctx); left {
		slog.Warn(store.LeftBehindWarning, "advice", store.LeftBehindAdvice)
	}
}

func (s *Service) onClose(stop func() error) { s.stops = append(s.stops, stop) }

func within(limit time.Duration, work func(context.Context) error) func() error {
	return func() error {
		ctx, cancel := context.WithTimeout(context.Background(), limit)
		defer cancel()
		return work(ctx)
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

// Online counts the players in the game. It takes each one's lock, so that it
// returns is a sign of life.
func (s *Service) Online() int { return s.roster.Online() }

// Close tells the players, saves their runs and stops. Call it once.
func (s *Service) Close() error {
	s.mu.Lock()
	if s.jobs != nil {
		s.jobs.Stop()
		s.jobs = nil
	}
	s.mu.Unlock()
	var errs []error
	for _, stop := range slices.Backward(s.stops) {
		errs = append(errs, stop())
	}
	return errors.Join(errs...)
}
