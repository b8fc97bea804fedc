package auth

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"net/netip"
	"strings"

	"tasidecar/internal/minecraft/protocol"
)

// PlainHost removes from a client's handshake host whatever a server could take
// for BungeeCord's fields. One extra field, such as Forge's marker, is too few
// for that and stays.
func PlainHost(host string) string {
	if fields := strings.Split(strings.TrimRight(host, "\x00"), "\x00"); len(fields) > 2 {
		return fields[0]
	}
	return host
}

// BungeeCordHost is the handshake host that tells a server who the player is.
// With a BungeeGuard token it is a secret.
func BungeeCordHost(host string, from netip.Addr, profile Profile, token string) string {
	const tokenProperty = "bungeeguard-token"
	properties := []Property{}
	for _, p := range profile.Properties {
		if p.Name != tokenProperty {
			properties = append(properties, p)
		}
	}
	if token != "" {
		properties = append(properties, Property{Name: tokenProperty, Value: token})
	}
	encoded, _ := json.Marshal(properties) // strings always encode
	host, _, _ = strings.Cut(host, "\x00")
	return strings.Join([]string{host, plainAddress(from), profile.undashedUUID(), string(encoded)}, "\x00")
}

// VelocityChannel is where a server asks for Velocity's forwarding data.
const VelocityChannel = "velocity:player_info"

// The layouts of Velocity's forwarding data.
const (
	velocityPlain       = 1
	velocityKey         = 2
	velocityKeyAndOwner = 3
	velocityLazySession = 4
)

// VelocityAnswer is the signed data that answers a request on VelocityChannel.
// The player's key may be nil.
func VelocityAnswer(request []byte, clientProtocol int32, from netip.Addr, profile Profile, key *protocol.PlayerKey, secret string) []byte {
	layout := velocityLayout(request, clientProtocol, key != nil)
	data := protocol.AppendString(protocol.AppendVarInt(nil, layout), plainAddress(from))
	data = protocol.AppendString(protocol.AppendUUID(data, profile.UUID), profile.Name)
	data = protocol.AppendVarInt(data, int32(len(profile.Properties)))
	for _, p := range profile.Properties {
		data = protocol.AppendString(protocol.AppendString(data, p.Name), p.Value)
		if data = protocol.AppendBool(data, p.Signature != ""); p.Signature != "" {
			data = protocol.AppendString(data, p.Signature)
		}
	}
	if layout == velocityKey || layout == velocityKeyAndOwner {
		data = key.Append(data)
	}
	if layout == velocityKeyAndOwner {
		data = protocol.AppendUUID(protocol.AppendBool(data, true), profile.UUID)
	}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(data)
	return append(mac.Sum(nil), data...)
}

func velocityLayout(request []byte, clientProtocol int32, hasKey bool) int32 {
	highest := velocityPlain
	if len(request) == 1 {
		highest = int(request[0])
	}
	switch {
	case clientProtocol >= protocol.V1_19_3 && highest >= velocityLazySession:
		return velocityLazySession
	case clientProtocol == protocol.V1_19_1 && hasKey && highest >= velocityKeyAndOwner:
		return velocityKeyAndOwner
	case clientProtocol == protocol.V1_19 && hasKey && highest >= velocityKey:
		return velocityKey
	}
	return velocityPlain
}

func plainAddress(a netip.Addr) string { return a.Unmap().WithZone("").String() }
