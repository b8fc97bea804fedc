package main

import (
	"context"
	"crypto/cipher"
	"fmt"
	"math"
	"math/rand/v2"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"

	"tasidecar/internal/auth"
	"tasidecar/internal/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

const namePrefix = "Runner"

// wire is one end of a connection.
type wire struct {
	conn             net.Conn
	threshold        int
	decrypt          cipher.Stream
	buffer, inflated []byte
	unread           []byte // the part of buffer that next has not returned

	mu      sync.Mutex // guards the fields below, and is held across the write
	encrypt cipher.Stream
	frames  []byte
}

func (t *traffic) newWire(conn net.Conn, bufferSize int) *wire {
	context.AfterFunc(t.ctx, func() { conn.Close() })
	return &wire{conn: conn, threshold: protocol.NoCompression, buffer: make([]byte, bufferSize)}
}

// send leaves a failure for next to find.
func (w *wire) send(payloads ...[]byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.frames = w.frames[:0]
	for _, payload := range payloads {
		w.frames = protocol.AppendFrame(w.frames, payload, w.threshold)
	}
	if w.encrypt != nil {
		w.encrypt.XORKeyStream(w.frames, w.frames)
	}
	_, _ = w.conn.Write(w.frames)
}

// next returns the next payload, valid until the call after. It skips chunks without inflating them.
func (w *wire) next() ([]byte, error) {
	for {
		frame, err := protocol.NextFrame(w.unread)
		if err != nil {
			return nil, err
		}
		if frame.Whole() {
			if w.unread = w.unread[frame.Size:]; frame.Size < chunkSize {
				return frame.Payload(w.threshold, protocol.MaxInflated, &w.inflated)
			}
			continue
		}
		kept := copy(w.buffer, w.unread)
		n, err := w.conn.Read(w.buffer[kept:])
		if err != nil {
			return nil, err
		}
		if fresh := w.buffer[kept : kept+n]; w.decrypt != nil {
			w.decrypt.XORKeyStream(fresh, fresh)
		}
		w.unread = w.buffer[:kept+n]
	}
}

func (t *traffic) accept() {
	for {
		conn, err := t.listener.Accept()
		if err != nil {
			return
		}
		t.running.Go(func() {
			w := t.newWire(conn, 4<<10)
			if _, err := w.next(); err == nil { // else it was only a check that the proxy listens
				t.fail(t.serve(w))
			}
		})
	}
}

// serve is the server's side, after the handshake.
func (t *traffic) serve(w *wire) error {
	v := t.version
	payload, err := w.next()
	_, body := protocol.SplitPayload(payload)
	start, _ := protocol.ParseLoginStart(v.Protocol, body)
	index, nameErr := strconv.Atoi(strings.TrimPrefix(start.Name, namePrefix))
	if err != nil || nameErr != nil {
		return fmt.Errorf("a login as %q failed", start.Name)
	}
	w.send(protocol.AppendVarInt([]byte{protocol.SetCompressionID}, threshold))
	w.threshold = threshold
	w.send(protocol.LoginSuccess{UUID: auth.OfflineProfile(start.Name).UUID, Name: start.Name}.Append(nil, v.Protocol))
	if v.Has(protocol.FinishConfiguration) {
		w.send(v.AppendID(nil, protocol.FinishConfiguration))
		for range 2 { // the two acknowledgements
			if _, err := w.next(); err != nil {
				return err
			}
		}
	}
	w.send(sim.JoinGame(v, sim.PlayerEntity, "minecraft:overworld", timing.Adventure),
		sim.Teleport(v, protocol.Target{ID: 1, Pos: protocol.Position(model.Spawn.Pos)}))
	for range t.joinChunks {
		if _, err := w.conn.Write(t.chunk); err != nil {
			return err
		}
	}
	t.packets.Add(int64(t.joinChunks))
	t.players[index].serverSide.Store(w)
	return t.receiveMoves(w, t.players[index])
}

func (t *traffic) receiveMoves(w *wire, p *player) error {
	for {
		payload, err := w.next()
		if err != nil {
			return err
		}
		id, body := protocol.SplitPayload(payload)
		if t.version.Serverbound(id) != protocol.MovePos {
			continue
		}
		arrived := t.now()
		move, err := t.version.ReadMove(protocol.MovePos, body)
		if err != nil {
			return err
		}
		tick := int(math.Round((move.Pos.X - model.Spawn.Pos.X) / blocksPerTick))
		t.mu.Lock()
		t.delays = append(t.delays, time.Duration(arrived-p.movedAt[tick%rememberedMoves].Load()))
		t.mu.Unlock()
	}
}

// runClient returns only when the connection fails or the traffic stops.
func (t *traffic) runClient(address string, index int) error {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	v, p, w := t.version, t.players[index], t.newWire(conn, 64<<10)
	if err := t.logIn(w, namePrefix+strconv.Itoa(index)); err != nil {
		return err
	}
	for {
		payload, err := w.next()
		if err != nil {
			return err
		}
		switch id, body := protocol.SplitPayload(payload); v.Clientbound(id) {
		case protocol.Teleport:
			w.send(sim.TeleportAnswer(v, 1, protocol.Position(model.Spawn.Pos))...)
			t.running.Go(func() { t.sendMoves(w, p) })
		case protocol.Probe:
			probe, _, _ := v.ReadProbe(protocol.Probe, body)
			w.send(sim.ProbeAnswer(v, probe))
		case protocol.SystemChat, protocol.ActionBar:
			p.sawTimerAt.Store(t.now()) // nothing but the timer is sent again and again
		}
	}
}

func (t *traffic) logIn(w *wire, name string) error {
	v := t.version
	w.send(protocol.Handshake{Protocol: v.Protocol, Host: "localhost", Intent: protocol.IntentLogin}.Append(nil),
		protocol.LoginStart{Name: name}.Append(nil, v.Protocol))
	for {
		payload, err := w.next()
		if err != nil {
			return err
		}
		switch id, body := protocol.SplitPayload(payload); id {
		case protocol.EncryptionRequestID:
			request, _ := protocol.ParseEncryptionRequest(body)
			response, secret, err := auth.Respond(request)
			if err != nil {
				return err
			}
			w.send(response.Append(nil, v.Protocol))
			w.encrypt, w.decrypt = secret.Streams()
		case protocol.SetCompressionID:
			w.threshold = threshold
		case protocol.LoginSuccessID:
			if v.Has(protocol.FinishConfiguration) {
				w.send([]byte{protocol.LoginAcknowledgedID})
				_, err = w.next()
				w.send(v.AppendID(nil, protocol.AcknowledgeFinish))
			}
			return err
		default:
			return fmt.Errorf("%s was refused: %q", name, body)
		}
	}
}

// sendMoves sprints along +x, at a phase of its own as real clients are.
func (t *traffic) sendMoves(w *wire, p *player) {
	v, began := t.version, time.Now().Add(rand.N(timing.Tick))
	for tick := 1; t.ctx.Err() == nil; tick++ {
		time.Sleep(time.Until(began.Add(time.Duration(tick) * timing.Tick)))
		move := protocol.Move{Pos: protocol.Position(model.Spawn.Pos), Ground: true}
		move.Pos.X += blocksPerTick * float64(tick)
		payloads := [][]byte{sim.Move(v, protocol.MovePos, move)}
		if v.Has(protocol.TickEnd) {
			payloads = append(payloads, v.AppendID(nil, protocol.TickEnd))
		}
		p.movedAt[tick%rememberedMoves].Store(t.now())
		w.send(payloads...)
	}
}
