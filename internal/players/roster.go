// Package players joins the proxy to the timer. It follows each connection,
// keeps a player's runs while they are away, hands finishes to the store, and
// is all that a player sees: messages, the live timer and the command.
//
// Locks are taken in this order: Roster.refreshing, Roster.mu, player.mu. None
// is held across I/O.
package players

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/config"
	"tasidecar/internal/course"
	"tasidecar/internal/discord"
	"tasidecar/internal/metrics"
	"tasidecar/internal/mirror"
	"tasidecar/internal/proxy"
	"tasidecar/internal/store"
	"tasidecar/rcon"
	"tasidecar/timing"
)

// newsLife is how long a player who stays away is still owed the news of a lost run.
const newsLife = 30 * 24 * time.Hour

// Options are the other parts of the service.
type Options struct {
	Store    *store.Store
	Recorder *store.Recorder
	Mirror   *mirror.Mirror
	Console  *rcon.Client
	Library  *course.Library
	Metrics  *metrics.Metrics
	// Discord is nil while there is no webhook.
	Discord *discord.Webhook
	// Reload reads the config again.
	Reload func() error
}

// settings is what a reload, a scan or a mark replaces.
type settings struct {
	*config.Config
	catalog *course.Catalog
}

// Roster holds everyone who is connected, has a run in progress, or is owed news.
type Roster struct {
	options  Options
	settings atomic.Pointer[settings]
	// refreshing keeps two changes of the settings from overtaking each other.
	refreshing sync.Mutex
	scanWarned map[string]bool // guarded by refreshing

	// ctx ends the work that sessions do in the background.
	ctx     context.Context
	stop    context.CancelFunc
	working sync.WaitGroup

	mu      sync.Mutex // guards players, and each one's connections
	players map[uuid.UUID]*player
}

// NewRoster returns an empty roster.
func NewRoster(options Options, cfg *config.Config) *Roster {
	r := &Roster{options: options, players: map[uuid.UUID]*player{}}
	r.ctx, r.stop = context.WithCancel(context.Background())
	r.Configure(cfg)
	return r
}

// Close ends the work that players began, and waits for it. Every connection must have closed.
func (r *Roster) Close() error {
	r.stop()
	r.working.Wait()
	return nil
}

// Configure applies a config, and the library's present courses.
func (r *Roster) Configure(cfg *config.Config) {
	r.refreshing.Lock()
	defer r.refreshing.Unlock()
	r.apply(cfg)
}

// refreshCourses applies the library's courses if they have changed.
func (r *Roster) refreshCourses() {
	r.refreshing.Lock()
	defer r.refreshing.Unlock()
	if current := r.settings.Load(); current.catalog != r.options.Library.Catalog() {
		r.apply(current.Config)
	}
}

func (r *Roster) apply(cfg *config.Config) {
	catalog := r.options.Library.Catalog()
	var stored []store.Course
	var mirrored []mirror.Course
	for _, c := range catalog.All() {
		stored = append(stored, store.Course{ID: c.ID, Name: c.Name, Revision: c.Revision, RankOldTimes: c.RankOldTimes})
		mirrored = append(mirrored, mirror.Course{ID: c.ID, Short: c.Short})
	}
	// The store hears of a course before anyone can finish it.
	r.options.Recorder.SetCourses(stored)
	r.options.Mirror.SetCourses(mirrored)
	r.options.Mirror.SetCommands(mirror.Commands(cfg.Commands))

	r.settings.Store(&settings{Config: cfg, catalog: catalog})
	r.each(func(p *player) { p.applySettings(time.Now()) })
}

// Join follows a connection that has logged in.
func (r *Roster) Join(conn *proxy.Conn) proxy.Observer {
	r.mu.Lock()
	p := r.find(conn.UUID)
	p.connections++
	r.mu.Unlock()
	return newSession(p, conn)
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
	if len(p.runs(now)) == 0 && (len(p.missed) == 0 || now.Sub(p.missed[len(p.missed)-1].At) > newsLife) {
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

// Online counts the players who are in the game.
func (r *Roster) Online() (n int) {
	r.each(func(p *player) {
		if p.session != nil {
			n++
		}
	})
	return n
}

// Expire ends the runs of players who have been offline for too long. It is the cron job.
func (r *Roster) Expire() {
	r.each(func(p *player) {
		if p.session == nil {
			p.step(time.Now(), timing.Event{Kind: timing.Wake})
		}
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.players {
		r.forgetIfDone(p, time.Now())
	}
}
