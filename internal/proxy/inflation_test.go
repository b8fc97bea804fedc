package proxy

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"tasidecar/internal/minecraft/protocol"
)

// padded is a command of some 300 bytes that inflates to 250 KiB.
func padded(v *protocol.Version) (frame []byte) {
	return protocol.AppendFrame(nil, append(packet(v, protocol.Command, "\x03/ta"), make([]byte, 250<<10)...), 256)
}

func TestAFloodOfPaddedPacketsIsRelayedUnread(t *testing.T) {
	t.Parallel()
	const count = 99 // the spy can note them all
	v := version(protocol.V1_8)
	client, server, player := newRig(t, Options{}).play(v, 256)
	flood, began := bytes.Repeat(padded(v), count), time.Now()
	client.raw(flood)
	server.expectRaw(flood)
	if read, most := len(player.seen), 9+int(time.Since(began).Seconds()/3); read == 0 || read > most {
		t.Errorf("%d of %d were inflated, want 1 to %d", read, count, most)
	}
	if err := await(t, player.faults); !errors.Is(err, errInflation) {
		t.Errorf("the fault is %v", err)
	}

	client.send(packet(v, protocol.Command, "drop"))
	pass(client, server, other(1))
}

func BenchmarkPaddedPackets(b *testing.B) {
	v := version(protocol.V1_8)
	c := newConn(&login{server: &Server{}, handshake: handshake(v.Protocol, "")})
	c.threshold, c.toServer.state = 256, &c.play
	frame := padded(v)
	b.SetBytes(int64(len(frame)))
	for b.Loop() {
		c.toServer.receive(time.Now(), frame)
		out, _ := c.toServer.take()
		out.release()
	}
}
