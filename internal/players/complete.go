package players

import (
	"slices"
	"strings"

	"tasidecar/internal/protocol"
	"tasidecar/internal/proxy"
)

// maxOffered is the most courses that tab completion offers.
const maxOffered = 100

// subcommands lists the ways to go on after the command's name.
func (s *session) subcommands() []string {
	lines := []string{"top", "best", "cancel", "timer", "restart", "help"}
	all := s.settings().catalog.All()
	for _, c := range all[:min(len(all), maxOffered)] {
		lines = append(lines, "top "+c.ID, "best "+c.ID)
	}
	if s.isAdmin() {
		lines = append(lines, "scan", "reload", "course start", "course finish", "course checkpoint", "course spawn", "course name", "course remove")
	}
	return lines
}

// patchTree adds the command to the tree that clients complete from, from 1.13.
func (s *session) patchTree(body []byte) proxy.Verdict {
	payload, ok := s.conn.Version.PatchCommandTree(body, s.settings().Chat.Command, s.subcommands())
	if !ok {
		return proxy.Verdict{}
	}
	return proxy.Verdict{Replace: payload}
}

// complete answers an older client's request to complete our command.
func (s *session) complete(body []byte) proxy.Verdict {
	typed, err := protocol.ReadTabRequest(body)
	typed = strings.ToLower(typed)
	name := "/" + s.settings().Chat.Command
	s.completingName = err == nil && typed != "" && strings.HasPrefix(name, typed)
	rest, ours := strings.CutPrefix(typed, name+" ")
	if !ours {
		return proxy.Verdict{}
	}
	var matches []string
	lastWord := strings.LastIndex(rest, " ") + 1
	for _, line := range s.subcommands() {
		if !strings.HasPrefix(line, rest) {
			continue
		}
		if word, _, _ := strings.Cut(line[lastWord:], " "); !slices.Contains(matches, word) {
			matches = append(matches, word)
		}
	}
	s.conn.Send(s.conn.Version.AppendTabReply(nil, matches))
	return proxy.Verdict{Drop: true}
}

// patchCompletions adds the command's name to those that the server offers an older client.
func (s *session) patchCompletions(body []byte) proxy.Verdict {
	if !s.completingName {
		return proxy.Verdict{}
	}
	s.completingName = false
	name := "/" + s.settings().Chat.Command
	matches, err := protocol.ReadTabReply(body)
	if err != nil || slices.Contains(matches, name) {
		return proxy.Verdict{}
	}
	return proxy.Verdict{Replace: s.conn.Version.AppendTabReply(nil, append(matches, name))}
}
