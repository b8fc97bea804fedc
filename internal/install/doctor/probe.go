package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/protocol"
)

const (
	probeTimeout = 5 * time.Second
	// refusalTimeout is how long Spigot gets to refuse a bare handshake, which it does at once.
	refusalTimeout = time.Second
	probeName      = "ta_doctor"
)

func errNotMinecraft() error { return i18n.Error("probe_not_minecraft") }

// gameVersion is what a server says of itself in the server list.
type gameVersion struct {
	Name     string `json:"name"`
	Protocol int32  `json:"protocol"`
}

func ping(ctx context.Context, address string) (gameVersion, error) {
	// To a client of no known version, ViaVersion gives the server's own.
	const noVersion = -1
	answer, err := ask(ctx, address, probeTimeout, handshake(address, noVersion, protocol.IntentStatus), []byte{0})
	if err != nil {
		return gameVersion{}, err
	}
	return readStatus(answer)
}

func readStatus(payload []byte) (gameVersion, error) {
	var status struct {
		Version *gameVersion `json:"version"`
	}
	r := protocol.NewReader(payload)
	if r.VarInt() != 0 || json.Unmarshal(r.Bytes(), &status) != nil || status.Version == nil {
		return gameVersion{}, errNotMinecraft()
	}
	return *status.Version, nil
}

// askForwarding begins a login without forwarding, and tells from the first
// answer which kind the server expects. It gives "" if it cannot tell.
//
// A server before 1.20.2 that expects nothing would let the made-up player into
// the world. So unless sendName is set, only a handshake is sent, which tells
// BungeeCord forwarding from the rest; silence is then reported as "".
func askForwarding(ctx context.Context, address string, version int32, sendName bool) config.Forwarding {
	payloads, timeout := [][]byte{handshake(address, version, protocol.IntentLogin)}, refusalTimeout
	if sendName {
		payloads, timeout = append(payloads, protocol.LoginStart{Name: probeName}.Append(nil, version)), probeTimeout
	}
	answer, err := ask(ctx, address, timeout, payloads...)
	if err != nil {
		return ""
	}
	return readLoginAnswer(answer)
}

func readLoginAnswer(payload []byte) config.Forwarding {
	r := protocol.NewReader(payload)
	switch r.VarInt() {
	case protocol.EncryptionRequestID:
		return config.ForwardSession
	case protocol.LoginSuccessID, protocol.SetCompressionID:
		return config.ForwardNone
	case protocol.PluginRequestID:
		if r.VarInt(); r.Text() == "velocity:player_info" {
			return config.ForwardVelocity
		}
	case protocol.LoginDisconnectID:
		// Spigot speaks of "IP forwarding" in "your BungeeCord config", BungeeGuard of data "forwarded".
		switch reason := strings.ToLower(r.Text()); {
		case strings.Contains(reason, "bungee"), strings.Contains(reason, "forward"):
			return config.ForwardBungeeCord
		case strings.Contains(reason, "velocity"):
			return config.ForwardVelocity
		}
	}
	return ""
}

func handshake(address string, version int32, intent protocol.Intent) []byte {
	host, portText, _ := net.SplitHostPort(address)
	port, _ := strconv.Atoi(portText)
	return protocol.Handshake{Protocol: version, Host: host, Port: uint16(port), Intent: intent}.Append(nil)
}

// ask sends payloads on a new connection and returns the first one that comes back.
func ask(ctx context.Context, address string, timeout time.Duration, payloads ...[]byte) ([]byte, error) {
	conn, err := (&net.Dialer{Timeout: probeTimeout}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()

	var frames []byte
	for _, payload := range payloads {
		frames = protocol.AppendFrame(frames, payload, protocol.NoCompression)
	}
	if err := conn.SetDeadline(time.Now().Add(timeout)); err != nil {
		return nil, err
	}
	if _, err := conn.Write(frames); err != nil {
		return nil, err
	}
	answer, err := protocol.ReadPayload(conn, protocol.NoCompression, protocol.MaxFrame)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, i18n.Error("probe_silent")
	case errors.Is(err, io.EOF):
		return nil, i18n.Error("probe_hung_up")
	case err != nil:
		return nil, errNotMinecraft()
	}
	return answer, nil
}
