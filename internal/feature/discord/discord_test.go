package discord

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf16"
)

var dash = recordMessage("Dash", "Alice", 10350*time.Millisecond, 0)

func TestPostPingsNobody(t *testing.T) {
	posted := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.WriteHeader(http.StatusNoContent)
		posted <- r.Method + " " + r.URL.RequestURI() + " " + r.UserAgent() + " " + r.Header.Get("Content-Type") + " " + string(body)
	}))
	defer server.Close()
	webhook := newWebhook(server.URL + "/api/webhooks/1/token?thread_id=2")
	go webhook.run(t.Context())

	webhook.enqueue(recordMessage("@everyone", "Alice", 10350*time.Millisecond, 10600*time.Millisecond))
	want := `POST /api/webhooks/1/token?thread_id=2&wait=true DiscordBot (tasidecar, 1) application/json {"allowed_mentions":{"parse":[]},` +
		`"content":"🏆 **\\@everyone** · Alice · ` + "`00:10.350`" + ` (-0.250)","flags":4}`
	if got := <-posted; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestNamesStayText(t *testing.T) {
	for name, want := range map[string]string{
		"__x__":                   `\_\_x\_\_`,
		"<@123>":                  `\<\@123\>`,
		"[a](http://example.com)": `\[a\]\(http\:\/\/example\.com\)`,
		"one\n# two":              `one \# two`,
		`a\`:                      `a\\`,
		"「天空」コース":                 "「天空」コース",
	} {
		if got := escape(name); got != want {
			t.Errorf("escape(%q) = %q, want %q", name, got, want)
		}
	}
	long := recordMessage(strings.Repeat("*", 5000), strings.Repeat("🏃", 5000), 0, 0)
	if n := len(utf16.Encode([]rune(long.content))); n > 2000 {
		t.Errorf("a message has %d characters", n)
	}
}

func TestTokenStaysOutOfErrors(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/moved/") {
			panic(http.ErrAbortHandler) // hangs up
		}
		// The client's error quotes a Location that it cannot parse.
		w.Header().Set("Location", "http://127.0.0.1:port"+r.URL.Path)
		w.WriteHeader(http.StatusMovedPermanently)
	}))
	defer server.Close()
	for _, path := range []string{"/s3cret", "/s3cret\n", "/moved/s3cret"} {
		if err := newWebhook(server.URL+path).post(t.Context(), nil); err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("error = %v", err)
		}
	}
}

// script answers in memory, so that tests can run on fake time. After its last
// answer it accepts everything.
type script struct {
	answers []answer
	began   time.Time
	calls   []time.Duration
}

type answer struct {
	status int
	header http.Header
	body   string
}

func (s *script) RoundTrip(*http.Request) (*http.Response, error) {
	next := answer{status: http.StatusNoContent}
	if len(s.calls) < len(s.answers) {
		next = s.answers[len(s.calls)]
	}
	s.calls = append(s.calls, time.Since(s.began))
	return &http.Response{StatusCode: next.status, Header: next.header, Body: io.NopCloser(strings.NewReader(next.body))}, nil
}

// play announces records at once, and returns when each call was made and the log.
func play(t *testing.T, records int, answers ...answer) (calls []time.Duration, log string) {
	synctest.Test(t, func(t *testing.T) {
		discord := &script{answers: answers, began: time.Now()}
		var logged bytes.Buffer
		webhook := newWebhook("http://127.0.0.1/webhook")
		webhook.client.Transport = discord
		webhook.log = slog.New(slog.NewTextHandler(&logged, nil))
		for range records {
			webhook.enqueue(dash)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 24*time.Hour)
		defer cancel()
		webhook.run(ctx)
		calls, log = discord.calls, logged.String()
	})
	return calls, log
}

func TestWaitsAsLongAsAsked(t *testing.T) {
	for name, c := range map[string]struct {
		records int
		first   answer
		wait    time.Duration
	}{
		"header":       {1, answer{status: 429, header: http.Header{"Retry-After": {"65"}}, body: `{"retry_after": 64570}`}, 65 * time.Second},
		"body":         {1, answer{status: 429, body: `{"retry_after": 30.5}`}, 30500 * time.Millisecond},
		"absurd":       {1, answer{status: 429, header: http.Header{"Retry-After": {"1e30"}}}, maxWait},
		"empty bucket": {2, answer{status: 204, header: http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset-After": {"9.5"}}}, 9500 * time.Millisecond},
		"room left":    {2, answer{status: 204, header: http.Header{"X-Ratelimit-Remaining": {"4"}, "X-Ratelimit-Reset-After": {"9.5"}}}, 0},
	} {
		if calls, log := play(t, c.records, c.first); len(calls) != 2 || calls[1] != c.wait || log != "" {
			t.Errorf("%s: called at %v, want the second at %v; log: %s", name, calls, c.wait, log)
		}
	}
}

func TestAFloodIsPacedAndBounded(t *testing.T) {
	calls, log := play(t, maxQueued+5)
	if len(calls) != maxQueued || strings.Count(log, "not posted") != 5 {
		t.Fatalf("%d calls; log: %s", len(calls), log)
	}
	for i := 30; i < len(calls); i++ {
		if calls[i]-calls[i-30] <= time.Minute {
			t.Fatalf("over 30 calls in the minute before %v", calls[i])
		}
	}
}

func TestFailures(t *testing.T) {
	outage := make([]answer, maxTries)
	for i := range outage {
		outage[i].status = 502
	}
	for name, c := range map[string]struct {
		answers []answer
		calls   int
		log     string
	}{
		"a hiccup is retried":             {outage[:2], 4, ""},
		"an outage costs one record":      {outage, maxTries + 1, "status 502"},
		"a bad request is not sent again": {[]answer{{status: 400}}, 2, "status 400"},
		"a redirect is not a success":     {[]answer{{status: 301, header: http.Header{"Location": {"/moved"}}}}, 2, "status 301"},
		"a deleted webhook is left alone": {[]answer{{status: 404}}, 1, "make a new one"},
	} {
		calls, log := play(t, 2, c.answers...)
		if len(calls) != c.calls || !strings.Contains(log, c.log) || (c.log == "") != (log == "") {
			t.Errorf("%s: %d calls, want %d; log: %s", name, len(calls), c.calls, log)
		}
	}
}
