package sim

import "tasidecar/internal/sim/model"

// StepBy runs one tick at once, which moves the player along x and y from
// wherever the latest teleport has left them.
func (c *Client) StepBy(x, y float64, ground bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	state := model.State{Pos: c.state.Pos, Yaw: c.state.Yaw, Ground: ground}
	state.Pos.X += x
	state.Pos.Y += y
	return c.tick(state)
}
