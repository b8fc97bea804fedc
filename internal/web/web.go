// Package web is the read-only leaderboard: pages without scripts, and the same
// data as JSON under /api/v1/.
package web

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"path"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"tasidecar/internal/records"
)

// The leaderboard shares a process with the players' connections, so all
// visitors together get only so much of it.
const (
	requestsPerSecond = 50
	requestBurst      = 200
	requestsAtOnce    = 2
	requestTimeout    = 5 * time.Second
)

const contentPolicy = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

var errTooMany = errors.New("too many requests; try again in a second")

// loader reads the view that a request asks for.
type loader func(*http.Request) (any, error)

type site struct {
	limiter *rate.Limiter
	turns   *semaphore.Weighted
	warning rate.Sometimes
}

// Handler serves the leaderboard of the records in a store. secret reports
// whether a course's route must not be shown.
func Handler(from *records.Store, secret func(course string) bool) http.Handler {
	s := &site{
		limiter: rate.NewLimiter(requestsPerSecond, requestBurst),
		turns:   semaphore.NewWeighted(requestsAtOnce),
		warning: rate.Sometimes{Interval: time.Minute},
	}
	read := source{from, secret}
	missing := func(*http.Request) (any, error) { return nil, records.ErrNotFound }

	mux := http.NewServeMux()
	for path, load := range map[string]loader{
		"/courses/{id}": read.ranking, "/players/{id}": read.player, "/runs/{id}": read.run, "/search": read.search,
		"/overall": read.overall, "/events": read.events, "/events/{id}": read.event, "/seasons": read.seasons,
	} {
		mux.Handle("GET "+path, s.page(load))
		mux.Handle("GET /api/v1"+path, s.api(load))
	}
	mux.Handle("GET /{$}", s.page(read.home))
	mux.Handle("GET /courses", s.page(read.home))
	mux.Handle("GET /api/v1/courses", s.api(read.coursesByID))
	mux.Handle("GET /players", s.page(read.playerOrSearch))
	mux.Handle("GET /", withoutSlash(s.page(missing)))
	mux.Handle("GET /api/", withoutSlash(s.api(missing)))
	mux.HandleFunc("GET /static/style.css", serveAsset)
	mux.HandleFunc("GET /static/icon.svg", serveAsset)

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-cache") // so that hiding a player takes effect at once
		mux.ServeHTTP(w, r)
	})
}

// withoutSlash sends an address that ends in a slash to the same without it.
func withoutSlash(otherwise http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		address := r.URL.EscapedPath()
		if !strings.HasSuffix(address, "/") || address == "/api/" {
			otherwise.ServeHTTP(w, r)
			return
		}
		// Relative, which http.Redirect would undo, so that it works under a reverse proxy's path.
		w.Header().Set("Location", strings.TrimSuffix("../"+path.Base(address)+"?"+r.URL.RawQuery, "?"))
		w.WriteHeader(http.StatusMovedPermanently)
	}
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	// Not left to the system, whose table of types may be wrong on Windows.
	w.Header().Set("Content-Type", map[string]string{".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}[path.Ext(r.URL.Path)])
	w.Header().Set("Cache-Control", "max-age=3600")
	http.ServeFileFS(w, r, assets, r.URL.Path)
}

func (s *site) page(load loader) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		view, err := s.load(r, load)
		if err != nil {
			status, _ := s.refuse(w, r, err)
			render(w, r, status, status)
			return
		}
		render(w, r, http.StatusOK, view)
	}
}

func (s *site) api(load loader) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Access-Control-Allow-Origin", "*") // for an owner's own website
		view, err := s.load(r, load)
		if err != nil {
			status, reason := s.refuse(w, r, err)
			w.WriteHeader(status)
			view = map[string]string{"error": reason}
		}
		_ = json.NewEncoder(w).Encode(view) // fails only if the visitor has gone
	}
}

// load holds a turn only while it reads, so a slow visitor holds up nobody.
func (s *site) load(r *http.Request, load loader) (any, error) {
	if !s.limiter.Allow() {
		return nil, errTooMany
	}
	ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
	defer cancel()
	if err := s.turns.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.turns.Release(1)
	return load(r.WithContext(ctx))
}

// refuse says what a visitor may be told of an error. A database's own words
// can hold its address, so they go only to the log.
func (s *site) refuse(w http.ResponseWriter, r *http.Request, err error) (status int, reason string) {
	switch {
	case errors.Is(err, records.ErrNotFound):
		return http.StatusNotFound, "not found"
	case errors.Is(err, errBadPage):
		return http.StatusBadRequest, errBadPage.Error()
	case errors.Is(err, errTooMany):
		w.Header().Set("Retry-After", "1")
		return http.StatusTooManyRequests, errTooMany.Error()
	}
	if r.Context().Err() == nil {
		s.warning.Do(func() { slog.Warn("the web leaderboard cannot read the records", "error", err) })
	}
	return http.StatusServiceUnavailable, "the records cannot be read right now"
}
