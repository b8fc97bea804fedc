// Package discord posts new records and the results of events to a Discord webhook.
package discord

import (
	"fmt"

	"tasidecar/internal/feature"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
)

// New gives a feature that does nothing while the config has no webhook. A change of that takes a restart.
func New(parts feature.Parts) session.Feature {
	url := string(parts.Settings().Discord.WebhookURL)
	if url == "" {
		return session.Feature{}
	}
	w := newWebhook(url)
	return session.Feature{
		Run: w.run,
		Saved: func(f records.Finish, placing records.Placing) {
			if placing.Record {
				w.enqueue(recordMessage(parts.Settings().CourseName(f.Course).Plain(), f.Name, f.Time, placing.PreviousRecord).
					linkedTo(parts.Settings().Page(fmt.Sprint("runs/", placing.Run), "")))
			}
		},
		Refresh: (&results{Parts: parts, webhook: w, posts: map[string]*post{}}).refresh,
	}
}
