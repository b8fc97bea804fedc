package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"tasidecar/e2e/rig"
	"tasidecar/internal/sim"
)

type fault struct {
	name  string
	cause func(*saboteur)
}

// saboteur causes faults one after another. Three work at once, on the sidecar,
// the server and the network, so that faults of different parts overlap.
type saboteur struct {
	*soak
	rng *rand.Rand
}

var restarts = []fault{
	{"SIGKILL", func(s *saboteur) { s.restart(syscall.SIGKILL) }},
	{"SIGKILL", func(s *saboteur) { s.restart(syscall.SIGKILL) }},
	{"SIGTERM", func(s *saboteur) {
		if s.rng.IntN(3) == 0 {
			s.sidecar.Load().BlockLog()
		}
		s.restart(syscall.SIGTERM)
	}},
}

var sidecarFaults = []fault{
	{"failing disk", func(s *saboteur) {
		pid := s.sidecar.Load().Pid()
		s.check(unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 0, Max: unix.RLIM_INFINITY}, nil))
		s.pause()
		s.check(unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: unix.RLIM_INFINITY, Max: unix.RLIM_INFINITY}, nil))
	}},
	{"reload", func(s *saboteur) {
		s.reload(s.goodConfig+"nonsense", "was not reloaded")
		s.reload(s.goodConfig+fmt.Sprintf("start = \"Go %d\"\n", s.rng.Int()), "msg=reloaded")
	}},
	{"clock step", func(s *saboteur) {
		s.check(os.WriteFile(s.clockPath, []byte(strconv.Itoa(s.rng.IntN(2*86400)-86400)), 0o600))
		s.sidecar.Load().Signal(syscall.SIGUSR1)
	}},
	{"blocked log", func(s *saboteur) { s.withoutLog((*rig.PipedSidecar).BlockLog) }},
	{"closed log", func(s *saboteur) { s.withoutLog((*rig.PipedSidecar).CloseLog) }},
}

var serverFaults = []fault{
	{"server crash", func(s *saboteur) {
		s.server.Stop()
		s.server.Console.Stop()
		s.server.Console.RollBack()
		s.pause()
		s.check(s.server.Console.Resume())
		s.check(s.server.Resume())
	}},
	{"dropped replies", func(s *saboteur) { s.server.Console.DropReplies(1 + s.rng.IntN(5)) }},
	{"delayed replies", func(s *saboteur) {
		s.server.Console.SetDelay([]time.Duration{200 * time.Millisecond, 6 * time.Second}[s.rng.IntN(2)])
		s.pause()
		s.server.Console.SetDelay(0)
	}},
	{"wiped scoreboard", func(s *saboteur) { s.server.Console.Wipe() }},
	{"rolled-back scoreboard", func(s *saboteur) {
		s.server.Console.Save()
		s.pause()
		s.server.Console.RollBack()
	}},
}

var networkFaults = []fault{
	{"slow download", func(s *saboteur) { s.slowDownload(false) }},
	{"rejection behind a slow download", func(s *saboteur) { s.slowDownload(true) }},
}

// cause deals the faults from shuffled decks, so that a short run has every kind.
func (s *saboteur) cause(n int, kinds []fault) {
	var deck []int
	for ; n > 0 && !s.Failed(); n-- {
		if len(deck) == 0 {
			deck = s.rng.Perm(len(kinds))
		}
		next := kinds[deck[0]]
		deck = deck[1:]
		s.pause()
		next.cause(s)
		s.count(next.name)
	}
}

func (s *saboteur) pause() { time.Sleep(time.Duration(s.rng.IntN(800)) * time.Millisecond) }

// start takes turns between the relay's two drivers, and lets the seed choose the last.
func (s *soak) start() {
	s.starts++
	portable := s.starts%2 == 0
	if s.lastStart {
		portable = *seed%2 == 0
	}
	s.sidecar.Store(rig.StartPipedSidecar(s.T, s.configPath, "SOAK_CLOCK="+s.clockPath, fmt.Sprint("SOAK_PORTABLE=", portable)))
}

func (s *soak) restart(signal syscall.Signal) {
	s.checkAlive()
	old := s.sidecar.Load()
	old.Signal(signal)
	rig.Eventually(s.T, "the sidecar to stop", old.Exited)
	if code := old.Stop(signal); signal == syscall.SIGTERM && code != 0 {
		s.Errorf("exit code %d on SIGTERM", code)
	}
	old.CloseLog()
	s.start()
}

func (s *soak) checkAlive() {
	if sidecar := s.sidecar.Load(); sidecar.Exited() || strings.Contains(sidecar.Log(), "panic") {
		s.Fatal("the sidecar fell over")
	}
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
	s.check(os.WriteFile(s.configPath, []byte(text), 0o600))
	s.ask(syscall.SIGHUP, answer)
}

// withoutLog breaks the log until more finishes than can have been under way, each of which is logged, have been told.
func (s *soak) withoutLog(breakLog func(*rig.PipedSidecar)) {
	sidecar := s.sidecar.Load()
	breakLog(sidecar)
	enough := s.answers.Load() + int64(len(s.bots)) + 1
	rig.Eventually(s.T, "finishes without a log", func() bool { return s.answers.Load() >= enough || sidecar.Exited() })
	s.checkAlive()
	sidecar.ResumeLog()
}

// slowDownload has a bot finish with 2 MiB waiting for it, which it reads only
// when the usual wait for a rejection is over. It tries until it gets that far.
func (s *saboteur) slowDownload(reject bool) {
	ctx, cancel := context.WithTimeout(s.Context(), rig.WaitLimit)
	defer cancel()
	for !s.slow.session(ctx, func(client *sim.Client, player *sim.Player) bool {
		resume, err := s.slow.link.BackUp(player)
		defer resume()
		if err != nil {
			return false
		}
		_, err = s.slow.run(ctx, client)
		if reject {
			s.slow.attempts[len(s.slow.attempts)-1].rejected = true
			_ = player.Teleport(at(7)) // if the server has crashed, the finish must not rank either
		}
		if err != nil {
			return false
		}
		time.Sleep(700 * time.Millisecond)
		resume()
		if reject {
			_ = client.AwaitPosition(ctx, at(7)) // other faults may end the connection
		} else {
			_, _ = client.Await(ctx, "Finished dash")
		}
		return true
	}) && ctx.Err() == nil {
	}
	s.check(ctx.Err())
}
