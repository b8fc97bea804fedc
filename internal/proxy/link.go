package proxy

import (
	"bufio"
	"net"
	"time"

	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/minecraft/cfb8"
	"tasidecar/internal/minecraft/protocol"
)

// loginBuffer holds the longest PROXY protocol text header, and most login packets.
const loginBuffer = 512

// link is one socket with its ciphers. It may have one reader and one writer at a time.
type link struct {
	socket *net.TCPConn
	// buffered serves the login. The relay takes what is left in it, and drops it.
	buffered    *bufio.Reader
	encrypt     *cfb8.Encrypter
	decrypt     *cfb8.Decrypter
	deadlineSet time.Time
}

func newLink(socket *net.TCPConn) *link {
	return &link{socket: socket, buffered: bufio.NewReaderSize(socket, loginBuffer)}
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
	_, err := l.socket.Write(data)
	return err
}

// decrypted decrypts in place what was read from the socket.
func (l *link) decrypted(data []byte) []byte {
	if l.decrypt != nil {
		l.decrypt.XORKeyStream(data, data)
	}
	return data
}

// takeBuffered returns what the login has read ahead, and drops the buffer.
func (l *link) takeBuffered() []byte {
	ahead, _ := l.buffered.Peek(l.buffered.Buffered())
	l.buffered = nil
	return l.decrypted(ahead)
}

// interruptReads makes a waiting read, and all later ones, fail.
func (l *link) interruptReads() { _ = l.socket.SetReadDeadline(time.Unix(1, 0)) }

// endWrites tells the peer that nothing follows what was written.
func (l *link) endWrites() { _ = l.socket.CloseWrite() }
