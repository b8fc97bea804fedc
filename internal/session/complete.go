package session

import (
	"slices"
	"strings"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/proxy"
)

// maxOffered is the most courses that tab completion offers.
const maxOffered = 100

// OfferCourses is the Complete of a verb that takes a course.
func OfferCourses(s *Session) (ids []string) {
	all := s.Settings().Catalog.All()
	for _, c := range all[:min(len(all), maxOffered)] {
		ids = append(ids, c.Typed())
	}
	return ids
}

// Offer makes the Complete of a verb that takes fixed words.
func Offer(words ...string) func(*Session) []string {
	return func(*Session) []string { return words }
}

// subcommands lists the ways to go on after the command's name.
func (s *Session) subcommands() (lines []string) {
	for _, verb := range s.player.roster.verbs {
		if !s.mayType(verb) {
			continue
		}
		lines = append(lines, verb.Name)
		if verb.Complete != nil {
			for _, words := range verb.Complete(s) {
				lines = append(lines, verb.Name+" "+words)
			}
		}
	}
	return lines
}

// patchTree adds the command to the tree that clients complete from, from 1.13.
func (s *Session) patchTree(body []byte) proxy.Verdict {
	payload, ok := s.Conn.Version.PatchCommandTree(body, s.Settings().Chat.Command, s.subcommands())
	if !ok {
		return proxy.Verdict{}
	}
	return proxy.Verdict{Replace: payload}
}

// complete answers an older client's request to complete our command.
func (s *Session) complete(body []byte) proxy.Verdict {
	if len(body) > maxCommandBytes {
		return proxy.Verdict{}
	}
	typed, err := protocol.ReadTabRequest(body)
	typed = strings.ToLower(typed)
	name := "/" + s.Settings().Chat.Command
	s.completingName = err == nil && typed != "" && strings.HasPrefix(name, typed)
	rest, ours := strings.CutPrefix(typed, name+" ")
	if !ours || !s.commandRate.Allow() { // a flood is left to the server's own checks
		return proxy.Verdict{}
	}
	var matches []string
	lastWord := strings.Count(rest, " ")
	for _, line := range s.subcommands() {
		if !strings.HasPrefix(strings.ToLower(line), rest) {
			continue
		}
		if word := strings.Split(line, " ")[lastWord]; !slices.Contains(matches, word) {
			matches = append(matches, word)
		}
	}
	s.Conn.Send(s.Conn.Version.AppendTabReply(nil, matches))
	return proxy.Verdict{Drop: true}
}

// patchCompletions adds the command's name to those that the server offers an older client.
func (s *Session) patchCompletions(body []byte) proxy.Verdict {
	if !s.completingName {
		return proxy.Verdict{}
	}
	s.completingName = false
	name := "/" + s.Settings().Chat.Command
	matches, err := protocol.ReadTabReply(body)
	if err != nil || slices.Contains(matches, name) {
		return proxy.Verdict{}
	}
	return proxy.Verdict{Replace: s.Conn.Version.AppendTabReply(nil, append(matches, name))}
}
