package session

import (
	"log/slog"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/proxy"
	"tasidecar/timing"
)

const (
	commandsPerSecond = 4
	commandBurst      = 20
	// maxCommandBytes holds the 256 characters of the chat box. The server deals with a longer line.
	maxCommandBytes = 1 << 10
	// ListLength is the most rows or names in one answer.
	ListLength = 10
)

// typed takes our command out of the stream, and leaves any other alone.
func (s *Session) typed(at time.Time, kind protocol.Kind, body []byte) proxy.Verdict {
	command, err := s.Conn.Version.ReadCommand(kind, body)
	if len(command.Line) > maxCommandBytes {
		return proxy.Verdict{}
	}
	// Fields also splits at the full-width space that a Japanese keyboard types.
	words := strings.Fields(command.Line)
	if err != nil || !command.Swallowable || len(words) == 0 || !strings.EqualFold(words[0], s.Settings().Chat.Command) {
		return proxy.Verdict{}
	}
	s.command(at, words[1:])
	return proxy.Verdict{Drop: command.Replacement == nil, Replace: command.Replacement}
}

func (s *Session) command(at time.Time, words []string) {
	if !s.commandRate.AllowN(at, 1) {
		if at.Sub(s.toldTooFast) >= time.Second {
			s.toldTooFast = at
			s.Tell("too_fast", nil)
		}
		return
	}
	if !s.Current() {
		return
	}
	defer s.player.recoverPanic() // or the proxy would relay the command, and end the runs
	verb, rest := s.player.roster.findVerb(words)
	switch {
	case verb == nil || verb.Run == nil:
		s.unknownVerb(words)
	case !s.mayType(*verb):
		s.Tell("admins_only", nil)
	case verb.Admin && verb.Name != loginVerb && !s.signedIn():
		s.askToSignIn(at)
	case len(rest) > verb.MaxWords:
		s.RefuseWords(verb.Name, rest[verb.MaxWords:])
	default:
		if verb.Admin && verb.Name != loginVerb {
			slog.Info("admin command", "player", s.Conn.Name, "command", strings.Join(words, " "))
		}
		verb.Run(s, at, rest)
		s.reschedule(at)
	}
}

// RefuseWords tells the player that a verb does not take these words, and shows its help.
func (s *Session) RefuseWords(verb string, words []string) {
	s.Tell("extra_words", i18n.Args{"command": text.Literal(s.Command(verb)), "words": text.Literal(strings.Join(words, " "))})
	s.Help(verb)
}

// unknownVerb names the word that is wrong, and shows the help nearest to it.
func (s *Session) unknownVerb(words []string) {
	var topic string
	if len(words) > 0 {
		if family := s.player.roster.under(Fold(words[:1])); len(family) > 0 {
			if !slices.ContainsFunc(family, s.mayType) {
				s.Tell("admins_only", nil)
				return
			}
			topic, words = Fold(words[:1]), words[1:]
		}
	}
	if len(words) > 0 {
		s.Tell("unknown_verb", i18n.Args{"command": text.Literal(strings.TrimSpace(s.Command(topic))), "word": text.Literal(words[0])})
	}
	s.Help(topic)
}

func (s *Session) cancel(at time.Time, _ []string) {
	if !s.Timer().HasRuns() {
		s.Tell("not_running", nil)
	}
	s.Observe(at, timing.Input{Kind: timing.Cancel})
}

// FindCourse finds the course that a player names, whole or by its beginning. With no
// name it is the one that they last ran, or the only one. Failing that it tells them, and gives nil.
func (s *Session) FindCourse(words []string) *course.Course {
	catalog, name := s.Settings().Catalog, strings.Join(words, " ")
	all := catalog.All()
	switch {
	case len(all) == 0:
		s.Tell("no_courses", nil)
		return nil
	case name == "" && len(all) == 1:
		return all[0]
	case name == "":
		name = s.lastCourse
	}
	switch matches := catalog.Match(name); {
	case len(matches) == 1:
		return matches[0]
	case len(matches) > 1:
		all = matches
	case len(words) > 0:
		s.Tell("no_such_course", i18n.Args{"name": text.Literal(name)})
	}
	var names []string
	for _, c := range all[:min(len(all), ListLength)] {
		names = append(names, c.PlainName())
	}
	if len(all) > ListLength {
		names = append(names, "…")
	}
	s.Tell("which_course", i18n.Args{"courses": text.Literal(strings.Join(names, ", "))})
	return nil
}
