package movement

import (
	"bytes"
	"encoding/json"
	"time"

	"tasidecar/internal/protocol"
	"tasidecar/timing"
)

// pluginMessage notices a translator in front of us, which makes up ticks and
// answers probes by itself. One that does not announce itself goes unnoticed.
func (r *Reader) pluginMessage(at time.Time, body []byte) {
	channel, data, err := protocol.ReadPluginMessage(body)
	if err != nil || r.translated {
		return
	}
	switch string(channel) {
	case "minecraft:brand", "MC|Brand":
		r.translated = bytes.Contains(data, []byte("Geyser"))
	case "vv:proxy_details", "vv:app_details", "vv:mod_details":
		// ViaVersion also reports players whom it does not translate.
		var client struct{ Version int32 }
		r.translated = json.Unmarshal(data, &client) != nil || client.Version != r.version.Protocol
	}
	if r.translated && r.joined {
		r.emit(at, timing.Event{Kind: timing.Translated})
	}
}
