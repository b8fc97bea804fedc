package movement

import (
	"bytes"
	"cmp"
	"encoding/json"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/timing"
)

// The names that Client gives.
const (
	viaVersion = "ViaVersion"
	geyser     = "Geyser"
	unnamed    = "unknown"
)

// translator is what we know of a program in front of us that translates
// between game versions. Such a program makes up ticks and may answer probes.
type translator struct {
	proxied bool
	name    string // empty if there is none
	channel string // on which it announced itself
	client  int32  // the real client's protocol; 0 if unknown

	reach reach
	check reachCheck

	makesTicks bool // its packets have shown that
	ends       endWatch
	idles      idleWatch
}

// BehindProxy says, before any packet, that the connection comes through a
// proxy, and whether the owner has declared that it translates.
func (r *Reader) BehindProxy(translates bool) {
	r.translator.proxied = true
	if translates {
		r.translator.name = unnamed
	}
}

// Client gives the real client's protocol, or 0 if that is unknown, and the
// name of the translator in between, if there is one.
func (r *Reader) Client() (number int32, translator string) {
	if t := &r.translator; t.name != "" && t.client != r.version.Protocol {
		return t.client, t.name
	}
	return r.version.Protocol, ""
}

// pluginMessage notices a translator that announces itself.
func (r *Reader) pluginMessage(at time.Time, body []byte) {
	t := &r.translator
	channel, data, err := protocol.ReadPluginMessage(body)
	if err != nil || t.name == geyser || string(channel) == t.channel {
		return
	}
	switch string(channel) {
	case "minecraft:brand", "MC|Brand":
		if !bytes.Contains(data, []byte(geyser)) {
			return
		}
		t.name, t.client, t.reach = geyser, 0, intercepted
	case "vv:proxy_details", "vv:app_details", "vv:mod_details":
		var client struct{ Version int32 }
		if json.Unmarshal(data, &client) != nil || client.Version < 0 {
			client.Version = 0
		}
		if t.makesTicks && !r.needsMadeUpTicks(client.Version) {
			return // Another translator makes them, and that one is silent.
		}
		// ViaVersion also reports players whom it does not translate.
		if client.Version == r.version.Protocol && (t.name != unnamed || t.reach == intercepted) {
			return
		}
		if t.channel != "" {
			client.Version = 0 // Of two translators in a row, one may make up ticks for the other.
		}
		t.name, t.channel, t.client = viaVersion, string(channel), client.Version
	default:
		return
	}
	if r.joined {
		r.reportTranslator(at)
	}
}

// reportTranslator tells the timer which of the real client's ticks reach us.
func (r *Reader) reportTranslator(at time.Time) {
	if r.translator.name == "" {
		return
	}
	in := timing.Input{Kind: timing.Translated}
	if client, known := protocol.Lookup(r.translator.client); known {
		in.On, in.Cadence = true, Cadence(client)
		if in.Cadence == timing.TickEnds && !r.version.Has(protocol.TickEnd) {
			in.Cadence = timing.SilentFine
		}
	}
	r.emit(at, in)
}

// needsMadeUpTicks reports whether a translator makes up ticks for a client of that protocol, or 0 if unknown.
func (r *Reader) needsMadeUpTicks(client int32) bool {
	if r.version.Protocol == protocol.V1_8 {
		return client != protocol.V1_8
	}
	return r.version.Has(protocol.TickEnd) && client < protocol.V1_21_2
}

// watchesIdles reports whether idle packets are being taken for a 1.8 client's own.
func (r *Reader) watchesIdles() bool {
	return r.version.Protocol == protocol.V1_8 && !r.idlesAreMadeUp()
}

// watchTick shows the watches a packet that was taken for a tick. One that is in the
// air and has a facing is passed over, since it may be an answer that we did not expect.
func (r *Reader) watchTick(at time.Time, kind protocol.Kind, ground bool) {
	if !ground && (kind == protocol.MovePosRot || kind == protocol.MoveRot) {
		return
	}
	r.translator.ends.move()
	if r.watchesIdles() && r.translator.idles.tick(at, kind) {
		r.noticeMadeUpTicks(at)
	}
}

// noticeMadeUpTicks takes the client for an unknown one, unless what we were told explains them.
func (r *Reader) noticeMadeUpTicks(at time.Time) {
	t := &r.translator
	if t.makesTicks = true; t.name != "" && r.needsMadeUpTicks(t.client) {
		return
	}
	t.name, t.client = cmp.Or(t.name, unnamed), 0
	r.reportTranslator(at)
}

// idlesAreMadeUp reports whether packets with only the ground flag may come from
// ViaVersion's timer, which a 1.8 server needs. A real one is then a silent tick.
func (r *Reader) idlesAreMadeUp() bool {
	return r.version.Protocol == protocol.V1_8 && r.translator.name != "" && r.needsMadeUpTicks(r.translator.client)
}
