package session

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"log/slog"
	"strings"
	"time"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
)

const (
	loginVerb = "login"
	// A code is one of 31^8, and a connection has maxGuesses at it. No two of its signs look alike.
	codeSigns  = "abcdefghjkmnpqrstuvwxyz23456789"
	codeLength = 8
	maxGuesses = 5
	// askAgainTime is how often one connection can have its code printed, and the other admins told.
	askAgainTime = 10 * time.Second
	// offlineUUID is the version of a UUID that is made from a name.
	offlineUUID = 3
)

// signIn is how far one connection has come in showing that it is its admin's.
type signIn struct {
	done bool
	// code is empty until the player asks for one, and once it is spent.
	code    string
	guesses int
	askedAt time.Time
}

// accountChecked is false where anyone can join under any name, as behind a proxy that is in offline mode.
func (s *Session) accountChecked() bool {
	mode := s.player.roster.options.Auth.Mode
	return mode == config.AuthOnline || mode == config.AuthUpstream && s.Conn.UUID.Version() != offlineUUID
}

// IsAdmin reports whether the player has an admin's name or UUID. Only SignedIn says that it is theirs.
func (s *Session) IsAdmin() bool {
	chat := &s.Settings().Chat
	if chat.FollowsOperators {
		return s.player.roster.options.IsOperator(s.Conn.ServerUUID)
	}
	return chat.IsAdmin(s.Conn.UUID, s.Conn.Name, s.accountChecked())
}

// SignedIn reports whether they are an admin, and have shown it.
func (s *Session) SignedIn() bool {
	return s.IsAdmin() && (s.accountChecked() || State[signIn](s).done)
}

// askToSignIn shows the code to the console alone.
func (s *Session) askToSignIn(at time.Time) {
	state := State[signIn](s)
	if state.guesses >= maxGuesses {
		s.Tell("login_locked", nil)
		return
	}
	if state.code == "" {
		state.code = newCode()
	}
	if at.Sub(state.askedAt) >= askAgainTime {
		state.askedAt = at
		// Straight to the handler, since no level of the log may hide it.
		line := slog.NewRecord(at, slog.LevelWarn, "an admin has to sign in; if this is really them, they should type the command in the game", 0)
		line.Add("player", s.Conn.Name, "from", s.Conn.From, "command", s.Command(loginVerb, state.code))
		_ = slog.Default().Handler().Handle(context.Background(), line) // the log never fails
		s.tellAdminsOfRequest()
	}
	s.Tell("login_needed", i18n.Args{"command": text.Literal(s.Command(loginVerb))})
}

func newCode() string {
	code := make([]byte, 0, codeLength)
	for random := make([]byte, 1); len(code) < codeLength; {
		if _, _ = rand.Read(random); int(random[0]) < len(codeSigns) {
			code = append(code, codeSigns[random[0]])
		}
	}
	return string(code)
}

func (s *Session) tellAdminsOfRequest() {
	for _, other := range s.player.roster.Online() {
		if other.IsAdmin() {
			other.Later(func() {
				if other.SignedIn() && other != s {
					other.Tell("login_request", i18n.Args{"player": text.Literal(s.Conn.Name), "command": text.Literal(s.Command(loginVerb, s.Conn.Name))})
				}
			})
		}
	}
}

// login never logs its words, which may be the password of a login plugin, typed by mistake.
func (s *Session) login(at time.Time, words []string) {
	state := State[signIn](s)
	switch {
	case s.SignedIn() && len(words) == 0:
		s.Tell("login_done", nil)
	case s.SignedIn():
		s.letIn(words[0])
	case len(words) == 0 || state.code == "":
		s.askToSignIn(at)
	case subtle.ConstantTimeCompare([]byte(Fold(words)), []byte(state.code)) == 1:
		s.completeSignIn("code")
	default:
		if state.guesses++; state.guesses < maxGuesses {
			s.Tell("login_wrong", nil)
			return
		}
		state.code = ""
		slog.Warn("too many wrong codes for an admin", "player", s.Conn.Name, "from", s.Conn.From)
		s.Tell("login_locked", nil)
	}
}

func (s *Session) completeSignIn(by string) {
	*State[signIn](s) = signIn{done: true}
	slog.Info("an admin signed in", "player", s.Conn.Name, "from", s.Conn.From, "by", by)
	s.Tell("login_done", nil)
}

// letIn signs in another admin's connection, if that connection has asked. Names differ
// by case here, so one that is spelt exactly goes first.
func (s *Session) letIn(name string) {
	var other *Session
	for _, online := range s.player.roster.Online() {
		if online.IsAdmin() && (online.Conn.Name == name || other == nil && strings.EqualFold(online.Conn.Name, name)) {
			other = online
		}
	}
	if other == nil {
		s.Tell("login_nobody", nil)
		return
	}
	other.Later(func() {
		if !other.Current() || State[signIn](other).code == "" {
			s.Tell("login_nobody", nil)
			return
		}
		other.completeSignIn(s.Conn.Name)
		s.Tell("login_let_in", i18n.Args{"player": text.Literal(other.Conn.Name)})
	})
}
