package pads

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	wt "tasidecar/internal/sim/worldtest"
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

// Owners link a dimension to another disk, which may not be mounted yet.
func TestADimensionBehindABrokenLinkKeepsItsPads(t *testing.T) {
	for link, dimension := range map[string]string{
		"world/region":              "world",
		"world/DIM-1":               "world/DIM-1",
		"world_nether":              "world_nether/DIM-1",
		"world/dimensions":          "world/dimensions/pack/sky",
		"world/dimensions/pack":     "world/dimensions/pack/sky",
		"world/dimensions/pack/sky": "world/dimensions/pack/sky",
	} {
		t.Run(link, func(t *testing.T) {
			server := t.TempDir()
			world, link, disk := filepath.Join(server, "world"), filepath.Join(server, link), filepath.Join(server, "disk")
			wt.Write(filepath.Join(world, "DIM1"), wt.V1_18, wt.Start(1, 5, 1, "here"))
			wt.Write(filepath.Join(server, dimension), wt.V1_18, wt.Start(1, 5, 1, "linked"))
			check(t, os.Rename(link, disk))
			if err := os.Symlink(disk, link); err != nil {
				t.Skip("links cannot be made here:", err)
			}
			result := scan(t, Result{}, world)
			wantTexts(t, result, "here", "linked")

			check(t, os.RemoveAll(disk))
			result = scan(t, result, world)
			wantTexts(t, result, "here", "linked")
			if len(result.Unread) != 1 || !strings.Contains(result.Unread[0], link) {
				t.Errorf("warnings are %q, want one that names %s", result.Unread, link)
			}

			check(t, os.Remove(link))
			wantTexts(t, scan(t, result, world), "here")
		})
	}
}

func TestUnreadableServerPropertiesRenameNoWorld(t *testing.T) {
	for name, harm := range map[string]func(path string) error{
		"being rewritten": func(path string) error { return os.Truncate(path, 0) },
		"half written":    func(path string) error { return os.WriteFile(path, []byte(`motd=\u59`), 0o644) },
		"shut":            func(path string) error { return errors.Join(os.Remove(path), os.Mkdir(path, 0o755)) },
	} {
		t.Run(name, func(t *testing.T) {
			server := t.TempDir()
			settings := filepath.Join(server, "server.properties")
			wt.WriteFile(settings, []byte("level-name=hub\n"))
			folders := []string{filepath.Join(server, "parkour"), filepath.Join(server, "hub")}
			for _, folder := range folders {
				wt.Write(folder, wt.V1_18, wt.Start(1, 5, 1, "a"))
				wt.WriteLevel(folder, wt.V1_18)
			}
			before := scan(t, Result{}, folders...)
			check(t, harm(settings))
			after := scan(t, before, folders...)
			if !reflect.DeepEqual(after.Regions, before.Regions) || !strings.Contains(fmt.Sprint(after.Unread), settings) {
				t.Errorf("got %+v\nwant a warning, and the regions %+v", after, before.Regions)
			}

			// The usual layout needs no server.properties, which holds a password.
			world := filepath.Join(server, "world")
			wt.Write(world, wt.V1_18, wt.Start(1, 5, 1, "a"))
			wantTexts(t, scan(t, Result{}, world), "a")
		})
	}
}
