package rcon_test

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"tasidecar/rcon"
)

// Packets written out from the protocol's layout, so that they share no code
// with the client or the stand-in: size, id, type, body, two zeros.
const (
	login      = "\x10\x00\x00\x00" + "\x00\x00\x00\x00" + "\x03\x00\x00\x00" + "secret\x00\x00"
	loginReply = "\x0a\x00\x00\x00" + "\x00\x00\x00\x00" + "\x02\x00\x00\x00" + "\x00\x00"
	list       = "\x0e\x00\x00\x00" + "\x00\x00\x00\x00" + "\x02\x00\x00\x00" + "list\x00\x00"
	listReply  = "\x0f\x00\x00\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00" + "Alice\x00\x00"
)

// scripted expects and sends the lines of script in turn, a byte at a time,
// and then stays silent.
func scripted(t *testing.T, script ...string) *rcon.Client {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	client := rcon.New(listener.Addr().String(), "secret")
	done := make(chan struct{})
	t.Cleanup(func() { client.Close(); listener.Close(); <-done })
	go func() {
		defer close(done)
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		for i := 0; i < len(script); i += 2 {
			got := make([]byte, 1460)
			if n, _ := conn.Read(got); string(got[:n]) != script[i] {
				t.Errorf("the client sent %q, want %q", got[:n], script[i])
			}
			for _, b := range []byte(script[i+1]) {
				_, _ = conn.Write([]byte{b})
			}
		}
		_, _ = io.Copy(io.Discard, conn)
	}()
	return client
}

func TestBytesOnTheWire(t *testing.T) {
	client := scripted(t, login, loginReply, list, listReply)
	if reply, err := client.Execute(t.Context(), "list"); err != nil || reply != "Alice" {
		t.Errorf("got %q, %v", reply, err)
	}
}

func TestAnImpossibleSizeIsRefusedAtOnce(t *testing.T) {
	for _, junk := range []string{"HTTP/1.1 400 Bad Request\r\n", "\xff\xff\xff\x7f", "\xff\xff\xff\xff", "\x0b\x30\x00\x00", "\x09\x00\x00\x00"} {
		_, err := scripted(t, login, junk).Execute(t.Context(), "list")
		if !errors.Is(err, rcon.ErrNotSent) || !strings.Contains(err.Error(), "is not RCON") {
			t.Errorf("%q at login: %v", junk, err)
		}
		_, err = scripted(t, login, loginReply, list, junk).Execute(t.Context(), "list")
		if !mayHaveRun(err) || !strings.Contains(err.Error(), "is not RCON") {
			t.Errorf("%q as a reply: %v", junk, err)
		}
	}
}

func TestASilentPortTimesOutWithNothingSent(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := scripted(t).Execute(ctx, "list")
	var timeout net.Error
	if !errors.Is(err, rcon.ErrNotSent) || !errors.As(err, &timeout) || !timeout.Timeout() {
		t.Errorf("got %v", err)
	}
}
