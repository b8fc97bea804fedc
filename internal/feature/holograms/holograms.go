// Package holograms shows leaderboards in the world, to the players who are near them.
package holograms

import (
	"cmp"
	"context"
	"log/slog"
	"math"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"tasidecar/internal/config"
	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
	"tasidecar/internal/session/scene"
	"tasidecar/timing"
)

const (
	// The gap between these, in blocks, keeps a player on the edge from being sent it over and over.
	showWithin, hideBeyond = 48, 52
	// maxInView is the most that one player is sent: the nearest.
	maxInView = 50
)

type holograms struct {
	feature.Parts
	path string

	// mu guards the file and the fields below. It is held across reading and writing the file, and never taken on the relay.
	mu      sync.Mutex
	current []*hologram
	// currentFor is nil after a change in the game.
	currentFor *session.Settings

	// Only refresh uses these.
	cache   cache
	showing bool // there were holograms at the last refresh
}

// hologram is an entry whose course or event has been looked up. It never changes.
type hologram struct {
	placed
	board records.Board
	// name is the course's or the event's, with & colour codes.
	name string
	// gone is set if there is no such course or event.
	gone bool
}

// viewer is one connection's state.
type viewer struct {
	views  map[key]*view
	near   []*hologram // reused
	failed bool
}

// key identifies a hologram in the scene. It stays the same over a reload that leaves the hologram alone.
type key config.Hologram

// view is what a viewer has been shown of a hologram.
type view struct {
	*hologram
	drawn drawing
}

// drawing is all that the lines depend on.
type drawing struct {
	hologram *hologram
	top      *top
	own      records.Place
	language i18n.Language
}

// New gives the verbs and the hooks.
func New(parts feature.Parts) session.Feature {
	h := &holograms{Parts: parts, path: filepath.Join(parts.Settings().DataDir, FileName)}
	return session.Feature{
		Verbs:   h.verbs(),
		Refresh: h.refresh,
		Left:    func(s *session.Session, _ time.Time) { hideAll(s) },
		Input: func(s *session.Session, _ time.Time, in timing.Input) {
			if in.Kind == timing.WorldChanged {
				hideAll(s)
			}
		},
		Failed: func(s *session.Session) {
			session.State[viewer](s).failed = true
			hideAll(s)
		},
	}
}

func hideAll(s *session.Session) {
	v := session.State[viewer](s)
	for key := range v.views {
		scene.Of(s).Hide(key)
	}
	v.views = nil
}

// refresh follows the players and the records. The relay does none of this work.
func (h *holograms) refresh(ctx context.Context, head records.Head) session.Round {
	all, settings := h.all()
	if len(all) == 0 && !h.showing {
		return session.Round{}
	}
	h.showing = len(all) > 0
	audiences := map[records.Board]*audience{}
	return session.Round{
		Gather: func(s *session.Session) {
			for _, view := range updateViews(s, all) {
				if audiences[view.board] == nil {
					audiences[view.board] = new(audience)
				}
				audiences[view.board].add(s.Conn.UUID, view.Rows)
			}
		},
		Query: func() func(*session.Session) {
			if err := h.cache.update(ctx, h.Store, head, audiences, settings); err != nil {
				slog.Debug("cannot read the holograms' rankings; they stay as they are", "error", err)
			}
			if len(audiences) == 0 {
				return nil
			}
			return h.draw
		},
	}
}

// updateViews brings up to date which holograms the player is near.
func updateViews(s *session.Session, all []*hologram) map[key]*view {
	v := session.State[viewer](s)
	from, known := standpointOf(s)
	if v.failed || !known {
		return v.views
	}
	v.near = v.near[:0]
	for _, h := range all {
		if distance := h.distance(from); !h.gone && (distance <= showWithin || distance <= hideBeyond && v.views[h.key()] != nil) {
			v.near = append(v.near, h)
		}
	}
	if len(v.near) > maxInView {
		sortByDistance(v.near, from)
		v.near = v.near[:maxInView]
	}
	if v.views == nil {
		v.views = map[key]*view{}
	}
	for _, h := range v.near {
		if old := v.views[h.key()]; old != nil {
			old.hologram = h
		} else {
			v.views[h.key()] = &view{hologram: h}
		}
	}
	for key, view := range v.views {
		if !slices.Contains(v.near, view.hologram) {
			scene.Of(s).Hide(key)
			delete(v.views, key)
		}
	}
	return v.views
}

func (h *holograms) draw(s *session.Session) {
	for key, view := range session.State[viewer](s).views {
		b := h.cache.byBoard[view.board]
		if b == nil {
			continue
		}
		own, asked := b.places[s.Conn.UUID]
		if now := (drawing{view.hologram, b.top, own, s.Language()}); asked && now != view.drawn {
			view.drawn = now
			scene.Of(s).Show(key, view.stands(s, b.top, own)...)
		}
	}
}

func (h *hologram) key() key {
	k := key(h.Hologram)
	k.Line = 0
	return k
}

// standpoint is where a player is.
type standpoint struct {
	timing.Vec
	world string
	// catalog is nil for a player whose world a script names, since that was always exact.
	catalog *course.Catalog
}

func standpointOf(s *session.Session) (from standpoint, known bool) {
	if from.world, from.Vec, known = s.Timer().Position(); !s.ScriptNamesWorlds() {
		from.catalog = s.Settings().Catalog
	}
	return from, known
}

// distance is infinite from another world.
func (h *hologram) distance(from standpoint) float64 {
	if from.world != h.World && (from.catalog == nil || !from.catalog.MayMean(h.World, from.world)) {
		return math.Inf(1)
	}
	x, y, z := h.At[0]-from.X, h.At[1]-from.Y, h.At[2]-from.Z
	return math.Sqrt(x*x + y*y + z*z)
}

func sortByDistance(all []*hologram, from standpoint) {
	slices.SortStableFunc(all, func(a, b *hologram) int { return cmp.Compare(a.distance(from), b.distance(from)) })
}

// all gives the config's holograms and those placed in the game. New settings
// have the file read again, so a reload picks up one that was fixed or restored.
func (h *holograms) all() ([]*hologram, *session.Settings) {
	h.mu.Lock()
	defer h.mu.Unlock()
	settings := h.Settings()
	if settings == h.currentFor {
		return h.current, settings
	}
	entries, err := readFile(h.path)
	if err != nil {
		slog.Error("the holograms placed in the game are not shown", "error", err)
	}
	for _, entry := range settings.Scene.Holograms {
		entries = append(entries, placed{Hologram: entry})
	}
	h.current, h.currentFor = nil, settings
	for _, entry := range entries {
		resolved := resolve(entry, settings)
		if resolved.gone && entry.Number > 0 { // the catalog has a note of the others
			slog.Warn("a hologram is not shown: there is no such course or event", "name", resolved.name, "at", resolved.place())
		}
		h.current = append(h.current, resolved)
	}
	return h.current, settings
}

func resolve(entry placed, settings *session.Settings) *hologram {
	catalog := settings.Catalog
	h := &hologram{placed: entry, board: records.OverallBoard(records.CurrentSeason), name: entry.Course + entry.Event}
	h.World = catalog.ScriptWorld(entry.World)
	if c := catalog.Find(entry.Course); entry.Course != "" && c != nil {
		h.board, h.name = records.CourseBoard(c.ID, records.CurrentSeason), c.Name
	} else if event := catalog.Event(entry.Event); entry.Event != "" && event != nil {
		h.board, h.name = records.OverallBoard(records.InEvent(event.ID)), event.Name
	} else {
		h.gone = h.name != ""
	}
	return h
}
