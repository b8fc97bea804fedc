package sidecar

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/config"
	"tasidecar/internal/minecraft/serverfiles"
	"tasidecar/internal/proxy"
)

// access follows what the server's own files say of who gets in, and who is an operator.
// It does not depend on the config being readable, so bans and deop hold while that has a typo.
type access struct {
	bans         followed[serverfiles.Bans]
	operators    followed[map[uuid.UUID]bool]
	preventProxy followed[bool]
}

// newAccess reads the files once, so that they hold from the first login.
func newAccess(cfg *config.Config) *access {
	a, dir := new(access), cfg.ServerFolder()
	if dir == "" {
		if cfg.Auth.Mode != config.AuthUpstream {
			slog.Warn("the server's folder is not known, so banned-ips.json and prevent-proxy-connections are not enforced here; set backend.server_dir")
		}
		return a
	}
	a.operators.start(serverfiles.Operators(dir), "no operator is an admin")
	if cfg.Auth.Mode != config.AuthUpstream {
		a.bans.start(serverfiles.BannedAddresses(dir), "new bans of addresses are not enforced")
	}
	if cfg.Auth.Mode == config.AuthOnline {
		a.preventProxy.start(serverfiles.PreventProxyConnections(dir), "prevent-proxy-connections is not followed")
	}
	return a
}

// isOperator never waits. A list that cannot be read may have lost anyone, so it counts as empty.
func (a *access) isOperator(player uuid.UUID) bool {
	return !a.operators.broken.Load() && a.operators.get()[player]
}

// followed is the last that a file said. One goroutine refreshes it, and any may read it.
type followed[T any] struct {
	file *serverfiles.File[T] // nil if it is not followed
	// loss says what stops while the file is broken.
	loss string

	value      atomic.Pointer[T]
	failedLast bool
	broken     atomic.Bool
}

func (f *followed[T]) start(file *serverfiles.File[T], loss string) {
	f.file, f.loss = file, loss
	f.refresh()
}

func (f *followed[T]) get() (value T) {
	if last := f.value.Load(); last != nil {
		return *last
	}
	return value
}

// refresh passes over one failure, since the server may be halfway through writing.
func (f *followed[T]) refresh() (fresh bool) {
	if f.file == nil {
		return false
	}
	value, fresh, err := f.file.Read()
	if fresh {
		f.value.Store(&value)
	}
	broken := err != nil && f.failedLast
	if wasBroken := f.broken.Swap(broken); broken && !wasBroken {
		slog.Error("cannot read a file of the server, so "+f.loss+"; mend it, let this user read it, or correct backend.server_dir", "error", err)
	}
	f.failedLast = err != nil
	return fresh
}

// followAccess makes a ban, an op or a deop count within a second.
func (s *Service) followAccess(ctx context.Context) {
	repeat(ctx, time.Tick(time.Second/2), func(context.Context) {
		s.access.operators.refresh()
		if bans, proxies := s.access.bans.refresh(), s.access.preventProxy.refresh(); bans || proxies {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.proxy.SetRules(s.rules())
		}
	})
}

func (s *Service) rules() proxy.Rules {
	return proxy.Rules{
		RefuseUnknownVersions:   s.settings.Load().Backend.RefuseUnknownVersions,
		Bans:                    s.access.bans.get(),
		PreventProxyConnections: s.access.preventProxy.get(),
	}
}

// saveAliases runs apart from the logins, so that a full or stuck disk keeps nobody out.
func (s *Service) saveAliases(ctx context.Context) {
	var failing bool
	save := func(context.Context) {
		err := s.aliases.Save()
		if err != nil && !failing {
			slog.Error("cannot save the players' loopback addresses; will try again", "error", err)
		}
		failing = err != nil
	}
	repeat(ctx, time.Tick(time.Second/2), save)
	save(ctx)
}
