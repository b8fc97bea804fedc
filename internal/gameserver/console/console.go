// Package console builds the commands that the sidecar sends to the server, and reads their replies.
//
// Some servers take only 20 commands a second, so commands wait their turn (queue.go). Each kind of
// work sends one command at a time from one goroutine, and so gets an equal share.
package console

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"tasidecar/rcon"
	"tasidecar/scoreboard"
)

// replyTimeout is how long the server has to answer a command, from when its turn comes.
const replyTimeout = 5 * time.Second

// ErrRefused is part of every error for a command that the server answered and did not carry out.
// The others are those of package rcon.
var ErrRefused = errors.New("the server refused the command")

// Console is one server's console. It is safe for many goroutines.
type Console struct {
	client   scoreboard.Console
	scores   *scoreboard.Client
	queue    queue
	answered atomic.Bool
	dialect  atomic.Pointer[dialect] // nil until it is known
	// itemSyntax is 0 until it is known. quiet is set once an old server has left a testfor unanswered.
	itemSyntax atomic.Int32
	quiet      atomic.Bool
}

// New returns the console behind client, which is an *rcon.Client. It sends nothing yet.
func New(client scoreboard.Console) *Console {
	c := &Console{client: client}
	c.scores = scoreboard.New(gameCommands{c})
	return c
}

// Connected reports whether the latest command was answered.
func (c *Console) Connected() bool { return c.answered.Load() }

// Ping finds out whether the server answers.
func (c *Console) Ping(ctx context.Context) error {
	_, err := c.send(ctx, ordinary, replyTimeout, "list")
	return err
}

// Execute sends an owner's command as it is written, at most once. Only the game's own errors can be
// told from a success: they come with ErrRefused.
func (c *Console) Execute(ctx context.Context, command string) (reply string, err error) {
	reply, err = c.send(ctx, ordinary, replyTimeout, command)
	if err == nil && noPlayer.MatchString(reply) {
		err = fmt.Errorf("%w: %w", ErrNoPlayer, refusal(reply))
	} else if err == nil && gameError.MatchString(reply) {
		err = refusal(reply)
	}
	return reply, err
}

// ErrNoPlayer is also part of Execute's error if the server did not find whom the command was for.
var ErrNoPlayer = errors.New("the player is not on the server")

const notFound = `No (player|entity) was found|That player cannot be found|Player '\S+' cannot be found`

var (
	gameError = regexp.MustCompile(`<--\[HERE\]|^(Unknown command|Usage: |` + notFound + `)`)
	// Before 1.13 a name that is nobody's is tried as a UUID. The last two are Bukkit's and EssentialsX's words.
	noPlayer = regexp.MustCompile(`^(` + notFound + `|That entity cannot be found|Entity '\S+' cannot be found|The entity UUID provided is in an invalid format|Can't find player |Error: Player not found)`)
)

// SaveWorld has the server write its worlds to disk. It waits as long as ctx allows, up to a minute.
func (c *Console) SaveWorld(ctx context.Context) error {
	d, err := c.currentDialect(ctx, ordinary)
	if err != nil {
		return err
	}
	reply, err := c.send(ctx, ordinary, time.Minute, d.prefix+"save-all flush")
	if err == nil && (gameError.MatchString(reply) || strings.Contains(reply, "Unable to save") || strings.Contains(reply, "Saving failed")) {
		return refusal(reply)
	}
	return err
}

var colourCode = regexp.MustCompile(`§.`)

func (c *Console) send(ctx context.Context, p priority, timeout time.Duration, command string) (string, error) {
	if err := c.takeTurn(ctx, p); err != nil {
		return "", err
	}
	defer c.queue.leave()
	return c.exchange(ctx, timeout, command)
}

func (c *Console) takeTurn(ctx context.Context, p priority) error {
	if err := c.queue.enter(ctx, p); err != nil {
		return noReply{fmt.Errorf("%w: %w", rcon.ErrNotSent, err)}
	}
	return nil
}

// exchange needs a turn.
func (c *Console) exchange(ctx context.Context, timeout time.Duration, command string) (string, error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	reply, err := c.client.Execute(limited, command)
	if err == nil {
		c.answered.Store(true)
		return strings.TrimSpace(colourCode.ReplaceAllString(reply, "")), nil
	}
	if ctx.Err() == nil && !errors.Is(err, rcon.ErrCommand) {
		c.answered.Store(false)
		c.dialect.Store(nil) // it may be another server that comes back
		c.itemSyntax.Store(0)
		c.quiet.Store(false)
	}
	return "", noReply{err}
}

type noReply struct{ error }

func (n noReply) Unwrap() error { return n.error }

// Unanswered tells an error of RCON itself from one that comes of the server's reply.
func Unanswered(err error) bool { return errors.As(err, new(noReply)) }

func refusal(reply string) error { return fmt.Errorf("%w: it said %.200q", ErrRefused, reply) }
