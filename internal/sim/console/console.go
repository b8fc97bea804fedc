// Package console stands in for a Minecraft server's RCON port and scoreboard.
// It is as strict as the real one, and can fail in the ways that one does.
package console

import (
	"cmp"
	"maps"
	"net"
	"slices"
	"strings"
	"sync"
	"time"
)

// Dialect is a family of servers with the same commands and replies.
type Dialect int

const (
	// New is 1.13 to 1.17.1, the strictest about names.
	New Dialect = iota
	// Old is 1.8 to 1.12.
	Old
	// Newest is 26.3: names of any length, and an odd reply to setting a 0.
	Newest
)

// Dialects lists them all, for tests to loop over.
var Dialects = []Dialect{Old, New, Newest}

func (d Dialect) String() string {
	return [...]string{New: "1.17.1", Old: "1.12.2", Newest: "26.3"}[d]
}

// Software is a family of servers that treat the "minecraft:" prefix and plugins alike.
type Software int

const (
	// Vanilla has no plugins, and does not know the prefix.
	Vanilla Software = iota
	// Spigot takes the prefix on a command. After "execute … run" it has only the game's plain names.
	Spigot
	// Paper, from 1.20.6, treats what follows "run" as it does any command.
	Paper
)

// pluginReply is the answer to a command that a plugin has taken.
const pluginReply = "A plugin has taken this command."

// Options describe the server.
type Options struct {
	// Address defaults to a loopback port that the system picks.
	Address  string
	Password string
	Dialect  Dialect
	Software Software
	// Taken names the commands that plugins have taken.
	Taken []string
	// Items is how the server writes items. It is by default the newest way that fits the Dialect.
	Items ItemFormat
	// Online tells who is in the game, for the commands about items. It must not call the Server. With nil, everyone named is.
	Online func(player string) bool
	// Other runs every command but "scoreboard", one at a time and without the prefix. If it is nil or
	// returns false, the command is unknown. It may call any method of the
	// Server except Run, Stop and Close.
	Other func(command string) (reply string, known bool)
}

// Server is a running stand-in. All methods are safe for many goroutines.
type Server struct {
	address  string
	software Software
	taken    []string
	other    func(string) (string, bool)

	// mainThread is held while a command runs, hook included.
	mainThread sync.Mutex
	// power is held across Stop and Resume, and guards port.
	power sync.Mutex
	port  *port // nil while stopped

	// mu guards the fields below, and is never held across I/O or the hook.
	mu          sync.Mutex
	scoreboard  scoreboard
	inventories inventories
	saved       map[string]objective
	worlds      map[string]World // by player
	log         []string
	logins      int
	password    string
	delay, pace time.Duration
	drop, blank int
}

// Start listens at once.
func Start(options Options) (*Server, error) {
	listener, err := net.Listen("tcp", cmp.Or(options.Address, "127.0.0.1:0"))
	if err != nil {
		return nil, err
	}
	s := &Server{
		address:    listener.Addr().String(),
		other:      options.Other,
		software:   options.Software,
		taken:      options.Taken,
		password:   options.Password,
		worlds:     map[string]World{},
		scoreboard: scoreboard{dialect: options.Dialect, objectives: map[string]objective{}},
	}
	s.inventories = inventories{
		format: cmp.Or(options.Items, [...]ItemFormat{Old: Items1_12, New: Items1_13, Newest: Items1_21_5}[options.Dialect]), slots: map[string]map[int]Stack{},
		online: func(player string) bool { return player[0] != '@' && (options.Online == nil || options.Online(player)) },
	}
	s.port = s.serve(listener)
	return s, nil
}

// Addr is the "host:port" to dial. It stays the same over Stop and Resume.
func (s *Server) Addr() string { return s.address }

// Stop closes the port and every connection. Commands that are still delayed
// never run. The scores stay: for a crash, call RollBack too.
func (s *Server) Stop() {
	s.power.Lock()
	defer s.power.Unlock()
	if s.port != nil {
		s.port.close()
		s.port = nil
	}
}

// Resume listens again on the same port.
func (s *Server) Resume() error {
	s.power.Lock()
	defer s.power.Unlock()
	if s.port != nil {
		return nil
	}
	listener, err := net.Listen("tcp", s.address)
	if err != nil {
		return err
	}
	s.port = s.serve(listener)
	return nil
}

// Close stops the server for good.
func (s *Server) Close() { s.Stop() }

