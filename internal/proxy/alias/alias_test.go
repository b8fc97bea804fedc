package alias

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func open(t *testing.T, dir string) *Table {
	t.Helper()
	table, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func save(t *testing.T, table *Table) {
	t.Helper()
	if err := table.Save(); err != nil {
		t.Fatal(err)
	}
}

// fixture puts the file of format 1, as edit leaves it, in a new folder.
func fixture(t *testing.T, edit func(string) string) (dir string) {
	dir = t.TempDir()
	data, err := os.ReadFile("testdata/addresses-1.jsonl")
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, FileName), []byte(edit(string(data))), fileMode)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func unchanged(text string) string { return text }

func expect(t *testing.T, table *Table, address, want string) {
	t.Helper()
	if got := table.Assign(netip.MustParseAddr(address)); got.String() != want {
		t.Errorf("%s has %s, want %s", address, got, want)
	}
}

func TestFormat1(t *testing.T) {
	table := open(t, fixture(t, unchanged))
	expect(t, table, "2001:db8::417", "127.98.185.98") // its first hash is that of the next
	expect(t, table, "2001:db8::14c%eth0", "127.170.85.78")
	expect(t, table, "::ffff:192.0.2.7", "127.44.184.62")
	if own := netip.MustParseAddr("127.44.184.62"); table.Assign(own) == own {
		t.Error("a loopback source was given a player's alias")
	}
}

// So many hashes meet about a dozen times.
func TestNoTwoAddressesShareAnAlias(t *testing.T) {
	const count = 20_000
	nth := func(n int) netip.Addr {
		return netip.AddrFrom16([16]byte(binary.BigEndian.AppendUint32([]byte{0x20, 1, 0xd, 0xb8, 11: 0}, uint32(n))))
	}
	dir := fixture(t, unchanged)
	table, owners := open(t, dir), map[netip.Addr]int{}
	for n := range count {
		alias := table.Assign(nth(n))
		if other, shared := owners[alias]; shared || !alias.IsLoopback() || !usable(alias) {
			t.Fatalf("address %d has %s, like %d", n, alias, other)
		}
		if owners[alias] = n; n%5000 == 0 {
			save(t, table)
		}
	}
	save(t, table)
	table = open(t, dir)
	for n := count - 1; n >= 0; n-- {
		if alias := table.Assign(nth(n)); owners[alias] != n {
			t.Fatalf("after a restart, address %d has %s", n, alias)
		}
	}
}

func TestTheFileIsMended(t *testing.T) {
	dir := fixture(t, func(text string) string { return text[:len(text)-20] })
	table := open(t, dir)
	expect(t, table, "2001:db8::417", "127.98.185.98")
	for _, mishap := range []func() error{func() error { return nil }, func() error { return os.RemoveAll(dir) }} {
		if err := mishap(); err != nil {
			t.Fatal(err)
		}
		if save(t, table); len(open(t, dir).owners) != 3 {
			t.Error("an address is lost")
		}
	}
	if info, err := os.Stat(table.path); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the file is %v, %v", info, err)
	}
}

func TestAFileThatCannotBeUsedIsRefused(t *testing.T) {
	for content, want := range map[string]string{`{"version":2}`: "newer tasidecar", `{"version":1,"key":"AAEC"}`: "is damaged", "": "is damaged"} {
		if _, err := Open(fixture(t, func(string) string { return content })); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: %v", content, err)
		}
	}
}

func TestAFullTableKeepsNobodyOutAndGivesNoAliasAway(t *testing.T) {
	table := open(t, fixture(t, func(text string) string { return text[:strings.LastIndex(text, "{")] }))
	table.most = 2
	if expect(t, table, "2001:db8::417", "127.98.185.98"); len(table.owners) != 2 {
		t.Errorf("the table has grown to %d", len(table.owners))
	}
}
