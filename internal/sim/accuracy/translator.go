package accuracy

import (
	"fmt"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/model"
	"tasidecar/timing"
)

// translator does to ticks and probes what ViaVersion, ViaBackwards and ViaRewind
// do on a proxy next to the sidecar. Between equal versions it does nothing.
type translator struct {
	client, server *protocol.Version
	silent         bool // send-player-details: false
	declared       bool // by the owner
	passesPings    bool // handle-pings-as-inv-acknowledgements

	// An idle packet is due from idleLimit before this on, so the translator begins that far behind.
	nextIdle time.Duration

	sent     []timing.Vec // the places of the ticks that are on their way to it
	pos, was timing.Vec   // where it knows the player to be, now and at its last tick end
	walking  bool         // what it last said of the keys
}

// idleLimit is how far the translator lets its idle packets fall behind the clock.
const idleLimit = time.Second

func (v *translator) announcement() [][]byte {
	if v.client == v.server || v.silent {
		return nil
	}
	message := protocol.AppendString(v.server.AppendID(nil, protocol.PluginMessage), "vv:proxy_details")
	return [][]byte{fmt.Appendf(message, `{"version":%d}`, v.client.Protocol)}
}

// probe has the sidecar send one, and gives the client's answer if it gets that far.
func (v *translator) probe(t *trial, now time.Duration) [][]byte {
	payload := t.reader.AppendProbe(nil, epoch.Add(now))
	if payload == nil {
		return nil
	}
	_, body := protocol.SplitPayload(payload)
	id, _, _ := v.server.ReadProbe(protocol.Probe, body)
	answer := sim.ProbeAnswer(v.server, id)
	if v.client.Protocol < protocol.V1_17 && v.server.Protocol >= protocol.V1_17 && (!v.passesPings || id != int32(int16(id))) {
		t.fromClient(now, answer)
		return nil
	}
	return [][]byte{answer}
}

// tick gives what is left of a tick's packets in the server's version.
func (v *translator) tick(kind model.Packet, state model.State) (payloads [][]byte) {
	if kind != model.Nothing {
		payloads = append(payloads, sim.TickMove(v.server, kind, state))
	}
	if v.client.Has(protocol.TickEnd) && v.server.Has(protocol.TickEnd) {
		payloads = append(payloads, v.server.AppendID(nil, protocol.TickEnd))
	}
	if payloads != nil {
		v.sent = append(v.sent, state.Pos)
	}
	return payloads
}

// moved takes the arrival of a tick's packets.
func (v *translator) moved(now time.Duration) {
	v.pos, v.sent = v.sent[0], v.sent[1:]
	v.putOffIdle(now)
}

func (v *translator) putOffIdle(now time.Duration) { v.nextIdle = max(v.nextIdle+timing.Tick, now) }

// madeUp gives what the translator's own timer sends, every 50 ms.
func (v *translator) madeUp(now time.Duration) (payloads [][]byte) {
	switch {
	case v.server.Has(protocol.TickEnd) && !v.client.Has(protocol.TickEnd):
		// It guesses the keys from the way that the player has gone.
		if walking := v.pos.X != v.was.X; walking != v.walking {
			v.walking = walking
			payloads = append(payloads, append(v.server.AppendID(nil, protocol.PlayerInput), 0))
		}
		v.was = v.pos
		return append(payloads, v.server.AppendID(nil, protocol.TickEnd))
	case v.server.Protocol == protocol.V1_8 && v.client != v.server && v.nextIdle-idleLimit <= now:
		v.putOffIdle(now)
		return [][]byte{sim.TickMove(v.server, model.Status, model.Spawn)}
	}
	return nil
}

func translatedCases() (cases []Case) {
	passing := pairing(v1_12_2, protocol.V1_21_4)
	passing.passesPings = true
	for _, c := range []Case{
		{Name: "1.8 to 1.21.4", via: pairing(protocol.V1_8, protocol.V1_21_4)},
		{Name: "1.12.2 to 1.8", via: pairing(v1_12_2, protocol.V1_8)},
		{Name: "1.12.2 to 1.21.4", via: pairing(v1_12_2, protocol.V1_21_4)},
		{Name: "1.12.2 to 1.21.4, pings passed", via: passing},
		{Name: "1.20.4 to 1.21.4", via: pairing(protocol.V1_20_3, protocol.V1_21_4)},
		{Name: "1.21.4 to 1.8", via: pairing(protocol.V1_21_4, protocol.V1_8)},
		{Name: "1.21.4 to 1.20.4", via: pairing(protocol.V1_21_4, protocol.V1_20_3)},
		{Name: "1.21.4 to 26.3", via: pairing(protocol.V1_21_4, protocol.V26_3)},
	} {
		c.Name, c.Target, c.plan, c.share = "via "+c.Name, slowSide, stops(model.Slide), 5
		silent, declared := c, c
		silent.Name, silent.via.silent = c.Name+", silent", true
		declared.Name, declared.via.silent, declared.via.declared = c.Name+", declared", true, true
		cases = append(cases, c, declared, silent)
	}
	return cases
}