// Run runs a command as an operator would, past RCON, its faults and the log.
func (s *Server) Run(command string) string {
	s.mainThread.Lock()
	defer s.mainThread.Unlock()
	words := strings.Split(strings.TrimPrefix(command, "/"), " ")
	if reply, stopped := s.resolveNames(words); stopped {
		return reply
	}
	if words[0] == "save-all" {
		s.Save()
	}
	unlock := s.lock()
	reply, known := s.inventories.run(&s.scoreboard, words)
	if unlock(); known {
		return reply
	}
	if words[0] != "scoreboard" && s.other != nil {
		if reply, known := s.other(strings.Join(words, " ")); known {
			return reply
		}
	}
	defer s.lock()()
	if reply, known := s.askWorld(words); known {
		return reply
	}
	return s.scoreboard.run(words)
}

// resolveNames takes the prefixes off a command's names, unless a plugin gets the command or nobody does.
func (s *Server) resolveNames(words []string) (reply string, stopped bool) {
	for i, word := range words {
		if i > 0 && (words[0] != "execute" || words[i-1] != "run") {
			continue
		}
		hasPlugins := s.software == Paper || s.software == Spigot && i == 0
		name, prefixed := strings.CutPrefix(word, "minecraft:")
		if prefixed && !hasPlugins {
			defer s.lock()()
			return s.scoreboard.unknown(words), true
		}
		if hasPlugins && slices.Contains(s.taken, word) {
			return pluginReply, true
		}
		words[i] = name
	}
	return "", false
}

// Score reads one score.
func (s *Server) Score(holder, objective string) (value int32, ok bool) {
	defer s.lock()()
	value, ok = s.scoreboard.objectives[objective].scores[holder]
	return value, ok
}

// Scores returns a copy of an objective's scores by holder; nil if it does not exist.
func (s *Server) Scores(objective string) map[string]int32 {
	defer s.lock()()
	return maps.Clone(s.scoreboard.objectives[objective].scores)
}

// Objectives returns the objectives' names, sorted.
func (s *Server) Objectives() []string {
	defer s.lock()()
	return s.scoreboard.names()
}

// Commands returns every command that ran over RCON, oldest first.
func (s *Server) Commands() []string {
	defer s.lock()()
	return slices.Clone(s.log)
}

// TakeCommands is Commands, and empties the log.
func (s *Server) TakeCommands() []string {
	defer s.lock()()
	log := s.log
	s.log = nil
	return log
}

// Logins counts the logins that succeeded.
func (s *Server) Logins() int {
	defer s.lock()()
	return s.logins
}

// SetPassword changes the password for later logins.
func (s *Server) SetPassword(password string) {
	defer s.lock()()
	s.password = password
}

// SetDelay makes each command wait before it runs, as behind a busy main
// thread. It still runs if the client has given up by then.
func (s *Server) SetDelay(delay time.Duration) {
	defer s.lock()()
	s.delay = delay
}

// SetRate limits each connection to so many commands a second; Spigot 1.12.2
// manages 20. Zero lifts the limit.
func (s *Server) SetRate(perSecond int) {
	defer s.lock()()
	s.pace = 0
	if perSecond > 0 {
		s.pace = time.Second / time.Duration(perSecond)
	}
}

// DropReplies makes the next n commands run, and then hangs up without a reply.
func (s *Server) DropReplies(n int) {
	defer s.lock()()
	s.drop = n
}

// BlankReplies empties the next n replies, as a second RCON client can on a
// vanilla server.
func (s *Server) BlankReplies(n int) {
	defer s.lock()()
	s.blank = n
}

// SetSilent turns the game rule sendCommandFeedback off or on again. Only the
// Old dialect heeds it.
func (s *Server) SetSilent(silent bool) {
	defer s.lock()()
	s.scoreboard.silent = silent
}

// SetDialect replaces the server by one of another version, with the same scores.
func (s *Server) SetDialect(dialect Dialect) {
	defer s.lock()()
	s.scoreboard.dialect = dialect
}

// SetTeam gives every holder a team's prefix and suffix, which the Newest
// dialect shows in replies.
func (s *Server) SetTeam(prefix, suffix string) {
	defer s.lock()()
	s.scoreboard.prefix, s.scoreboard.suffix = prefix, suffix
}

// Wipe removes every objective, as a new world would.
func (s *Server) Wipe() {
	defer s.lock()()
	clear(s.scoreboard.objectives)
}

// Save is an autosave. The command "save-all" makes one too.
func (s *Server) Save() {
	defer s.lock()()
	s.saved = cloneObjectives(s.scoreboard.objectives)
}

// RollBack returns to the last Save, or to an empty scoreboard, as a crash would.
func (s *Server) RollBack() {
	defer s.lock()()
	s.scoreboard.objectives = cloneObjectives(s.saved)
}

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}
