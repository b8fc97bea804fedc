package players

import (
	"log/slog"
	"strings"
	"time"

	"tasidecar/internal/world"
	"tasidecar/timing"
)

// obeyScript carries out a system message that starts with the token, and
// reports whether it did start so. Scripts get no admin's commands.
func (s *session) obeyScript(at time.Time, body []byte) bool {
	token := string(s.settings().Chat.ScriptToken)
	if token == "" {
		return false
	}
	text, _ := s.conn.Version.ReadSystemText(body)
	line, ours := strings.CutPrefix(text, token)
	if !ours {
		return false
	}
	words := strings.Fields(line)
	if verb, rest := verbOf(words); verb == "/"+s.settings().Chat.Command {
		words = rest
	}
	switch verb, rest := verbOf(words); verb {
	case "cancel":
		s.observe(at, timing.Event{Kind: timing.Cancel})
	case "allow-teleport":
		s.observe(at, timing.Event{Kind: timing.AllowTeleport})
	case "world":
		s.observe(at, timing.Event{Kind: timing.WorldNamed, World: world.Name(strings.Join(rest, " "))})
	case "top", "best", "timer", "restart", "help":
		if s.mayCommand(at) {
			s.runnerCommand(at, words)
		}
	default:
		// The text is left out: it may hold the token again.
		slog.Warn("a script's message names no command; see docs/scripting.md", "player", s.conn.Name)
	}
	return true
}
