package main

import (
	"crypto/cipher"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"tasidecar/internal/auth"
	"tasidecar/internal/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

const namePrefix = "Runner"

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
	if err != nil {
		return err
	}
	var secret auth.Secret
	if t.serverKey != nil {
		if secret, err = t.exchangeKeys(w); err != nil {
			return err
		}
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
	number, isRunner := strings.CutPrefix(start.Name, namePrefix)
	if !isRunner { // a pacer, who leaves at the finish
		_, _ = io.Copy(io.Discard, w.conn)
		w.conn.Close()
		<-t.ctx.Done() // returning would end the traffic
		return nil
	}
	index, err := strconv.Atoi(number)
	if err != nil {
		return err
	}
	for range t.joinChunks {
		if _, err := w.conn.Write(t.chunk); err != nil {
			return err
		}
	}
	t.packets.Add(int64(t.joinChunks))
	if w.ticks = t.ticks; t.serverKey != nil {
		if err := t.encryptTicks(w, secret); err != nil {
			return err
		}
	}
	t.runners[index].serverSide.Store(w)
	return t.receiveMoves(w, t.runners[index])
}

// exchangeKeys is a server in online mode, except that it asks no session server.
func (t *traffic) exchangeKeys(w *wire) (auth.Secret, error) {
	w.send(t.serverKey.Request().Append(nil, t.protocol))
	payload, err := w.next()
	if err != nil {
		return auth.Secret{}, err
	}
	_, body := protocol.SplitPayload(payload)
	response, err := protocol.ParseEncryptionResponse(t.protocol, body)
	secret := t.serverKey.Secret(response)
	w.encrypt, w.decrypt = secret.Streams()
	return secret, err
}

// encryptTicks encrypts a player's ticks once for all. The cipher's only state
// is the last 16 bytes that were sent. Each tick ends with the bytes that the
// cipher began with, as the body of one more packet, so any tick can follow any other.
func (t *traffic) encryptTicks(w *wire, secret auth.Secret) error {
	seal := func(encrypt cipher.Stream, frames []byte) []byte {
		frames = protocol.AppendFrame(slices.Clone(frames), append([]byte{relayedID(t.version)}, secret[:]...), threshold)
		before := frames[:len(frames)-len(secret)]
		encrypt.XORKeyStream(before, before)
		return frames
	}
	for _, frames := range []*[]byte{&w.tick, &w.tickWithChunk} {
		fresh, _ := secret.Streams()
		*frames = seal(fresh, *frames)
	}
	_, err := w.conn.Write(seal(w.encrypt, nil))
	return err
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
	v, p, w := t.version, t.runners[index], t.newWire(conn, 64<<10)
	if err := t.logIn(w, namePrefix+strconv.Itoa(index)); err != nil {
		return err
	}
	ghostMove, _ := protocol.SplitPayload(v.AppendMoveEntity(nil, 0, protocol.Position{}, 0))
	for {
		payload, err := w.next()
		if err != nil {
			return err
		}
		id, body := protocol.SplitPayload(payload)
		if id == ghostMove {
			p.sawGhostAt.Store(t.now())
		}
		switch v.Clientbound(id) {
		case protocol.SpawnEntity, protocol.SpawnMob:
			p.stands.Add(1)
		case protocol.Teleport:
			w.send(sim.TeleportAnswer(v, 1, protocol.Position(model.Spawn.Pos))...)
			if t.scene {
				w.send(sim.Command(v, "ta ghost record"))
			}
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
	began := time.Now().Add(rand.N(timing.Tick))
	for tick := 1; t.ctx.Err() == nil; tick++ {
		time.Sleep(time.Until(began.Add(time.Duration(tick) * timing.Tick)))
		payloads := t.move(tick)
		p.movedAt[tick%rememberedMoves].Store(t.now())
		w.send(payloads...)
	}
}

func (t *traffic) move(tick int) (payloads [][]byte) {
	move := protocol.Move{Pos: protocol.Position(model.Spawn.Pos), Ground: true}
	move.Pos.X += blocksPerTick * float64(tick)
	payloads = append(payloads, sim.Move(t.version, protocol.MovePos, move))
	if t.version.Has(protocol.TickEnd) {
		payloads = append(payloads, t.version.AppendID(nil, protocol.TickEnd))
	}
	return payloads
}
