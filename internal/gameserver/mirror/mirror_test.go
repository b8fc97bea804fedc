//go:build unix

package mirror_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/database"
	sim "tasidecar/internal/sim/console"
	"tasidecar/rcon"
)

func parallelRig(t *testing.T) *rig {
	t.Parallel()
	return newRig(t, sim.New, "")
}

func TestAFinishReachesEveryDialect(t *testing.T) {
	t.Parallel()
	for _, dialect := range sim.Dialects {
		t.Run(dialect.String(), func(t *testing.T) {
			r := newRig(t, dialect, "")
			r.server.SetSilent(true)
			r.start()
			r.until("objectives are created", func() bool { return r.server.Scores("ta.runs.dash") != nil })
			r.setOnline(".Bedrock_1", true)
			r.finish(".Bedrock_1", 62350)
			r.settle()
			r.equal(r.sent(set+".Bedrock_1 "), []string{"ta.last.dash 62350", "ta.best.dash 62350", "ta.rank.dash 1", "ta.runs.dash 1"})
			r.server.Wipe()
			r.settle()
		})
	}
}

func TestRanksAreCurrentOrAbsent(t *testing.T) {
	r := parallelRig(t)
	r.importPlayers("dash", 20)
	r.start()
	r.setOnline("p15", true)
	r.setOnline("p16", true)
	r.settle()
	r.finish("Ann", 1000)
	r.settle()
	r.equal([]int32{r.server.Scores("ta.rank.dash")["p15"], r.server.Scores("ta.rank.dash")["p9"]}, []int32{17, 0})

	r.server.Save()
	r.setOnline("p15", false)
	r.settle()
	r.server.RollBack() // brings p15's rank back, with no change in the log to show for it
	r.settle()

	delete(r.online, "p16") // leaves while the sidecar is down
	r.start()
	r.settle()
}

func TestTheShellAndNewNamesAreFollowed(t *testing.T) {
	r := parallelRig(t)
	shell, err := records.Open(t.Context(), r.options)
	r.check(err)
	defer shell.Close()
	r.start()
	r.importPlayers("dash", 80)
	r.finish("p1", 5000)
	ctx := t.Context()
	for _, change := range []func(){
		func() { r.must(shell.SetStruck(ctx, 81, true)) },
		func() { r.must(shell.SetHidden(ctx, id("p0"), true)) },
		func() { r.check(shell.Seen(ctx, id("p2"), "Renamed")) },
		func() { r.check(errors.Join(shell.Seen(ctx, id("p3"), "p40"), shell.Seen(ctx, id("p40"), "p3"))) },
		func() { r.must(shell.Reset(ctx, "dash")) },
		func() { r.must(shell.UndoReset(ctx, "dash")) },
	} {
		r.settle()
		change()
	}
	r.settle()
	r.equal(r.server.Scores("ta.best.dash")["p3"], int32(12_000))
}

func TestASeasonsScoresGoAtOnce(t *testing.T) {
	r := parallelRig(t)
	r.importPlayers("dash", 20)
	r.start()
	r.settle()
	r.server.Save()
	r.must(r.store.EndSeason(t.Context(), "winter", time.Now()))
	r.until("the scores are cleared", func() bool { return len(r.sent("scoreboard players reset * ")) == 4 })
	r.finish("Ann", 1000)
	onlyAnn := func() bool { return maps.Equal(r.server.Scores("ta.best.dash"), map[string]int32{"Ann": 1000}) }
	r.until("the new season's score", onlyAnn)
	r.server.RollBack()
	r.until("the old season is gone again", onlyAnn)
}

func TestCoursesAddedLaterAreWrittenInFull(t *testing.T) {
	r := parallelRig(t)
	r.importPlayers("dash", 15)
	r.importPlayers("long-jump", 15)
	r.start()
	r.settle()
	r.server.Save()
	r.server.TakeCommands()
	for _, short := range []string{"jump", "lj"} {
		r.courses = []*course.Course{r.courses[0], newCourse("long-jump", short)}
		r.configure()
		r.settle()
	}
	r.equal(r.sent(set+"p14 ta.best."), []string{"jump 10700", "lj 10700"})
	r.server.RollBack()
	r.settle()
}

func TestARestartWritesOnlyWhatIsNew(t *testing.T) {
	r := parallelRig(t)
	r.importPlayers("dash", 100)
	r.start()
	r.settle()
	r.server.TakeCommands()
	r.until("the work is marked as done", func() bool { return len(r.sent("scoreboard players get p")) > 0 })
	r.stop()
	r.server.TakeCommands()
	r.must(r.store.Record(t.Context(), dashIn("Late", 99_000)))
	r.start()
	r.settle()
	r.equal(r.sent(set), []string{"Late ta.last.dash 99000", "Late ta.best.dash 99000", "Late ta.runs.dash 1"})
}

func TestFreshFinishesThenOnlinePlayersThenTheBacklog(t *testing.T) {
	r := parallelRig(t)
	r.importPlayers("dash", 300)
	r.online["p290"], r.online["Ann"] = true, true
	finishOnce := sync.OnceFunc(func() { r.finish("Ann", 99_000) })
	r.beforeEachCommand(func(command string) {
		if strings.HasPrefix(command, set+"p50 ") {
			finishOnce()
		}
	})
	r.start()
	r.settle()
	var order []string
	for _, command := range r.sent(set) {
		order = append(order, strings.Fields(command)[0])
	}
	order = slices.Compact(order)
	r.equal([]any{order[0], order[slices.Index(order, "p50")+1], len(order)}, []any{"p290", "Ann", 301})
}

