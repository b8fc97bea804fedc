package soak

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"tasidecar/e2e/rig"
	"tasidecar/internal/chat"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/console"
	"tasidecar/internal/store"
)

var (
	faults = flag.Int("faults", 30, "how many faults to cause")
	seed   = flag.Uint64("seed", 1, "picks the faults and the runs")
)

const config = `
[limits]
logins_per_minute = 100000
[commands]
on_finish = ["reward {player} {time}"]
[[course]]
id = "dash"
start = { from = [0, 64, -2], to = [2, 67, 2] }
finish = { from = [12, 64, -2], to = [13, 67, 2] }
`

type soak struct {
	*testing.T
	rng                   *rand.Rand
	server                *sim.Server
	sidecar               atomic.Pointer[rig.Sidecar]
	goodConfig            string
	configPath, clockPath string
	bots                  []*bot
	caused                map[string]int
}

type fault struct {
	name  string
	cause func(*soak)
}

var endings = []fault{
	{"SIGKILL", func(s *soak) { s.restart(syscall.SIGKILL) }},
	{"SIGKILL", func(s *soak) { s.restart(syscall.SIGKILL) }},
	{"SIGTERM", func(s *soak) { s.restart(syscall.SIGTERM) }},
}

var upsets = []fault{
	{"server crash", func(s *soak) {
		s.server.Stop()
		s.server.Console.Stop()
		s.server.Console.RollBack()
		s.pause()
		s.must(s.server.Console.Resume())
		s.must(s.server.Resume())
	}},
	{"dropped replies", func(s *soak) { s.server.Console.DropReplies(1 + s.rng.IntN(5)) }},
	{"delayed replies", func(s *soak) {
		s.server.Console.SetDelay([]time.Duration{200 * time.Millisecond, 6 * time.Second}[s.rng.IntN(2)])
		s.pause()
		s.server.Console.SetDelay(0)
	}},
	{"wiped scoreboard", func(s *soak) { s.server.Console.Wipe() }},
	{"rolled-back scoreboard", func(s *soak) {
		s.server.Console.Save()
		s.pause()
		s.server.Console.RollBack()
	}},
	{"failing disk", func(s *soak) {
		pid := s.sidecar.Load().Pid()
		s.must(unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 0, Max: unix.RLIM_INFINITY}, nil))
		s.pause()
		s.must(unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: unix.RLIM_INFINITY, Max: unix.RLIM_INFINITY}, nil))
	}},
	{"reload", func(s *soak) {
		s.reload(s.goodConfig+"nonsense", "was not reloaded")
		s.reload(s.goodConfig+fmt.Sprintf("[messages.en]\nstart = \"Go %d\"\n", s.rng.Int()), "msg=reloaded")
	}},
	{"clock step", func(s *soak) {
		s.must(os.WriteFile(s.clockPath, []byte(strconv.Itoa(s.rng.IntN(2*86400)-86400)), 0o600))
		s.sidecar.Load().Signal(syscall.SIGUSR1)
	}},
}

func TestSoak(t *testing.T) {
	server, err := sim.StartServer(sim.ServerOptions{Password: "secret", Dialect: console.Dialects[*seed%3]})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	s := &soak{T: t, rng: rand.New(rand.NewPCG(*seed, 0)), server: server, caused: map[string]int{}}
	s.goodConfig = rig.OfflineConfig(server.Addr(), server.Console.Addr()) + config
	s.configPath = rig.WriteConfig(t, s.goodConfig)
	s.clockPath = filepath.Join(t.TempDir(), "clock")
	for i, protocol := range []int32{47, 340, 340, 765, 769, 777} {
		s.bots = append(s.bots, newBot(s.rng, fmt.Sprint("Bot", i), protocol))
	}
	s.start()

	s.whileBotsRun(func() {
		rig.Eventually(t, "the first finishes", func() bool { return server.Console.Scores("ta.runs.dash")["Bot0"] >= 3 })
	})
	began := s.use()
	// The last process lives through a third of the faults, or it could show no leak.
	s.whileBotsRun(func() {
		s.cause(*faults-*faults/3, append(endings, upsets...))
		s.cause(*faults/3, upsets)
	})
	server.Console.DropReplies(0)
	t.Logf("faults: %v", s.caused)

	s.checkRecords()
	var ended use
	defer func() { t.Logf("began with %+v, ended with %+v", began, ended) }()
	rig.Eventually(t, "goroutines, descriptors and memory to be back", func() bool {
		ended = s.use()
		return ended.Goroutines <= began.Goroutines && ended.Descriptors <= began.Descriptors+pooledDescriptors &&
			ended.HeapKiB <= began.HeapKiB+512 && ended.ResidentKiB <= began.ResidentKiB+cachedKiB
	})
}

// The database keeps a few idle connections, each with files and a page cache of its own.
const (
	pooledDescriptors = 8
	cachedKiB         = 16 << 10
)

func (s *soak) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *soak) pause() { time.Sleep(time.Duration(s.rng.IntN(1200)) * time.Millisecond) }

func (s *soak) start() {
	s.sidecar.Store(rig.StartSidecar(s.T, s.configPath, "SOAK_CLOCK="+s.clockPath))
}

