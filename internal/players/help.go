package players

import (
	"slices"
	"strings"

	"tasidecar/internal/chat"
)

// Help shows the lines of the verbs under a topic, such as "course" or "course
// start". With no topic, or one that has no lines, it shows all.
func (s *Session) Help(topic string) {
	roster := s.player.roster
	if lines := s.helpLines(roster.under(topic)); topic != "" && len(lines) > 0 {
		s.Send(lines)
		return
	}
	section := func(key chat.Key, admin bool) {
		verbs := slices.DeleteFunc(roster.under(""), func(verb Verb) bool { return verb.Admin != admin })
		s.Tell(key, chat.Args{"command": chat.Literal(s.Settings().Chat.Command), "commands": s.helpLines(verbs)})
	}
	section(chat.Help, false)
	if s.isAdmin() {
		section(chat.AdminHelp, true)
	}
}

func (s *Session) helpLines(verbs []Verb) (text chat.Text) {
	for _, verb := range verbs {
		if verb.Help == "" || !s.mayType(verb) {
			continue
		}
		// An owner hides a line by emptying its message.
		if help := s.Render(verb.Help, nil); len(help) > 0 {
			text = chat.Lines(text, s.Render(chat.HelpLine, chat.Args{"command": chat.Literal(s.Command(verb.Name)), "help": help}))
		}
	}
	return text
}

// Command spells a command as this server's players type it, such as "/ta top dash". It needs no lock.
func (s *Session) Command(words ...string) string {
	return "/" + s.Settings().Chat.Command + " " + strings.Join(words, " ")
}
