package e2e

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/Tnze/go-mc/offline"
	"github.com/prometheus/procfs"

	"tasidecar/e2e/rig"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/records"
	"tasidecar/internal/sim"
	"tasidecar/internal/sim/recordstest"
)

const (
	visitedPlayers = 50
	visitTime      = 15 * time.Second
	// settleTime uses up the site's first burst.
	settleTime = 3 * time.Second
)

// visited is a sidecar with many courses, on each of which p0 and 24 others have a time, and players who send 20 moves a second.
type visited struct {
	*testing.B
	sidecar *rig.Sidecar
	site    string
	players []*sim.Client

	mu     sync.Mutex
	delays []time.Duration
}

func newVisited(b *testing.B, courses int) *visited {
	v, began := &visited{B: b}, time.Now()
	server, err := sim.StartServer(sim.ServerOptions{Password: "secret", OnPacket: func(p *sim.Player, payload []byte) {
		if id, body := protocol.SplitPayload(payload); p.Version.Serverbound(id) == protocol.MovePos {
			sent := time.Duration(math.Float64frombits(binary.BigEndian.Uint64(body)) * float64(time.Second))
			v.mu.Lock()
			defer v.mu.Unlock()
			v.delays = append(v.delays, time.Since(began)-sent)
		}
	}})
	v.check(err)
	b.Cleanup(server.Close)
	var config strings.Builder
	var finishes []records.Finish
	for i := range courses {
		fmt.Fprintf(&config, "[[course]]\nid = \"c%d\"\nstart = { from = [0, 0, %[2]d], to = [1, 1, %[2]d] }\nfinish = { from = [9, 0, %[2]d], to = [9, 1, %[2]d] }\n", i, 100+i)
		for p := range 25 {
			name := fmt.Sprint("p", p)
			finishes = append(finishes, records.Finish{Player: offline.NameToUUID(name), Name: name, Course: fmt.Sprint("c", i), Time: time.Minute + time.Duration((p+i)%25)*time.Second})
		}
	}
	// RCON is down, so that writing all those scores is not what is measured.
	path := rig.WriteConfig(b, rig.OfflineConfig(server.Addr(), server.Console.Addr())+"[web]\nlisten = \"127.0.0.1:0\"\n"+config.String())
	server.Console.Stop()
	store, err := records.Open(b.Context(), records.Options{DataDir: filepath.Join(filepath.Dir(path), "data")})
	v.check(err)
	defer store.Close()
	_, err = store.Import(b.Context(), recordstest.Runs(finishes...), records.ImportOptions{})
	v.check(err)
	v.sidecar = rig.StartSidecar(b, path)
	v.site = "http://" + regexp.MustCompile(`leaderboard" address=(\S+)`).FindStringSubmatch(v.sidecar.Log())[1]
	rig.Eventually(b, "the courses", func() bool {
		last, err := store.Course(b.Context(), fmt.Sprint("c", courses-1))
		return err == nil && last.Revision != ""
	})
	for i := range visitedPlayers {
		player, err := sim.Dial(b.Context(), v.sidecar.Addr, fmt.Sprint("p", i), 47)
		v.check(err)
		b.Cleanup(player.Close)
		v.players = append(v.players, player)
		go func() {
			for ticks := time.Tick(50 * time.Millisecond); player.Err() == nil; <-ticks {
				_ = player.Send(sim.Move(player.Version, protocol.MovePos, protocol.Move{Pos: protocol.Position{X: time.Since(began).Seconds(), Y: 64}, Ground: true}))
			}
		}()
	}
	return v
}

func (v *visited) check(err error) {
	v.Helper()
	if err != nil {
		v.Fatal(err)
	}
}

func (v *visited) cpu() float64 {
	process, err := procfs.NewProc(v.sidecar.Pid())
	v.check(err)
	stat, err := process.Stat()
	v.check(err)
	return stat.CPUTime()
}

// measure does something so many times a second, without waiting for each to end, and prints what that costs.
func (v *visited) measure(what string, perSecond int, served func() bool) {
	var count atomic.Int64
	var working sync.WaitGroup
	run := func(length time.Duration) {
		for ticks, ends := time.Tick(time.Second/time.Duration(perSecond)), time.Now().Add(length); time.Now().Before(ends); <-ticks {
			working.Go(func() {
				if served() {
					count.Add(1)
				}
			})
		}
	}
	run(settleTime)
	v.mu.Lock()
	v.delays = nil
	v.mu.Unlock()
	count.Store(0)
	cpu := v.cpu()
	run(visitTime)
	cpu = v.cpu() - cpu
	v.mu.Lock()
	delays := slices.Sorted(slices.Values(v.delays))
	v.mu.Unlock()
	fmt.Printf("%s %-22s %5.1f served a second, %4.1f%% of a core, delay at the 90th percentile %.2f ms\n", v.Name(), what,
		float64(count.Load())/visitTime.Seconds(), 100*cpu/visitTime.Seconds(), delays[len(delays)*9/10].Seconds()*1000)
	working.Wait()
}

func (v *visited) get(path string) bool {
	response, err := http.Get(v.site + path)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode == http.StatusOK
}

// BenchmarkVisitor has one visitor ask for a page at the site's limit of 50 a second, and one player type at the limit of 4.
//
//	go test ./e2e -run '^$' -bench Visitor -benchtime 1x -timeout 1h
func BenchmarkVisitor(b *testing.B) {
	paths := []string{"/", "/courses/c7", "/overall", "/players/p0", "/search?name=c1", "/events", "/api/v1/players/p0"}
	for _, courses := range []int{400, 4000} {
		b.Run(fmt.Sprint(courses), func(b *testing.B) {
			v := newVisited(b, courses)
			for _, path := range paths {
				var times []time.Duration
				for range 11 {
					began := time.Now()
					if !v.get(path) {
						continue
					}
					times = append(times, time.Since(began))
					time.Sleep(16 * time.Since(began)) // the site's ration
				}
				slices.Sort(times)
				fmt.Printf("%s %-22s %.1f ms for one\n", b.Name(), path, times[len(times)/2].Seconds()*1000)
			}
			v.measure("nothing", 1, func() bool { return false })
			v.measure("/ta best", 4, func() bool { return v.players[0].Type("/ta best") == nil })
			for _, path := range paths {
				v.measure(path, 50, func() bool { return v.get(path) })
			}
		})
	}
}
