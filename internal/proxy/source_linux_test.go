package proxy

import "testing"

func TestOnlyAServerOnIPv4LoopbackKeepsAddressesApart(t *testing.T) {
	for server, want := range map[string]bool{
		"127.0.0.1:25566": true, "localhost:25566": true, "127.0.1.1:25566": true,
		"[::1]:25566": false, "192.0.2.7:25566": false, "minecraft:25566": false, "127.0.0.1": false,
	} {
		if got := KeepsAddressesApart(server); got != want {
			t.Errorf("KeepsAddressesApart(%q) = %v", server, got)
		}
	}
}
