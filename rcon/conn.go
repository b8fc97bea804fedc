package rcon

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"

	gorcon "github.com/gorcon/rcon"
)

const (
	// The server cuts a reply every 4096 UTF-16 units, each of up to 3 bytes.
	packetUnits   = 4096
	maxPacketSize = packetUnits*3 + gorcon.MinPacketSize
	maxReplySize  = 1 << 20

	// The server answers a request of a type that it does not know, and runs
	// nothing. That answer marks the end of a reply in several packets.
	endMarkType = 100
	endMarkID   = 1

	// hangUpWait is how long an idle connection is watched for a hang-up.
	hangUpWait = time.Millisecond
)

var errNotRCON = errors.New("the answer is not RCON: check that the address has rcon.port from server.properties")

// conn is a connection that has logged in.
type conn struct {
	socket   *socket
	console  *gorcon.Conn
	lastUsed time.Time
}

func dial(ctx context.Context, address, password string) (*conn, error) {
	tcp, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	c := &conn{socket: &socket{Conn: tcp}}
	err = c.until(ctx, func() (err error) {
		// With a deadline of its own, gorcon panics if the socket closes in mid-command.
		c.console, err = gorcon.Open(c.socket, password, gorcon.SetDeadline(0))
		return err
	})
	if err == nil {
		return c, nil
	}
	tcp.Close()
	if errors.Is(err, gorcon.ErrAuthFailed) {
		return nil, ErrPassword
	}
	return nil, fmt.Errorf("logging in to %s: %w", address, err)
}

// execute also reports whether any byte of the command left this process.
func (c *conn) execute(ctx context.Context, command string) (reply string, sent bool, err error) {
	c.socket.wrote = false
	err = c.until(ctx, func() (err error) {
		reply, err = c.console.Execute(command)
		if err == nil && len(reply) >= packetUnits {
			reply, err = c.readRest(reply)
		}
		return err
	})
	return reply, c.socket.wrote, err
}

// readRest gathers what follows a first packet that may not be the last. The
// server has read the command by now, so the end mark is not pipelined.
func (c *conn) readRest(first string) (string, error) {
	if _, err := gorcon.NewPacket(endMarkType, endMarkID, "").WriteTo(c.socket); err != nil {
		return "", err
	}
	var reply strings.Builder
	reply.WriteString(first)
	for reply.Len() <= maxReplySize {
		var packet gorcon.Packet
		if _, err := packet.ReadFrom(c.socket); err != nil {
			return "", err
		}
		if packet.ID == endMarkID {
			return reply.String(), nil
		}
		reply.WriteString(packet.Body())
	}
	return "", errors.New("the reply is longer than 1 MiB")
}

// until runs exchange, and interrupts it when ctx ends.
func (c *conn) until(ctx context.Context, exchange func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := c.socket.SetDeadline(time.Time{}); err != nil {
		return err
	}
	interrupted := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(interrupted)
		_ = c.socket.SetDeadline(time.Unix(1, 0)) // fails only if closed, which interrupts too
	})
	err := exchange()
	c.lastUsed = time.Now()
	if !stop() {
		<-interrupted
		if err != nil {
			return ctx.Err()
		}
	}
	return err
}

// usable reports whether the server has neither hung up nor sent anything
// since the last reply. Without this look, the first command after a restart
// of the server would be lost as one that may have run.
func (c *conn) usable() bool {
	if time.Since(c.lastUsed) < hangUpWait {
		return true
	}
	if err := c.socket.SetReadDeadline(time.Now().Add(hangUpWait)); err != nil {
		return false
	}
	_, err := c.socket.Conn.Read(make([]byte, 1))
	return errors.Is(err, os.ErrDeadlineExceeded)
}

// socket hands gorcon only whole packets of a possible size: gorcon allocates
// whatever a size field claims, and at login assumes that one read is enough.
type socket struct {
	net.Conn
	packet bytes.Buffer // the unread part of the current packet
	wrote  bool
}

func (s *socket) Write(p []byte) (int, error) {
	n, err := s.Conn.Write(p)
	s.wrote = s.wrote || n > 0
	return n, err
}

func (s *socket) Read(p []byte) (int, error) {
	if s.packet.Len() == 0 {
		if _, err := io.CopyN(&s.packet, s.Conn, 4); err != nil {
			return 0, err
		}
		size := int32(binary.LittleEndian.Uint32(s.packet.Bytes()))
		if size < gorcon.MinPacketSize || size > maxPacketSize {
			return 0, errNotRCON
		}
		if _, err := io.CopyN(&s.packet, s.Conn, int64(size)); err != nil {
			return 0, err
		}
	}
	return s.packet.Read(p)
}
