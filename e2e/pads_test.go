package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tasidecar/e2e/rig"
)

// The course that the bot runs lies in the ground along z = 8. The tower's start
// has its two blocks in different sections.
const padsToBuild = `[
	{"block": "jukebox", "at": [8, 4, 8], "text": "&bDash"},
	{"block": "note_block", "at": [28, 4, 8], "text": "dash"},
	{"block": "jukebox", "at": [3, 4, 3], "text": "Lonely"},
	{"block": "jukebox", "at": [-5, 16, -600], "text": "&c天空の塔", "dimension": "DIM-1"},
	{"block": "note_block", "at": [-1, 200, -1], "text": "天空の塔", "dimension": "DIM-1"}
]`

func padsConfig(t *testing.T, world string) string {
	return rig.WriteConfig(t, fmt.Sprintf(`listen = "127.0.0.1:0"
		backend.address = "127.0.0.1:0"
		auth.mode = "offline"
		rcon = { address = "127.0.0.1:0", password = "secret" }
		pads = { worlds = [%q], schedule = "@every 24h" }`, world))
}

func padsRun(t *testing.T, program string, arguments ...string) (stdout, stderr string) {
	t.Helper()
	var out, errOut strings.Builder
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Stdout, command.Stderr = &out, &errOut
	if err := command.Run(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &errOut)
	}
	return out.String(), errOut.String()
}

func TestPadsAreFoundInEveryFormat(t *testing.T) {
	for _, version := range []string{"1.8.8", "1.12.2", "1.13.2", "1.15.2", "1.16.5", "1.18.2", "1.21.4", "1.21.11"} {
		t.Run(version, func(t *testing.T) {
			world := filepath.Join(t.TempDir(), "world")
			padsRun(t, "node", "pads-world.js", version, world, padsToBuild)
			config := padsConfig(t, world)

			_, warnings := padsRun(t, rig.Binary, "scan", "--config", config)
			if strings.Count(warnings, "\n") != 1 || !strings.Contains(warnings, `"Lonely" at 3 4 3`) {
				t.Errorf("want one warning, of the lone pad; got:\n%s", warnings)
			}
			listed, _ := padsRun(t, rig.Binary, "courses", "--json", "--config", config)
			var courses []struct{ ID, Name, World, Revision string }
			if err := json.Unmarshal([]byte(listed), &courses); err != nil {
				t.Fatal(err)
			}
			// The revisions are hashes of the zones, so every format gave the same places.
			const want = "[{dash Dash minecraft:overworld ygihquo2f4} {pdhgifxu 天空の塔 minecraft:the_nether ji4k6afaet}]"
			if got := fmt.Sprint(courses); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}

func TestPadsAreRunByABot(t *testing.T) {
	for _, version := range squidVersions {
		t.Run(version, func(t *testing.T) {
			world := filepath.Join(t.TempDir(), "world")
			padsRun(t, "node", "pads-world.js", version, world, padsToBuild)
			// The bot keeps to the very edge of the pads: 0.05 of its footprint is on them.
			s := startSquid(t, version, map[string]any{"worldFolder": world, "spawn": []float64{2.5, 5, 9.25}}, fmt.Sprintf("[pads]\nworlds = [%q]", world))
			rig.Eventually(t, "the scan at start", func() bool { return strings.Contains(s.sidecar.Log(), "pads changed the courses") })

			// The bot counts from its last tick before the pad, and the clock from its first tick on it.
			s.awaitScore("Runner", "ta.best.dash", s.join("Runner", "en_us").run(7.7, 27.7, 0)-50)
		})
	}
}

func TestPadsFromAShellScanReachTheRunningService(t *testing.T) {
	world := filepath.Join(t.TempDir(), "world")
	config := padsConfig(t, world)
	sidecar := rig.StartSidecar(t, config)
	rig.Eventually(t, "the scan at start", func() bool { return strings.Contains(sidecar.Log(), "was not scanned") })

	padsRun(t, "node", "pads-world.js", "1.12.2", world, padsToBuild)
	padsRun(t, rig.Binary, "scan", "--config", config)
	sidecar.Signal(syscall.SIGHUP)
	rig.Eventually(t, "the reload", func() bool { return strings.Contains(sidecar.Log(), "msg=reloaded courses=2") })
}
