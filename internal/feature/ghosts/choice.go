package ghosts

import (
	"context"
	"errors"
	"time"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
	"tasidecar/internal/session/scene"
)

// preference is the name under which the records keep a player's choice.
const preference = "ghost"

// The choices as they are stored. Any other is a player's UUID, which outlasts their name.
const (
	off     = ""
	ownBest = "best"
	record  = "record"
)

var choiceMessages = map[string]i18n.Key{off: "ghost_off", ownBest: "ghost_best", record: "ghost_record"}

// choose is the verb. With no word it says what is chosen.
func (g *ghosts) choose(s *session.Session, _ time.Time, words []string) {
	r := session.State[runner](s)
	choice := session.Fold(words)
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
	confirm := func(key i18n.Key, args i18n.Args, stored string) {
		if s.Tell(key, args); stored != off && scene.Modded(s) {
			s.Tell("scene_modded", nil)
		}
		if len(words) > 0 {
			g.setChoice(s, stored)
		}
	}
	if key, isKeyword := choiceMessages[choice]; isKeyword {
		confirm(key, nil, choice)
		return
	}
	typed := r.commands
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		rival, err := g.findRival(ctx, choice)
		switch {
		case errors.Is(err, records.ErrNotFound):
			if len(words) > 0 {
				s.Tell("ghost_unknown", i18n.Args{"player": text.Literal(words[0])})
			}
		case err != nil:
			s.Failed(err)
		default:
			s.Later(func() {
				if r.commands == typed { // otherwise a later choice has replaced this one
					confirm("ghost_player", i18n.Args{"player": text.OneLine(rival.Name)}, rival.ID.String())
				}
			})
		}
	})
}

// findRival takes a hidden player for one who is not found.
func (g *ghosts) findRival(ctx context.Context, name string) (records.Player, error) {
	rival, err := g.Store.FindPlayer(ctx, name)
	if err == nil && rival.Hidden {
		return records.Player{}, records.ErrNotFound
	}
	return rival, err
}

func (g *ghosts) setChoice(s *session.Session, choice string) {
	r := session.State[runner](s)
	r.choice, r.known, r.toldWhyNone, r.latest = choice, true, nil, nil
	g.Recorder.SetPreference(s.Conn.UUID, preference, choice)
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
	s.Background(session.QueryTimeout, func(ctx context.Context) {
		if _, whyNone, err := g.findRun(ctx, c, choice, s.Conn.UUID); err == nil && whyNone != "" {
			s.Tell(whyNone, i18n.Args{"course": text.Parse(c.Name)})
		}
	})
}
