package session

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"time"

	"tasidecar/internal/records/local"
)

const suspendedFormat = 1

// suspended is what a clean restart keeps of a player.
type suspended struct {
	Format     int       `json:"format"`
	Name       string    `json:"name"`
	Runs       []byte    `json:"runs,omitempty"`
	Missed     []LostRun `json:"missed,omitempty"`
	WorldNamed bool      `json:"world_named,omitempty"`
}

// Suspend saves the runs in progress. Every connection must have closed.
func (r *Roster) Suspend(ctx context.Context) error {
	var all []local.Suspended
	r.each(func(p *player) {
		// These fields always encode.
		state, _ := json.Marshal(suspended{suspendedFormat, p.name, p.timer.Save(time.Now()), p.missed, p.worldNamed})
		all = append(all, local.Suspended{Player: p.id, State: state})
	})
	return r.options.Journal.SaveSuspended(ctx, all)
}

// Resume takes up what Suspend saved, once only. Call it before anyone joins.
func (r *Roster) Resume(ctx context.Context) error {
	all, err := r.options.Journal.TakeSuspended(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, one := range all {
		p := r.find(one.Player)
		p.locked(func() {
			if err := p.restore(time.Now(), one.State); err != nil {
				slog.Warn("cannot resume a player's runs", "player", one.Player, "error", err)
			}
		})
	}
	return err
}

func (p *player) restore(at time.Time, state []byte) error {
	var saved suspended
	if err := json.Unmarshal(state, &saved); err != nil {
		return err
	}
	if saved.Format != suspendedFormat {
		return fmt.Errorf("they were saved in format %d by a later release", saved.Format)
	}
	p.name, p.missed = saved.Name, saved.Missed
	if p.worldNamed = saved.WorldNamed; p.worldNamed {
		p.applySettings(at)
	}
	if saved.Runs == nil {
		return nil
	}
	p.aids.since = at
	lost, err := p.timer.Restore(at, saved.Runs)
	p.react(at, lost)
	return err
}
