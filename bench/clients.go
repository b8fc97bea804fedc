//go:build linux

package main

import (
	"fmt"
	"net"
	"strconv"
	"time"

	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

// phases is how many groups the players tick in, since real clients are not in step.
const phases = 50

// connect logs a player in, and hands them to runClients once they are placed.
func (t *traffic) connect(address string, index int) error {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return err
	}
	w := t.newWire(conn, 64<<10)
	if err := t.logIn(w, namePrefix+strconv.Itoa(index)); err != nil {
		return err
	}
	for id := int32(-1); t.version.Clientbound(id) != protocol.Teleport; {
		payload, err := w.next()
		if err != nil {
			return err
		}
		id, _ = protocol.SplitPayload(payload)
	}
	w.send(sim.TeleportAnswer(t.version, 1, protocol.Position(model.Spawn.Pos))...)
	if t.scene {
		w.send(sim.Command(t.version, "ta ghost record"))
	}
	fd, err := takeOver(t.ctx, w)
	if err != nil {
		return err
	}
	t.runners[index].clientSide.Store(w)
	return t.downloads.watch(fd, index)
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

// runClients sends the moves of each phase in turn, and then reads what has come for anyone.
func (t *traffic) runClients() {
	began := time.Now()
	for step := 0; t.ctx.Err() == nil; step++ {
		time.Sleep(time.Until(began.Add(time.Duration(step) * timing.Tick / phases)))
		for i := step % phases; i < len(t.runners); i += phases {
			t.sendMove(t.runners[i])
		}
		t.check(t.downloads.serve(0, func(i int) error {
			p := t.runners[i]
			return p.clientSide.Load().readOnce(func(id int32, body []byte) error { return t.see(p, id, body) })
		}))
	}
}

// sendMove sprints along +x.
func (t *traffic) sendMove(p *player) {
	if w := p.clientSide.Load(); w != nil {
		p.tick++
		payloads := t.move(p.tick)
		p.movedAt[p.tick%rememberedMoves].Store(t.now())
		w.send(payloads...)
	}
}

func (t *traffic) see(p *player, id int32, body []byte) error {
	if id == t.ghostMoveID {
		p.sawGhostAt.Store(t.now())
	}
	switch v := t.version; v.Clientbound(id) {
	case protocol.SpawnEntity, protocol.SpawnMob:
		p.stands.Add(1)
	case protocol.Probe:
		probe, _, err := v.ReadProbe(protocol.Probe, body)
		p.clientSide.Load().send(sim.ProbeAnswer(v, probe))
		return err
	case protocol.SystemChat, protocol.ActionBar:
		p.sawTimerAt.Store(t.now()) // nothing but the timer is sent again and again
	}
	return nil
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
