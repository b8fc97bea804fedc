package travel_test

import (
	"strings"
	"testing"

	"tasidecar/internal/sim/playtest"
	"tasidecar/timing"
)

func TestADropSendsARunnerBackAlsoInPractice(t *testing.T) {
	w := playtest.NewWorld(t, strings.Replace(parkour, "fall_below = 60", "fall_distance = 4", 1))
	alice := w.Join("Alice", playtest.V1_8)
	alice.WalkTo(25)
	drops(alice)
	landsAt(alice, 21.5)
	alice.Strides(22, 22, 22)
	alice.Ask("/ta practice", "You are practising")
	alice.WalkTo(26)
	drops(alice)
	landsAt(alice, 22)
}

func TestLeavingEndsTheRunAndGoesToTheLobby(t *testing.T) {
	w := playtest.NewWorld(t, parkour+"lobby = [-200, 64, 0]\n"+section)
	alice := w.Join("Alice", playtest.V1_8)
	alice.WalkTo(25)
	isSent(alice, "/ta leave", -199.5)
	alice.Hears("You have left Dash")
	alice.Ask("/ta cancel", "no run in progress")
	alice.Ask("/ta leave", "You are not on a course")

	isSent(alice, "/ta join section", 30.5)
	alice.Hears("You are at section")
	alice.WalkTo(33)
	alice.Ask("/ta leave", "You have left section")
	alice.WalkTo(38)
	alice.NeverHeard("Finished")
}

func TestADefaultLobbyStaysInItsOwnWorld(t *testing.T) {
	w := playtest.NewWorld(t, "[course_defaults]\nlobby = [0, 64, 0]\n"+playtest.Dash+"world = 'nether'\n"+section+"lobby = { at = [1, 2, 3], world = 'Hub' }\n")
	catalog := w.Library().Catalog()
	if dash, section := catalog.ByID("dash").Lobby, catalog.ByID("section").Lobby; dash.World != timing.Overworld || section.World != "minecraft:hub" {
		t.Errorf("the lobbies are %v and %v", dash, section)
	}
}
