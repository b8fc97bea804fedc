package proxy

import (
	"errors"
	"log/slog"
	"net/netip"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
)

// refusal is an error that the player is told of. Its text is for the owner's log.
type refusal struct {
	error
	shown i18n.Key
	// detail, which may be empty, goes under the message.
	detail text.Text
}

func refuse(shown i18n.Key, why error) *refusal { return &refusal{error: why, shown: shown} }

var errStopping = refuse("restarting", errors.New("the sidecar is stopping"))

// The server's settings and the sidecar's disagree.
var (
	errServerOnline = refuse("login_failed", errors.New(
		`the server is in online mode; set online-mode=false in server.properties, or use backend.forwarding = "session"`))
	errServerOffline = refuse("login_failed", errors.New(
		"session forwarding needs a server in online mode; set online-mode=true in server.properties"))
	errVelocityOff = refuse("login_failed", errors.New(
		"the server did not ask for Velocity's forwarding; turn that on in its config, or change backend.forwarding"))
)

func (s *Server) word(r *refusal) text.Text { return text.Lines(s.options.Refusal(r.shown), r.detail) }

func (s *Server) logRefusal(r *refusal, name string, from netip.AddrPort) {
	level := slog.LevelInfo
	switch r.shown {
	case "restarting":
		return
	case "login_failed", "server_down", "session_server_down":
		level = slog.LevelWarn // the owner may have something to fix
	}
	s.logLimited(level, "refused a player", "player", name, "from", from.Addr(), "reason", r.Error())
}
