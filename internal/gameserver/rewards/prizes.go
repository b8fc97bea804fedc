package rewards

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/records"
)

const (
	// PrizeLife is how long after an event has closed its prizes are still paid.
	PrizeLife = 30 * 24 * time.Hour
	// Scores and rewards need only read the records, and must go on while those take no claim.
	// So a claim gets claimTimeout, and after a failure all prizes wait for claimPause.
	claimTimeout = 2 * time.Second
	claimPause   = 10 * time.Second
)

// entrant is an online player who may have a prize from an event.
type entrant struct {
	event  string
	player uuid.UUID
}

// claim is the prize's key in the records, which holds for all the sidecars of a network.
func (e entrant) claim() string { return "event " + e.event + " paid " + e.player.String() }

// duePrizes finds the winners who are online here. The others wait, since most commands do nothing for a
// player who is away, or on another server of the network.
func (q *Queue) duePrizes(ctx context.Context, events []course.Event) (due []*Payment, err error) {
	if time.Since(q.claimFailed) < claimPause {
		return nil, nil
	}
	online := q.Online()
	maps.DeleteFunc(q.prizeless, func(who entrant, _ bool) bool { return online[who.player] == "" })
	for _, event := range events {
		if len(event.OnPlace) == 0 || time.Now().Before(event.To) || time.Since(event.To) > PrizeLife {
			continue
		}
		unpaid := slices.DeleteFunc(slices.Collect(maps.Keys(online)), func(player uuid.UUID) bool {
			return q.prizeless[entrant{event.ID, player}] || q.Recorder.Claimed(entrant{event.ID, player}.claim())
		})
		if len(unpaid) == 0 {
			continue
		}
		if final, err := q.Recorder.IsFinal(ctx, event); err != nil {
			return nil, err
		} else if !final {
			continue
		}
		places, err := q.Store.Places(ctx, records.OverallBoard(records.InEvent(event.ID)), unpaid)
		if err != nil {
			return nil, err
		}
		for _, player := range unpaid {
			if p := q.prize(event, player, online[player], places[player].Rank); p != nil {
				due = append(due, p)
			} else {
				q.prizeless[entrant{event.ID, player}] = true
			}
		}
	}
	return due, nil
}

// prize is nil if there is nothing to pay.
func (q *Queue) prize(event course.Event, player uuid.UUID, name string, rank int) *Payment {
	if rank == 0 || len(event.Commands(rank)) == 0 {
		return nil
	}
	p := &Payment{Player: player, log: q.Logger.With("event", event.ID, "player", name, "rank", rank)}
	if !console.SafeName(name) {
		p.log.Warn("a prize was not paid: the player's name is not safe in a command")
		return nil
	}
	p.Commands = console.Fill(event.Commands(rank),
		"{player}", name, "{uuid}", player.String(), "{event}", event.ID, "{name}", console.Text(event.Name), "{rank}", strconv.Itoa(rank))
	p.begin = func(ctx context.Context) bool {
		if q.Online()[player] != name || !q.claim(ctx, entrant{event.ID, player}) {
			return false
		}
		p.log.Info("paying a prize", "commands", p.Commands)
		q.OnPrize(player, event, rank)
		return true
	}
	return p
}

func (q *Queue) claim(ctx context.Context, winner entrant) bool {
	if time.Since(q.claimFailed) < claimPause {
		return false
	}
	limited, cancel := context.WithTimeout(ctx, claimTimeout)
	defer cancel()
	won, err := q.Recorder.Claim(limited, winner.claim())
	if err == nil {
		q.claimFailed = time.Time{}
		return won
	}
	if q.claimFailed.IsZero() && ctx.Err() == nil {
		q.Logger.Warn("cannot pay prizes; they wait", "error", err)
	}
	q.claimFailed = time.Now()
	return false
}
