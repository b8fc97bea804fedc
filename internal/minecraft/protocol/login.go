package protocol

import "github.com/google/uuid"

// Login packets have the same ids in every version. Their parsers and encoders
// take a protocol number, since versions outside the table log in too.

// From the client, in login.
const (
	LoginStartID         = 0
	EncryptionResponseID = 1
	PluginResponseID     = 2
	LoginAcknowledgedID  = 3
)

// From the server, in login.
const (
	LoginDisconnectID   = 0
	EncryptionRequestID = 1
	LoginSuccessID      = 2
	SetCompressionID    = 3
	PluginRequestID     = 4
)

// hasLoginKey reports whether a client presents its chat key as it logs in.
func hasLoginKey(protocol int32) bool { return protocol == V1_19 || protocol == V1_19_1 }

// PlayerKey is the chat signing key that 1.19 to 1.19.2 send at login.
type PlayerKey struct {
	ExpiresAtMillis int64
	DER             []byte
	// Signature is Mojang's, over the key.
	Signature []byte
}

// Append appends the key's fields.
func (k *PlayerKey) Append(dst []byte) []byte {
	return AppendBytes(AppendBytes(AppendInt64(dst, k.ExpiresAtMillis), k.DER), k.Signature)
}

// LoginStart is who a client claims to be.
type LoginStart struct {
	Name string
	Key  *PlayerKey
	// UUID is uuid.Nil if the client sent none.
	UUID uuid.UUID
}

// ParseLoginStart decodes a body. It ignores fields that a later version adds.
func ParseLoginStart(protocol int32, body []byte) (LoginStart, error) {
	r := NewReader(body)
	s := LoginStart{Name: r.Text()}
	if hasLoginKey(protocol) && r.Bool() {
		s.Key = &PlayerKey{ExpiresAtMillis: r.Int64(), DER: r.Bytes(), Signature: r.Bytes()}
	}
	if protocol >= V1_20_2 || protocol >= V1_19_1 && r.Bool() {
		s.UUID = r.UUID()
	}
	return s, r.Err()
}

// Append appends the payload.
func (s LoginStart) Append(dst []byte, protocol int32) []byte {
	dst = AppendString(append(dst, LoginStartID), s.Name)
	if hasLoginKey(protocol) {
		if dst = AppendBool(dst, s.Key != nil); s.Key != nil {
			dst = s.Key.Append(dst)
		}
	}
	if protocol < V1_19_1 {
		return dst
	}
	if protocol < V1_20_2 {
		if dst = AppendBool(dst, s.UUID != uuid.Nil); s.UUID == uuid.Nil {
			return dst
		}
	}
	return AppendUUID(dst, s.UUID)
}

// EncryptionRequest asks a client to prove its account.
type EncryptionRequest struct {
	ServerID  string
	PublicKey []byte // DER
	Token     []byte
}

// ParseEncryptionRequest decodes a body.
func ParseEncryptionRequest(body []byte) (EncryptionRequest, error) {
	r := NewReader(body)
	e := EncryptionRequest{ServerID: r.Text(), PublicKey: r.Bytes(), Token: r.Bytes()}
	return e, r.Err()
}

// Append appends the payload.
func (e EncryptionRequest) Append(dst []byte, protocol int32) []byte {
	dst = AppendString(append(dst, EncryptionRequestID), e.ServerID)
	dst = AppendBytes(AppendBytes(dst, e.PublicKey), e.Token)
	if protocol >= V1_20_5 {
		dst = AppendBool(dst, true) // the client must contact the session server
	}
	return dst
}

// EncryptionResponse holds the shared secret and the token, both encrypted.
type EncryptionResponse struct {
	Secret, Token []byte
	// A client that sent a PlayerKey signs the token and a salt instead of
	// returning the token.
	Salt      int64
	Signature []byte
}

// ParseEncryptionResponse decodes a body.
func ParseEncryptionResponse(protocol int32, body []byte) (EncryptionResponse, error) {
	r := NewReader(body)
	e := EncryptionResponse{Secret: r.Bytes()}
	if hasLoginKey(protocol) && !r.Bool() {
		e.Salt, e.Signature = r.Int64(), r.Bytes()
	} else {
		e.Token = r.Bytes()
	}
	return e, r.Err()
}

// Append appends the payload.
func (e EncryptionResponse) Append(dst []byte, protocol int32) []byte {
	dst = AppendBytes(append(dst, EncryptionResponseID), e.Secret)
	if hasLoginKey(protocol) {
		if dst = AppendBool(dst, e.Signature == nil); e.Signature != nil {
			return AppendBytes(AppendInt64(dst, e.Salt), e.Signature)
		}
	}
	return AppendBytes(dst, e.Token)
}

// LoginSuccess is who the server takes the player to be.
type LoginSuccess struct {
	UUID uuid.UUID
	Name string
}

// ParseLoginSuccess decodes the front of a body.
func ParseLoginSuccess(protocol int32, body []byte) (LoginSuccess, error) {
	r := NewReader(body)
	var s LoginSuccess
	if protocol >= V1_16 {
		s.UUID = r.UUID()
	} else if id, err := uuid.ParseBytes(r.Bytes()); err == nil {
		s.UUID = id
	} else {
		r.Fail()
	}
	s.Name = r.Text()
	return s, r.Err()
}

// PluginRequest is a server's question to a mod or a proxy.
type PluginRequest struct {
	ID      int32
	Channel string
	Data    []byte
}

// ParsePluginRequest decodes a body.
func ParsePluginRequest(body []byte) (PluginRequest, error) {
	r := NewReader(body)
	p := PluginRequest{ID: r.VarInt(), Channel: r.Text(), Data: r.Rest()}
	return p, r.Err()
}

// AppendAnswer appends the payload of a response that understood the request.
func (p PluginRequest) AppendAnswer(dst, data []byte) []byte {
	return append(AppendBool(AppendVarInt(append(dst, PluginResponseID), p.ID), true), data...)
}
