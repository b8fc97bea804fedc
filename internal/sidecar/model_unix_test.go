//go:build unix

package sidecar_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/records"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/records/local"
	"tasidecar/internal/sidecar"
	"tasidecar/internal/sim/playtest"
	"tasidecar/internal/sim/recordstest"
	"tasidecar/internal/sim/worldtest"
	"tasidecar/timing"
)

var (
	modelSeed  = flag.Uint64("seed", 1, "the seed of the model test")
	modelSteps = flag.Int("steps", 70, "how many steps it takes")
)

// Each course has a lane along x, and its own source. All its layouts can be run in the same way.
var lanes = map[string]float64{"config": 0.5, "pads": 32.5, "marked": 64.5}

// history is an owner and some players, and what they are owed.
type history struct {
	*playtest.World
	random   *rand.Rand
	postgres *recordstest.Postgres // nil for SQLite
	url      string
	padsDir  string
	widths   map[string]int // of each finish
	backups  []string
	online   map[string]playtest.Runner

	runs     map[uuid.UUID]records.Run // as first stored
	mustRank map[uuid.UUID]bool        // unless it is struck
	struck   map[uuid.UUID]bool
	done     map[string]int
}

func (h *history) config() string {
	config := playtest.Admins + fmt.Sprintf(`[pads]
worlds = [%q]
[commands]
on_finish = ["give {player} finish {course} {ms}"]
on_first = ["give {player} first {course}"]
on_daily = ["give {player} daily {course}"]
on_medal = ["give {player} {medal} {course}"]
[course_defaults]
medals = { gold = "10m" }
[[course]]
id = "config"
start = { from = [0, 64, 0], to = [1, 66, 0] }
finish = { from = [20, 64, 0], to = [20, 66, %d] }
`, h.padsDir, h.widths["config"])
	if h.url != "" {
		config += fmt.Sprintf("[database]\nurl = %q\n", h.url)
	}
	return config
}

func (h *history) buildPads() {
	pads := [][]worldtest.Block{worldtest.Start(0, 63, 32, "pads")}
	for z := range h.widths["pads"] + 1 {
		pads = append(pads, worldtest.Finish(20, 63, 32+z, "pads"))
	}
	worldtest.Write(h.padsDir, worldtest.V1_12, pads...)
}

func (h *history) at(r playtest.Runner, course string, x float64) {
	to := timing.Vec{X: x, Y: 64, Z: lanes[course]}
	playtest.Must(h.T, h.Server.Player(r.Name).Teleport(to))
	playtest.Must(h.T, r.AwaitPosition(h.Ctx, to))
}

// asAdmin joins afresh, since a test types faster than the limit on commands allows.
func (h *history) asAdmin(work func(playtest.Runner)) {
	alice := h.Join("Alice", playtest.V1_8)
	work(alice)
	alice.Quit()
}

func (h *history) finish(name, course string) {
	if _, here := h.online[name]; !here {
		h.online[name] = h.Join(name, playtest.V1_8)
	}
	r := h.online[name]
	playtest.Must(h.T, r.Step(r.Position()))
	h.at(r, course, -5)
	path := []timing.Vec{{X: -3}, {X: 0.5}, {X: 4}}
	for i := range 1 + h.random.IntN(40) {
		path = append(path, timing.Vec{X: 10 + float64(i)/10})
	}
	for _, place := range append(path, timing.Vec{X: 17}, timing.Vec{X: 20.5}) {
		playtest.Must(h.T, r.Step(timing.Vec{X: place.X, Y: 64, Z: lanes[course]}))
	}
	r.Hears("Finished")
	if h.random.IntN(3) == 0 {
		h.leave(name)
	}
	h.Eventually("the run", func() bool {
		for _, run := range h.stored() {
			if _, known := h.runs[run.Key]; !known {
				h.runs[run.Key], h.mustRank[run.Key] = run, true
				return true
			}
		}
		return false
	})
}

func (h *history) leave(name string) {
	if r, here := h.online[name]; here {
		r.Quit()
		delete(h.online, name)
	}
}

func (h *history) stored() (runs []records.Run) {
	playtest.Must(h.T, h.Records().Export(h.Ctx, "", func(run records.Run) error {
		runs = append(runs, run)
		return nil
	}))
	return runs
}

