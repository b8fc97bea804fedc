package changes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/sim/playtest"
	"tasidecar/internal/sim/worldtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func reload(w *playtest.World, config string) {
	w.Configure(config)
	playtest.Must(w.T, w.Sidecar.Reload())
}

var nearer = strings.Replace(playtest.Dash, "[40, 64, -2]", "[30, 64, -2]", 1)

func TestAnEditedConfigWaitsOverARestart(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash)
	bob, alice := w.Finisher("Bob", 40), w.Join("Alice", playtest.V1_8)
	reload(w, playtest.Admins+strings.Replace(nearer, "&bDash", "Sprint", 1)+"medals = { gold = \"1m\" }\n")
	alice.Hears("Sprint has a new layout, on which its times would not rank. The old one holds until an admin answers. Players ranked: 1")
	alice.Hears("/ta changes keep dash")
	w.AwaitLog("a change waits for an admin")
	bob.NeverHeard("new layout")
	bob.Ask("/ta changes anew dash", "Only the timer's admins")

	w.Stop()
	w.Start()
	carol := w.Join("Carol", playtest.V1_8)
	carol.Hears("Finished Sprint in " + carol.Dash(50) + " (rank 2)")
	carol.Hears("Medal: gold")
	alice = w.Join("Alice", playtest.V1_21)
	playtest.Must(t, alice.SetLocale("ja_jp"))
	alice.Hears("管理者が答えるまでは元の構成のままです。")
	alice.Ask("/ta changes", "現在の人数: 2")
	alice.Ask("/ta changes keep maze", "maze に確認待ちの変更はありません")
	alice.Ask("/ta changes keep ｓｐｒｉｎｔ", "記録を残しました")
	alice.Ask("/ta changes", "確認待ちの変更はありません")

	dan := w.Join("Dan", playtest.V1_8)
	dan.Strides(2, 3, 12, 21, 30.5)
	dan.Hears("Finished Sprint in 00:00.150 (rank 1)")
	w.AwaitScore("Bob", "ta.rank.dash", 2)
}

func TestANewDefaultIsAnsweredForAllCourses(t *testing.T) {
	courses := playtest.Dash + strings.ReplaceAll(playtest.Dash, "ash", "ive") + strings.NewReplacer("ash", "eep", "64", "14", "67", "17").Replace(playtest.Dash)
	w := playtest.NewWorld(t, playtest.Admins+courses)
	w.Finisher("Bob", 40)
	w.AwaitScore("Bob", "ta.best.dive", 2000)
	alice := w.Join("Alice", playtest.V1_8)
	reload(w, playtest.Admins+"[course_defaults]\nteleports = \"void\"\n"+courses)
	alice.Hears("Changes that wait for an admin: 2")
	if catalog := w.Library().Catalog(); catalog.ByID("deep").Waits() || !catalog.ByID("dive").Waits() {
		t.Error("only the courses with times should wait")
	}
	alice.Ask("/ta changes anew all", "Changes answered: 2")
	w.Eventually("the empty rankings", func() bool {
		return len(w.Server.Console.Scores("ta.best.dash"))+len(w.Server.Console.Scores("ta.best.dive")) == 0
	})
}

func TestABrokenPadOrARenamedWorldEmptiesNoRanking(t *testing.T) {
	server := t.TempDir()
	build := func(name string, finishes int) (config string) {
		dir, pads := filepath.Join(server, name), [][]worldtest.Block{worldtest.Start(5, 63, 0, "tower")}
		for z := range finishes {
			pads = append(pads, worldtest.Finish(20, 63, z, "tower"))
		}
		worldtest.WriteLevel(dir, worldtest.V1_12)
		worldtest.Write(dir, worldtest.V1_12, pads...)
		return fmt.Sprintf("%s[commands]\non_record = ['give {player} record']\n[pads]\nworlds = [%q]\n", playtest.Admins, dir)
	}
	w := playtest.NewWorld(t, build("world", 3))
	alice := w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta scan", "Courses from pads: 1")
	alice.Strides(3, 5.5, 12, 20.5)
	alice.Hears("New course record")

	build("world", 2)
	alice.Ask("/ta scan", "Courses from pads: 1")
	alice.Hears("tower has a new layout")
	bob := w.Join("Bob", playtest.V1_8)
	bob.Strides(3, 5.5, 8, 12, 18, 20.5)
	bob.Hears("(rank 2)")
	build("world", 3)
	alice.Ask("/ta scan", "Courses from pads: 1")
	alice.Ask("/ta changes", "No change waits")

	playtest.Must(t, os.RemoveAll(filepath.Join(server, "world")))
	reload(w, build("lobby", 3))
	alice.Ask("/ta scan", "Courses from pads: 1")
	alice.Ask("/ta top tower", "2. Bob")
	w.Eventually("the one reward", func() bool { return fmt.Sprint(w.Server.Given()) == "[Alice record]" })
}

func TestARemovedCourseGoesAtOnceAndItsPointsAreAskedAbout(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash)
	alice := w.Finisher("Alice", 40)
	reload(w, playtest.Admins)
	alice.Ask("/ta list", "no courses")
	alice.Hears("Dash has been removed, and still gives overall points")
	alice.Ask("/ta overall", "1. Alice")
	alice.Ask("/ta changes anew dash", "Changes answered: 1")
	alice.Ask("/ta overall", "No times")
}

func TestAnEventKeepsACourseThatIsRenamed(t *testing.T) {
	at := func(offset time.Duration) string { return time.Now().Add(offset).UTC().Format(time.RFC3339) }
	event := fmt.Sprintf("[[event]]\nid = \"cup\"\ncourses = [\"Sky Run\"]\nfrom = %q\nto = %q\n", at(-time.Hour), at(time.Hour))
	w := playtest.NewWorld(t, playtest.Admins+event+strings.Replace(playtest.Dash, "&bDash", "Sky Run", 1))
	w.Finisher("Alice", 40).Hears("Your place in cup: 1 of 1")
	reload(w, playtest.Admins+event+playtest.Dash)
	w.Finisher("Bob", 50).Hears("Your place in cup: 2 of 2")
	w.Join("Alice", playtest.V1_8).Ask("/ta changes", "No change waits")
}

// With no note of the old layout, as after an upgrade, the new one is run and its times wait.
func TestALayoutThatCannotBeHeldIsStillAskedAbout(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash)
	w.Finisher("Bob", 40)
	w.Stop()
	playtest.Must(t, os.WriteFile(filepath.Join(w.StoreOptions().DataDir, course.LayoutsFile), []byte("{damaged"), 0o600))
	w.Configure(playtest.Admins + "[commands]\non_first = ['give {player} first']\n" + nearer)
	w.Start()
	alice := w.Join("Alice", playtest.V1_8)
	alice.Hears("do not rank until an admin answers")
	alice.Strides(2, 3, 12, 21, 30.5)
	alice.Hears("Finished Dash")
	w.Eventually("her first reward", func() bool { return strings.Contains(fmt.Sprint(w.Server.Given()), "Alice first") })
	alice.Ask("/ta changes anew dash", "Changes answered: 1")
	w.AwaitScore("Alice", "ta.rank.dash", 1)
	page, err := w.Records().Board(w.Ctx, records.BoardQuery{Board: records.CourseBoard("dash", records.CurrentSeason)})
	if err != nil || page.Total != 1 {
		t.Errorf("%d are ranked: %v", page.Total, err)
	}
}
