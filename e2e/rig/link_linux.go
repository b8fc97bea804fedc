package rig

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/Tnze/go-mc/net/CFB8"

	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
)

// OnlineConfig is OfflineConfig in online mode, with a session server that believes everyone.
func OnlineConfig(t testing.TB, backend, rcon string) string {
	sessions := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(auth.OfflineProfile(r.FormValue("username")))
	}))
	t.Cleanup(sessions.Close)
	return strings.Replace(OfflineConfig(backend, rcon), `mode = "offline"`, fmt.Sprintf("mode = \"online\"\nsession_server = %q", sessions.URL), 1)
}

// Link takes a simulated client to a sidecar in online mode. It answers the key
// exchange, encrypts with code that is not ours, and can hold the download.
type Link struct {
	// Addr is where the client connects.
	Addr string
	// OnDownload, if set before a client connects, is shown the decrypted bytes.
	OnDownload func([]byte)

	held sync.RWMutex
}

// StartLink asks for the sidecar's address at each connection. It stops when the test ends.
func StartLink(t testing.TB, sidecar func() string) *Link {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	l := &Link{Addr: listener.Addr().String()}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer client.Close()
				_ = l.relay(client, sidecar()) // the client sees the connection end
			}()
		}
	}()
	return l
}

// BackUp stops the download, and has the server send the player 2 MiB. What it
// sends next stays unread by the sidecar until resume is called.
func (l *Link) BackUp(player *sim.Player) (resume func(), err error) {
	l.held.Lock()
	chunk := make([]byte, 64<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(chunk) // so that it does not compress
	protocol.AppendVarInt(chunk[:0], 250)          // an id that no version has
	for i := 0; i < 32 && err == nil; i++ {
		err = player.Send(chunk)
	}
	return sync.OnceFunc(l.held.Unlock), err
}

// homeLine has a real link's segments and a small window. Loopback's own would let the kernel take megabytes.
var homeLine = net.Dialer{Control: func(_, _ string, raw syscall.RawConn) error {
	return raw.Control(func(fd uintptr) {
		_ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_MAXSEG, 1400)
		_ = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF, 32<<10)
	})
}}

func (l *Link) relay(client net.Conn, address string) error {
	sidecar, err := homeLine.Dial("tcp", address)
	if err != nil {
		return err
	}
	defer sidecar.Close()
	secret, err := exchangeKeys(client, sidecar)
	if err != nil {
		return err
	}
	block, _ := aes.NewCipher(secret[:])
	go func() {
		_, _ = io.Copy(cipher.StreamWriter{S: CFB8.NewCFB8Encrypt(block, secret[:]), W: sidecar}, client)
		_ = sidecar.(*net.TCPConn).CloseWrite()
	}()
	download := cipher.StreamReader{S: CFB8.NewCFB8Decrypt(block, secret[:]), R: sidecar}
	for buffer := make([]byte, 16<<10); ; {
		n, readErr := download.Read(buffer)
		if l.OnDownload != nil {
			l.OnDownload(buffer[:n])
		}
		l.held.RLock()
		_, writeErr := client.Write(buffer[:n])
		l.held.RUnlock()
		if err := errors.Join(readErr, writeErr); err != nil {
			return err
		}
	}
}

// exchangeKeys passes on the client's first two packets, and answers the sidecar's request.
func exchangeKeys(client, sidecar net.Conn) (secret auth.Secret, err error) {
	read := func(from net.Conn) (payload []byte) {
		if err == nil {
			payload, err = protocol.ReadPayload(from, protocol.NoCompression, protocol.MaxFrame)
		}
		return payload
	}
	write := func(payload []byte) {
		if err == nil {
			_, err = sidecar.Write(protocol.AppendFrame(nil, payload, protocol.NoCompression))
		}
	}
	hello := read(client)
	write(hello)
	write(read(client))
	_, body := protocol.SplitPayload(read(sidecar))
	handshake, handshakeErr := protocol.ParseHandshake(hello)
	request, requestErr := protocol.ParseEncryptionRequest(body)
	response, secret, responseErr := auth.Respond(request)
	err = errors.Join(err, handshakeErr, requestErr, responseErr)
	write(response.Append(nil, handshake.Protocol))
	return secret, err
}