func (s *soak) restart(signal syscall.Signal) {
	if code := s.sidecar.Load().Stop(signal); signal == syscall.SIGTERM && code != 0 {
		s.Errorf("exit code %d on SIGTERM", code)
	}
	s.start()
}

// ask sends a signal and returns what the log has from the next line with the answer.
func (s *soak) ask(signal syscall.Signal, answer string) (rest string) {
	sidecar := s.sidecar.Load()
	before := len(sidecar.Log())
	sidecar.Signal(signal)
	rig.Eventually(s.T, answer, func() (found bool) {
		_, rest, found = strings.Cut(sidecar.Log()[before:], answer)
		return found
	})
	return rest
}

func (s *soak) reload(text, answer string) {
	s.must(os.WriteFile(s.configPath, []byte(text), 0o600))
	s.ask(syscall.SIGHUP, answer)
}

type use struct{ Goroutines, Descriptors, HeapKiB, ResidentKiB int }

func (s *soak) use() (u use) {
	time.Sleep(time.Second) // for connections to close
	_, err := fmt.Sscan(s.ask(syscall.SIGUSR2, "use:"), &u.Goroutines, &u.Descriptors, &u.HeapKiB, &u.ResidentKiB)
	s.must(err)
	return u
}

// cause deals the faults from shuffled decks, so that a short run has every kind.
func (s *soak) cause(n int, kinds []fault) {
	var deck []int
	for range n {
		if len(deck) == 0 {
			deck = s.rng.Perm(len(kinds))
		}
		next := kinds[deck[0]]
		deck = deck[1:]
		s.pause()
		next.cause(s)
		s.caused[next.name]++
		if sidecar := s.sidecar.Load(); sidecar.Exited() || strings.Contains(sidecar.Log(), "panic") {
			s.Fatalf("the sidecar fell over after %s", next.name)
		}
	}
}

func (s *soak) whileBotsRun(work func()) {
	ctx, stop := context.WithCancel(s.Context())
	var bots sync.WaitGroup
	defer bots.Wait()
	defer stop()
	for _, b := range s.bots {
		bots.Go(func() { b.play(ctx, s.server, func() string { return s.sidecar.Load().Addr }) })
	}
	work()
}

func (s *soak) checkRecords() {
	records, err := store.Open(s.Context(), store.Options{DataDir: filepath.Join(filepath.Dir(s.configPath), "data")})
	s.must(err)
	defer records.Close()
	var runs []store.Run
	var difference string
	defer func() { s.Log(difference) }()
	rig.Eventually(s.T, "the scoreboard to equal the store", func() bool {
		runs = nil
		s.must(records.Export(s.Context(), "", func(run store.Run) error {
			runs = append(runs, run)
			return nil
		}))
		for objective, want := range scoresOf(runs) {
			if got := s.server.Console.Scores(objective); !maps.Equal(got, want) {
				difference = fmt.Sprintf("%s is %v, want %v", objective, got, want)
				return false
			}
		}
		difference = "the scoreboard equals the store"
		return true
	})

	stored, rewarded := map[string]int{}, map[string]int{}
	for _, run := range runs {
		stored[run.Name+" "+chat.Clock(run.Time)]++
	}
	for _, command := range s.server.Console.Commands() {
		if finish, ok := strings.CutPrefix(command, "reward "); ok {
			if rewarded[finish]++; rewarded[finish] > 1 || stored[finish] == 0 {
				s.Errorf("%s was rewarded %d times and stored %d times", finish, rewarded[finish], stored[finish])
			}
		}
	}
	told, ran := 0, map[string]bool{}
	for _, b := range s.bots {
		for clock := range b.ran {
			ran[b.name+" "+clock] = true
		}
		for clock := range b.told {
			if told++; stored[b.name+" "+clock] == 0 {
				s.Errorf("%s was told of %s, which is not stored", b.name, clock)
			}
		}
	}
	for finish, times := range stored {
		if times > 1 || !ran[finish] {
			s.Errorf("%s is stored %d times; it was really run: %v", finish, times, ran[finish])
		}
	}
	s.Logf("%d runs begun, %d finishes stored, %d told, %d rewarded", len(ran), len(runs), told, len(rewarded))
	if told < *faults || len(rewarded) < *faults {
		s.Error("too few finishes to prove anything")
	}
}

// scoresOf works the objectives out afresh from the runs, in the order stored.
func scoresOf(runs []store.Run) map[string]map[string]int32 {
	last, best, rank, count := map[string]int32{}, map[string]int32{}, map[string]int32{}, map[string]int32{}
	for _, run := range runs {
		millis := int32(run.Time.Milliseconds())
		if last[run.Name] = millis; count[run.Name] == 0 || millis < best[run.Name] {
			best[run.Name] = millis
		}
		count[run.Name]++
	}
	for name, own := range best {
		rank[name] = 1
		for _, other := range best {
			if other < own {
				rank[name]++
			}
		}
	}
	return map[string]map[string]int32{"ta.last.dash": last, "ta.best.dash": best, "ta.rank.dash": rank, "ta.runs.dash": count}
}
