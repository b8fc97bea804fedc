// Package web is the read-only leaderboard: pages without scripts, and the same
// data as JSON under /api/v1/.
package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
)

// The leaderboard shares a process with the players' connections, so all
// visitors together get only so much of it.
const (
	requestsPerSecond = 50
	requestBurst      = 200
	requestsAtOnce    = 2
	requestTimeout    = 5 * time.Second
	// Pages differ in cost, so the work is rationed too: to a share of one core, after a first burst.
	workShare = 1.0 / 16
	workBurst = time.Second
	// workWait is how long a request may wait for the ration.
	workWait = time.Second
)

const contentPolicy = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

var errTooMany = errors.New("too many requests; try again in a second")

// loader reads the view that a request asks for.
type loader func(*http.Request) (any, error)

type site struct {
	limiter *rate.Limiter
	ration  *rate.Limiter // of microseconds
	turns   *semaphore.Weighted
	warning rate.Sometimes
}

// Handler serves the leaderboard of the records in a store. secret reports
// whether a course's route must not be shown, beside those that the records say so of.
func Handler(from *records.Store, secret func(course string) bool) http.Handler {
	return handler(from, secret, workShare)
}

func newSite(share float64) *site {
	return &site{
		ration:  rate.NewLimiter(rate.Limit(share*1e6), int(workBurst.Microseconds())),
		limiter: rate.NewLimiter(requestsPerSecond, requestBurst),
		turns:   semaphore.NewWeighted(requestsAtOnce),
		warning: rate.Sometimes{Interval: time.Minute},
	}
}

func handler(from *records.Store, secret func(course string) bool, share float64) http.Handler {
	s := newSite(share)
	read := source{from, secret, new(atomic.Pointer[directory])}
	missing := func(*http.Request) (any, error) { return nil, records.ErrNotFound }

	mux := http.NewServeMux()
	for path, load := range map[string]loader{
		"/courses/{id}": read.ranking, "/players/{id}": read.player, "/runs/{id}": read.run, "/search": read.search,
		"/overall": read.overall, "/events": read.events, "/events/{id}": read.event, "/seasons": read.seasons,
	} {
		mux.Handle("GET "+path, s.page(read.inKnownSeason(load)))
		mux.Handle("GET /api/v1"+path, s.api(load))
	}
	mux.Handle("GET /{$}", s.page(read.inKnownSeason(read.home)))
	mux.Handle("GET /courses", s.page(read.inKnownSeason(read.home)))
	mux.Handle("GET /api/v1/courses", s.api(read.coursesByID))
	mux.Handle("GET /players", s.page(read.inKnownSeason(read.playerOrSearch)))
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
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Vary", "Accept-Language")
		s.serve(w, r, load, func(to io.Writer, view any) error { return render(to, r, view) }, func(status int, _ string) any { return status })
	}
}

func (s *site) api(load loader) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Access-Control-Allow-Origin", "*") // for an owner's own website
		encode := func(to io.Writer, view any) error { return json.NewEncoder(to).Encode(view) }
		s.serve(w, r, load, encode, func(_ int, reason string) any { return map[string]string{"error": reason} })
	}
}

var errNotDrawn = errors.New("cannot draw a web page")

// serve sends only when its turn is over, so a slow visitor holds up nobody. failure gives the view of an error.
func (s *site) serve(w http.ResponseWriter, r *http.Request, load loader, draw func(io.Writer, any) error, failure func(status int, reason string) any) {
	var body bytes.Buffer
	err := s.inTurn(r.Context(), func(ctx context.Context) error {
		view, err := load(r.WithContext(ctx))
		if err != nil {
			return err
		}
		if err := draw(&body, view); err != nil {
			slog.Error(errNotDrawn.Error(), "error", err)
			return errNotDrawn
		}
		return nil
	})
	if errors.Is(err, errNotDrawn) {
		http.Error(w, "This page could not be drawn.", http.StatusInternalServerError)
		return
	}
	if err != nil {
		status, reason := s.refuse(w, r, err)
		w.WriteHeader(status)
		_ = draw(&body, failure(status, reason))
	}
	_, _ = body.WriteTo(w) // fails only if the visitor has gone
}

func (s *site) inTurn(ctx context.Context, work func(context.Context) error) error {
	if !s.limiter.Allow() {
		return errTooMany
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	latest := time.Now().Add(workWait)
	if err := s.turns.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.turns.Release(1)
	waiting, stopWaiting := context.WithDeadline(ctx, latest)
	defer stopWaiting()
	if !s.ration.Allow() && s.ration.Wait(waiting) != nil {
		return errTooMany
	}
	var waited time.Duration
	defer func(began time.Time) {
		// What it took is paid afterwards, and the next request waits out any debt.
		for left := time.Since(began) - waited; left > 0; left -= workBurst {
			s.ration.ReserveN(time.Now(), int(min(left, workBurst).Microseconds()))
		}
	}(time.Now())
	return work(database.WithWaited(ctx, &waited))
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
