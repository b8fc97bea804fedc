package protocol

// Intent is what a client connects for.
type Intent int32

// The intents of a handshake. A transfer is a login that another server asked for.
const (
	IntentStatus   Intent = 1
	IntentLogin    Intent = 2
	IntentTransfer Intent = 3
)

// Handshake is the first packet of a connection.
type Handshake struct {
	Protocol int32
	// Host is the name that the player typed. Proxies and mods add fields to
	// it, each after a zero byte, and these may hold secrets.
	Host   string
	Port   uint16
	Intent Intent
}

// ParseHandshake decodes a whole payload, id included.
func ParseHandshake(payload []byte) (Handshake, error) {
	r := NewReader(payload)
	id := r.VarInt()
	h := Handshake{Protocol: r.VarInt(), Host: r.Text(), Port: uint16(r.Int16()), Intent: Intent(r.VarInt())}
	if id != 0 || h.Intent < IntentStatus || h.Intent > IntentTransfer || r.Len() > 0 {
		r.Fail()
	}
	return h, r.Err()
}

// Append appends the payload.
func (h Handshake) Append(dst []byte) []byte {
	dst = AppendVarInt(append(dst, 0), h.Protocol)
	dst = AppendInt16(AppendString(dst, h.Host), int16(h.Port))
	return AppendVarInt(dst, int32(h.Intent))
}
