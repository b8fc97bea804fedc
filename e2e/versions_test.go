package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"tasidecar/e2e/rig"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/sim/console"
)

// The script steps half a block a tick: from x = 3, the last place in the
// start, to x = 22 is 38 ticks.
const (
	versionsConfig = `
listen = "127.0.0.1:0"
data_dir = "data"
backend = { address = "127.0.0.1:%v", forwarding = "none" }
auth = { mode = "offline" }
rcon = { address = %q, password = "secret" }

[[course]]
id = "dash"
name = "&b短距離"
start = { from = [0, 64, -2], to = [2, 67, 2] }
finish = { from = [22, 64, -2], to = [23, 67, 2] }

[[hologram]]
course = "dash"
at = [150, 68, 5]

[scene]
sounds = true
titles = true
`
	versionsTime   = "00:01.900"
	versionsMillis = 1900
)

// versionsSeen is what minecraft-protocol decoded, on the clients and on the server.
type versionsSeen struct {
	Chat, Hovers, Bars, Tree, Completions, Scene []string
	Kicks                                        map[string]string
	Probes                                       int
	ServerCommands                               []string
	ServerAnswers, ServerAcknowledgements        []int
}

type versionsStage struct {
	protocol int32
	console  *console.Server
}

func TestACourseOnEveryVersionOfMinecraftProtocol(t *testing.T) {
	node := rig.StartNode(t, "versions-script.js", nil)
	versions := node.Await("supported", nil)["versions"].([]any)
	if len(versions) < 29 {
		t.Fatalf("minecraft-protocol offers only %d versions", len(versions))
	}
	for _, version := range versions {
		node.Order("listen", map[string]any{"version": version})
		listening := node.Await("listening", nil)
		s := versionsStage{protocol: int32(listening["protocol"].(float64))}
		v, _ := protocol.Lookup(s.protocol)
		checkScenePackets(t, node, v)
		options := console.Options{Password: "secret"}
		if s.protocol < protocol.V1_13 {
			options.Dialect = console.Old
		}
		var err error
		if s.console, err = console.Start(options); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(s.console.Close)
		sidecar := rig.StartSidecar(t, rig.WriteConfig(t, fmt.Sprintf(versionsConfig, listening["port"], s.console.Addr())))

		node.Order("play", map[string]any{"port": netip.MustParseAddrPort(sidecar.Addr).Port()})
		node.Await("played", nil)
		rig.Eventually(t, "the scores", func() bool { return s.console.Scores("ta.runs.dash")["Runner"] == 1 })
		sidecar.Stop(syscall.SIGTERM)

		var seen versionsSeen
		if encoded, err := json.Marshal(node.Await("seen", nil)); err != nil || json.Unmarshal(encoded, &seen) != nil {
			t.Fatalf("%s: cannot read the report %s", version, encoded)
		}
		t.Run(version.(string), func(t *testing.T) { s.check(t, seen) })
	}
}

func (s versionsStage) check(t *testing.T, seen versionsSeen) {
	holds := func(what string, lines []string, part string) {
		t.Helper()
		if !slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, part) }) {
			t.Errorf("%s: no %q in %q", what, part, lines)
		}
	}
	if best, _ := s.console.Score("Runner", "ta.best.dash"); best != versionsMillis {
		t.Errorf("the score is %d", best)
	}
	holds("the start", seen.Chat, "スタート！ 短距離")
	holds("the finish", seen.Chat, "短距離 を "+versionsTime+" でゴール")
	holds("/ta top", seen.Chat, "Runner "+versionsTime)
	holds("the hover", seen.Hovers, "ティック数: 38")
	holds("the action bar", seen.Bars, "短距離 00:0")
	holds("the hologram", seen.Scene, `"1位 Runner `+versionsTime+`" shown true invisible true marker true`)
	holds("the title", seen.Scene, `title "`+versionsTime)
	holds("the sound", seen.Scene, "sound at")
	holds("the refusal", []string{seen.Kicks["login"]}, "not running")
	holds("the kick in play", []string{seen.Kicks["play"]}, "restarting")
	if s.protocol >= protocol.V1_20_2 {
		holds("the kick in configuration", []string{seen.Kicks["configuration"]}, "restarting")
	}
	if s.protocol >= protocol.V1_13 {
		holds("the server's command", seen.Tree, "tell <brigadier:string SINGLE_WORD>")
		holds("our command", seen.Tree, "ta top <brigadier:string GREEDY_PHRASE>")
	} else if slices.Sort(seen.Completions); !slices.Equal(seen.Completions, []string{"timer", "top"}) {
		t.Errorf("the completions are %q", seen.Completions)
	}

	if seen.Probes == 0 {
		t.Error("the client was never probed")
	}
	if !slices.Equal(seen.ServerAnswers, []int{-7}) {
		t.Errorf("the server got the probe answers %v, not only its own", seen.ServerAnswers)
	}
	if !slices.Equal(seen.ServerCommands, []string{"tell me"}) {
		t.Errorf("the server got the commands %q", seen.ServerCommands)
	}
	var acknowledgements []int
	if s.protocol >= protocol.V1_19_3 && s.protocol < protocol.V1_20_5 {
		acknowledgements = []int{3}
	}
	if !slices.Equal(seen.ServerAcknowledgements, acknowledgements) {
		t.Errorf("the server got the acknowledgements %v, not %v", seen.ServerAcknowledgements, acknowledgements)
	}
}

func TestTheVersionTableIsWhatItsGeneratorWrites(t *testing.T) {
	generated, err := exec.Command("node", "../internal/minecraft/protocol/versions_generate.js", "--print").Output()
	if err != nil {
		t.Fatal(err)
	}
	if committed, err := os.ReadFile("../internal/minecraft/protocol/versions_table.go"); err != nil || !bytes.Equal(committed, generated) {
		t.Errorf("run go generate ./internal/minecraft/protocol (%v)", err)
	}
}
