package proxy

import (
	"context"
	"io"
	"slices"
	"time"

	"tasidecar/internal/minecraft/protocol"
)

const (
	// legacyWait is how long the first bytes of an old ping may wait for more.
	legacyWait = 250 * time.Millisecond
	// maxStatusPacket is far above a request or a ping, of 1 and 9 bytes.
	maxStatusPacket = 64
)

// relayStatus passes on a request for the server list's entry and the ping
// after it. The server is not troubled until the client has asked something.
func (l *login) relayStatus() error {
	request, err := l.client.readPacket(maxStatusPacket)
	if err != nil {
		return err
	}
	if err := l.dial(); err != nil {
		return err
	}
	if err := l.backend.writePackets(l.handshake.Append(nil), request); err != nil {
		return err
	}
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		l.relayAnswers()
	}()
	// A status has no more than these two packets, so nothing else is let through.
	ping, err := l.client.readPacket(maxStatusPacket)
	if err == nil {
		err = l.backend.writePackets(ping)
	}
	if err != nil {
		l.backend.endWrites()
	}
	defer context.AfterFunc(l.ticket.login, l.hangUp)()
	_, _ = io.Copy(io.Discard, l.client.buffered) // until the client leaves
	defer time.AfterFunc(lingerTime, l.hangUp).Stop()
	<-answered
	return nil
}

func (l *login) relayAnswers() {
	defer context.AfterFunc(l.ticket.login, l.hangUp)()
	_, _ = io.Copy(l.client.socket, l.backend.buffered) // however it ends, the ping is over
	l.client.endWrites()
	time.AfterFunc(lingerTime, l.hangUp)
}

// readLegacyPing returns the unframed ping of a client before 1.7, or nil if
// the connection does not begin with one. Server monitors still send these.
func (l *login) readLegacyPing() []byte {
	const ping, withVersion, withHost = 0xFE, 0x01, 0xFA
	in := l.client.buffered
	if first, err := in.Peek(1); err != nil || first[0] != ping {
		return nil
	}
	// A handshake of 254 bytes begins in the same way.
	_ = l.client.socket.SetReadDeadline(time.Now().Add(legacyWait))
	start, _ := in.Peek(3)
	_ = l.client.socket.SetReadDeadline(time.Time{})
	if l.ticket.login.Err() != nil {
		l.client.interruptReads() // the line above may have undone this
	}
	switch {
	case len(start) > 1 && start[1] != withVersion, len(start) > 2 && start[2] != withHost:
		return nil
	case len(start) < 3:
		return slices.Clone(start)
	}
	// The channel's name has a fixed length; after it comes the length of the rest.
	const headSize = 3 + 2 + 2*len("MC|PingHost") + 2
	head, err := in.Peek(headSize)
	if err != nil {
		return nil
	}
	tail := protocol.NewReader(head[headSize-2:])
	whole := make([]byte, headSize+min(int(uint16(tail.Int16())), maxHandshake))
	n, _ := io.ReadFull(in, whole) // the server judges one that is cut short
	return whole[:n]
}

// relayLegacyPing sends the server the ping and nothing after it. Later bytes
// could turn its beginning into a handshake, and so a login that nobody checked.
func (l *login) relayLegacyPing(ping []byte) error {
	if err := l.dial(); err != nil {
		return err
	}
	if err := l.backend.write(time.Now(), ping); err != nil {
		return err
	}
	l.relayAnswers()
	l.linger()
	return nil
}
