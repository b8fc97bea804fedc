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
	declared       bool // it does not announce itself, so the owner has to
	passesPings    bool // handle-pings-as-inv-acknowledgements

	nextIdle time.Duration
}

func (v *translator) announcement() [][]byte {
	if v.client == v.server || v.declared {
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
	return payloads
}

// moved puts off the next idle packet by a tick. The translator lets itself fall a second behind.
func (v *translator) moved(now time.Duration) {
	v.nextIdle = max(v.nextIdle+timing.Tick, now-time.Second)
}

// madeUp gives what the translator's own timer sends, every 50 ms.
func (v *translator) madeUp(now time.Duration) [][]byte {
	switch {
	case v.server.Has(protocol.TickEnd) && !v.client.Has(protocol.TickEnd):
		return [][]byte{v.server.AppendID(nil, protocol.TickEnd)}
	case v.server.Protocol == protocol.V1_8 && v.client != v.server && v.nextIdle <= now:
		v.moved(now)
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
		{Name: "1.21.4 to 1.20.4", via: pairing(protocol.V1_21_4, protocol.V1_20_3)},
		{Name: "1.21.4 to 26.3", via: pairing(protocol.V1_21_4, protocol.V26_3)},
	} {
		c.Name, c.Target, c.plan, c.share = "via "+c.Name, slowSide, stops(model.Slide), 5
		cases = append(cases, c)
		c.Name, c.via.declared = c.Name+", declared", true
		cases = append(cases, c)
	}
	return cases
}
