// Package metrics tells operators how the sidecar is doing: /healthz for an
// uptime monitor and /metrics for Prometheus.
package metrics

import (
	"encoding/json"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"tasidecar/internal/sidecar/logging"
)

// Sources are read on each request, from any goroutine. All must be set, and
// none may wait for the disk or the network.
type Sources struct {
	// Players counts the connected players that can be timed.
	Players func() int
	// RCONUp says whether the last exchange over RCON worked.
	RCONUp func() bool
	// Backlog counts what the scoreboard has yet to be told.
	Backlog func() int
	// Unsaved counts the finishes held only in memory, because the disk failed.
	Unsaved func() int
	// Waiting counts the finishes on local disk that PostgreSQL has yet to take.
	Waiting func() int
	// Fault says which of our files is damaged, locked or on a full disk, and what to do.
	Fault func() error
}

// Metrics counts events and serves them. It is safe for many goroutines.
type Metrics struct {
	sources  Sources
	registry *prometheus.Registry
	finishes *prometheus.CounterVec
	voids    *prometheus.CounterVec
}

// New starts every count at zero.
func New(sources Sources) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	gauge := func(name, help string, read func() int) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
	}
	gauge("tasidecar_players", "Connected players that can be timed.", sources.Players)
	gauge("tasidecar_scoreboard_backlog", "Changes that the scoreboard has yet to be told.", sources.Backlog)
	gauge("tasidecar_finishes_unsaved", "Finishes held only in memory, because the disk failed.", sources.Unsaved)
	gauge("tasidecar_finishes_waiting", "Finishes on local disk that PostgreSQL has yet to take.", sources.Waiting)
	factory.NewCounterFunc(prometheus.CounterOpts{
		Name: "tasidecar_log_lines_dropped_total", Help: "Lines lost because the log's output was stuck or closed.",
	}, func() float64 { return float64(logging.Dropped()) })
	gauge("tasidecar_rcon_up", "1 if the last exchange over RCON worked, else 0.", func() int {
		if sources.RCONUp() {
			return 1
		}
		return 0
	})
	return &Metrics{
		sources:  sources,
		registry: registry,
		finishes: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "tasidecar_finishes_total", Help: "Finishes, by how the time was known.",
		}, []string{"method"}),
		voids: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "tasidecar_voids_total", Help: "Runs that ended without a time, by reason.",
		}, []string{"reason"}),
	}
}

// Finished counts a finish whose time was known by method.
func (m *Metrics) Finished(method string) { m.finishes.WithLabelValues(method).Inc() }

// Voided counts a run that ended for reason.
func (m *Metrics) Voided(reason string) { m.voids.WithLabelValues(reason).Inc() }

// Handler serves /healthz and /metrics.
func (m *Metrics) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", m.serveHealth)
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	return mux
}

type health struct {
	Status  string `json:"status"`
	Players int    `json:"players"`
	RCONUp  bool   `json:"rcon_up"`
	Backlog int    `json:"scoreboard_backlog"`
	Unsaved int    `json:"finishes_unsaved"`
	Waiting int    `json:"finishes_waiting"`
	Problem string `json:"problem,omitempty"`
}

// serveHealth fails only while a finish could be lost or our files need the owner.
// An outage of RCON or PostgreSQL passes, and play goes on through it.
func (m *Metrics) serveHealth(w http.ResponseWriter, _ *http.Request) {
	now := health{
		Status:  "ok",
		Players: m.sources.Players(),
		RCONUp:  m.sources.RCONUp(),
		Backlog: m.sources.Backlog(),
		Unsaved: m.sources.Unsaved(),
		Waiting: m.sources.Waiting(),
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	if err := m.sources.Fault(); err != nil {
		now.Problem = err.Error()
	}
	switch {
	case now.Unsaved > 0 || now.Problem != "":
		now.Status = "failing"
		w.WriteHeader(http.StatusServiceUnavailable)
	case !now.RCONUp || now.Waiting > 0:
		now.Status = "degraded"
	}
	_ = json.NewEncoder(w).Encode(now) // fails only if the client has gone
}
