package session_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tasidecar/internal/sim/playtest"
)

func TestScriptsTalkBack(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash+strings.Replace(playtest.Dash, `"dash"`, `"mv"`, 1)+"world = \"Parkour\"\n")
	alice := w.Join("Alice", playtest.V1_8)
	script := func(line string) {
		playtest.Must(t, w.Server.Player("Alice").Tell(playtest.Token+" "+line))
		playtest.Must(t, w.Server.Player("Alice").Tell("done"))
		alice.Hears("done")
	}
	alice.Strides(3, 8)
	alice.Hears("Go!")
	playtest.Must(t, w.Server.Player("Alice").Tell("<Mallory> "+playtest.Token+" cancel")) // chat that a plugin passes on as a system message
	alice.Hears("<Mallory>")
	script("allow-teleport")
	alice.Teleport(35)
	alice.Strides(40.5)
	w.AwaitScore("Alice", "ta.runs.dash", 1)

	alice.Teleport(0.5)
	alice.Strides(3, 8)
	alice.Hears("Go!")
	script("cancel")
	alice.Hears("it was cancelled")
	script("/ta top dash")
	alice.Hears("1. Alice")
	script("reload")
	w.AwaitLog("a script's message names no command")

	alice.Teleport(0.5)
	script("world Parkour")
	alice.Dash(50)
	w.AwaitScore("Alice", "ta.best.mv", 2500)
	script("best " + playtest.Token)
	alice.Ask("/ta help", "Time attack")
	if heard := strings.Join(alice.Messages(), "\n"); strings.Count(heard, playtest.Token) != 1 || strings.Count(heard, "it was cancelled") != 1 {
		t.Errorf("only Mallory's line may show the token, and it may cancel nothing:\n%s", heard)
	}
	if strings.Contains(w.Logged(), playtest.Token) {
		t.Error("the token is in the log")
	}
}

func TestAScriptCallsTheMainWorldByItsLevelName(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash)
	playtest.Must(t, os.WriteFile(filepath.Join(filepath.Dir(w.Path), "server.properties"), []byte("level-name=Lobby\n"), 0o600))
	alice := w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta reload", "reloaded")
	playtest.Must(t, w.Server.Player("Alice").Tell(playtest.Token+" world Lobby"))
	playtest.Must(t, w.Server.Player("Alice").Tell("done"))
	alice.Hears("done")
	alice.Teleport(1.5)
	alice.Hears("Finished Dash in " + alice.Dash(40))
}
