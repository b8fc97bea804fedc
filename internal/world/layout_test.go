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

func TestAListedNetherThatIsMissingKeepsItsPads(t *testing.T) {
	for _, listed := range [][2]string{{"world", "world_nether"}, {"world_nether", "world"}} {
		server := t.TempDir()
		wt.Write(filepath.Join(server, "world"), wt.V1_12, wt.Start(1, 5, 1, "a"))
		wt.Write(filepath.Join(server, "world_nether", "DIM-1"), wt.V1_12, wt.Start(1, 5, 1, "b"))
		folders := []string{filepath.Join(server, listed[0]), filepath.Join(server, listed[1])}
		result := scan(t, Result{}, folders...)
		check(t, os.RemoveAll(filepath.Join(server, "world_nether")))
		for range 2 {
			result = scan(t, result, folders...)
			wantTexts(t, result, "a", "b")
		}
	}
}

func TestAWrongFolderDoesNotHideTheWorldsInIt(t *testing.T) {
	server := t.TempDir()
	world := filepath.Join(server, "world")
	wt.WriteFile(filepath.Join(server, "server.properties"), []byte("level-name=world\n"))
	wt.Write(world, wt.V1_12, wt.Start(1, 5, 1, "old"), wt.Start(600, 5, 1, "gone"))
	first := scan(t, Result{}, server, world)
	wt.Write(world, wt.V1_12, wt.Start(1, 5, 1, "new"))
	check(t, os.Remove(filepath.Join(world, "region", "r.1.0.mca")))
	wantTexts(t, scan(t, first, server, world), "new")
}
