// Package scoreboard writes and reads a Minecraft server's scores through its
// console, on every version from 1.8.
//
//	board := scoreboard.New(rcon.New("127.0.0.1:25575", password))
//	best := scoreboard.For(scoreboard.Short("dash")).Best
//	err := board.Set(ctx, "Alice", best, 62350) // milliseconds
//
// Every operation is harmless to repeat, so after an error the caller may try
// again. The package does not do so itself, and does not remember scores: a
// server that crashes forgets the latest ones, and the caller must notice.
//
// An objective's name has 1 to 16 characters from A-Z a-z 0-9 _ . + - and a
// holder's must pass [ValidHolder]. No other name ever reaches the server.
package scoreboard

import (
	"context"
	"fmt"
	"strconv"
	"sync/atomic"
)

// Console runs a command on the server and returns its reply, as *rcon.Client does.
type Console interface {
	Execute(ctx context.Context, command string) (string, error)
}

// Client is one server's main scoreboard. It is safe for use by many goroutines
// if its console is.
type Client struct {
	console Console

	// What the latest replies showed. The server may be replaced at any time.
	old    atomic.Bool  // it has the commands of 1.8 to 1.12
	blanks atomic.Int32 // changes in a row that it made with an empty reply
}

// An old server with the game rule sendCommandFeedback off answers only
// failures. After this many empty replies to changes that were checked, it is
// taken for one, since checking every change would halve the rate.
const silentAfter = 3

// New returns the scoreboard behind console. It sends nothing yet.
func New(console Console) *Client {
	return &Client{console: console}
}

// Set gives holder a score, and creates the objective (as "dummy") if the
// server lacks it. It usually takes one command.
func (c *Client) Set(ctx context.Context, holder, objective string, value int32) error {
	if err := checkNames(holder, objective); err != nil {
		return err
	}
	number := strconv.Itoa(int(value))
	set := "players set " + holder + " " + objective + " " + number
	answer, err := c.run(ctx, set)
	if err == nil && answer.lacksObjective() {
		// Whether this worked, or someone else was first, shows in the next reply.
		if _, err = c.run(ctx, "objectives add "+objective+" dummy"); err == nil {
			answer, err = c.run(ctx, set)
		}
	}
	if err != nil {
		return err
	}
	return c.confirm(answer, answer.confirmsSet(number), set, func() (bool, error) {
		got, ok, err := c.Get(ctx, holder, objective)
		return ok && got == value, err
	})
}

// Reset takes away holder's score. It is no error if there was none.
func (c *Client) Reset(ctx context.Context, holder, objective string) error {
	if err := checkNames(holder, objective); err != nil {
		return err
	}
	reset := "players reset " + holder + " " + objective
	answer, err := c.run(ctx, reset)
	if err != nil || answer.lacksObjective() {
		return err
	}
	return c.confirm(answer, answer.confirmsReset(), reset, func() (bool, error) {
		_, ok, err := c.Get(ctx, holder, objective)
		return !ok, err
	})
}

// RemoveObjective removes an objective with all its scores. It is no error if
// there was none.
func (c *Client) RemoveObjective(ctx context.Context, objective string) error {
	if err := checkObjective(objective); err != nil {
		return err
	}
	remove := "objectives remove " + objective
	answer, err := c.run(ctx, remove)
	if err != nil || answer.lacksObjective() {
		return err
	}
	return c.confirm(answer, answer.confirmsRemoval(), remove, func() (bool, error) {
		again, err := c.run(ctx, remove)
		return again.lacksObjective() || again.confirmsRemoval(), err
	})
}

// Get reads holder's score. ok is false if it is not set, or if the objective
// does not exist.
func (c *Client) Get(ctx context.Context, holder, objective string) (value int32, ok bool, err error) {
	if err := checkNames(holder, objective); err != nil {
		return 0, false, err
	}
	var command string
	var answer reply
	old := c.old.Load()
	for range 2 { // the dialect that worked last, then the other
		command = "players get " + holder + " " + objective
		if old {
			// "players test" would be shorter, but it can be silent.
			command = "players list " + holder
		}
		if answer, err = c.run(ctx, command); err != nil {
			return 0, false, err
		}
		read := answer.score
		if old {
			read = answer.listedScore
		}
		if value, ok, understood := read(holder, objective); understood {
			c.old.Store(old)
			return value, ok, nil
		}
		old = !old
	}
	return 0, false, unexpected(command, answer)
}

// confirm decides whether a change was made. A reply that does not say so
// proves nothing either way: its wording may be new, or another RCON client may
// have blanked or mixed it. Then check looks at the scoreboard itself.
func (c *Client) confirm(answer reply, confirmed bool, command string, check func() (bool, error)) error {
	if answer == "" && c.old.Load() && c.blanks.Load() >= silentAfter {
		return nil
	}
	if !confirmed {
		made, err := check()
		if err != nil {
			return err
		}
		if !made {
			return unexpected(command, answer)
		}
	}
	if answer == "" {
		c.blanks.Add(1)
	} else {
		c.blanks.Store(0)
	}
	return nil
}

func (c *Client) run(ctx context.Context, command string) (reply, error) {
	text, err := c.console.Execute(ctx, "scoreboard "+command)
	return cleanReply(text), err
}

func unexpected(command string, answer reply) error {
	if answer.lacksCommand() {
		return fmt.Errorf("the server has no /scoreboard command (Folia has none); it said %.200q", answer)
	}
	return fmt.Errorf("the server answered %q with %.200q", "scoreboard "+command, answer)
}

func checkNames(holder, objective string) error {
	if !ValidHolder(holder) {
		return fmt.Errorf("%.60q cannot hold a score: the server would not read it as one name", holder)
	}
	return checkObjective(objective)
}

func checkObjective(name string) error {
	if len(name) > maxObjectiveLength || !objectiveCharacters.MatchString(name) {
		return fmt.Errorf("%.60q cannot name an objective: use 1 to 16 characters from A-Z a-z 0-9 _ . + -", name)
	}
	return nil
}
