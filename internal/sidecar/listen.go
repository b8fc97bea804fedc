package sidecar

import (
	"fmt"
	"log/slog"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/proxy"
	"tasidecar/internal/web"
)

// listen opens the ports. The players' comes last, because it has no Close short of Shutdown.
func (s *Service) listen(cfg *config.Config) (err error) {
	limits, perWebPort := shareDescriptors(cfg, descriptorLimit())
	if cfg.Web.Listen != "" {
		if s.web, err = web.Listen(cfg.Web.Listen, perWebPort, web.Handler(s.store, s.hasSecretRoute)); err != nil {
			return fmt.Errorf("web.listen: %w", err)
		}
		s.onStop(s.web.Close)
		slog.Info("serving the leaderboard", "address", s.web.Addr())
	}
	if cfg.Metrics.Listen != "" {
		server, err := web.Listen(cfg.Metrics.Listen, perWebPort, s.metrics.Handler())
		if err != nil {
			return fmt.Errorf("metrics.listen: %w", err)
		}
		s.onStop(server.Close)
		slog.Info("serving metrics", "address", server.Addr())
	}
	s.proxy, err = proxy.Listen(proxy.Options{
		Listen:            cfg.Listen,
		Backend:           cfg.Backend.Address,
		Mode:              proxy.Mode(cfg.Auth.Mode),
		Forwarding:        proxy.Forwarding(cfg.Backend.Forwarding),
		Secret:            string(cfg.Backend.Secret),
		Accounts:          auth.Hosts{Session: cfg.Auth.SessionServer},
		SessionListen:     cfg.Backend.SessionListen,
		Upstreams:         cfg.Auth.Upstreams,
		ProxyProtocolFrom: cfg.Auth.ProxyProtocolFrom,
		Aliases:           s.aliases,
		Rules:             s.rules(),
		Limits:            limits,
		Refusal:           func(key i18n.Key) text.Text { return s.settings.Load().Messages.InEveryLanguage(key) },
		Join:              s.roster.Join,
	})
	return err
}

// hasSecretRoute is true of a course whose ghosts are off, even before the records have heard.
func (s *Service) hasSecretRoute(id string) bool {
	c := s.settings.Load().Catalog.ByID(id)
	return c != nil && !c.Ghosts
}
