package sidecar_test

import (
	"strings"
	"testing"

	"go.uber.org/goleak"

	"tasidecar/internal/sim/playtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestReloadDisconnectsNobody(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash)
	alice := w.Join("Alice", playtest.V1_8)
	alice.Strides(3, 12, 20)
	alice.Hears("Go!")

	w.Configure(playtest.Admins + "[messages.en]\nfinish = \"{tme}\"\n" + playtest.Dash)
	alice.Ask("/ta reload", "unknown placeholder {tme}")
	w.Configure(playtest.Admins + "[limits]\nconnections = 9\n[messages.en]\nfinish = \"&a{time}, well done\"\nrecord = \"\"\n" + playtest.Dash)
	alice.Ask("/ta reload", "The config is reloaded")
	w.AwaitLog("settings=[limits]")
	alice.Strides(29, 38, 40.5)
	alice.Hears("00:00.250, well done")
	alice.NeverHeard("course record")
	w.AwaitScore("Alice", "ta.best.dash", 250)

	moved := strings.Replace(playtest.Dash, "[40, 64, -2]", "[30, 64, -2]", 1)
	w.Configure(playtest.Admins + moved)
	playtest.Must(t, w.Sidecar.Reload())
	alice.Ask("/ta changes anew dash", "Begun anew")
	w.Eventually("the old time to stop ranking", func() bool {
		_, set := w.Server.Console.Score("Alice", "ta.best.dash")
		return !set
	})
	w.Configure(playtest.Admins + moved + "rank_old_times = true\n")
	playtest.Must(t, w.Sidecar.Reload())
	w.AwaitScore("Alice", "ta.best.dash", 250)
}
