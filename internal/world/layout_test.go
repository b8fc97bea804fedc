package world

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	wt "tasidecar/internal/world/worldtest"
)

// A folder in level.dat's place stands for a file that is shut, which root could read.
func TestAMultiverseWorldWhoseLevelFileIsShut(t *testing.T) {
	for _, dimension := range []string{"", "DIM-1"} {
		server := t.TempDir()
		parkour := filepath.Join(server, "parkour")
		wt.WriteFile(filepath.Join(server, "server.properties"), []byte("level-name=world\n"))
		wt.Write(filepath.Join(parkour, dimension), wt.V1_18, wt.Start(1, 5, 1, "a"))
		check(t, os.Mkdir(filepath.Join(parkour, "level.dat"), 0o755))
		if result := scan(t, Result{}, parkour); len(result.Unread) != 1 || !strings.Contains(result.Unread[0], "level.dat") {
			t.Errorf("with no sign of the server's version, the warnings are %q", result.Unread)
		}

		check(t, os.Mkdir(filepath.Join(parkour, dimension, "entities"), 0o755))
		if result := scan(t, Result{}, parkour); len(result.Regions) != 1 || result.Regions[0].World != "minecraft:parkour" {
			t.Errorf("got %+v, want one region in minecraft:parkour", result)
		}
	}
}
