package rankings_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"go.uber.org/goleak"

	"tasidecar/internal/records"
	"tasidecar/internal/sim/playtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rivals stores a time on dash for each of so many other players: 1.000, 1.050 and so on.
func rivals(w *playtest.World, n int) {
	store, revision := w.Records(), w.Library().Catalog().ByID("dash").Revision
	for i := range n {
		_, err := store.Record(w.Ctx, records.Finish{
			Player: uuid.New(), Name: fmt.Sprint("Rival", i+1), Course: "dash", Revision: revision, Method: "counted",
			Time: time.Second + time.Duration(i)*50*time.Millisecond, At: time.Now(),
		})
		playtest.Must(w.T, err)
	}
}

func otherCourses(names ...string) (config string) {
	for i, name := range names {
		config += fmt.Sprintf("[[course]]\nid = \"c%d\"\nname = %q\nstart = { from = [0, 64, %d], to = [2, 67, %[3]d] }\nfinish = { from = [40, 64, %[3]d], to = [41, 67, %[3]d] }\n", i, name, 100+10*i)
	}
	return config
}

func TestTopHasPagesAndThePlayersOwnRow(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash+otherCourses("Dash 2", "大きな塔", "大きな橋"))
	rivals(w, 21)
	alice := w.Join("Alice", playtest.V1_21)
	alice.Hears(alice.Dash(50))

	alice.Ask("/ta top dash", "10. Rival10 00:01.450")
	alice.Hears("You: 22. Alice 00:02.500")
	alice.Hears("Page 1 of 3 [Next >]")
	alice.Ask("/ta top ３", "21. Rival21")
	alice.Hears("[< Previous] Page 3 of 3")
	alice.Ask("/ta top dash page 2", "11. Rival11")
	alice.Ask("/ta top dash 9", "The last page is 3")
	alice.Ask("/ta top dash 2", "Best times on Dash 2")
	alice.Ask("/ta top 大きな塔", "Best times on 大きな塔")
	alice.Ask("/ta top 大き", "Name a course: 大きな塔, 大きな橋")
	alice.Ask("/ta top nowhere", `No course is named "nowhere"`)
	alice.Ask("/ta overall", "Overall ranking")
	alice.Hears("You: 22. Alice")
	alice.Ask("/ta overall dash", `does not take "dash"`)
	alice.Ask("/ta seasons", "No season has ended")
	alice.Ask("/ta top dash season Winter", `No season is named "Winter"`)
}

func TestListShowsBestsMedalsAndRanks(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash+"medals = { gold = \"2s\", silver = \"3s\" }\n"+otherCourses(strings.Split("A B C D E F G H I J K", " ")...))
	rivals(w, 1)
	alice := w.Join("Alice", playtest.V1_8)
	alice.Dash(70)
	alice.Hears("Next: silver at 00:03.000, 0.500 s away")
	alice.Teleport(0.5)
	alice.Dash(50)
	alice.Hears("Medal: silver. Next: gold at 00:02.000, 0.500 s away")
	alice.Ask("/ta list", "Dash 00:02.500 (rank 2) silver finishes: 2, attempts: 2")
	alice.Hears("A no time yet")
	alice.Hears("Page 1 of 2")
	alice.Ask("/ta list 2", "K no time yet")
	playtest.Must(t, alice.SetLocale("ja_jp"))
	alice.Ask("/ta list", "Dash 00:02.500（2位） 銀")
}

func TestAttemptsLeaveOutRunsThatGotNowhere(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Dash)
	alice := w.Join("Alice", playtest.V1_8)
	alice.Strides(3.2, 2) // out of the start and back
	alice.Strides(3.2, 10, 18, 25)
	alice.Ask("/ta cancel", "it was cancelled")
	alice.Teleport(0.5)
	alice.Hears(alice.Dash(50))
	w.Eventually("the attempts to be stored", func() bool {
		attempts, err := w.Records().Attempts(w.Ctx, w.PlayerID("Alice"))
		return err == nil && attempts["dash"] > 1
	})
	alice.Ask("/ta best", "finishes: 1, attempts: 2")
}
