package players

import (
	"log/slog"

	"tasidecar/internal/chat"
	"tasidecar/internal/config"
)

// Render words a message in the player's language.
func (s *Session) Render(key chat.Key, args chat.Args) chat.Text {
	return s.Settings().Messages.Render(s.language, key, args)
}

// Send writes to the player's chat, unless the text is empty. It needs no lock.
func (s *Session) Send(text chat.Text) {
	if len(text) > 0 {
		s.Conn.Send(s.Conn.Version.AppendChat(nil, text))
	}
}

// Tell renders a message and sends it.
func (s *Session) Tell(key chat.Key, args chat.Args) { s.Send(s.Render(key, args)) }

// Reply is Tell for work that does not hold the lock.
func (s *Session) Reply(key chat.Key, args chat.Args) {
	s.Locked(func() { s.Tell(key, args) })
}

// Failed logs why a command failed and tells the player, for work that does not hold the lock.
func (s *Session) Failed(err error) {
	slog.Warn("a player's command failed", "player", s.Conn.Name, "error", err)
	s.Reply(chat.CommandFailed, nil)
}

// Clickable makes text run our command with these words, and say so under the pointer.
func (s *Session) Clickable(text chat.Text, words ...string) chat.Text {
	command := s.Command(words...)
	return text.WithClick(command).WithHover(s.Render(chat.ClickToRun, chat.Args{"command": chat.Literal(command)}))
}

// MedalName is empty for no medal.
func (s *Session) MedalName(medal config.Medal) chat.Text {
	if medal == config.NoMedal {
		return nil
	}
	return s.Render(chat.Key("medal_"+medal.String()), nil)
}
