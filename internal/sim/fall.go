package sim

import (
	"math"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim/console"
)

// safeFall is how many blocks a player can fall unhurt.
const safeFall = 3

// body is the server's view of a player's height. As in the game, a teleport keeps the distance fallen.
type body struct {
	pos      protocol.Position
	awaiting bool // the answer to a teleport; moves are ignored until then
	fallen   float64
	damage   float64
}

// move needs p.mu.
func (p *Player) move(kind protocol.Kind, m protocol.Move) {
	b := &p.body
	if kind == protocol.MoveRot || kind == protocol.MoveStatus {
		m.Pos = b.pos
	}
	if b.awaiting {
		b.awaiting = p.Version.Protocol != protocol.V1_8 || kind != protocol.MovePosRot || m.Pos != b.pos
		return
	}
	switch drop := b.pos.Y - m.Pos.Y; {
	case m.Ground:
		share := 1.0
		if held := p.resistance(); len(held) > 0 {
			share = max(0, 1-float64(held[0].Amplifier+1)/5)
		}
		b.damage, b.fallen = b.damage+max(0, math.Ceil(b.fallen-safeFall))*share, 0
	case drop >= 0:
		b.fallen += drop
	case p.dialect != console.Old:
		b.fallen = 0
	}
	b.pos = m.Pos
}

// Damage is the health that falls have cost the player, who has 20 and here outlives losing it.
func (p *Player) Damage() float64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.body.damage
}

// Height is where the server has the player's feet.
func (p *Player) Height() float64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.body.pos.Y
}
