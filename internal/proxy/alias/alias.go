// Package alias gives each player's address a loopback address of its own, from which the sidecar
// connects to the server. The server's bans and login plugins can then tell players apart.
//
// An alias is a keyed hash of the address, so nobody can work it out and it is the same after a
// restart. There are only 16 million, so a table says who has which, and the second address to
// come upon one takes its next hash.
package alias

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"log/slog"
	"net/netip"
	"sync"
)

// maxAddresses bounds the table, at some 20 MB of memory and as much of disk.
const maxAddresses = 500_000

// unused holds 127.0.0.1 and the others that a machine has for its own purposes. No alias is in it.
var unused = netip.MustParsePrefix("127.0.0.0/16")

// Table is safe for many goroutines. Only Open and Save touch the disk.
type Table struct {
	path string
	key  []byte
	most int

	// mu guards the fields of this group. It is never held across I/O.
	mu         sync.Mutex
	owners     map[[4]byte][16]byte // each alias's real address
	unsaved    []entry
	warnedFull bool

	// saving is held for a whole Save, and guards fileSize.
	saving sync.Mutex
	// fileSize is that of the file as we left it, or -1 if it must be written anew.
	fileSize int64
}

// Assign gives the address's alias, which from now on is no other's. An IPv4 loopback address is its own.
func (t *Table) Assign(address netip.Addr) netip.Addr {
	address = address.Unmap().WithZone("")
	t.mu.Lock()
	defer t.mu.Unlock()
	alias, assigned := t.search(address)
	switch {
	case assigned:
	case len(t.owners) < t.most:
		t.owners[alias.As4()] = address.As16()
		t.unsaved = append(t.unsaved, entry{alias, address})
	case !t.warnedFull:
		// Refusing all newcomers would let anyone with an IPv6 network close the server for good.
		t.warnedFull = true
		slog.Error("too many addresses have logged in to keep more; two new ones may now look alike to the server, once in 16 million pairs",
			"file", t.path, "limit", t.most)
	}
	return alias
}

// Find gives the address's alias, or the one that it would get.
func (t *Table) Find(address netip.Addr) netip.Addr {
	t.mu.Lock()
	defer t.mu.Unlock()
	alias, _ := t.search(address.Unmap().WithZone(""))
	return alias
}

// search gives the first candidate that is the address's own, or else free.
func (t *Table) search(address netip.Addr) (alias netip.Addr, assigned bool) {
	if unused.Contains(address) {
		return address, true
	}
	for attempt := uint32(0); ; attempt++ {
		// Tunnels such as playit.gg's give their players loopback addresses too.
		if alias = address; attempt > 0 || !address.Is4() || !address.IsLoopback() {
			if alias = t.hash(address, attempt); !usable(alias) {
				continue
			}
		}
		if owner, taken := t.owners[alias.As4()]; !taken || owner == address.As16() {
			return alias, taken
		}
	}
}

// hash may never change, since the servers' files hold its results.
func (t *Table) hash(address netip.Addr, attempt uint32) netip.Addr {
	mac := hmac.New(sha256.New, t.key)
	mac.Write(binary.BigEndian.AppendUint32(address.AsSlice(), attempt))
	sum := mac.Sum(nil)
	return netip.AddrFrom4([4]byte{127, sum[0], sum[1], sum[2]})
}

// usable also leaves out what could be taken for a network or a broadcast.
func usable(alias netip.Addr) bool {
	last := alias.As4()[3]
	return !unused.Contains(alias) && last != 0 && last != 255
}
