package sidecar

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/records"
)

// rivals stores a time on dash for each of so many other players: 1.000, 1.050 and so on.
func (w *testWorld) rivals(n int) {
	revision := w.sidecar.settings.Load().Catalog.ByID("dash").Revision
	for i := range n {
		w.sidecar.recorder.Submit(records.Finish{
			Player: uuid.New(), Name: fmt.Sprint("Rival", i+1), Course: "dash", Revision: revision, Method: "counted",
			Time: time.Second + time.Duration(i)*50*time.Millisecond, At: time.Now(),
		}, nil)
	}
	w.eventually("the rivals", func() bool { return w.sidecar.recorder.Unsaved() == 0 })
}

func otherCourses(names ...string) (config string) {
	for i, name := range names {
		config += fmt.Sprintf("[[course]]\nid = \"c%d\"\nname = %q\nstart = { from = [0, 64, %d], to = [2, 67, %[3]d] }\nfinish = { from = [40, 64, %[3]d], to = [41, 67, %[3]d] }\n", i, name, 100+10*i)
	}
	return config
}

func TestTopHasPagesAndThePlayersOwnRow(t *testing.T) {
	w := newWorld(t, dash+otherCourses("Dash 2", "大きな塔", "大きな橋"))
	w.rivals(21)
	alice := w.join("Alice", v1_21)
	alice.hears(alice.dash(50))

	alice.ask("/ta top dash", "10. Rival10 00:01.450")
	alice.hears("You: 22. Alice 00:02.500")
	alice.hears("Page 1 of 3 [Next >]")
	alice.ask("/ta top ３", "21. Rival21")
	alice.hears("[< Previous] Page 3 of 3")
	alice.ask("/ta top dash page 2", "11. Rival11")
	alice.ask("/ta top dash 9", "The last page is 3")
	alice.ask("/ta top dash 2", "Best times on Dash 2")
	alice.ask("/ta top 大きな塔", "Best times on 大きな塔")
	alice.ask("/ta top 大き", "Name a course: 大きな塔, 大きな橋")
	alice.ask("/ta top nowhere", `No course is named "nowhere"`)
	alice.ask("/ta overall", "Overall ranking")
	alice.hears("You: 22. Alice")
	alice.ask("/ta overall dash", `does not take "dash"`)
	alice.ask("/ta seasons", "No season has ended")
	alice.ask("/ta top dash season Winter", `No season is named "Winter"`)
}

func TestListShowsBestsMedalsAndRanks(t *testing.T) {
	w := newWorld(t, dash+"medals = { gold = \"2s\", silver = \"3s\" }\n"+otherCourses(strings.Split("A B C D E F G H I J K", " ")...))
	w.rivals(1)
	alice := w.join("Alice", v1_8)
	alice.dash(70)
	alice.hears("Next: silver at 00:03.000, 0.500 s away")
	alice.teleport(0.5)
	alice.dash(50)
	alice.hears("Medal: silver. Next: gold at 00:02.000, 0.500 s away")
	alice.ask("/ta list", "Dash 00:02.500 (rank 2) silver finishes: 2, attempts: 2")
	alice.hears("A no time yet")
	alice.hears("Page 1 of 2")
	alice.ask("/ta list 2", "K no time yet")
	must(t, alice.SetLocale("ja_jp"))
	alice.ask("/ta list", "Dash 00:02.500（2位） 銀")
}

func TestAttemptsLeaveOutRunsThatGotNowhere(t *testing.T) {
	w := newWorld(t, dash)
	alice := w.join("Alice", v1_8)
	alice.strides(3.2, 2) // out of the start and back
	alice.strides(3.2, 10, 18, 25)
	alice.ask("/ta cancel", "it was cancelled")
	alice.teleport(0.5)
	alice.hears(alice.dash(50))
	w.eventually("the attempts to be stored", func() bool {
		attempts, err := w.sidecar.store.Attempts(w.ctx, w.sidecar.findPlayer(t, "Alice"))
		return err == nil && attempts["dash"] > 1
	})
	alice.ask("/ta best", "finishes: 1, attempts: 2")
}

func (s *Service) findPlayer(t *testing.T, name string) uuid.UUID {
	player, err := s.store.FindPlayer(t.Context(), name)
	must(t, err)
	return player.ID
}
