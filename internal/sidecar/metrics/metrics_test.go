package metrics

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

func sourcesOf(h health) Sources {
	return Sources{
		Players: func() int { return h.Players },
		RCONUp:  func() bool { return h.RCONUp },
		Backlog: func() int { return h.Backlog },
		Unsaved: func() int { return h.Unsaved },
		Waiting: func() int { return h.Waiting },
		Fault: func() error {
			if h.Problem != "" {
				return errors.New(h.Problem)
			}
			return nil
		},
	}
}

func get(t *testing.T, m *Metrics, path string) (int, string) {
	t.Helper()
	server := httptest.NewServer(m.Handler())
	defer server.Close()
	response, err := http.Get(server.URL + path)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(body)
}

func TestMetrics(t *testing.T) {
	m := New(sourcesOf(health{Players: 7, RCONUp: true, Backlog: 12, Unsaved: 2, Waiting: 3}))
	m.Finished("counted")
	m.Finished("counted")
	m.Finished("estimated")
	m.Voided("teleport")

	_, body := get(t, m, "/metrics")
	for _, want := range []string{
		`tasidecar_players 7`,
		`tasidecar_rcon_up 1`,
		`tasidecar_scoreboard_backlog 12`,
		`tasidecar_finishes_unsaved 2`,
		`tasidecar_finishes_waiting 3`,
		`tasidecar_finishes_total{method="counted"} 2`,
		`tasidecar_finishes_total{method="estimated"} 1`,
		`tasidecar_voids_total{reason="teleport"} 1`,
	} {
		if !slices.Contains(strings.Split(body, "\n"), want) {
			t.Errorf("no line %q in:\n%s", want, body)
		}
	}
}

func TestGaugesAreReadOnEachRequest(t *testing.T) {
	up := make(chan bool, 1)
	sources := sourcesOf(health{})
	sources.RCONUp = func() bool { return <-up }
	m := New(sources)
	for state, want := range map[bool]string{true: "\ntasidecar_rcon_up 1\n", false: "\ntasidecar_rcon_up 0\n"} {
		up <- state
		if _, body := get(t, m, "/metrics"); !strings.Contains(body, want) {
			t.Errorf("with RCON up=%v there is no %q", state, want)
		}
	}
}

func TestHealthFailsOnlyWhileAFinishCouldBeLost(t *testing.T) {
	for want, wantCode := range map[health]int{
		{Status: "ok", RCONUp: true, Players: 3, Backlog: 40}: 200,
		{Status: "degraded", RCONUp: false}:                   200,
		{Status: "degraded", RCONUp: true, Waiting: 1}:        200,
		{Status: "failing", RCONUp: true, Unsaved: 1}:         503,
		{Status: "failing", RCONUp: false, Unsaved: 1}:        503,
	} {
		code, body := get(t, New(sourcesOf(want)), "/healthz")
		var got health
		if err := json.Unmarshal([]byte(body), &got); err != nil || got != want || code != wantCode {
			t.Errorf("got %d %s (%v), want %d %+v", code, body, err, wantCode, want)
		}
	}
}

func TestADamagedFileFailsTheHealthCheck(t *testing.T) {
	status, body := get(t, New(sourcesOf(health{RCONUp: true, Problem: "local.db is damaged"})), "/healthz")
	if status != http.StatusServiceUnavailable || !strings.Contains(body, `"problem":"local.db is damaged"`) {
		t.Errorf("got %d %s", status, body)
	}
}
