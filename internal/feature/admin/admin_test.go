package admin_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tasidecar/internal/sim/playtest"
)

const times = "player,course,time,date\nAnn,dash,9.5,2026-01-02\n"

// write puts a file in the server's folder, as a panel's file manager would.
func write(w *playtest.World, name, text string) string {
	path := filepath.Join(filepath.Dir(w.Path), name)
	playtest.Must(w.T, os.MkdirAll(filepath.Dir(path), 0o755))
	playtest.Must(w.T, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func TestMovingInFromParkour(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins)
	point := `"%d": {"Location": {"world": "world", "x": %d.5, "y": 64, "z": 0.5}}`
	write(w, "plugins/Parkour/courses/forest.json", fmt.Sprintf(`{"Ready": true, "DisplayName": "&a初級の森", "Checkpoint": {`+point+`,`+point+`}}`, 0, 100, 1, 120))
	write(w, "plugins/Parkour/courses/tower.json", fmt.Sprintf(`{"Checkpoint": {`+point+`}}`, 0, 200))
	db, err := sql.Open("sqlite", write(w, "plugins/Parkour/sqlite-db/parkour.db", ""))
	playtest.Must(t, err)
	_, err = db.Exec(`CREATE TABLE course (courseId, name); CREATE TABLE time (timeId, courseId, player, time, deaths);
		INSERT INTO course VALUES (1, 'forest'); INSERT INTO time VALUES (1, 1, 'Ann', 61250, 0)`)
	playtest.Must(t, errors.Join(err, db.Close()))

	alice := w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta admin import /plugins/Parkour", "Drafts: 2")
	alice.Hears("To take them out again: /ta admin import --undo 1")
	playtest.Must(t, os.RemoveAll(filepath.Join(filepath.Dir(w.Path), "plugins")))
	goes := func(command, answer string, x float64) {
		t.Helper()
		alice.Ask(command, answer)
		playtest.Must(t, alice.AwaitPosition(w.Ctx, playtest.At(x)))
	}
	goes("/ta course next", "初級の森 needs a finish. Stand there and click /ta course finish forest", 120.5)
	alice.WalkTo(130.5)
	alice.Ask("/ta course finish forest", "Its imported times rank now")
	w.AwaitScore("Ann", "ta.best.forest", 61250)
	goes("/ta course next", "tower needs a finish", 200.5)
	alice.WalkTo(210.5)
	alice.Ask("/ta course finish tower", "tower is ready")
	alice.Ask("/ta course next", "No draft")
	goes("/ta course tp 初級", "You are at 初級の森", 100.5)
	alice.WalkTo(135)
	alice.Hears("Finished 初級の森")
	goes("/ta course tp tower", "You are at tower", 200.5)

	bob := w.Join("Bob", playtest.V1_8)
	bob.Ask("/ta join forest", "You are at")
	bob.Ask("/ta join tower", "no teleport to tower")
	for _, verb := range []string{"course tp tower", "course next", "admin backup", "admin confirm"} {
		bob.Ask("/ta "+verb, "admins")
	}
}

func TestPathsStayInTheServersFolder(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash)
	outside := filepath.Join(t.TempDir(), "times.csv")
	playtest.Must(t, os.WriteFile(outside, []byte(times), 0o644))
	playtest.Must(t, os.Symlink(outside, filepath.Join(filepath.Dir(w.Path), "link.csv")))
	relative, _ := filepath.Rel(filepath.Dir(w.Path), outside)
	alice := w.Join("Alice", playtest.V1_8)
	for _, path := range []string{outside, relative, "link.csv", "-", "gone.csv"} {
		alice.Ask("/ta admin import "+path, "in the server's folder")
	}
	alice.Ask("/ta admin import sidecar.toml", "no header found")
	alice.NeverHeard("rcon-secret")

	folder := filepath.Dir(write(w, "linked/config.yml", ""))
	playtest.Must(t, os.Symlink(filepath.Dir(outside), filepath.Join(folder, "courses")))
	alice.Ask("/ta admin import linked", `"linked/courses" is a link that leads out`)

	write(w, "old/my times.csv", times)
	alice.Ask("/ta admin import old/my times.csv", `between "quotes"`)
	alice.Ask(`/ta admin import ”old\my times.csv”　－－ｄｒｙ－ｒｕｎ`, "would add 1 time")
}

