package scenetest

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"tasidecar/internal/minecraft/protocol"
)

// Tap listens on loopback, and relays one unencrypted connection to address. It
// shows each payload that follows the login before passing it on. Either function may be nil.
func Tap(t testing.TB, address string, fromClient, fromServer func(payload []byte)) (listening string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	t.Cleanup(func() {
		listener.Close()
		running.Wait()
	})
	running.Go(func() {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		server, err := net.Dial("tcp", address)
		if err != nil {
			client.Close()
			return
		}
		c := &tapped{}
		c.threshold.Store(protocol.NoCompression)
		running.Go(func() { c.relay(client, server, false, fromClient) })
		running.Go(func() { c.relay(server, client, true, fromServer) })
		<-t.Context().Done()
		client.Close()
		server.Close()
	})
	return listener.Addr().String()
}

type tapped struct {
	threshold atomic.Int32
	loggedIn  atomic.Bool
}

func (c *tapped) relay(from, to net.Conn, isServer bool, show func([]byte)) {
	defer to.Close()
	for in := bufio.NewReader(from); ; {
		_, _ = in.Peek(1) // the threshold may change while this waits
		var frame bytes.Buffer
		payload, err := protocol.ReadPayload(io.TeeReader(in, &frame), int(c.threshold.Load()), protocol.MaxInflated)
		if err != nil {
			return
		}
		switch id, body := protocol.SplitPayload(payload); {
		case c.loggedIn.Load() && show != nil:
			show(payload)
		case c.loggedIn.Load() || !isServer:
		case id == protocol.SetCompressionID:
			r := protocol.NewReader(body)
			c.threshold.Store(r.VarInt())
		case id == protocol.LoginSuccessID:
			c.loggedIn.Store(true)
		}
		if _, err := frame.WriteTo(to); err != nil {
			return
		}
	}
}
