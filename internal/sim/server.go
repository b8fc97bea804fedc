// Package sim is a simulated Minecraft server and simulated players, which
// meet over real loopback sockets. The demo, the tests and the benchmarks put
// the sidecar between them.
//
// It speaks every version in the table, but only the packets that the sidecar
// cares about: there are no blocks, and a real client could not join.
package sim

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim/console"
	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

// ServerOptions describe a server. The zero value works.
type ServerOptions struct {
	// Password and Dialect are those of its RCON port.
	Password string
	Dialect  console.Dialect
	// NoCompression turns off the usual threshold of 256 bytes.
	NoCompression bool
	// OnPacket, if set, sees each payload that a player sends in play, on that
	// player's goroutine.
	OnPacket func(p *Player, payload []byte)
}

// Server accepts offline logins on any version, and puts each player at
// model.Spawn in the overworld. All methods are safe for many goroutines.
type Server struct {
	// Console is the RCON port and the scoreboard. Beyond "scoreboard" it knows
	// "tp NAME X Y Z", also after "execute at NAME run" or "execute in WORLD run",
	// "give", and "effect" for Resistance.
	// Stop and Resume leave it alone.
	Console *console.Server

	options  ServerOptions
	address  string
	serving  sync.WaitGroup
	refusing atomic.Bool

	mu       sync.Mutex // guards the rest; never held across reads or writes
	given    []string
	listener net.Listener
	conns    map[net.Conn]struct{}
	players  map[string]*Player
	places   map[string]timing.Vec
}

// StartServer listens at once, on loopback ports that the system picks.
func StartServer(options ServerOptions) (*Server, error) {
	s := &Server{options: options, conns: map[net.Conn]struct{}{}, players: map[string]*Player{}, places: map[string]timing.Vec{}}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s.Console, err = console.Start(console.Options{
		Password: options.Password, Dialect: options.Dialect, Other: s.command,
		Online: func(name string) bool { return s.Player(name) != nil },
	})
	if err != nil {
		listener.Close()
		return nil, err
	}
	s.address = listener.Addr().String()
	s.accept(listener)
	return s, nil
}

// Addr is the game port's "host:port". It stays the same over Stop and Resume.
func (s *Server) Addr() string { return s.address }

// Stop closes the game port and every connection, without a word.
func (s *Server) Stop() {
	s.mu.Lock()
	if s.listener != nil {
		s.listener.Close()
		s.listener = nil
	}
	for conn := range s.conns {
		conn.Close()
	}
	s.mu.Unlock()
	s.serving.Wait()
}

// Resume listens again after Stop.
func (s *Server) Resume() error {
	listener, err := net.Listen("tcp", s.address)
	if err == nil {
		s.accept(listener)
	}
	return err
}

// Close stops the server and its console for good.
func (s *Server) Close() {
	s.Stop()
	s.Console.Close()
}

func (s *Server) accept(listener net.Listener) {
	s.mu.Lock()
	s.listener = listener
	s.mu.Unlock()
	s.serving.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			s.mu.Lock()
			if s.listener != listener { // Stop came first
				conn.Close()
			}
			s.conns[conn] = struct{}{}
			s.mu.Unlock()
			s.serving.Go(func() {
				_ = s.serve(newWire(conn)) // like a real server, it only hangs up
				conn.Close()
				s.mu.Lock()
				delete(s.conns, conn)
				s.mu.Unlock()
			})
		}
	})
}

// Player finds someone who is online, or gives nil. Once Dial has returned,
// that client is.
func (s *Server) Player(name string) *Player {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.players[name]
}

// AwaitGone waits until the server has read all that a player sent, and the
// end of their connection.
func (s *Server) AwaitGone(ctx context.Context, name string) error {
	for s.Player(name) != nil {
		select {
		case <-ctx.Done():
			return fmt.Errorf("%s is still online: %w", name, ctx.Err())
		case <-time.After(5 * time.Millisecond):
		}
	}
	return nil
}

// PlaceAt says where a player appears when they join, in place of model.Spawn.
func (s *Server) PlaceAt(name string, pos timing.Vec) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.places[name] = pos
}

// RefuseTeleports makes the console answer every tp as if it knew no such player.
func (s *Server) RefuseTeleports() { s.refusing.Store(true) }

func (s *Server) command(command string) (reply string, known bool) {
	words := strings.Fields(strings.ReplaceAll(command, "minecraft:", ""))
	if len(words) > 0 && words[0] == "effect" {
		return s.effectCommand(words[1:])
	}
	if len(words) > 2 && words[0] == "give" {
		return s.give(words[1:]), true
	}
	var world string
	if len(words) > 4 && words[0] == "execute" && words[3] == "run" {
		if words[1] == "in" {
			world = "minecraft:" + words[2]
		}
		words = words[4:]
	}
	if len(words) < 5 || words[0] != "tp" {
		return "", false
	}
	var to [3]float64
	for i := range to {
		var err error
		if to[i], err = strconv.ParseFloat(words[2+i], 64); err != nil {
			return "", false
		}
	}
	player, pos := s.Player(words[1]), timing.Vec{X: to[0], Y: to[1], Z: to[2]}
	if player == nil || s.refusing.Load() || world == "" && player.Teleport(pos) != nil || world != "" && player.Respawn(world, pos) != nil {
		return "No entity was found", true
	}
	return "Teleported " + words[1], true
}

func (s *Server) give(words []string) (reply string) {
	if s.Player(words[0]) == nil {
		return "No player was found"
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.given = append(s.given, strings.Join(words, " "))
	return "Gave " + words[1] + " to " + words[0]
}

// Given lists what has followed each "give" that found its player.
func (s *Server) Given() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.given)
}

func (s *Server) serve(w *wire) error {
	payload, err := w.read()
	if err != nil {
		return err
	}
	handshake, err := protocol.ParseHandshake(payload)
	if err != nil {
		return err
	}
	if handshake.Intent == protocol.IntentStatus {
		return s.status(w, handshake.Protocol)
	}
	player, err := s.login(w, handshake.Protocol)
	if err != nil {
		return err
	}
	s.mu.Lock()
	s.players[player.Name] = player
	if player.spawn = model.Spawn.Pos; s.places[player.Name] != (timing.Vec{}) {
		player.spawn = s.places[player.Name]
	}
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.players[player.Name] == player {
			delete(s.players, player.Name)
		}
	}()
	return player.serve(s.options.OnPacket)
}

func (s *Server) status(w *wire, asked int32) error {
	v, known := protocol.Lookup(asked)
	if !known {
		all := protocol.Versions()
		v = all[len(all)-1]
	}
	if _, err := w.read(); err != nil {
		return err
	}
	s.mu.Lock()
	online := len(s.players)
	s.mu.Unlock()
	status := fmt.Sprintf(`{"version":{"name":%q,"protocol":%d},"players":{"max":10000,"online":%d},"description":{"text":"A simulated server"}}`,
		v.Name, v.Protocol, online)
	if err := w.write(protocol.AppendString([]byte{0}, status)); err != nil {
		return err
	}
	ping, err := w.read()
	if err != nil {
		return err
	}
	return w.write(ping)
}
