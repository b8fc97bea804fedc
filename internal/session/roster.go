// Package session joins the proxy to the timer. It follows each connection,
// keeps a player's runs while they are away, hands finishes to the store, and
// tells each [Feature] what happened.
//
// Roster.mu is taken before a player's lock. Neither is held across I/O.
package session

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/config"
	"tasidecar/internal/proxy"
	"tasidecar/internal/records/local"
	"tasidecar/internal/records/recorder"
	"tasidecar/internal/sidecar/metrics"
	"tasidecar/timing"
)

// newsLife is how long a player who stays away is still told of a lost run.
const newsLife = 30 * 24 * time.Hour

// Options are the other parts of the service.
type Options struct {
	Journal  *local.File
	Recorder *recorder.Recorder
	Metrics  *metrics.Metrics
	// Auth is as it was at the start, like the proxy's.
	Auth config.Auth
	// IsOperator reports whether the server has an operator of this UUID, without waiting.
	IsOperator func(uuid.UUID) bool
	// Settings gives the current ones, without waiting.
	Settings func() *Settings
}

// Roster holds everyone who is connected, has a run in progress, or has news waiting.
type Roster struct {
	options  Options
	features []*Feature
	verbs    []Verb
	guard    guard

	// ctx ends the work that sessions do in the background.
	ctx     context.Context
	stop    context.CancelFunc
	working sync.WaitGroup

	settingsChanged chan struct{}

	// online has the session of each player who is in the game, by UUID.
	online sync.Map

	mu      sync.Mutex // guards players, and each one's connections
	players map[uuid.UUID]*player
}

// NewRoster returns an empty roster.
func NewRoster(options Options) *Roster {
	r := &Roster{options: options, players: map[uuid.UUID]*player{}, verbs: ownVerbs(), settingsChanged: make(chan struct{}, 1)}
	r.guard.records = map[uuid.UUID]*endings{}
	r.ctx, r.stop = context.WithCancel(context.Background())
	r.working.Go(r.followSettings)
	return r
}

// Use adds features, in the order of their hooks and their help. Call it before anyone joins.
func (r *Roster) Use(features []Feature) {
	for _, feature := range features {
		r.features = append(r.features, &feature)
		r.verbs = append(r.verbs, feature.Verbs...)
	}
}

// Close ends the work that players began, and waits for it. Every connection must have closed.
func (r *Roster) Close() error {
	r.stop()
	r.working.Wait()
	return nil
}

// ApplySettings has every player brought up to date with Options.Settings. It does not wait for their
// locks, so a verb may cause it. No input is timed by the old settings meanwhile: see player.step.
func (r *Roster) ApplySettings() {
	select {
	case r.settingsChanged <- struct{}{}:
	default:
	}
}

func (r *Roster) followSettings() {
	for {
		select {
		case <-r.ctx.Done():
			return
		case <-r.settingsChanged:
		}
		r.each(func(p *player) { p.updateSettings(time.Now()) })
		r.eachSession(func(s *Session) {
			s.notify(func(f *Feature) {
				if f.SettingsChanged != nil {
					f.SettingsChanged(s, time.Now())
				}
			})
		})
	}
}

// Join follows a connection that has logged in.
func (r *Roster) Join(conn *proxy.Conn) proxy.Observer {
	r.mu.Lock()
	p := r.find(conn.UUID)
	p.connections++
	r.mu.Unlock()
	return observer{newSession(p, conn)}
}

// find needs r.mu.
func (r *Roster) find(id uuid.UUID) *player {
	if r.players[id] == nil {
		r.players[id] = newPlayer(r, id)
	}
	return r.players[id]
}

func (r *Roster) leave(p *player) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p.connections--
	r.forgetIfDone(p, time.Now())
}

// forgetIfDone needs r.mu.
func (r *Roster) forgetIfDone(p *player, now time.Time) {
	if p.connections > 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.runs(now)) == 0 && !p.timer.View().ExpectsTeleport() && (len(p.missed) == 0 || now.Sub(p.missed[len(p.missed)-1].At) > newsLife) {
		delete(r.players, p.id)
	}
}

// each visits every player with their lock held.
func (r *Roster) each(visit func(*player)) {
	r.mu.Lock()
	players := slices.Collect(maps.Values(r.players))
	r.mu.Unlock()
	for _, p := range players {
		p.locked(func() { visit(p) })
	}
}

// eachSession visits everyone who is in the game, with their lock held.
func (r *Roster) eachSession(visit func(*Session)) {
	for _, s := range r.Online() {
		s.locked(func() {
			if s.Current() {
				visit(s)
			}
		})
	}
}

// Online lists those who are in the game. It takes no lock.
func (r *Roster) Online() (sessions []*Session) {
	for _, s := range r.online.Range {
		sessions = append(sessions, s.(*Session))
	}
	return sessions
}

// Count is how many are Online. It takes each one's lock, so it tells a watchdog of a player who is stuck.
func (r *Roster) Count() (n int) {
	r.each(func(p *player) {
		if p.session != nil {
			n++
		}
	})
	return n
}

// Do does a feature's round. It passes over those whose language is not known yet.
func (r *Roster) Do(round Round) {
	if round.Gather == nil {
		return
	}
	eachReady := func(visit func(*Session)) {
		r.eachSession(func(s *Session) {
			if s.ready {
				visit(s)
			}
		})
	}
	eachReady(round.Gather)
	if show := round.Query(); show != nil {
		eachReady(show)
	}
}

// Expire ends the runs of players who have been offline for too long. It is the cron job.
func (r *Roster) Expire() {
	r.each(func(p *player) {
		if p.session == nil {
			p.step(time.Now(), timing.Input{Kind: timing.Wake})
		}
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.players {
		r.forgetIfDone(p, time.Now())
	}
}
