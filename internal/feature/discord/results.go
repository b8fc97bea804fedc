package discord

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/records"
	"tasidecar/internal/records/local"
	"tasidecar/internal/session"
)

const (
	// A result that Discord did not take is tried again after resultRest, until resultTries after the close.
	resultRest  = 5 * time.Minute
	resultTries = 7 * 24 * time.Hour
)

// results posts each event's result. One sidecar of a network owns that, over restarts, until Discord has taken it.
type results struct {
	feature.Parts
	webhook *webhook
	posts   map[string]*post // by claim
}

// post is a result that the webhook has been given.
type post struct {
	// ended is nil while the webhook has it.
	ended atomic.Pointer[ending]
}

type ending struct {
	at     time.Time
	posted bool
}

// refresh says nothing of a database that is away: the recorder does.
func (r *results) refresh(ctx context.Context, _ records.Head) session.Round {
	for _, event := range r.Settings().Catalog.Events() {
		key := feature.ResultKey(event, "Discord")
		if time.Since(event.To) >= resultTries || r.Recorder.Claimed(key) {
			continue
		}
		if p := r.posts[key]; p == nil {
			r.post(ctx, event, key)
		} else if ended := p.ended.Load(); ended != nil && ended.posted {
			_ = r.Recorder.Fulfil(ctx, local.Payment{}, key)
		} else if ended != nil && time.Since(ended.at) > resultRest {
			delete(r.posts, key)
		}
	}
	return session.Round{}
}

func (r *results) post(ctx context.Context, event course.Event, key string) {
	p := new(post)
	end := func(posted bool) { p.ended.Store(&ending{time.Now(), posted}) }
	if time.Since(event.To) >= feature.ResultLife { // too old to be news, unless it was begun in time
		if free, err := r.Store.Unclaimed(ctx, key); err != nil || len(free) > 0 {
			r.posts[key] = p
			end(false)
			return
		}
	}
	result, _ := r.Result(ctx, event, session.ListLength)
	if result == nil {
		return
	}
	if owed, _ := r.Recorder.Own(ctx, key); !owed {
		return
	}
	if r.posts[key] = p; result.Total == 0 {
		end(true)
		return
	}
	m := resultMessage(event, result.Rows).linkedTo(r.Settings().Page("events/"+event.ID, ""))
	m.ended = func(posted bool) {
		// At once, since a stop before the next refresh would post it again.
		if end(posted); posted {
			_ = r.Recorder.Fulfil(context.WithoutCancel(ctx), local.Payment{}, key)
			slog.Info("posted an event's result on Discord", "event", event.ID)
		}
	}
	r.webhook.enqueue(m)
}
