package events

import (
	"context"
	"log/slog"
	"maps"
	"strconv"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
)

// entrant is an online player who may have a prize from an event.
type entrant struct {
	event  string
	player uuid.UUID
}

// payout is a prize that has been claimed.
type payout struct {
	log    *slog.Logger
	unsent []string
}

// payPrizes pays the winners who are online here. The others wait, since most commands do nothing for a
// player who is away, or on another server of the network.
func (e *Events) payPrizes(ctx context.Context, final []course.Event, online map[uuid.UUID]string) error {
	if err := e.finishPayout(ctx); err != nil {
		return err
	}
	maps.DeleteFunc(e.checked, func(who entrant, _ bool) bool { return online[who.player] == "" })
	for _, event := range final {
		for player, name := range online {
			who := entrant{event.ID, player}
			if len(event.OnPlace) == 0 || e.checked[who] {
				continue
			}
			if err := e.pay(ctx, event, player, name); err != nil {
				return err
			}
			e.checked[who] = true
		}
	}
	return nil
}

func (e *Events) pay(ctx context.Context, event course.Event, player uuid.UUID, name string) error {
	page, err := e.standings(ctx, event, 0, 1, player)
	if err != nil || page.Own == nil {
		return err
	}
	rank := page.Own.Rank
	commands := console.Fill(event.Commands(rank),
		"{player}", name, "{uuid}", player.String(), "{event}", event.ID, "{name}", console.Text(event.Name), "{rank}", strconv.Itoa(rank))
	if len(commands) == 0 {
		return nil
	}
	log := slog.With("event", event.ID, "player", name, "rank", rank)
	if !console.SafeName(name) {
		log.Warn("a prize was not paid: the player's name is not safe in a command")
		return nil
	}
	// A claim cannot be taken back, so make none while the server is away.
	if err := e.Console.Ping(ctx); err != nil {
		return err
	}
	if won, err := e.claim(ctx, event.ID+" paid "+player.String()); !won {
		return err
	}
	log.Info("paying a prize", "commands", commands)
	e.Roster.With(player, func(s *session.Session) {
		s.Tell("event_prize", i18n.Args{"event": text.Parse(event.Name), "rank": text.Number(rank)})
	})
	e.payout = &payout{log, commands}
	return e.finishPayout(ctx)
}

func (e *Events) finishPayout(ctx context.Context) (err error) {
	if p := e.payout; p != nil {
		if p.unsent, err = e.Console.RunOnce(ctx, p.log, p.unsent); err == nil {
			e.payout = nil
		}
	}
	return err
}
