package discord

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/time/rate"
)

const (
	maxQueued = 100
	maxTries  = 6
	maxWait   = time.Hour
	// pace stays under the 30 messages a minute that a channel takes from webhooks.
	pace = 2500 * time.Millisecond

	suppressEmbeds = 1 << 2
	// userAgent has the form that Discord asks of every client.
	userAgent = "DiscordBot (tasidecar, 1)"
)

// message is what to post, and what to call it in the log.
type message struct {
	content, about string
	// ended, if set, is told whether Discord has it.
	ended func(posted bool)
}

func (m message) end(posted bool) {
	if m.ended != nil {
		m.ended(posted)
	}
}

// webhook posts messages in the order that they were announced.
type webhook struct {
	url    string // holds the token, so it is never logged
	client *http.Client
	log    *slog.Logger
	queue  chan message

	// Only run uses these.
	limiter   *rate.Limiter
	notBefore time.Time
}

// newWebhook prepares a webhook. Nothing is sent until run.
func newWebhook(url string) *webhook {
	return &webhook{
		url: url,
		client: &http.Client{
			Timeout: 10 * time.Second,
			// A redirect would turn the POST into a GET, which succeeds and posts nothing.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		log:     slog.Default(),
		queue:   make(chan message, maxQueued),
		limiter: rate.NewLimiter(rate.Every(pace), 3),
	}
}

// enqueue never blocks. With a full queue it drops the message.
func (w *webhook) enqueue(m message) {
	select {
	case w.queue <- m:
	default:
		w.log.Warn("too many messages wait for Discord; this one is not posted", "about", m.about)
		m.end(false)
	}
}

var errGone = errors.New("the webhook does not exist; make a new one in Discord, set [discord] webhook_url and restart")

// run posts until ctx ends.
func (w *webhook) run(ctx context.Context) {
	defer w.client.CloseIdleConnections()
	var err error
	for {
		select {
		case <-ctx.Done():
			return
		case m := <-w.queue:
			// Discord bans addresses that keep calling a deleted webhook.
			if !errors.Is(err, errGone) {
				err = w.deliver(ctx, m.content)
			}
			if m.end(err == nil); err != nil && ctx.Err() == nil {
				w.log.Warn("a message was not posted to Discord", "about", m.about, "error", err)
			}
		}
	}
}

func (w *webhook) deliver(ctx context.Context, content string) error {
	body, err := json.Marshal(map[string]any{
		"content":          content,
		"allowed_mentions": map[string]any{"parse": []string{}},
		"flags":            suppressEmbeds,
	})
	if err != nil {
		return err
	}
	delays := backoff.NewExponentialBackOff()
	delays.InitialInterval, delays.Multiplier = 2*time.Second, 2
	_, err = backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, w.post(ctx, body) },
		backoff.WithBackOff(delays), backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(0))
	return err
}

func (w *webhook) post(ctx context.Context, body []byte) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Until(w.notBefore)):
	}
	if err := w.limiter.Wait(ctx); err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url, bytes.NewReader(body))
	if err != nil {
		return backoff.Permanent(errors.New("[discord] webhook_url is not a URL"))
	}
	// Without wait, Discord answers before it has saved the message.
	query := request.URL.Query()
	query.Set("wait", "true")
	request.URL.RawQuery = query.Encode()
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", userAgent)
	response, err := w.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // the outer error quotes the URL
	}
	if err != nil {
		// The inner one can quote an answer that repeats the path.
		return errors.New(strings.ReplaceAll(err.Error(), request.URL.EscapedPath(), "/…"))
	}
	defer response.Body.Close()
	w.notBefore = time.Now().Add(waitAskedBy(response))

	refused := fmt.Errorf("the webhook answered with status %d", response.StatusCode)
	switch status := response.StatusCode; {
	case status < 300:
		return nil
	case status == http.StatusUnauthorized, status == http.StatusNotFound:
		return backoff.Permanent(errGone)
	case status == http.StatusTooManyRequests, status >= 500:
		return refused
	default:
		return backoff.Permanent(refused)
	}
}

// waitAskedBy is the longest of the pauses that a response asks for.
func waitAskedBy(response *http.Response) time.Duration {
	asked := []string{response.Header.Get("Retry-After")}
	if response.Header.Get("X-RateLimit-Remaining") == "0" {
		asked = append(asked, response.Header.Get("X-RateLimit-Reset-After"))
	}
	// The body comes last: URLs without an API version have given it in milliseconds.
	var body struct {
		RetryAfter json.Number `json:"retry_after"`
	}
	if asked[0] == "" && json.NewDecoder(io.LimitReader(response.Body, 4096)).Decode(&body) == nil {
		asked[0] = body.RetryAfter.String()
	}
	var longest float64
	for _, text := range asked {
		if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds > longest {
			longest = min(seconds, maxWait.Seconds())
		}
	}
	return time.Duration(longest * float64(time.Second))
}
