package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tasidecar/internal/i18n/input"
)

const autoLines = `listen = "0.0.0.0:25565" # auto
data_dir = "." # auto
[backend]
forwarding = "session" # auto
#secret = # auto
[auth]
mode = "online" # auto
[rcon]
password = "first" # auto
[chat]
#admins = # auto
`

func TestDetectedSettingsOfFormat1(t *testing.T) {
	saved, err := os.ReadFile("testdata/detected-1.json")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	load := func(content string) []any {
		write(t, dir, detectedFile, content)
		c := mustLoad(t, dir, autoLines)
		return []any{c.Listen, c.Backend.Forwarding, string(c.Backend.Secret), string(c.RCON.Password), c.Chat.Admins}
	}
	wantEqual(t, load(string(saved)), []any{"0.0.0.0:30000", ForwardVelocity, "made up", `the "host's"`, []string(nil)})
	wantEqual(t, load(string(saved[:60])), []any{"0.0.0.0:25565", ForwardSession, "", "first", []string(nil)})

	write(t, dir, detectedFile, `{"version":2,"detected":[]}`)
	if _, err := Load(filepath.Join(dir, "sidecar.toml")); !strings.Contains(fmt.Sprint(err), "newer tasidecar") {
		t.Errorf("got %v", err)
	}
}

func FuzzAutoLines(f *testing.F) {
	f.Add(autoLines)
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(input.Fold(text), "data_dir", "other") // or the fuzzer opens paths that it makes up
		auto, err := findAutoLines(text, t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		filled := strings.Split(auto.fill(Detected{"listen": "a:1"}), "\n")
		for i, line := range strings.Split(text, "\n") {
			if !autoLine.MatchString(line) && filled[i] != line {
				t.Errorf("the owner's line %q became %q", line, filled[i])
			}
		}
	})
}