func (h *history) beganAnew(course string) {
	maps.DeleteFunc(h.mustRank, func(key uuid.UUID, _ bool) bool { return h.runs[key].Course == course })
}

// answer settles one of the questions, if there are any.
func (h *history) answer() {
	review, err := h.Records().Review(h.Ctx, h.Library().Catalog())
	if playtest.Must(h.T, err); len(review.Questions) == 0 {
		return
	}
	q, word := review.Questions[h.random.IntN(len(review.Questions))], []string{"keep", "anew"}[h.random.IntN(2)]
	h.asAdmin(func(alice playtest.Runner) { alice.Ask("/ta changes "+word+" "+q.ID, "Changes answered: 1") })
	if h.done[word]++; word == "anew" {
		h.beganAnew(q.ID)
	}
}

func (h *history) edit() {
	h.asAdmin(func(alice playtest.Runner) {
		h.at(alice, "marked", 20.5)
		playtest.Must(h.T, alice.Type(fmt.Sprint("/ta course finish marked ", h.random.IntN(3))))
		var asked bool
		h.Eventually("the editor", func() bool {
			said := strings.Join(alice.Messages(), "\n")
			asked = strings.Contains(said, "/ta course confirm")
			return asked || strings.Contains(said, "ready to run")
		})
		if word := []string{"keep", "confirm"}[h.random.IntN(2)]; asked {
			if alice.Ask("/ta course "+word, "ready to run"); word == "confirm" {
				h.beganAnew("marked")
			}
		}
	})
}

func (h *history) restart(meanwhile func()) {
	h.Stop()
	clear(h.online)
	meanwhile()
	h.Configure(h.config())
	h.Start()
	h.scan()
}

func (h *history) scan() {
	h.asAdmin(func(alice playtest.Runner) { alice.Ask("/ta scan", "Courses from pads: 1") })
}

func (h *history) restore() {
	if h.postgres != nil {
		h.url = h.postgres.NewDatabase(h.T)
		h.Configure(h.config())
	}
	_, err := backup.Restore(h.Ctx, h.StoreOptions(), sidecar.MarkedFiles, h.backups[h.random.IntN(len(h.backups))])
	playtest.Must(h.T, err)
}

func (h *history) backUp() {
	h.backups = append(h.backups, filepath.Join(h.T.TempDir(), "backup.db"))
	_, err := backup.Write(h.Ctx, h.Records(), h.StoreOptions().DataDir, sidecar.MarkedFiles, h.backups[len(h.backups)-1])
	playtest.Must(h.T, err)
}

func (h *history) setStruck(run records.Run, struck bool) {
	_, err := h.Records().SetStruck(h.Ctx, run.ID, struck)
	playtest.Must(h.T, err)
	h.struck[run.Key] = struck
}

var names = []string{"Bob", "Cat", "Dan"}

func (h *history) step() (kind string) {
	name, course := names[h.random.IntN(len(names))], slices.Sorted(maps.Keys(lanes))[h.random.IntN(len(lanes))]
	switch dice := h.random.IntN(24); {
	case dice < 9 || len(h.runs) == 0:
		h.finish(name, course)
		return "finish"
	case dice < 11:
		h.widths["config"] = h.random.IntN(4)
		h.Configure(h.config())
		playtest.Must(h.T, h.Sidecar.Reload())
		return "reload"
	case dice < 13:
		h.widths["pads"] = h.random.IntN(4)
		h.buildPads()
		h.scan()
		return "scan"
	case dice < 15:
		h.edit()
		return "edit"
	case dice < 18:
		h.answer()
		return "answer"
	case dice < 20:
		runs := h.stored()
		run := runs[h.random.IntN(len(runs))]
		h.setStruck(run, !run.Struck)
		return "strike"
	case dice < 21:
		h.leave(name)
		return "absence"
	case dice < 22:
		h.restart(func() { h.widths["config"] = h.random.IntN(4) })
		return "restart"
	case dice < 23:
		h.backUp()
		return "backup"
	}
	h.restart(h.restore)
	return "restore"
}

