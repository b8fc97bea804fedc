package mirror_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"
	"golang.org/x/sys/unix"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/gameserver/mirror"
	"tasidecar/internal/gameserver/rewards"
	"tasidecar/internal/records"
	"tasidecar/internal/records/database"
	"tasidecar/internal/records/local"
	"tasidecar/internal/records/recorder"
	sim "tasidecar/internal/sim/console"
	"tasidecar/internal/sim/recordstest"
	"tasidecar/rcon"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv("SIDECAR_DATA_DIR"); dir != "" {
		runSidecar(records.Options{DataDir: dir, PostgresURL: os.Getenv("SIDECAR_POSTGRES")}, os.Getenv("SIDECAR_RCON"))
		return
	}
	m.Run()
}

// runSidecar is the process that gets killed. It reads times, and prints each with the state of every receipt.
func runSidecar(options records.Options, address string) {
	unlock, err := database.Lock(options.DataDir)
	if err != nil {
		panic(err)
	}
	defer func() { _ = unlock() }()
	s, err := records.Open(context.Background(), options)
	if err != nil {
		panic(err)
	}
	journal, err := local.Open(options.DataDir)
	if err != nil {
		panic(err)
	}
	r, dash := recorder.New(s, journal), newCourse("dash", "dash")
	dash.Commands.OnFinish = []string{"pay {ms}"}
	m := mirror.New(mirror.Options{
		Store: s, Journal: journal, Recorder: r, Console: console.New(rcon.New(address, "pw")), Online: func() map[uuid.UUID]string { return nil },
	})
	m.Configure(rewards.Terms{Courses: []*course.Course{dash}})
	go m.Run(context.Background())
	for {
		var ms int
		if _, err := fmt.Scanln(&ms); err != nil {
			return
		}
		r.Submit(dashIn(fmt.Sprint("p", ms%13), ms), func(receipt recorder.Receipt) {
			fmt.Println(ms, receipt.State)
			m.Nudge()
		})
	}
}

type sidecar struct {
	*rig
	process  *exec.Cmd
	input    io.Writer
	receipts *bufio.Scanner
}

func (r *rig) spawn() *sidecar {
	process := exec.CommandContext(r.Context(), os.Args[0])
	process.Env = append(os.Environ(), "SIDECAR_DATA_DIR="+r.options.DataDir, "SIDECAR_POSTGRES="+r.options.PostgresURL, "SIDECAR_RCON="+r.server.Addr())
	process.Stderr = r
	input, err := process.StdinPipe()
	r.check(err)
	output, err := process.StdoutPipe()
	r.check(err)
	r.check(process.Start())
	s := &sidecar{r, process, input, bufio.NewScanner(output)}
	r.Cleanup(s.kill)
	return s
}

func (s *sidecar) kill() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

func (s *sidecar) run(ms int) { fmt.Fprintln(s.input, ms) }

func (s *sidecar) awaitReceipt(ms int, state recorder.State) {
	s.Helper()
	for s.receipts.Scan() {
		if s.receipts.Text() == fmt.Sprint(ms, state) {
			return
		}
	}
	s.Fatal("the sidecar ended")
}

// breakDisk makes every write to a file fail, as on a full disk.
func (s *sidecar) breakDisk(broken bool) {
	limit := unix.Rlimit{Cur: unix.RLIM_INFINITY, Max: unix.RLIM_INFINITY}
	if broken {
		limit.Cur = 0
	}
	s.check(unix.Prlimit(s.process.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil))
}

func (r *rig) storedTimes() (times []int) {
	r.check(r.store.Export(r.Context(), "", func(run records.Run) error {
		times = append(times, int(run.Time.Milliseconds()))
		return nil
	}))
	return times
}

func TestKill9LosesNoFinishAndRepeatsNoReward(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	r := parallelRig(t)
	random, ms := rand.New(rand.NewPCG(3, 4)), 10_000
	var told []int
	for round := range 12 {
		s := r.spawn()
		for range 10 {
			ms--
			s.run(ms)
		}
		heard := ms + random.IntN(10)
		s.awaitReceipt(heard, recorder.Saved)
		told = append(told, heard)
		switch round % 4 {
		case 1:
			killed := make(chan struct{})
			r.killDuringReward.Store(new(func() { s.kill(); close(killed) }))
			ms--
			s.run(ms)
			<-killed
		case 2:
			r.server.Save()
		case 3:
			r.server.RollBack()
		}
		s.kill()
	}
	s := r.spawn()
	s.run(1000)
	s.awaitReceipt(1000, recorder.Saved)
	r.until("the last reward", func() bool {
		due, err := recordstest.Owed(t.Context(), r.journal)
		return err == nil && due == 0 && slices.Contains(r.sent("pay "), "1000")
	})
	r.await(r.difference)

	stored, paid := r.storedTimes(), r.sent("pay ")
	r.equal(len(slices.Compact(slices.Sorted(slices.Values(stored)))), len(stored))
	r.equal(len(slices.Compact(slices.Sorted(slices.Values(paid)))), len(paid))
	for _, ms := range told {
		r.equal(slices.Contains(stored, ms), true)
	}
	for _, ms := range stored {
		warning := fmt.Sprintf("will not be repeated player=p%d course=dash ms=%d", ms%13, ms)
		if !slices.Contains(paid, fmt.Sprint(ms)) && !r.logged(warning) {
			t.Errorf("the reward for %d was neither run nor logged", ms)
		}
	}
	r.equal(r.logged("may not have run"), true)
}

func TestAFailingDiskDelaysAFinishAndItsScores(t *testing.T) {
	r := parallelRig(t)
	s := r.spawn()
	s.run(3000)
	r.awaitRewards("3000")

	s.breakDisk(true)
	s.run(2000)
	s.awaitReceipt(2000, recorder.NotSaved)
	r.server.Wipe()
	r.await(r.difference) // lost scores come back even so
	r.equal(r.storedTimes(), []int{3000})
	for _, command := range r.server.Commands() {
		if slices.Contains(strings.Fields(command), "2000") { // the whole word, since a random serial may begin so
			t.Errorf("a finish that is not stored reached the server: %s", command)
		}
	}

	s.breakDisk(false)
	s.awaitReceipt(2000, recorder.Saved)
	r.awaitRewards("3000", "2000")
	r.await(r.difference)
	r.equal(r.storedTimes(), []int{3000, 2000})
}

func TestPostgresTakesFinishesWhileTheDiskFails(t *testing.T) {
	t.Parallel()
	r := newRig(t, sim.New, recordstest.StartPostgres(t).NewDatabase(t))
	s := r.spawn()
	s.run(3000)
	r.awaitRewards("3000")

	s.breakDisk(true)
	s.run(2000)
	s.awaitReceipt(2000, recorder.Saved)
	r.await(r.difference)
	s.breakDisk(false)
	r.awaitRewards("3000", "2000")
	r.equal(r.storedTimes(), []int{3000, 2000})
}
