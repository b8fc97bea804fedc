// Package rcon keeps one dependable connection to a Minecraft server's remote
// console.
//
//	client := rcon.New("127.0.0.1:25575", password)
//	defer client.Close()
//	reply, err := client.Execute(ctx, "give Alice diamond")
//	if errors.Is(err, rcon.ErrNotSent) {
//		// The command did not run, so it is safe to send it again.
//	}
//
// The package never repeats a command and never waits between attempts: both
// are for the caller to decide. It does not judge replies either, since the
// protocol has no flag that tells success from failure.
package rcon

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	gorcon "github.com/gorcon/rcon"
)

var (
	// ErrNotSent is part of every error after which the command has certainly
	// not run. After any other error it may have run, or may still run.
	ErrNotSent = errors.New("RCON command not sent")

	// ErrPassword says that the server refused the password. It comes with
	// ErrNotSent.
	ErrPassword = errors.New("the server refused the RCON password: it must equal rcon.password in server.properties")

	// ErrCommand says that a command can never be sent, so trying again is
	// useless. It comes with ErrNotSent.
	ErrCommand = errors.New("a command must be one line of 1 to 1000 bytes")
)

const defaultTimeout = 5 * time.Second

// Client runs commands on one server, one at a time. It is safe for use by
// many goroutines.
type Client struct {
	address, password string

	open  context.Context // ends with Close
	close context.CancelFunc

	// turn is a lock that a context can give up on. It guards conn, and is
	// held across I/O because the server hangs up on pipelined commands.
	turn chan struct{}
	conn *conn
}

// New returns a client for the console at address ("host:port"). It connects
// on first use, and again whenever the connection has been lost.
func New(address, password string) *Client {
	c := &Client{address: address, password: password, turn: make(chan struct{}, 1)}
	c.open, c.close = context.WithCancel(context.Background())
	return c
}

// Execute sends command at most once and returns the server's whole reply, of
// up to 1 MiB. If ctx has no deadline, the server gets 5 seconds from when the
// command's turn comes. Errors quote neither the command nor the password.
func (c *Client) Execute(ctx context.Context, command string) (string, error) {
	if command == "" || len(command) > gorcon.MaxCommandLen || strings.ContainsAny(command, "\x00\r\n") {
		return "", notSent(ErrCommand)
	}
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return "", notSent(ctx.Err())
	}
	if c.open.Err() != nil {
		return "", notSent(net.ErrClosed)
	}

	ctx, cancel := withDeadline(ctx)
	defer cancel()
	defer context.AfterFunc(c.open, cancel)()

	if err := c.connect(ctx); err != nil {
		return "", notSent(err)
	}
	reply, sent, err := c.conn.execute(ctx, command)
	if err == nil {
		return reply, nil
	}
	// A late reply would be taken for the next command's.
	c.disconnect()
	if !sent {
		return "", notSent(err)
	}
	return "", fmt.Errorf("no RCON reply from %s, though the command may have run: %w", c.address, err)
}

// Close ends the connection and any command in progress. Later commands fail
// with [net.ErrClosed].
func (c *Client) Close() error {
	c.close()
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	c.disconnect()
	return nil
}

func (c *Client) connect(ctx context.Context) (err error) {
	if c.conn != nil && !c.conn.usable() {
		c.disconnect()
	}
	if c.conn == nil {
		c.conn, err = dial(ctx, c.address, c.password)
	}
	return err
}

func (c *Client) disconnect() {
	if c.conn != nil {
		c.conn.socket.Close()
		c.conn = nil
	}
}

func withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, defaultTimeout)
}

func notSent(cause error) error {
	return fmt.Errorf("%w: %w", ErrNotSent, cause)
}
