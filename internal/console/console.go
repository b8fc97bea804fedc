// Package console builds the commands that the sidecar sends to the server, and reads their replies.
package console

import (
	"context"
	"sync/atomic"
	"time"

	"tasidecar/scoreboard"
)

// replyTimeout is how long the server has to answer one command.
const replyTimeout = 5 * time.Second

// Console is one server's console. It is safe for many goroutines.
type Console struct {
	client   scoreboard.Console
	scores   *scoreboard.Board
	answered atomic.Bool
}

// New returns the console behind client, which is an *rcon.Client. It sends nothing yet.
func New(client scoreboard.Console) *Console {
	c := &Console{client: client}
	c.scores = scoreboard.New(c)
	return c
}

// Connected reports whether the latest command was answered.
func (c *Console) Connected() bool { return c.answered.Load() }

// Execute sends a command at most once, and returns the reply. Errors are those of package rcon.
func (c *Console) Execute(ctx context.Context, command string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	reply, err := c.client.Execute(ctx, command)
	c.answered.Store(err == nil)
	return reply, err
}
