//go:build linux

// Command bench puts the same game traffic through the sidecar and through
// HAProxy in TCP mode, on loopback, and compares what they cost. It reads
// /proc, so it needs Linux. Run it from the top of the checkout:
//
//	go run ./bench                      the usual cases
//	go run ./bench -cases online,join -rounds 9 -time 10s
//	go run ./bench -cases online -rounds 1 -profile /tmp/cpu.prof
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/minecraft/protocol"
)

const v1_12_2 = 340

// load is what the server and the players send.
type load struct {
	players  int
	protocol int32
	// joinChunks, if set, is sent to each player at once, and the joins are what is measured.
	joinChunks int
}

// encryption says which of the sidecar's sides are encrypted. HAProxy relays the same packets in the clear.
type encryption int

const (
	neitherSide encryption = iota
	playerSide             // online mode
	bothSides              // and session forwarding
)

// scenario is a load, and how the sidecar is set up for it.
type scenario struct {
	name string
	load
	encryption encryption
	courses    int
	// scene gives every player a ghost, and holograms within sight.
	scene bool
}

const usualCases = "online,session,offline,new,100,scene"

var scenarios = []scenario{
	{name: "online", load: load{players: 500, protocol: v1_12_2}, encryption: playerSide, courses: 10},
	{name: "session", load: load{players: 500, protocol: v1_12_2}, encryption: bothSides, courses: 10},
	{name: "offline", load: load{players: 500, protocol: v1_12_2}, courses: 10},
	{name: "new", load: load{players: 500, protocol: protocol.V26_3}, encryption: playerSide, courses: 10},
	{name: "100", load: load{players: 100, protocol: v1_12_2}, encryption: playerSide, courses: 10},
	{name: "scene", load: load{players: 100, protocol: v1_12_2}, encryption: playerSide, courses: 10, scene: true},
	{name: "1000", load: load{players: 1000, protocol: v1_12_2}, encryption: playerSide, courses: 10},
	{name: "join", load: load{players: 100, protocol: v1_12_2, joinChunks: 200}, encryption: playerSide, courses: 10},
	{name: "courses", load: load{players: 500, protocol: v1_12_2}, encryption: playerSide, courses: 1000},
}

// bench is one use of the command.
type bench struct {
	rounds                int
	window                time.Duration
	profile               string
	haproxy, sidecar, dir string
}

func main() {
	var names []string
	for _, s := range scenarios {
		names = append(names, s.name)
	}
	var b bench
	cases := flag.String("cases", usualCases, "the cases to run, of "+strings.Join(names, ","))
	flag.IntVar(&b.rounds, "rounds", 5, "how often each proxy is measured in each case")
	flag.DurationVar(&b.window, "time", 4*time.Second, "how long each measurement takes")
	flag.StringVar(&b.sidecar, "sidecar", "", "measure this `binary` instead of building one")
	flag.StringVar(&b.profile, "profile", "", "write a CPU profile of the sidecar to this `file`, and a heap profile to file.heap; it adds to the cost")
	flag.Parse()

	var err error
	if config := os.Getenv(profiledConfigVariable); config != "" {
		err = serveProfiled(config, b.profile)
	} else {
		err = b.run(strings.Split(*cases, ","))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(names []string) (err error) {
	if b.window > longestWindow {
		return fmt.Errorf("-time may be up to %v, or the players would finish the course", longestWindow)
	}
	// Each of the traffic's loops must be free to run, or its wait would count as the proxy's delay.
	runtime.GOMAXPROCS(runtime.NumCPU() + 4)
	var cases []scenario
	for _, name := range names {
		i := slices.IndexFunc(scenarios, func(s scenario) bool { return s.name == name })
		if i < 0 {
			return fmt.Errorf("there is no case %q; -help lists them", name)
		}
		cases = append(cases, scenarios[i])
	}
	if b.haproxy, err = exec.LookPath("haproxy"); err != nil {
		if b.haproxy, err = exec.LookPath("/usr/sbin/haproxy"); err != nil {
			return errors.New("HAProxy is missing; on Debian, run apt-get install haproxy")
		}
	}
	if b.dir, err = os.MkdirTemp("", "tasidecar-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if b.sidecar == "" && b.profile == "" {
		b.sidecar = filepath.Join(b.dir, "tasidecar")
		if output, err := exec.Command("go", "build", "-o", b.sidecar, "tasidecar/cmd/tasidecar").CombinedOutput(); err != nil {
			return fmt.Errorf("building the sidecar: %w\n%s", err, output)
		}
	}
	results, err := b.compare(cases)
	report(os.Stdout, cases, results)
	return err
}

// comparison is one round of one case.
type comparison struct{ ours, haproxy result }

// compare interleaves the proxies, so that a change in the machine's speed
// affects both. In each round, the cases with one load share HAProxy's result.
func (b *bench) compare(cases []scenario) (map[string][]comparison, error) {
	results := map[string][]comparison{}
	var failures []error // one that fails does not cost the others
	for round := 1; round <= b.rounds; round++ {
		peers := map[load]result{}
		for _, s := range cases {
			var ours result
			var err error
			peer, measured := peers[s.load]
			if !measured {
				peer, err = b.measure(scenario{name: "HAProxy", load: s.load}, b.startHAProxy)
			}
			if err == nil {
				peers[s.load] = peer
				ours, err = b.measure(s, b.startSidecar)
			}
			if err != nil {
				failures = append(failures, fmt.Errorf("round %d of %s: %w", round, s.name, err))
				continue
			}
			fmt.Fprintf(os.Stderr, "round %d of %s: %v; HAProxy: %v\n", round, s.name, ours, peer)
			results[s.name] = append(results[s.name], comparison{ours, peer})
		}
	}
	return results, errors.Join(failures...)
}
