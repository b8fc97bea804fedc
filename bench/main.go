// Command bench puts the same game traffic through the sidecar and through
// HAProxy in TCP mode, on loopback, and compares what they cost. It reads
// /proc, so it needs Linux. Run it from the top of the checkout:
//
//	go run ./bench                      every case
//	go run ./bench -cases 500,online -time 20s
//	go run ./bench -cases 500 -profile /tmp/cpu.prof
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/protocol"
)

const v1_12_2 = 340

// scenario is one kind of traffic.
type scenario struct {
	name     string
	players  int
	protocol int32
	courses  int
	// online has the sidecar authenticate and encrypt. HAProxy relays the same packets in the clear.
	online bool
	// joinChunks, if set, is sent to each player at once, and the joins are what is measured.
	joinChunks int
}

var scenarios = []scenario{
	{name: "100", players: 100, protocol: v1_12_2, courses: 10},
	{name: "400", players: 400, protocol: v1_12_2, courses: 10},
	{name: "500", players: 500, protocol: v1_12_2, courses: 10},
	{name: "1000", players: 1000, protocol: v1_12_2, courses: 10},
	{name: "new", players: 500, protocol: protocol.V26_3, courses: 10},
	{name: "online100", players: 100, protocol: v1_12_2, courses: 10, online: true},
	{name: "online", players: 500, protocol: v1_12_2, courses: 10, online: true},
	{name: "join", players: 100, protocol: v1_12_2, courses: 10, joinChunks: 200},
	{name: "courses", players: 500, protocol: v1_12_2, courses: 1000},
}

func main() {
	var names []string
	for _, s := range scenarios {
		names = append(names, s.name)
	}
	cases := flag.String("cases", strings.Join(names, ","), "the cases to run; name one twice to repeat it")
	window := flag.Duration("time", 5*time.Second, "how long each proxy is measured in each case")
	profile := flag.String("profile", "", "write a CPU profile of the sidecar to this `file`, and a heap profile to file.heap; it adds to the cost")
	flag.Parse()

	var err error
	if config := os.Getenv(profiledConfigVariable); config != "" {
		err = serveProfiled(config, *profile)
	} else {
		err = compare(strings.Split(*cases, ","), *window, *profile)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func compare(cases []string, window time.Duration, profile string) error {
	haproxy, err := exec.LookPath("haproxy")
	if err != nil {
		if haproxy, err = exec.LookPath("/usr/sbin/haproxy"); err != nil {
			return errors.New("HAProxy is missing; on Debian, run apt-get install haproxy")
		}
	}
	dir, err := os.MkdirTemp("", "tasidecar-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "tasidecar")
	if profile == "" {
		if output, err := exec.Command("go", "build", "-o", binary, "tasidecar/cmd/tasidecar").CombinedOutput(); err != nil {
			return fmt.Errorf("building the sidecar: %w\n%s", err, output)
		}
	}

	const row = "%-9s %-8s %8s %12s %10s %11s %14s\n"
	fmt.Printf(row, "case", "proxy", "CPU", "median delay", "99% delay", "KiB/player", "allocs/packet")
	var failures []error // one case that fails does not cost the others
	for _, name := range cases {
		i := slices.IndexFunc(scenarios, func(s scenario) bool { return s.name == name })
		if i < 0 {
			return fmt.Errorf("there is no case %q; -help lists them", name)
		}
		s, plain := scenarios[i], scenarios[i]
		plain.online = false
		peer, err := measure(plain, window, func(backend string) (*process, error) { return startHAProxy(haproxy, dir, backend) })
		if err != nil {
			failures = append(failures, fmt.Errorf("%s through HAProxy: %w", name, err))
			continue
		}
		ours, err := measure(s, window, func(backend string) (*process, error) { return startSidecar(binary, dir, backend, s, profile) })
		if err != nil {
			failures = append(failures, fmt.Errorf("%s through the sidecar: %w", name, err))
			continue
		}
		show := func(proxy string, r result, allocations string) {
			fmt.Printf(row, name, proxy, fmt.Sprintf("%.1f%%", 100*r.cores), r.median.Round(time.Microsecond), r.slow.Round(time.Microsecond),
				fmt.Sprintf("%.1f", r.kibPerPlayer), allocations)
		}
		show("haproxy", peer, "")
		show("sidecar", ours, fmt.Sprintf("%.4f", ours.allocationsPerPacket))
		fmt.Printf(row, name, "ratio", fmt.Sprintf("%.2fx", ours.cores/peer.cores), fmt.Sprintf("%.2fx", float64(ours.median)/float64(peer.median)), "", "", "")
	}
	return errors.Join(failures...)
}
