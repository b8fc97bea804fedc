package sidecar

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAScriptCallsTheMainWorldByItsLevelName(t *testing.T) {
	w := newWorld(t, admins+dash)
	must(t, os.WriteFile(filepath.Join(filepath.Dir(w.path), "server.properties"), []byte("level-name=Lobby\n"), 0o600))
	alice := w.join("Alice", v1_8)
	alice.ask("/ta reload", "reloaded")
	must(t, w.server.Player("Alice").Tell(token+" world Lobby"))
	must(t, w.server.Player("Alice").Tell("done"))
	alice.hears("done")
	alice.teleport(1.5)
	alice.hears("Finished Dash in " + alice.dash(40))
}
