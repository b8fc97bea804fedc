package travel

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/session"
)

const (
	liftRetry = 2 * time.Second
	// cushionMemory is how long a player who left on a cushion has to come back for their own Resistance.
	cushionMemory = 24 * time.Hour
)

// watchResistance shows the cushion what the server says of the player's Resistance.
func watchResistance(s *session.Session, at time.Time, kind protocol.Kind, body []byte) {
	if kind != protocol.JoinGame && kind != protocol.Respawn && kind != protocol.AddEffect && kind != protocol.RemoveEffect {
		return
	}
	own, v := session.State[traveller](s), s.Conn.Version
	if !s.Current() {
		return
	}
	switch kind {
	case protocol.JoinGame:
		if spawn, err := v.ReadJoinGame(body); err == nil {
			own.entity = spawn.Entity
		}
	case protocol.AddEffect, protocol.RemoveEffect:
		if entity, effect, err := v.ReadEffect(body); err != nil || entity != own.entity || effect != protocol.Resistance {
			return
		}
	}
	if kind != protocol.AddEffect { // After a join or a respawn the server sends again what still holds.
		own.cushion.noteResistance(at, nil)
	} else if dose, err := v.ReadDose(body); err == nil {
		own.cushion.noteResistance(at, &dose)
	}
}

// liftWhenDue has the cushion taken away at its end, if there is one.
func (t *travel) liftWhenDue(s *session.Session, own *traveller) {
	if left, on := own.cushion.remaining(time.Now()); on {
		s.After(left, func() {
			if !own.sending {
				t.sendNext(s, own)
			}
		})
	}
}

// liftIfDue takes its turn among the player's teleports, so that it cannot undo the next one's cushion.
func (t *travel) liftIfDue(s *session.Session, own *traveller) bool {
	if !s.Current() {
		return false
	}
	if left, on := own.cushion.remaining(time.Now()); !on || left > 0 {
		return false
	}
	cushion := own.cushion
	s.Background(consoleTimeout, func(ctx context.Context) {
		err := t.Console.SetResistance(ctx, s.Conn.Name, cushion.ownEffects(time.Now()))
		s.Later(func() {
			var retry time.Duration
			if err != nil && (console.Unanswered(err) || !s.Current()) {
				retry = liftRetry
			} else if err != nil {
				slog.Warn("cannot take Resistance away after a fall", "player", s.Conn.Name, "error", err)
			}
			cushion.lifted(time.Now(), retry)
			t.liftWhenDue(s, own)
			t.sendNext(s, own)
		})
	})
	return true
}

// keepCushion remembers a cushion over a logout, which would otherwise keep its Resistance and forget the player's own.
func (t *travel) keepCushion(s *session.Session, at time.Time) {
	if c := session.State[traveller](s).cushion; c.leave(at) {
		t.mu.Lock()
		defer t.mu.Unlock()
		maps.DeleteFunc(t.cushions, func(_ uuid.UUID, c *cushion) bool { return at.Sub(c.leftAt) > cushionMemory })
		t.cushions[s.Conn.UUID] = c
	}
}

func (t *travel) resumeCushion(s *session.Session, at time.Time) {
	t.mu.Lock()
	c := t.cushions[s.Conn.UUID]
	delete(t.cushions, s.Conn.UUID)
	t.mu.Unlock()
	own := session.State[traveller](s)
	if c == nil {
		own.cushion = cmp.Or(own.cushion, new(cushion))
		return
	}
	c.rejoin(at)
	own.cushion = c
	t.liftWhenDue(s, own)
}
