package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"time"

	"tasidecar/e2e/rig"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim/scenetest"
	"tasidecar/timing"
)

const sceneConfig = `
[[course]]
id = "dash"
name = "&bDash 塔"
start = { from = [0, 5, 6], to = [2, 8, 10] }
finish = { from = [18, 5, 6], to = [19, 8, 10] }
[[hologram]]
course = "dash"
at = [8, 9, 12]
[scene]
sounds = true
titles = true
`

// sceneRun is what the bot saw on each tick of a run, and the ghost that it hit.
type sceneRun struct {
	Ticks []struct {
		Own   timing.Vec
		Ghost *timing.Vec
	}
	Hit struct {
		ID   int32
		Name string
	}
}

// payloads collects what passes a tap.
type payloads struct {
	mu  sync.Mutex // guards all
	all [][]byte
}

func (p *payloads) add(payload []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.all = append(p.all, payload)
}

func (p *payloads) get() [][]byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.all)
}

func TestBotRacesItsGhostAndReadsAHologram(t *testing.T) {
	for version, number := range map[string]int32{"1.8.8": protocol.V1_8, "1.21.4": protocol.V1_21_4} {
		t.Run(version, func(t *testing.T) {
			server := rig.StartNode(t, "squid-server.js", map[string]any{"version": version, "spawn": []float64{1.5, 5, 8.5}})
			address := fmt.Sprint("127.0.0.1:", server.Await("listening", nil)["port"])
			server.Await("ready", nil)
			var sent, received payloads
			config := rig.OfflineConfig(scenetest.Tap(t, address, received.add, nil), loginFreeAddress(t)) + sceneConfig
			sidecar := rig.StartSidecar(t, rig.WriteConfig(t, config))
			port := netip.MustParseAddrPort(scenetest.Tap(t, sidecar.Addr, sent.add, nil)).Port()
			bot := squidBot{rig.StartNode(t, "scene-bot.js", map[string]any{"port": port, "name": "Alice", "version": version})}
			bot.Await("spawned", nil)

			run := func(sprint bool) (ran sceneRun) {
				bot.Order("run", map[string]any{"from": squidStartEdge, "to": squidFinishEdge, "sprint": sprint})
				if encoded, err := json.Marshal(bot.Await("ran", nil)); err != nil || json.Unmarshal(encoded, &ran) != nil {
					t.Fatalf("cannot read the report %s", encoded)
				}
				bot.reads("message", "Finished")
				return ran
			}
			first := run(true)
			best := i18n.Clock(time.Duration(len(first.Ticks)-1) * timing.Tick)
			bot.ask("/ta ghost best", "ghost of your own best")
			server.Order("teleport", map[string]any{"player": "Alice", "to": []float64{1.5, 5, 8.5}})
			bot.Await("teleported", func(e rig.Event) bool { return e["count"] == 3.0 })
			second := run(false)

			if second.Hit.Name != "Alice "+best {
				t.Errorf("the ghost is named %q", second.Hit.Name)
			}
			checkGhost(t, first, second)
			want := "Dash 塔|1. Alice " + best + "|Your best: " + best + " (rank 1)"
			rig.Eventually(t, "only the hologram "+want, func() bool {
				bot.Order("look", nil)
				return bot.Await("stands", nil)["names"] == want
			})
			v, _ := protocol.Lookup(number)
			arrived := received.get()
			checkNothingAdded(t, v, sent.get(), arrived, second.Hit.ID)
		})
	}
}

// checkGhost goes by the median, since on a busy machine any one packet may be late.
func checkGhost(t *testing.T, stored, racing sceneRun) {
	var misses []float64
	for tick := 2; tick < len(stored.Ticks)-1; tick++ {
		miss := math.Inf(1)
		for _, near := range stored.Ticks[tick-1 : tick+2] {
			if g := racing.Ticks[tick].Ghost; g != nil {
				miss = min(miss, math.Hypot(g.Y-near.Own.Y, math.Hypot(g.X-near.Own.X, g.Z-near.Own.Z)))
			}
		}
		misses = append(misses, miss)
	}
	t.Logf("from tick 2, the ghost missed the stored path, give or take a tick, by these blocks: %.2f", misses)
	if slices.Sort(misses); misses[len(misses)/2] > 1 {
		t.Error("the ghost is not on the stored path")
	}
}

// checkNothingAdded wants the server to have had the bot's own packets, in order, and none about the ghost.
func checkNothingAdded(t *testing.T, v *protocol.Version, sent, received [][]byte, ghost int32) {
	namesGhost := func(payload []byte) bool {
		return bytes.HasPrefix(payload, protocol.AppendVarInt(v.AppendID(nil, protocol.Interact), ghost))
	}
	if !slices.ContainsFunc(sent, namesGhost) || slices.ContainsFunc(received, namesGhost) {
		t.Error("the bot did not hit the ghost, or the server heard of it")
	}
	for _, payload := range received {
		i := slices.IndexFunc(sent, func(own []byte) bool { return bytes.Equal(own, payload) })
		if i < 0 {
			t.Fatalf("the server got %x, which the bot did not send", payload)
		}
		sent = sent[i+1:]
	}
}