// The server goes back before each command in turn: to its autosave from before the finishes with
// the connection up, and to one from two commands earlier in a real crash.
func TestARollbackAtAnyPointOfOurWrites(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	t.Parallel()
	for _, crash := range []bool{false, true} {
		t.Run(fmt.Sprint("crash=", crash), func(t *testing.T) {
			var rigs []*rig
			for at := range 14 {
				r := newRig(t, sim.Dialects[at%2], "")
				rigs = append(rigs, r)
				r.importPlayers("dash", 3)
				r.start()
				r.settle()
				r.server.Save()
				count := 0
				r.beforeEachCommand(func(string) {
					switch count++; {
					case crash && count == at-1:
						r.server.Save()
					case count == at+1:
						if crash {
							r.server.Stop()
						}
						r.server.RollBack()
						fmt.Fprintln(r, "rolled back before command", count)
					case crash && count == at+2:
						if err := r.server.Resume(); err != nil {
							t.Error(err)
						}
					}
				})
				r.finish("Ann", 1000)
			}
			for _, r := range rigs {
				r.until("the rollback", func() bool { return r.logged("rolled back before") })
				r.settle()
				r.stop()
			}
		})
	}
}

func TestARemovedObjectiveComesBack(t *testing.T) {
	r := parallelRig(t)
	r.importPlayers("dash", 15)
	r.start()
	r.settle()
	r.server.Run("scoreboard objectives remove ta.best.dash")
	r.settle()
}

func TestAScoreThatAScriptClearsStaysCleared(t *testing.T) {
	r := parallelRig(t)
	r.start()
	r.finish("Ann", 1000)
	r.settle()
	r.server.Run("scoreboard players reset Ann ta.last.dash")
	r.server.TakeCommands()
	r.until("two spot checks", func() bool { return len(r.sent("scoreboard players get Ann ta.last.dash")) >= 2 })
	r.equal(r.sent(set), []string(nil))
}

func TestScoresCatchUpAfterRCONFails(t *testing.T) {
	r := parallelRig(t)
	r.server.SetPassword("other")
	r.start()
	r.finish("Ann", 2000)
	r.until("the password is refused", func() bool {
		status := r.mirror.Status()
		return errors.Is(status.Err, rcon.ErrPassword) && !status.Connected && status.Backlog > 0 && r.logged("rcon.password")
	})
	r.server.SetPassword("pw")
	r.settle()
	r.server.DropReplies(2)
	r.finish("Ann", 1000)
	r.settle()
	r.server.BlankReplies(5)
	r.finish("Bob", 500)
	r.settle()
}

func TestAServerThatIsStillStartingIsNoWarning(t *testing.T) {
	r := parallelRig(t)
	r.server.Stop()
	r.start()
	r.until("the first try", func() bool { return r.logged("waiting for the server") })
	r.check(r.server.Resume())
	r.settle()
	r.equal(r.logged("WARN"), false)
	r.server.Stop()
	r.until("the warning", func() bool { return r.logged("cannot update the scoreboard") })
}

func TestOneRefusedHolderDoesNotStopTheRest(t *testing.T) {
	t.Parallel()
	for _, refused := range []string{"p0", "p12", "p19"} { // a leader, one in the backlog, and the last of all
		t.Run(refused, func(t *testing.T) {
			r := parallelRig(t)
			r.importPlayers("dash", 20)
			r.beforeEachCommand(func(command string) {
				if strings.HasPrefix(command, set+refused+" ") {
					r.server.BlankReplies(3)
				}
			})
			r.start()
			r.until("the holder is passed over", func() bool { return r.logged(`going on without them" player=` + refused) })
			r.until("all the others are written", func() bool { return len(r.server.Scores("ta.runs.dash")) == 19 })
			_, written := r.server.Score(refused, "ta.runs.dash")
			r.equal(written, false)
		})
	}
}

func TestARestoredBackupIsWrittenInFull(t *testing.T) {
	r := parallelRig(t)
	r.start()
	r.finish("Ann", 2000)
	saved := filepath.Join(t.TempDir(), "backup")
	r.must(backup.Write(t.Context(), r.store, r.options.DataDir, nil, saved))
	r.finish("Ann", 1000)
	r.settle()
	r.stop()

	r.check(r.store.Close())
	r.check(os.Rename(saved, filepath.Join(r.options.DataDir, database.RecordsFile)))
	var err error
	r.store, err = records.Open(t.Context(), r.options)
	r.check(err)
	r.importPlayers("dash", 5) // takes the log past where the server was
	r.start()
	r.settle()
}

// The fixture is the progress as the first release saved it, in which Gone has a rank that the log knows nothing of.
func TestProgressFormat1StillOpens(t *testing.T) {
	r := parallelRig(t)
	r.must(r.store.Record(t.Context(), dashIn("Ann", 1000)))
	head, err := r.store.Head(t.Context())
	r.check(err)
	progress, err := os.ReadFile("testdata/progress1.json")
	r.check(err)
	r.check(r.journal.SaveMirrorState(t.Context(), []byte(strings.Replace(string(progress), "LINEAGE", head.LogID, 1))))
	for _, command := range []string{
		"objectives add ta.sync dummy", "players set #a ta.sync 41", "players set #b ta.sync 42",
		"objectives add ta.rank.dash dummy", "players set Gone ta.rank.dash 12",
	} {
		r.server.Run("scoreboard " + command)
	}
	r.start()
	r.settle()
}
