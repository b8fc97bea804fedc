package movement

import (
	"bytes"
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

// idlesAreMadeUp reports whether packets with only the ground flag may come from
// ViaVersion's timer, which a 1.8 server needs. A real one is then a silent tick.
func (r *Reader) idlesAreMadeUp() bool {
	return r.version.Protocol == protocol.V1_8 && r.translator.name != "" && r.translator.client != protocol.V1_8
}
