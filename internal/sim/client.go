package sim

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"slices"
	"strings"
	"sync"

	"github.com/Tnze/go-mc/offline"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/session/movement"
	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

// Kicked is the error of a client that was disconnected with a message.
type Kicked struct{ Reason string }

func (k Kicked) Error() string { return "disconnected: " + k.Reason }

// Client is a player's game. It answers probes and teleports by itself, as a
// vanilla client does, but ticks only when it is told to. All methods are safe
// for many goroutines.
type Client struct {
	Name    string
	Version *protocol.Version

	locale string
	wire   *wire
	done   chan struct{} // closed when the connection has ended

	mu          sync.Mutex    // guards the rest; held across writes
	changed     chan struct{} // closed and replaced when there is news for a waiter
	err         error
	configuring bool
	state       model.State
	sender      *model.Sender
	link        *link // only during Run
	teleports   int
	messages    []string
	unclaimed   []string // the messages that Await has not returned
	actionBars  []string
}

// Dial logs in offline, and returns once the server has placed the player. The
// context covers only that. A refusal is a Kicked error.
func Dial(ctx context.Context, address, name string, protocolNumber int32) (*Client, error) {
	return DialIn(ctx, address, name, protocolNumber, "")
}

// DialIn is Dial for a client that names its locale when it has joined, as those before 1.20.2 do.
func DialIn(ctx context.Context, address, name string, protocolNumber int32, locale string) (*Client, error) {
	v, known := protocol.Lookup(protocolNumber)
	if !known {
		return nil, fmt.Errorf("protocol %d is not in the table", protocolNumber)
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	c := &Client{
		Name: name, Version: v, locale: locale, wire: newWire(conn), done: make(chan struct{}), changed: make(chan struct{}),
		state: model.Spawn, sender: model.NewSender(movement.Cadence(v)),
	}
	go c.receive()
	if err := c.await(ctx, "to join", func() bool { return c.teleports > 0 }); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close hangs up.
func (c *Client) Close() {
	c.wire.conn.Close()
	<-c.done
}

// Done is closed when the connection has ended.
func (c *Client) Done() <-chan struct{} { return c.done }

// Err says why the connection ended. It is nil until then.
func (c *Client) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

func (c *Client) receive() {
	err := c.login()
	for err == nil {
		var payload []byte
		if payload, err = c.wire.read(); err != nil {
			break
		}
		c.mu.Lock()
		if c.link != nil {
			c.link.download(payload)
		} else {
			err = c.handle(payload)
		}
		c.mu.Unlock()
	}
	c.wire.conn.Close()
	c.mu.Lock()
	if kick := c.leaveLink(); errors.As(kick, new(Kicked)) {
		err = kick
	}
	c.err = err
	c.announce()
	c.mu.Unlock()
	close(c.done)
}

func (c *Client) login() error {
	number := c.Version.Protocol
	err := c.wire.write(
		protocol.Handshake{Protocol: number, Host: "localhost", Port: 25565, Intent: protocol.IntentLogin}.Append(nil),
		protocol.LoginStart{Name: c.Name, UUID: offline.NameToUUID(c.Name)}.Append(nil, number))
	for err == nil {
		var payload []byte
		if payload, err = c.wire.read(); err != nil {
			break
		}
		switch id, body := protocol.SplitPayload(payload); id {
		case protocol.SetCompressionID:
			r := protocol.NewReader(body)
			c.wire.threshold, err = int(r.VarInt()), r.Err()
		case protocol.LoginSuccessID:
			if c.configuring = c.Version.Has(protocol.FinishConfiguration); c.configuring {
				return c.wire.write([]byte{protocol.LoginAcknowledgedID})
			}
			return nil
		case protocol.LoginDisconnectID:
			return kicked(protocol.Versions()[0].ReadText(body)) // still JSON, as on the oldest version
		default:
			return fmt.Errorf("a simulated client cannot answer login packet %d", id)
		}
	}
	return err
}

func kicked(reason string, err error) error {
	if err != nil {
		return err
	}
	return Kicked{reason}
}

func (c *Client) handle(payload []byte) error {
	v := c.Version
	id, body := protocol.SplitPayload(payload)
	kind := v.Clientbound(id)
	if c.configuring {
		kind = v.ConfigurationClientbound(id)
	}
	switch kind {
	case protocol.Disconnect, protocol.ConfigurationDisconnect:
		return kicked(v.ReadText(body))
	case protocol.StartConfiguration:
		c.configuring = true
		c.reply(v.AppendID(nil, protocol.AcknowledgeConfiguration))
	case protocol.FinishConfiguration:
		c.configuring = false
		c.reply(v.AppendID(nil, protocol.AcknowledgeFinish))
	case protocol.JoinGame:
		if c.locale != "" {
			c.reply(settings(v, protocol.Settings, c.locale))
		}
	case protocol.Teleport:
		target, err := v.ReadTeleport(body)
		pos := target.From(protocol.Position(c.state.Pos))
		c.state.Pos = timing.Vec(pos)
		c.teleports++
		c.reply(TeleportAnswer(v, target.ID, pos)...)
		c.announce()
		return err
	case protocol.Probe:
		probe, isProbe, err := v.ReadProbe(kind, body)
		if isProbe {
			c.reply(ProbeAnswer(v, probe))
		}
		return err
	case protocol.SystemChat:
		message, err := v.ReadMessage(body)
		c.show(message)
		return err
	case protocol.TabReply: // shown in chat, as old clients do
		matches, err := protocol.ReadTabReply(body)
		c.show(protocol.Message{Text: "[" + strings.Join(matches, ", ") + "]"})
		return err
	case protocol.ActionBar:
		text, err := v.ReadText(body)
		c.show(protocol.Message{Text: text, ActionBar: true})
		return err
	}
	return nil
}

// reply ignores a failure to write, so that a kick that is yet to be read
// becomes the reason for the end.
func (c *Client) reply(payloads ...[]byte) { _ = c.send(payloads...) }

func (c *Client) send(payloads ...[]byte) error {
	switch {
	case c.err != nil:
		return c.err
	case c.link != nil:
		c.link.upload(payloads)
		return nil
	}
	return c.wire.write(payloads...)
}

func (c *Client) show(m protocol.Message) {
	if m.ActionBar {
		c.actionBars = append(c.actionBars, m.Text)
		return
	}
	c.messages, c.unclaimed = append(c.messages, m.Text), append(c.unclaimed, m.Text)
	c.announce()
}

func (c *Client) announce() {
	close(c.changed)
	c.changed = make(chan struct{})
}

// await calls ready with the lock held.
func (c *Client) await(ctx context.Context, what string, ready func() bool) error {
	for {
		c.mu.Lock()
		isReady, err, changed := ready(), c.err, c.changed
		c.mu.Unlock()
		if isReady {
			return nil
		}
		if err == nil {
			select {
			case <-changed:
				continue
			case <-ctx.Done():
				err = ctx.Err()
			}
		}
		return fmt.Errorf("%s was waiting %s: %w", c.Name, what, err)
	}
}

// Send writes payloads together.
func (c *Client) Send(payloads ...[]byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.send(payloads...)
}

// Type sends a command, with or without its slash.
func (c *Client) Type(line string) error {
	return c.Send(Command(c.Version, strings.TrimPrefix(line, "/")))
}

// SetLocale changes the language, to "ja_jp" for example.
func (c *Client) SetLocale(locale string) error {
	return c.Send(settings(c.Version, protocol.Settings, locale))
}

// Step runs a tick for each place, which ends on the ground there. They go out at once, in one write.
func (c *Client) Step(places ...timing.Vec) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var states []model.State
	for _, to := range places {
		states = append(states, model.State{Pos: to, Yaw: c.state.Yaw, Ground: true})
	}
	return c.tick(states...)
}

// Walk steps straight to a place, a quarter of a block at most on each tick,
// with no wait between ticks. It returns how many there were.
func (c *Client) Walk(to timing.Vec) (ticks int, err error) {
	from := c.Position()
	x, y, z := to.X-from.X, to.Y-from.Y, to.Z-from.Z
	ticks = int(math.Ceil(math.Sqrt(x*x+y*y+z*z) / 0.25))
	for i := 1; i <= ticks && err == nil; i++ {
		share := float64(i) / float64(ticks)
		err = c.Step(timing.Vec{X: from.X + x*share, Y: from.Y + y*share, Z: from.Z + z*share})
	}
	return ticks, err
}

var moveKinds = map[model.Packet]protocol.Kind{
	model.Status: protocol.MoveStatus, model.Rot: protocol.MoveRot, model.Pos: protocol.MovePos, model.PosRot: protocol.MovePosRot,
}

// TickMove is the payload of a tick's movement packet, which must not be model.Nothing.
func TickMove(v *protocol.Version, packet model.Packet, state model.State) []byte {
	return Move(v, moveKinds[packet], protocol.Move{Pos: protocol.Position(state.Pos), Yaw: state.Yaw, Ground: state.Ground})
}

func (c *Client) tick(states ...model.State) error {
	if c.configuring {
		return nil
	}
	var payloads [][]byte
	for _, state := range states {
		c.state = state
		if packet := c.sender.Tick(state); packet != model.Nothing {
			payloads = append(payloads, TickMove(c.Version, packet, state))
		}
		if c.Version.Has(protocol.TickEnd) {
			payloads = append(payloads, c.Version.AppendID(nil, protocol.TickEnd))
		}
	}
	if payloads == nil {
		return c.err
	}
	return c.send(payloads...)
}

// Await waits for a chat message that contains text, and returns it. It
// returns each message only once.
func (c *Client) Await(ctx context.Context, text string) (message string, err error) {
	err = c.await(ctx, fmt.Sprintf("for a message with %q", text), func() bool {
		i := slices.IndexFunc(c.unclaimed, func(m string) bool { return strings.Contains(m, text) })
		if i >= 0 {
			message = c.unclaimed[i]
			c.unclaimed = slices.Delete(c.unclaimed, i, i+1)
		}
		return i >= 0
	})
	if err != nil {
		err = fmt.Errorf("%w; the chat was %q", err, c.Messages())
	}
	return message, err
}

// AwaitPosition waits until a teleport has put the player at a place.
func (c *Client) AwaitPosition(ctx context.Context, pos timing.Vec) error {
	return c.await(ctx, fmt.Sprintf("to be at %v", pos), func() bool { return c.state.Pos == pos })
}

// Position is where the player is.
func (c *Client) Position() timing.Vec {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state.Pos
}

// Teleports is how many the client has answered.
func (c *Client) Teleports() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.teleports
}

// Messages is the plain text of all chat so far.
func (c *Client) Messages() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.messages)
}

// ActionBars is the plain text of every line that the action bar has shown.
func (c *Client) ActionBars() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.actionBars)
}
