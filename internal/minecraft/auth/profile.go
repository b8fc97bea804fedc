// Package auth proves who a player is, and passes that on to the server in a
// form that the server trusts. It opens no game connections itself.
package auth

import (
	"crypto/md5"
	"encoding/hex"
	"encoding/json"

	"github.com/google/uuid"
)

// Profile is an account, as the session server describes it.
type Profile struct {
	UUID       uuid.UUID  `json:"id"`
	Name       string     `json:"name"`
	Properties []Property `json:"properties"`
}

// Property is part of a profile, such as its skin.
type Property struct {
	Name      string `json:"name"`
	Value     string `json:"value"`
	Signature string `json:"signature,omitempty"`
}

// OfflineProfile is the identity that a server in offline mode gives to a name.
func OfflineProfile(name string) Profile {
	id := uuid.UUID(md5.Sum([]byte("OfflinePlayer:" + name)))
	id[6] = id[6]&0x0F | 0x30 // version 3
	id[8] = id[8]&0x3F | 0x80 // the RFC 4122 variant
	return Profile{UUID: id, Name: name}
}

// MarshalJSON writes the UUID without dashes, as the session server does.
func (p Profile) MarshalJSON() ([]byte, error) {
	properties := append([]Property{}, p.Properties...) // never null
	return json.Marshal(map[string]any{"id": p.undashedUUID(), "name": p.Name, "properties": properties})
}

func (p Profile) undashedUUID() string { return hex.EncodeToString(p.UUID[:]) }
