package console

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"sync"
	"time"
	"unicode/utf16"
)

const (
	typeReply      = 0
	typeCommand    = 2
	typeLoginReply = 2
	typeLogin      = 3
	refusedID      = -1

	readSize    = 1460
	packetUnits = 4096
)

// port is one spell of listening.
type port struct {
	listener net.Listener
	stop     context.CancelFunc
	workers  sync.WaitGroup
}

func (s *Server) serve(listener net.Listener) *port {
	ctx, stop := context.WithCancel(context.Background())
	p := &port{listener: listener, stop: stop}
	p.workers.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			p.workers.Go(func() {
				defer conn.Close()
				defer context.AfterFunc(ctx, func() { conn.Close() })()
				s.converse(ctx, conn)
			})
		}
	})
	return p
}

func (p *port) close() {
	p.listener.Close()
	p.stop()
	p.workers.Wait()
}

// converse hangs up unless each read holds exactly one packet, as the game does.
func (s *Server) converse(ctx context.Context, conn net.Conn) {
	buffer := make([]byte, readSize)
	loggedIn := false
	for {
		n, err := conn.Read(buffer)
		if err != nil || n < 14 || int(binary.LittleEndian.Uint32(buffer)) != n-4 {
			return
		}
		id := int32(binary.LittleEndian.Uint32(buffer[4:]))
		kind := binary.LittleEndian.Uint32(buffer[8:])
		body, _, _ := bytes.Cut(buffer[12:n], []byte{0})

		switch {
		case kind == typeLogin:
			if loggedIn = s.logIn(string(body)); !loggedIn {
				id = refusedID
			}
			err = writePacket(conn, id, typeLoginReply, "")
		case kind != typeCommand:
			err = writeReply(conn, id, fmt.Sprintf("Unknown request %x", kind))
		case !loggedIn:
			err = writePacket(conn, refusedID, typeLoginReply, "")
		default:
			reply, answered := s.command(ctx, string(body))
			if !answered {
				return
			}
			err = writeReply(conn, id, reply)
		}
		if err != nil {
			return
		}
	}
}

func (s *Server) logIn(password string) bool {
	defer s.lock()()
	if password == "" || password != s.password {
		return false
	}
	s.logins++
	return true
}

// command runs one command from RCON, under the faults that are set.
func (s *Server) command(ctx context.Context, command string) (reply string, answered bool) {
	if wait := s.wait(); wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return "", false
		}
	}
	drop, blank := s.admit(command)
	if reply = s.Run(command); blank {
		reply = ""
	}
	return reply, !drop
}

// wait is the delay, and then the time until the next tick that takes a command.
func (s *Server) wait() time.Duration {
	defer s.lock()()
	if s.pace == 0 {
		return s.delay
	}
	return time.Until(time.Now().Add(s.delay).Truncate(s.pace).Add(s.pace))
}

func (s *Server) admit(command string) (drop, blank bool) {
	defer s.lock()()
	s.log = append(s.log, command)
	drop, blank = s.drop > 0, s.blank > 0
	s.drop, s.blank = max(0, s.drop-1), max(0, s.blank-1)
	return drop, blank
}

// writeReply cuts text into packets, and marks none of them as the last.
func writeReply(conn net.Conn, id int32, text string) error {
	units := utf16.Encode([]rune(text))
	for {
		n := min(len(units), packetUnits)
		err := writePacket(conn, id, typeReply, string(utf16.Decode(units[:n])))
		if units = units[n:]; err != nil || len(units) == 0 {
			return err
		}
	}
}

func writePacket(conn net.Conn, id, kind int32, body string) error {
	var packet []byte
	for _, field := range []int32{int32(len(body) + 10), id, kind} {
		packet = binary.LittleEndian.AppendUint32(packet, uint32(field))
	}
	_, err := conn.Write(append(append(packet, body...), 0, 0))
	return err
}
