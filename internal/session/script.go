package session

import (
	"log/slog"
	"strings"
	"time"

	"tasidecar/timing"
)

// obeyScript carries out a system message that starts with the token, and
// reports whether it did start so. Scripts get no admin's commands.
func (s *Session) obeyScript(at time.Time, body []byte) bool {
	token := string(s.Settings().Chat.ScriptToken)
	if token == "" {
		return false
	}
	text, _ := s.Conn.Version.ReadSystemText(body)
	line, ours := strings.CutPrefix(text, token)
	if !ours {
		return false
	}
	// The player is shown words that are wrong, and must never be shown the token.
	words := strings.Fields(strings.ReplaceAll(line, token, ""))
	if len(words) > 0 && strings.EqualFold(words[0], "/"+s.Settings().Chat.Command) {
		words = words[1:]
	}
	switch verb, rest := s.player.roster.findVerb(words); {
	case verb == nil || verb.Admin:
		slog.Warn("a script's message names no command; see docs/reference/scripting.md", "player", s.Conn.Name)
	case verb.Script != nil:
		verb.Script(s, at, rest)
	default:
		s.Do(at, words...)
	}
	return true
}

func (s *Session) nameWorld(at time.Time, words []string) {
	s.Observe(at, timing.Input{Kind: timing.WorldNamed, World: s.Settings().Catalog.ScriptWorld(strings.Join(words, " "))})
}
