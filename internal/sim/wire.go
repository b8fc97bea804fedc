package sim

import (
	"bufio"
	"net"

	"tasidecar/internal/minecraft/protocol"
)

// wire is one end of a connection. Its threshold changes only during login;
// after that, any number of goroutines may write.
type wire struct {
	conn      net.Conn
	reader    *bufio.Reader
	threshold int
}

func newWire(conn net.Conn) *wire {
	return &wire{conn: conn, reader: bufio.NewReader(conn), threshold: protocol.NoCompression}
}

func (w *wire) read() ([]byte, error) {
	return protocol.ReadPayload(w.reader, w.threshold, protocol.MaxInflated)
}

// write sends the payloads together.
func (w *wire) write(payloads ...[]byte) error {
	var frames []byte
	for _, payload := range payloads {
		frames = protocol.AppendFrame(frames, payload, w.threshold)
	}
	_, err := w.conn.Write(frames)
	return err
}
