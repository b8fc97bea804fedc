package rankings_test

import (
	"strings"
	"sync"
	"testing"

	"tasidecar/internal/sim"
	"tasidecar/internal/sim/playtest"
	"tasidecar/internal/sim/scenetest"
)

func TestHistoryListsTheLatestRunsFirst(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	alice := w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta history", "No times")
	for ticks := 40; ticks < 52; ticks++ {
		alice.Hears(alice.Dash(ticks))
		alice.Teleport(0.5)
	}
	_, err := w.Records().SetStruck(w.Ctx, 2, true)
	playtest.Must(t, err)
	alice.Ask("/ta history", " Dash 00:02.100")
	alice.NeverHeard("(a new best)")
	alice.Ask("/ta history dash 2", "Dash 00:02.050 (no longer ranks)")
	alice.Hears("Dash 00:02.000 (a new best)")
	alice.NeverHeard("[Web]")
}

func TestFinishesAndRankingsLinkToTheirPages(t *testing.T) {
	w := playtest.NewWorld(t, "[web]\npublic_url = \"https://example.net/記録\"\n"+playtest.Dash)
	var mu sync.Mutex
	var received strings.Builder
	address := scenetest.Tap(t, w.Sidecar.Addr().String(), nil, func(payload []byte) {
		mu.Lock()
		defer mu.Unlock()
		received.Write(payload)
	})
	client, err := sim.Dial(w.Ctx, address, "Alice", scenetest.Protocol)
	playtest.Must(t, err)
	defer client.Close()
	alice := playtest.Runner{Client: client, World: w}
	linksTo := func(page string) {
		t.Helper()
		alice.Hears("[Web]")
		mu.Lock()
		defer mu.Unlock()
		if !strings.Contains(received.String(), "https://example.net/%E8%A8%98%E9%8C%B2/"+page) {
			t.Errorf("no link to %s in %q", page, received.String())
		}
		received.Reset()
	}
	alice.Strides(0.5)
	alice.Dash(50)
	linksTo("runs/1")
	for command, page := range map[string]string{"/ta top dash": "courses/dash", "/ta history": "runs/1", "/ta overall": "overall"} {
		playtest.Must(t, alice.Type(command))
		linksTo(page)
	}
}