// complaint compares the records with the history.
func (h *history) complaint() string {
	runs, bests := h.stored(), map[string]map[string]time.Duration{}
	if len(runs) != len(h.runs) {
		return fmt.Sprintf("%d of %d runs are stored", len(runs), len(h.runs))
	}
	for course := range lanes {
		page, err := h.Records().Board(h.Ctx, records.BoardQuery{Board: records.CourseBoard(course, records.CurrentSeason)})
		playtest.Must(h.T, err)
		bests[course] = map[string]time.Duration{}
		for _, row := range page.Rows {
			if bests[course][row.Name] = row.Time; h.struck[row.Best.Key] {
				return fmt.Sprintf("the struck run %d is on the board", row.Best.ID)
			}
		}
	}
	for _, run := range runs {
		best := bests[run.Course][run.Name]
		if run.Struck != h.struck[run.Key] || h.mustRank[run.Key] && !run.Struck && (!run.Ranks || best == 0 || best > run.Time) {
			return fmt.Sprintf("run %d on %s: struck %v, ranks %v, and the board has %v for its %v", run.ID, run.Course, run.Struck, run.Ranks, best, run.Time)
		}
	}
	return ""
}

// excuseStruckTimes allows for a change that needs no answer, since the times on the old layout are all struck.
func (h *history) excuseStruckTimes() {
	maps.DeleteFunc(h.mustRank, func(key uuid.UUID, _ bool) bool { return h.struck[key] })
}

func (h *history) owed() (gifts []string) {
	once := map[string]bool{}
	for _, run := range h.runs {
		gifts = append(gifts, fmt.Sprint(run.Name, " finish ", run.Course, " ", run.Time.Milliseconds()))
		for what, period := range map[string]string{"first": "", "gold": "", "daily": run.At.Local().Format(time.DateOnly)} {
			if gift := run.Name + " " + what + " " + run.Course; !once[gift+period] {
				gifts, once[gift+period] = append(gifts, gift), true
			}
		}
	}
	return slices.Sorted(slices.Values(gifts))
}

// Other seeds: go test ./internal/sidecar -run Model -seed 2 -steps 300
func TestNothingEarnedIsLostInAModelOfAServersLife(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	for _, database := range []string{"sqlite", "postgres"} {
		t.Run(database, func(t *testing.T) {
			h := &history{
				random: rand.New(rand.NewPCG(*modelSeed, uint64(len(database)))), padsDir: t.TempDir(), widths: map[string]int{}, online: map[string]playtest.Runner{},
				runs: map[uuid.UUID]records.Run{}, mustRank: map[uuid.UUID]bool{}, struck: map[uuid.UUID]bool{}, done: map[string]int{},
			}
			if database == "postgres" {
				h.postgres = recordstest.StartPostgres(t)
				h.url = h.postgres.NewDatabase(t)
			}
			worldtest.WriteLevel(h.padsDir, worldtest.V1_12)
			h.buildPads()
			h.World = playtest.NewWorld(t, h.config())
			h.Ctx = t.Context()
			h.scan()
			h.asAdmin(func(alice playtest.Runner) {
				h.at(alice, "marked", 0.5)
				alice.Ask("/ta course start marked", "still needs a finish")
			})
			h.edit()
			h.backUp()

			for step := range *modelSteps {
				kind := h.step()
				h.done[kind]++
				h.excuseStruckTimes()
				for deadline := time.Now().Add(playtest.WaitLimit); h.complaint() != ""; time.Sleep(10 * time.Millisecond) {
					if time.Now().After(deadline) {
						t.Fatalf("after step %d, a %s: %s", step, kind, h.complaint())
					}
				}
			}
			t.Log(h.done)

			// With no strike left and everybody back, all must have been paid.
			for _, run := range h.stored() {
				h.setStruck(run, false)
			}
			h.restart(func() {})
			for _, name := range names {
				h.Join(name, playtest.V1_8)
			}
			journal, err := local.Open(h.StoreOptions().DataDir)
			playtest.Must(t, err)
			defer journal.Close()
			h.Eventually("the last reward", func() bool {
				owed, err := recordstest.Owed(h.Ctx, journal)
				return err == nil && owed == 0
			})
			if got, want := slices.Sorted(slices.Values(h.Server.Given())), h.owed(); !slices.Equal(got, want) {
				t.Errorf("received\n%q, want\n%q", got, want)
			}
		})
	}
}
