//go:build linux

package main

import (
	"crypto/cipher"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/minecraft/protocol"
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
				t.check(t.serve(w))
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
	w.send(sim.LoginSuccess(v.Protocol, auth.OfflineProfile(start.Name).UUID, start.Name))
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
		return w.conn.Close()
	}
	index, err := strconv.Atoi(number)
	if err != nil {
		return err
	}
	fd, err := takeOver(t.ctx, w)
	if err != nil {
		return err
	}
	if w.ticks = t.ticks; t.serverKey != nil {
		if err := t.encryptTicks(w, secret); err != nil {
			return err
		}
	}
	p := t.runners[index]
	p.serverSide.Store(w)
	// Moves are read meanwhile, or the time that the chunks take would count as their delay.
	if err := t.uploads.watch(fd, index); err != nil {
		return err
	}
	for range t.joinChunks {
		if _, err := w.conn.Write(t.chunk); err != nil {
			return err
		}
	}
	t.packets.Add(int64(t.joinChunks))
	p.joined.Store(true)
	return nil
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

// runTicks writes to every player in one go, as a server's main thread does.
func (t *traffic) runTicks() {
	ticker := time.NewTicker(timing.Tick)
	defer ticker.Stop()
	for n := 0; t.ctx.Err() == nil; n++ {
		<-ticker.C
		for i, p := range t.runners {
			if !p.joined.Load() {
				continue
			}
			w := p.serverSide.Load()
			frames, count := w.tick, int64(entityPackets)
			if (n+i)%ticksPerChunk == 0 {
				frames, count = w.tickWithChunk, count+1
			}
			_, err := w.conn.Write(frames)
			t.check(err)
			t.packets.Add(count)
		}
	}
}

// receiveMoves reads each move as soon as it arrives, and notes its delay.
func (t *traffic) receiveMoves() {
	const checkForEndMillis = 100
	for t.ctx.Err() == nil {
		t.check(t.uploads.serve(checkForEndMillis, func(i int) error {
			p := t.runners[i]
			return p.serverSide.Load().readOnce(func(id int32, body []byte) error { return t.receive(p, id, body) })
		}))
	}
}

func (t *traffic) receive(p *player, id int32, body []byte) error {
	if t.version.Serverbound(id) != protocol.MovePos {
		return nil
	}
	arrived := t.now()
	move, err := t.version.ReadMove(protocol.MovePos, body)
	if err != nil {
		return err
	}
	tick := int(math.Round((move.Pos.X - model.Spawn.Pos.X) / blocksPerTick))
	t.mu.Lock()
	defer t.mu.Unlock()
	t.delays = append(t.delays, time.Duration(arrived-p.movedAt[tick%rememberedMoves].Load()))
	return nil
}
