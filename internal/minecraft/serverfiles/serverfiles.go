// Package serverfiles reads what a server's own files say about who gets in, and follows their changes.
package serverfiles

import (
	"encoding/json"
	"net/netip"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/minecraft/keyfile"
)

const (
	// adminLevel is the first operator level that can make other operators.
	adminLevel = 3
	dateLayout = "2006-01-02 15:04:05 -0700"
)

// Operators follows ops.json, and gives the UUIDs of those of level 3 or 4.
func Operators(dir string) *File[map[uuid.UUID]bool] {
	return &File[map[uuid.UUID]bool]{path: filepath.Join(dir, "ops.json"), parse: parseOperators}
}

func parseOperators(text string) (map[uuid.UUID]bool, error) {
	var entries []struct {
		UUID  string
		Level int
	}
	if err := json.Unmarshal([]byte(text), &entries); err != nil {
		return nil, err
	}
	operators := map[uuid.UUID]bool{}
	for _, entry := range entries {
		if id, err := uuid.Parse(entry.UUID); err == nil && entry.Level >= adminLevel {
			operators[id] = true
		}
	}
	return operators, nil
}

// Ban keeps an address out.
type Ban struct {
	Reason string
	// Expires is zero for a ban that never does.
	Expires time.Time
}

// Bans are by addresses that have no zone, and are IPv4 wherever they can be.
type Bans map[netip.Addr]Ban

// Find gives the ban of an address that is in force at a time.
func (b Bans) Find(address netip.Addr, at time.Time) (Ban, bool) {
	ban, found := b[address.Unmap().WithZone("")]
	return ban, found && (ban.Expires.IsZero() || at.Before(ban.Expires))
}

// BannedAddresses follows banned-ips.json.
func BannedAddresses(dir string) *File[Bans] {
	return &File[Bans]{path: filepath.Join(dir, "banned-ips.json"), parse: parseBans}
}

func parseBans(text string) (Bans, error) {
	var entries []struct{ IP, Expires, Reason string }
	if err := json.Unmarshal([]byte(text), &entries); err != nil {
		return nil, err
	}
	bans := Bans{}
	for _, entry := range entries {
		address, err := netip.ParseAddr(strings.Trim(entry.IP, " []"))
		if err != nil {
			continue // such as "<unknown>", which matches nobody
		}
		// The game too takes a date that it cannot read for "forever".
		expires, _ := time.Parse(dateLayout, entry.Expires)
		address = address.Unmap().WithZone("")
		// An IPv6 address has several spellings, and so may have several bans.
		if other, twice := bans[address]; !twice || expires.IsZero() || !other.Expires.IsZero() && expires.After(other.Expires) {
			bans[address] = Ban{entry.Reason, expires}
		}
	}
	return bans, nil
}

// PreventProxyConnections follows that setting of server.properties.
func PreventProxyConnections(dir string) *File[bool] {
	const name = "server.properties"
	return &File[bool]{path: filepath.Join(dir, name), parse: func(text string) (bool, error) {
		value, _ := keyfile.Get(name, text, "prevent-proxy-connections")
		return strings.EqualFold(strings.TrimSpace(value), "true"), nil
	}}
}
