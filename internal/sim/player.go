package sim

import (
	"errors"
	"slices"
	"sync"

	"github.com/Tnze/go-mc/offline"
	"github.com/google/uuid"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/sim/console"
	"tasidecar/timing"
)

const (
	compressionThreshold = 256
	// PlayerEntity is the entity id that every player is given.
	PlayerEntity = 7
)

// Player is the server's side of one connection. All methods are safe for many goroutines.
type Player struct {
	Name    string
	UUID    uuid.UUID
	Version *protocol.Version

	wire    *wire
	dialect console.Dialect
	spawn   timing.Vec

	mu           sync.Mutex // guards the rest; never held across reads or writes
	teleports    int32
	commands     []string
	probeAnswers []int32
	body         body
	effects      []Resistance // strongest first
}

func (s *Server) login(w *wire, number int32) (*Player, error) {
	v, known := protocol.Lookup(number)
	if !known {
		refusal := protocol.AppendLoginDisconnect(nil, text.Literal("Unknown version"))
		return nil, errors.Join(errors.New("unknown version"), w.write(refusal))
	}
	payload, err := w.read()
	if err != nil {
		return nil, err
	}
	_, body := protocol.SplitPayload(payload)
	start, err := protocol.ParseLoginStart(number, body)
	if err != nil {
		return nil, err
	}
	if !s.options.NoCompression {
		if err := w.write(protocol.AppendVarInt([]byte{protocol.SetCompressionID}, compressionThreshold)); err != nil {
			return nil, err
		}
		w.threshold = compressionThreshold
	}
	p := &Player{Name: start.Name, UUID: offline.NameToUUID(start.Name), Version: v, wire: w, dialect: s.options.Dialect}
	if err := w.write(LoginSuccess(number, p.UUID, p.Name)); err != nil {
		return nil, err
	}
	if v.Has(protocol.FinishConfiguration) {
		_, err = w.read() // the acknowledgement
	}
	return p, err
}

// enter takes the player through configuration, if their version has it, and into the world.
func (p *Player) enter() error {
	v := p.Version
	if v.Has(protocol.FinishConfiguration) {
		if err := p.Send(v.AppendID(nil, protocol.FinishConfiguration)); err != nil {
			return err
		}
		for kind := protocol.Other; kind != protocol.AcknowledgeFinish; {
			payload, err := p.wire.read()
			if err != nil {
				return err
			}
			id, _ := protocol.SplitPayload(payload)
			kind = v.ConfigurationServerbound(id)
		}
	}
	joining := [][]byte{JoinGame(v, PlayerEntity, timing.Overworld, timing.Adventure)}
	if v.Has(protocol.CommandTree) {
		joining = append(joining, append(v.AppendID(nil, protocol.CommandTree), 1, 0, 0, 0)) // only a root
	}
	return p.Send(append(joining, p.nextTeleport(p.spawn))...)
}

func (p *Player) serve(onPacket func(*Player, []byte)) error {
	err := p.enter()
	for err == nil {
		var payload []byte
		if payload, err = p.wire.read(); err != nil {
			break
		}
		if onPacket != nil {
			onPacket(p, payload)
		}
		err = p.handle(payload)
	}
	return err
}

func (p *Player) handle(payload []byte) error {
	id, body := protocol.SplitPayload(payload)
	switch kind := p.Version.Serverbound(id); kind {
	case protocol.AcknowledgeConfiguration:
		return p.enter()
	case protocol.MovePos, protocol.MovePosRot, protocol.MoveRot, protocol.MoveStatus:
		if m, err := p.Version.ReadMove(kind, body); err == nil { // Tests send broken ones to see the sidecar relay them.
			p.mu.Lock()
			defer p.mu.Unlock()
			p.move(kind, m)
		}
	case protocol.AcceptTeleport:
		id, _, _ := p.Version.ReadAcceptTeleport(body)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.body.awaiting = p.body.awaiting && id != p.teleports
	case protocol.Command:
		command, err := p.Version.ReadCommand(protocol.Command, body)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.commands = append(p.commands, command.Line)
		return err
	case protocol.ProbeAnswer:
		answered, _, err := p.Version.ReadProbe(kind, body)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.probeAnswers = append(p.probeAnswers, answered)
		return err
	}
	return nil
}

// Send writes payloads in one piece.
func (p *Player) Send(payloads ...[]byte) error { return p.wire.write(payloads...) }

// Teleport moves the player.
func (p *Player) Teleport(to timing.Vec) error { return p.Send(p.nextTeleport(to)) }

func (p *Player) nextTeleport(to timing.Vec) []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.teleports++
	p.body.pos, p.body.awaiting = protocol.Position(to), true
	return Teleport(p.Version, protocol.Target{ID: p.teleports, Pos: protocol.Position(to)})
}

// Respawn is a death, or with another world's name a change of world.
func (p *Player) Respawn(world string, at timing.Vec) error {
	return p.Send(Respawn(p.Version, world, timing.Adventure), p.nextTeleport(at))
}

// Kill leaves the player dead until a Respawn.
func (p *Player) Kill() error { return p.Send(Health(p.Version, 0)) }

// SetGameMode changes the player's game mode.
func (p *Player) SetGameMode(mode timing.Mode) error { return p.Send(GameMode(p.Version, mode)) }

// Tell sends a system message, as a script would.
func (p *Player) Tell(message string) error {
	return p.Send(p.Version.AppendChat(nil, text.Literal(message)))
}

// Reconfigure sends a player on 1.20.2 or later through configuration, and back to spawn.
func (p *Player) Reconfigure() error {
	return p.Send(p.Version.AppendID(nil, protocol.StartConfiguration))
}

// Kick disconnects the player with a reason.
func (p *Player) Kick(reason string) error {
	defer p.wire.conn.Close()
	return p.Send(p.Version.AppendDisconnect(nil, text.Literal(reason)))
}

// Commands lists the commands that have reached the server, without their slashes.
func (p *Player) Commands() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.commands)
}

// ProbeAnswers lists the ids of the probe answers that have reached the server.
func (p *Player) ProbeAnswers() []int32 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.probeAnswers)
}
