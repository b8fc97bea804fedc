package ghosts

import (
	"context"
	"errors"
	"time"

	"tasidecar/internal/chat"
	"tasidecar/internal/players"
	"tasidecar/internal/store"
)

// The choices as they are stored. Any other is a player's UUID, which outlasts their name.
const (
	off     = ""
	ownBest = "best"
	record  = "record"
)

var choiceMessages = map[string]chat.Key{off: chat.GhostOff, ownBest: chat.GhostBest, record: chat.GhostRecord}

// choose is the verb. With no word it says what is chosen.
func (g *Ghosts) choose(s *players.Session, _ time.Time, words []string) {
	r := players.State[runner](s)
	choice := players.Fold(words)
	switch choice {
	case "":
		s.Help("ghost")
		choice = r.choice
	case "off":
		choice = off
	}
	if len(words) > 0 {
		r.commands++
	}
	confirm := func(key chat.Key, args chat.Args, stored string) {
		s.Tell(key, args)
		if len(words) > 0 {
			g.setChoice(s, stored)
		}
	}
	if key, isKeyword := choiceMessages[choice]; isKeyword {
		confirm(key, nil, choice)
		return
	}
	typed := r.commands
	s.Background(players.QueryTimeout, func(ctx context.Context) {
		rival, err := g.store.FindPlayer(ctx, choice)
		switch {
		case errors.Is(err, store.ErrNotFound) || err == nil && rival.Hidden:
			if len(words) > 0 {
				s.Reply(chat.GhostUnknown, chat.Args{"player": chat.Literal(words[0])})
			}
		case err != nil:
			s.Failed(err)
		default:
			s.Locked(func() {
				if r.commands == typed { // otherwise a later choice has replaced this one
					confirm(chat.GhostPlayer, chat.Args{"player": chat.OneLine(rival.Name)}, rival.ID.String())
				}
			})
		}
	})
}

func (g *Ghosts) setChoice(s *players.Session, choice string) {
	r := players.State[runner](s)
	r.choice, r.known, r.toldWhyNone, r.latest = choice, true, nil, nil
	g.recorder.SetGhost(s.Conn.UUID, choice)
	endRaces(s)
	g.followRuns(s, time.Now())

	// Say now, and not only at the next start, if the likely course has no such ghost.
	catalog := s.Settings().Catalog
	c := catalog.ByID(r.lastCourse)
	if all := catalog.All(); len(all) == 1 {
		c = all[0]
	}
	if choice == off || len(r.races) > 0 || c == nil {
		return
	}
	s.Background(players.QueryTimeout, func(ctx context.Context) {
		if _, whyNone, err := g.findRun(ctx, c, choice, s.Conn.UUID); err == nil && whyNone != "" {
			s.Reply(whyNone, chat.Args{"course": chat.Parse(c.Name)})
		}
	})
}
