package session

import (
	"log/slog"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input/setting"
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
	s.Do(at, words[1:]...)
	return proxy.Verdict{Drop: command.Replacement == nil, Replace: command.Replacement}
}

// Do runs our command with these words, as if the player had typed it.
func (s *Session) Do(at time.Time, words ...string) {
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
	case verb.Admin && verb.Name != loginVerb && !s.SignedIn():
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

// unknownVerb names the word that is wrong, and the verb that may be meant. With no such word it shows the help.
func (s *Session) unknownVerb(words []string) {
	var topic []string
	if len(words) > 0 {
		if family := s.player.roster.under(Fold(words[:1])); len(family) > 0 {
			if !slices.ContainsFunc(family, s.mayType) {
				s.Tell("admins_only", nil)
				return
			}
			topic, words = []string{Fold(words[:1])}, words[1:]
		}
	}
	if len(words) == 0 {
		s.Help(Fold(topic))
		return
	}
	var known []string
	for _, verb := range s.player.roster.under(Fold(topic)) {
		if name := strings.Fields(verb.Name); s.mayType(verb) && len(name) > len(topic) {
			known = append(known, name[len(topic)])
		}
	}
	help := append([]string{"help"}, topic...)
	hint := s.Render("see_help", i18n.Args{"command": s.Clickable(text.Literal(s.Command(help...)), help...)})
	if guess := setting.Closest(Fold(words[:1]), known); guess != "" {
		hint = s.Render("did_you_mean", i18n.Args{"command": text.Literal(s.Command(append(topic, guess)...))})
	}
	s.Send(append(s.Render("unknown_verb", i18n.Args{"command": text.Literal(strings.TrimSpace(s.Command(topic...))), "word": text.Literal(words[0])}), hint...))
}

// TellNoCourses is for a catalog with none that can be run.
func (s *Session) TellNoCourses() {
	switch drafts := s.Settings().Catalog.Drafts(); {
	case len(drafts) == 0:
		s.Tell("no_courses", nil)
	case s.IsAdmin():
		s.Send(s.Clickable(s.Render("only_drafts_admin", i18n.Args{"count": text.Number(len(drafts)), "command": text.Literal(s.Command("course list"))}), "course list"))
	default:
		s.Tell("only_drafts", nil)
	}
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
	switch draft := catalog.FindWithDrafts(name); {
	case name != "" && draft != nil && draft.Need() != course.Ready && catalog.Find(name) == nil:
		s.Tell("course_is_draft", i18n.Args{"course": text.Parse(draft.Name)})
		return nil
	case len(all) == 0:
		s.TellNoCourses()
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
