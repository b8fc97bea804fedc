package session

import (
	"log/slog"
	"slices"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
)

// Nothing in this file needs the player's lock, or takes it.

// Render words a message in the player's language.
func (s *Session) Render(key i18n.Key, args i18n.Args) text.Text {
	return s.Settings().Messages.Render(s.Language(), key, args)
}

// Send writes to the player's chat, unless the text is empty.
func (s *Session) Send(text text.Text) {
	if len(text) > 0 {
		s.Conn.Send(s.Conn.Version.AppendChat(nil, text))
	}
}

// Tell renders a message and sends it.
func (s *Session) Tell(key i18n.Key, args i18n.Args) { s.Send(s.Render(key, args)) }

// Failed logs why a command failed and tells the player.
func (s *Session) Failed(err error) {
	slog.Warn("a player's command failed", "player", s.Conn.Name, "error", err)
	s.Tell("command_failed", nil)
}

// Clickable makes text run our command with these words, and say so under the pointer.
func (s *Session) Clickable(message text.Text, words ...string) text.Text {
	command := s.Command(words...)
	return message.WithClick(command).WithHover(s.Render("click_to_run", i18n.Args{"command": text.Literal(command)}))
}

// Link ends a line with one to a page of the site, if that has an address.
func (s *Session) Link(line text.Text, path, season string) text.Text {
	address := s.Settings().Page(path, season)
	if address == "" || len(line) == 0 {
		return line
	}
	return slices.Concat(line, s.Render("link", nil).WithClick(address).WithHover(text.Literal(address)))
}

// MedalName is empty for no medal.
func (s *Session) MedalName(medal course.Medal) text.Text {
	if medal == course.NoMedal {
		return nil
	}
	return s.Render(i18n.Key("medal_"+medal.String()), nil)
}
