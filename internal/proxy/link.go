package proxy

import (
	"bufio"
	"crypto/cipher"
	"io"
	"net"
	"time"

	"tasidecar/internal/auth"
	"tasidecar/internal/protocol"
)

const (
	// loginBuffer holds the longest PROXY protocol text header, and most login packets.
	loginBuffer = 512
	// writeTime is how long a peer may take no data at all. It is above any
	// server's own timeout, and only frees what the server has given up on.
	writeTime = 90 * time.Second
)

// link is one socket with its ciphers. It may have one reader and one writer at a time.
type link struct {
	socket *net.TCPConn
	writer io.Writer
	// buffered serves the login. The relay takes what is left in it, and drops it.
	buffered         *bufio.Reader
	encrypt, decrypt cipher.Stream
	deadlineSet      time.Time
}

func newLink(socket *net.TCPConn) *link {
	return &link{socket: socket, writer: newSocketWriter(socket), buffered: bufio.NewReaderSize(socket, loginBuffer)}
}

func (l *link) startEncryption(secret auth.Secret) { l.encrypt, l.decrypt = secret.Streams() }

// readPacket reads from a login that is neither encrypted nor compressed yet.
func (l *link) readPacket(limit int) ([]byte, error) {
	return protocol.ReadPayload(l.buffered, protocol.NoCompression, limit)
}

// writePackets writes to a login that is not compressed yet.
func (l *link) writePackets(payloads ...[]byte) error {
	var frames []byte
	for _, payload := range payloads {
		frames = protocol.AppendFrame(frames, payload, protocol.NoCompression)
	}
	return l.write(time.Now(), frames)
}

// write sends data, which it may overwrite.
func (l *link) write(now time.Time, data []byte) error {
	if l.encrypt != nil {
		l.encrypt.XORKeyStream(data, data)
	}
	// Moving the deadline on every write would cost a timer update each time.
	if now.Sub(l.deadlineSet) > writeTime/10 {
		l.deadlineSet = now
		_ = l.socket.SetWriteDeadline(now.Add(writeTime)) // on a closed socket the write fails too
	}
	_, err := l.writer.Write(data)
	return err
}

// receive hands over all that arrives, decrypted, until the peer stops sending
// or the socket closes. The data is valid only during the call.
func (l *link) receive(readSize int, consume func(data []byte)) {
	deliver := consume
	if l.decrypt != nil {
		deliver = func(data []byte) {
			l.decrypt.XORKeyStream(data, data)
			consume(data)
		}
	}
	if early, _ := l.buffered.Peek(l.buffered.Buffered()); len(early) > 0 {
		deliver(early)
	}
	l.buffered = nil
	readUntilEnd(l.socket, readSize, deliver)
}

// interruptReads makes a waiting read, and all later ones, fail.
func (l *link) interruptReads() { _ = l.socket.SetReadDeadline(time.Unix(1, 0)) }

// endWrites tells the peer that nothing follows what was written.
func (l *link) endWrites() { _ = l.socket.CloseWrite() }
