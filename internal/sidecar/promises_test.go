package sidecar

import (
	"strings"
	"testing"

	"tasidecar/timing"
)

func TestTheOlderConnectionIsTimedAgainWhenADuplicateLeaves(t *testing.T) {
	w := newWorld(t, dash)
	first := w.join("Alice", v1_8)
	firstOnServer := w.server.Player("Alice")
	second := w.join("Alice", v1_8)
	must(t, firstOnServer.SetGameMode(timing.Creative)) // while it is not the one being timed
	must(t, firstOnServer.Tell("now creative"))
	first.hears("now creative")
	second.Close()
	w.eventually("the older connection to be answered", func() bool {
		must(t, first.Type("/ta cancel"))
		return strings.Contains(strings.Join(first.Messages(), "\n"), "no run in progress")
	})
	first.dash(45)
	must(t, firstOnServer.SetGameMode(timing.Survival))
	must(t, firstOnServer.Teleport(at(0.5)))
	must(t, first.AwaitPosition(w.ctx, at(0.5)))
	first.hears(first.dash(50))
	w.awaitScore("Alice", "ta.best.dash", 2500)
}

func TestOnePlayerCannotFloodTheChatWithFinishes(t *testing.T) {
	w := newWorld(t, dash)
	alice, watcher := w.join("Alice", v1_8), w.join("Watcher", v1_8)
	for _, ticks := range []int{50, 61, 62, 63, 64, 65, 45} {
		alice.hears(alice.dash(ticks))
		alice.teleport(0.5)
	}
	watcher.hears("Alice set the record on Dash: 00:02.250")
	if heard := strings.Join(watcher.Messages(), "\n"); strings.Count(heard, "Alice finished") != 3 {
		t.Errorf("heard:\n%s", heard)
	}
}
