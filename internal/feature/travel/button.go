package travel

import (
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

const (
	// clickReach is more than the game's, in blocks. A client can name any block.
	clickReach = 8
	// clickRest passes over the clicks of a mouse button that is held down.
	clickRest = time.Second
)

// watchClicks joins the course of a button. The server gets the click as ever.
func (t *travel) watchClicks(s *session.Session, at time.Time, kind protocol.Kind, body []byte) (drop bool) {
	if kind != protocol.UseBlock || !s.Current() {
		return false
	}
	own := session.State[traveller](s)
	use, ok := s.Conn.Version.ReadUse(kind, body)
	world, pos, known := s.Timer().Position()
	if !ok || !use.OnBlock || !known || s.Timer().WorldInDoubt() || at.Sub(own.clickedAt) < clickRest {
		return false
	}
	block := timing.Vec{X: float64(use.Block[0]) + 0.5, Y: float64(use.Block[1]), Z: float64(use.Block[2]) + 0.5}
	if c, _ := s.Settings().Catalog.WithButton(world, use.Block); c != nil && block.Distance(pos) <= clickReach {
		own.clickedAt = at
		t.joinCourse(s, at, c)
	}
	return false
}
