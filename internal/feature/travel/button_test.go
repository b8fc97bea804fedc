package travel_test

import (
	"strings"
	"testing"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/playtest"
)

func TestAnAdminMakesABlockJoinACourse(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+strings.Replace(section, "joinable = true", "", 1))
	click := func(r playtest.Runner, x int64) { playtest.Must(t, r.Send(sim.UseBlock(r.Version, x, 65, -2))) }
	alice := w.Join("Alice", playtest.V1_8)
	for _, x := range []int64{-1, -20} {
		alice.Ask("/ta course button section", "Right-click")
		click(alice, x)
		alice.Hears("now joins section")
	}
	for _, v := range protocol.Versions() {
		r := w.Join("p"+strings.ReplaceAll(v.Name, ".", "_"), v.Protocol)
		click(r, -1)
		landsAt(r, 30.5)
		r.Close()
	}

	alice.Ask("/ta course button section", "Right-click")
	click(alice, -1)
	alice.Hears("no longer joins")
	click(alice, -1)
	click(alice, -20) // out of reach
	alice.NeverHeard("You are at")
	alice.WalkTo(-18)
	click(alice, -20)
	alice.Hears("You are at section")
}
