package events_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/records"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/playtest"
	"tasidecar/internal/sim/scenetest"
)

// Alice's finish is held open by a teleport that she is slow to answer. Meanwhile the event and the season close,
// and more time passes than the result otherwise waits.
func TestAFinishCountsWhereTheLineWasCrossed(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	w.Finisher("Bob", 60)

	answer, unanswered := make(chan struct{}), make(chan struct{})
	letAnswer := func() {
		select {
		case <-answer:
		default:
			close(answer)
		}
	}
	defer letAnswer()
	v, _ := protocol.Lookup(playtest.V1_8)
	teleports := 0
	client, err := sim.Dial(w.Ctx, scenetest.Tap(t, w.Sidecar.Addr().String(), nil, func(payload []byte) {
		if id, _ := protocol.SplitPayload(payload); v.Clientbound(id) == protocol.Teleport {
			if teleports++; teleports == 2 {
				close(unanswered)
				<-answer
			}
		}
	}), "Alice", playtest.V1_8)
	playtest.Must(t, err)
	defer client.Close()
	alice := playtest.Runner{Client: client, World: w}
	alice.Strides(0.5)
	alice.Dash(40)
	playtest.Must(t, alice.Type("/crossed"))
	for player := w.Server.Player("Alice"); len(player.Commands()) == 0 && w.Ctx.Err() == nil; {
		time.Sleep(time.Millisecond)
	}
	closes := time.Now().Add(2 * time.Millisecond)
	playtest.Must(t, w.Server.Player("Alice").Teleport(playtest.At(100)))
	<-unanswered

	const event = "[[event]]\nid = %q\ncourses = ['dash']\nfrom = %s\nto = %s\non_place = { 1 = ['prize {event} {player}'] }\n"
	instant := func(after time.Duration) string { return closes.Add(after).UTC().Format(time.RFC3339Nano) }
	w.Configure(playtest.Dash + fmt.Sprintf(event, "cup", instant(-time.Hour), instant(0)) + fmt.Sprintf(event, "next", instant(0), instant(time.Hour)))
	playtest.Must(t, w.Sidecar.Reload())
	_, err = w.Records().EndSeason(w.Ctx, "spring", closes)
	playtest.Must(t, err)
	time.Sleep(time.Until(closes.Add(6500 * time.Millisecond)))
	letAnswer()

	alice.Hears("Here is your prize")
	w.Eventually("the prize", func() bool { return slices.Contains(w.Server.Console.Commands(), "prize cup Alice") })
	if slices.Contains(w.Server.Console.Commands(), "prize cup Bob") {
		t.Error("Bob was paid for first place while a faster finish was being confirmed")
	}
	for period, want := range map[records.Period]int{records.InEvent("cup"): 2, records.InEvent("next"): 0, records.InSeason("spring"): 2, records.CurrentSeason: 0} {
		page, err := w.Records().Board(w.Ctx, records.BoardQuery{Board: records.CourseBoard("dash", period)})
		if err != nil || len(page.Rows) != want {
			t.Errorf("%+v has %d rows, want %d (%v)", period, len(page.Rows), want, err)
		}
	}
}
