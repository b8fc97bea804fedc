package soak

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"tasidecar/e2e/rig"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/console"
)

var (
	faults = flag.Int("faults", 36, "how many faults to cause")
	seed   = flag.Uint64("seed", 1, "picks the faults and the runs")
)

const config = `
[limits]
logins_per_minute = 100000
[commands]
on_finish = ["reward {player} {runs} {time}"]
[[course]]
id = "dash"
start = { from = [0, 64, -2], to = [2, 67, 2] }
checkpoints = [{ from = [6, 64, -2], to = [7, 67, 2], spawn = [6.5, 64, 0.5, 0, 0] }]
finish = { from = [12, 64, -2], to = [13, 67, 2] }
fall_below = 60
strict = false # the bots outrun real time, which leaves a proof nothing to go by
[[event]]
id = "cup"
courses = ["dash"]
from = "2020-01-01 00:00"
to = "2100-01-01 00:00"
[[hologram]]
event = "cup"
at = [3, 68, 5]
[messages.en]
ghost_name = "Ghost of {player}"
`

type soak struct {
	*testing.T
	server                *sim.Server
	sidecar               atomic.Pointer[rig.PipedSidecar]
	starts                int
	lastStart             bool
	goodConfig            string
	configPath, clockPath string
	bots                  []*bot
	slow                  *bot // plays only during a fault of the network
	// answers counts the finishes that the bots have had an answer to.
	answers atomic.Int64

	mu     sync.Mutex // guards counts
	counts map[string]int
}

func TestSoak(t *testing.T) {
	server, err := sim.StartServer(sim.ServerOptions{Password: "secret", Dialect: console.Dialects[*seed%3]})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	s := &soak{T: t, server: server, counts: map[string]int{}}
	s.goodConfig = rig.OnlineConfig(t, server.Addr(), server.Console.Addr()) + config
	s.configPath = rig.WriteConfig(t, s.goodConfig)
	s.clockPath = filepath.Join(t.TempDir(), "clock")
	rng := rand.New(rand.NewPCG(*seed, 0))
	for i, protocol := range []int32{47, 340, 340, 765, 769, 777, 47, 769} {
		s.bots = append(s.bots, s.newBot(rng, fmt.Sprint("Bot", i), protocol))
	}
	s.slow = s.newBot(rng, "Slow", 340)
	s.start()

	// The last process lives through a third of the faults, or it could show no leak.
	s.whileBotsRun(func() { s.sabotage(rng, *faults-*faults/3, slices.Concat(restarts, sidecarFaults)) })
	s.lastStart = true
	s.restart(syscall.SIGTERM)
	s.whileBotsRun(func() {
		enough := s.answers.Load() + 3*int64(len(s.bots))
		rig.Eventually(t, "the first finishes", func() bool { return s.answers.Load() >= enough })
	})
	began := s.use()
	s.whileBotsRun(func() { s.sabotage(rng, *faults/3, sidecarFaults) })
	server.Console.DropReplies(0)
	s.checkAlive()
	t.Logf("%v", s.counts)

	s.checkRecords()
	var ended use
	defer func() { t.Logf("began with %+v, ended with %+v", began, ended) }()
	rig.Eventually(t, "goroutines, descriptors and memory to be back", func() bool {
		ended = s.use()
		return ended.Goroutines <= began.Goroutines && ended.Descriptors <= began.Descriptors+idleSockets && ended.DatabaseFiles <= pooledFiles &&
			ended.HeapKiB <= began.HeapKiB+512 && ended.ResidentKiB <= began.ResidentKiB+cachedKiB
	})
}

const (
	idleSockets = 3 // two to the session server, and RCON's
	// Each of the two databases keeps up to 8 connections, as many as it once needed at the same
	// time. Each has two files and a page cache of its own, and they share a third file.
	pooledFiles = 2 * (8*2 + 1)
	cachedKiB   = 16 << 10
)

func (s *soak) check(err error) {
	s.Helper()
	if err != nil {
		s.Error(err)
	}
}

func (s *soak) count(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts[what]++
}

type use struct{ Goroutines, Descriptors, DatabaseFiles, HeapKiB, ResidentKiB int }

func (s *soak) use() (u use) {
	time.Sleep(time.Second) // for connections to close
	_, err := fmt.Sscan(s.ask(syscall.SIGUSR2, "use:"), &u.Goroutines, &u.Descriptors, &u.DatabaseFiles, &u.HeapKiB, &u.ResidentKiB)
	s.check(err)
	return u
}

// sabotage shares out n faults so that the saboteurs take about as long as each other.
func (s *soak) sabotage(rng *rand.Rand, n int, toSidecar []fault) {
	next := func() *saboteur { return &saboteur{s, rand.New(rand.NewPCG(rng.Uint64(), 0))} }
	server, network, sidecar := next(), next(), next()
	var others sync.WaitGroup
	defer others.Wait()
	others.Go(func() { server.cause(n/2, serverFaults) })
	others.Go(func() { network.cause(n/6, networkFaults) })
	sidecar.cause(n-n/2-n/6, toSidecar)
}

func (s *soak) whileBotsRun(work func()) { s.while(s.bots, (*bot).play, work) }

func (s *soak) while(bots []*bot, do func(*bot, context.Context), work func()) {
	ctx, stop := context.WithCancel(s.Context())
	var busy sync.WaitGroup
	defer busy.Wait()
	defer stop()
	for _, b := range bots {
		busy.Go(func() { do(b, ctx) })
	}
	work()
}
