package session_test

import (
	"slices"
	"testing"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim/playtest"
	"tasidecar/timing"
)

func TestOnlyOurCommandIsTaken(t *testing.T) {
	w := playtest.NewWorld(t, "[chat]\ncommand = \"race\"\n"+playtest.Dash)
	for _, version := range protocol.Versions() {
		alice := w.Join("Alice", version.Protocol)
		alice.Ask("/RACE　top", "No times yet")
		playtest.Must(t, alice.Type("/ta top"))
		playtest.Must(t, alice.Type("/racer"))
		seen := w.Server.Player("Alice")
		w.Eventually("the commands", func() bool { return slices.Contains(seen.Commands(), "racer") })
		if got := seen.Commands(); !slices.Equal(got, []string{"ta top", "racer"}) {
			t.Errorf("%s: the server got %q", version.Name, got)
		}
		alice.Quit()
	}
}

func TestAFloodOfCommandsIsRefused(t *testing.T) {
	alice := playtest.NewWorld(t, playtest.Dash).Join("Alice", playtest.V1_8)
	for range 100 {
		playtest.Must(t, alice.Type("/ta top"))
	}
	alice.Hears("One moment")
	for range 20 { // those within the limit are answered
		alice.Hears("No times yet")
	}
}

func TestAnUnreadablePacketCostsOnlyTheRun(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	alice := w.Join("Alice", playtest.V1_21)
	alice.Strides(3, 8)
	playtest.Must(t, alice.Send(append(alice.Version.AppendID(nil, protocol.MovePos), 1, 2, 3)))
	alice.Hears("the timer could not read a packet")
	alice.Teleport(0.5)
	alice.Hears(alice.Dash(50))
}

func TestCreativeModeVoidsARun(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	alice := w.Join("Alice", playtest.V1_21)
	alice.Strides(3, 8)
	alice.Hears("Go!")
	playtest.Must(t, w.Server.Player("Alice").SetGameMode(timing.Creative))
	alice.Hears("creative or spectator mode")
}