func TestWhatEmptiesARankingAsksFirst(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash)
	write(w, "times.csv", times)
	alice := w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta admin import times.csv", "Added 1 time")
	for i, c := range []struct{ command, done, undo, undone string }{
		{"reset Dash", "Reset 1 run on dash. To undo: /ta admin reset --undo dash", "reset --undo dash", "Brought back 1 run"},
		{"season end Spring 2026", "Season Spring 2026 has ended, with 1 player", "season end --undo", "is open again"},
		{"import --undo 1", "Took out the 1 time", "import times.csv", "Added 1 time"},
	} {
		alice.Ask("/ta admin "+c.command, "nothing has changed yet")
		alice.Ask(fmt.Sprint("/ta admin confirm ", i), "no longer open")
		alice.Ask("/ta top dash", "Ann")
		alice.Ask("/ta admin confirm", c.done)
		w.Eventually("an empty ranking", func() bool { c, _ := w.Records().Course(w.Ctx, "dash"); return c.Players == 0 })
		alice.Ask("/ta admin "+c.undo, c.undone)
	}
	alice.Ask("/ta admin confirm", "no longer open")
}

func TestABackupComesBackThroughAFileManager(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash)
	write(w, "times.csv", times)
	alice := w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta admin import times.csv", "Added 1 time")
	alice.Ask("/ta admin backup", "Wrote data/backups/manual-")
	alice.Hears("copy it to data/restore.db")
	w.Stop()

	data := filepath.Join(filepath.Dir(w.Path), "data")
	backups, _ := filepath.Glob(filepath.Join(data, "backups", "manual-*"))
	backup, err := os.ReadFile(backups[0])
	playtest.Must(t, err)
	write(w, "data/records.db", "ruined")
	for _, c := range []struct{ content, logged string }{{string(backup), "復元しました: 1 件の記録"}, {"half a file", "could not be restored"}} {
		restore := write(w, "data/restore.db", c.content)
		w.Start()
		w.AwaitLog(c.logged)
		w.Join("Bob", playtest.V1_8).Ask("/ta top dash", "Ann")
		if w.Stop(); exists(restore) {
			t.Error("it would be restored again")
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestPurgedObjectivesStayAwayUntilTheNextStart(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash)
	alice := w.Finisher("Alice", 60)
	w.AwaitScore("Alice", "ta.best.dash", 3000)
	w.Server.Console.SetDelay(400 * time.Millisecond)
	alice.Ask("/ta admin purge", "nothing has changed yet")
	alice.Ask("/ta admin confirm", "Working...")
	alice.Ask("/ta admin backup", "Another task")
	w.Server.Console.SetDelay(0)
	alice.Hears("Removed 8 objectives")
	w.Finisher("Bob", 50).Ask("/ta top dash", "Alice")
	w.Stop()
	if left := w.Server.Console.Objectives(); len(left) > 0 {
		t.Errorf("%v are left", left)
	}
	w.Start()
	w.AwaitScore("Bob", "ta.best.dash", 2500)
}

func TestAnAdminReadsTheirOwnLanguage(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins+playtest.Dash)
	alice := w.Finisher("Alice", 60)
	w.AwaitScore("Alice", "ta.best.dash", 3000)
	alice.Ask("/ta admin explain #1", "Stored time: 00:03.000")
	playtest.Must(t, alice.SetLocale("ja_jp"))
	alice.Ask("/ta admin explain alice Dash", "保存されたものと一致します")
	alice.Ask("/ta admin explain 99", "記録 99 はありません")
	alice.Ask("/ta admin doctor", "スコアボード")
	write(w, "times.csv", times+"Bob,dash,fast,\n")
	alice.Ask("/ta admin import times.csv", `3 行目: "fast" はタイムではありません`)
	w.Configure("[chat]\nanounce = 'all'\n[limits]\nconnections = 'many'\n")
	alice.Ask("/ta reload", `[chat] の中に、不明なキー "anounce" があります。"announce" のことですか？`)
	alice.Hears("limits.connections: 文字列になっています。引用符なしの整数で書いてください")
}

func TestALongAccountEndsInAFile(t *testing.T) {
	w := playtest.NewWorld(t, playtest.Admins)
	for i := range 40 {
		write(w, fmt.Sprintf("Parkour/courses/c%02d.json", i), `{"Checkpoint": {"0": {"Location": {"world": "pk"}}}}`)
	}
	alice := w.Join("Alice", playtest.V1_8)
	alice.Ask("/ta admin import Parkour --dry-run", "Dry run: would add 0 times")
	alice.Hears("The whole account is in data/last-report.txt")
	report, _ := os.ReadFile(filepath.Join(filepath.Dir(w.Path), "data", "last-report.txt"))
	if len(alice.Messages()) > 70 || strings.Count(string(report), "would be added") != 40 {
		t.Errorf("the chat has %d lines, and the file:\n%s", len(alice.Messages()), report)
	}
}
