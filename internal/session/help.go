package session

import (
	"slices"
	"strings"

	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
)

// Help shows the lines of the verbs under a topic, such as "course" or "course
// start". With no topic, or one that has no lines, it shows all.
func (s *Session) Help(topic string) {
	roster := s.player.roster
	if lines := s.helpLines(roster.under(topic)); topic != "" && len(lines) > 0 {
		s.Send(lines)
		return
	}
	section := func(key i18n.Key, admin bool) {
		verbs := slices.DeleteFunc(roster.under(""), func(verb Verb) bool { return verb.Admin != admin })
		s.Tell(key, i18n.Args{"command": text.Literal(s.Settings().Chat.Command), "commands": s.helpLines(verbs)})
	}
	section("help", false)
	if s.IsAdmin() {
		section("admin_help", true)
	}
}

func (s *Session) helpLines(verbs []Verb) (message text.Text) {
	for _, verb := range verbs {
		if verb.Help == "" || !s.mayType(verb) {
			continue
		}
		// An owner hides a line by emptying its message.
		if help := s.Render(verb.Help, nil); len(help) > 0 {
			message = text.Lines(message, s.Render("help_line", i18n.Args{"command": text.Literal(s.Command(verb.Name)), "help": help}))
		}
	}
	return message
}

// Command spells a command as this server's players type it, such as "/ta top dash". It needs no lock.
func (s *Session) Command(words ...string) string {
	return "/" + s.Settings().Chat.Command + " " + strings.Join(words, " ")
}
