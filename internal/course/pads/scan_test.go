package pads

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	wt "tasidecar/internal/sim/worldtest"
)

// The first byte of a stored chunk.
const packedZlib, packedNone, packedOutside = 2, 3, 128

func scan(t *testing.T, previous Result, folders ...string) Result {
	t.Helper()
	result, err := Scan(t.Context(), folders, previous.Regions, nil)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantTexts(t *testing.T, result Result, want ...string) {
	t.Helper()
	var texts []string
	for _, region := range result.Regions {
		for _, pad := range region.Pads {
			texts = append(texts, pad.Text)
		}
	}
	if slices.Sort(texts); !slices.Equal(texts, want) {
		t.Errorf("pads are %q, want %q (warnings: %q %q)", texts, want, result.Unread, result.Damaged)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryPackingInsideAndOutsideTheRegionFile(t *testing.T) {
	for _, stored := range wt.Packings(wt.NBT(wt.Chunk(wt.V1_18, -1, 33, wt.Start(-3, 5, 530, "Dash")))) {
		inside, outside := t.TempDir(), t.TempDir()
		wt.WriteStored(inside, map[[2]int][]byte{{-1, 33}: stored})
		wantTexts(t, scan(t, Result{}, inside), "Dash")

		wt.WriteStored(outside, map[[2]int][]byte{{-1, 33}: {stored[0] | packedOutside}})
		wt.WriteFile(filepath.Join(outside, "region", "c.-1.33.mcc"), stored[1:])
		wantTexts(t, scan(t, Result{}, outside), "Dash")
	}
}

func TestALengthThatLeavesOutThePackingByte(t *testing.T) {
	dir := t.TempDir()
	wt.Write(dir, wt.V1_13, wt.Start(1, 5, 2, "Dash"))
	path := filepath.Join(dir, "region", "r.0.0.mca")
	file, err := os.ReadFile(path)
	check(t, err)
	binary.BigEndian.PutUint32(file[8192:], binary.BigEndian.Uint32(file[8192:])-1)
	wt.WriteFile(path, file)
	wantTexts(t, scan(t, Result{}, dir), "Dash")
}

func TestOnlyChangedRegionsAreRead(t *testing.T) {
	dir := t.TempDir()
	wt.Write(dir, wt.V1_12, wt.Start(1, 5, 1, "a"), wt.Start(600, 5, 1, "b"), wt.Start(-1, 5, 1, "c"))
	wt.WriteFile(filepath.Join(dir, "region", "r.9.9.mca"), nil)
	wt.WriteFile(filepath.Join(dir, "region", "r.0.0.mca.backup"), []byte("not a region"))
	first := scan(t, Result{}, dir)
	second := scan(t, first, dir)
	if first.Read != 3 || second.Read != 0 || len(first.Damaged)+len(second.Damaged) != 0 {
		t.Errorf("read %d then %d regions, with warnings %q; want 3 then 0, and none", first.Read, second.Read, first.Damaged)
	}
	wantTexts(t, second, "a", "b", "c")

	// The file keeps its size and its time, as it may on Windows.
	path := filepath.Join(dir, "region", "r.1.0.mca")
	before, err := os.Stat(path)
	check(t, err)
	wt.Write(dir, wt.V1_12, wt.Start(600, 5, 1, "d"))
	check(t, os.Chtimes(path, before.ModTime(), before.ModTime()))
	check(t, os.Remove(filepath.Join(dir, "region", "r.-1.0.mca")))
	third := scan(t, second, dir)
	if third.Read != 1 {
		t.Errorf("read %d regions, want 1", third.Read)
	}
	wantTexts(t, third, "a", "d")
}

func TestADamagedChunkKeepsItsPadsWhileOthersChange(t *testing.T) {
	good := wt.NBT(wt.Chunk(wt.V1_18, 1, 0, wt.Start(17, 5, 1, "kept")))
	for name, stored := range map[string][]byte{
		"half written":        wt.Zlib(good)[:40],
		"half written, plain": append([]byte{packedNone}, good[:len(good)/2]...),
		"half written, LZ4":   wt.LZ4(good)[:60],
		"zeroed":              make([]byte, 100),
		"empty":               {},
		"custom compression":  {127, 0, 1, 'x'},
		"missing .mcc":        {packedZlib | packedOutside},
		"another chunk":       wt.Zlib(wt.NBT(wt.Chunk(wt.V1_18, 7, 7, nil))),
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			wt.Write(dir, wt.V1_18, wt.Start(1, 5, 1, "old"), wt.Start(17, 5, 1, "kept"))
			result := scan(t, Result{}, dir)
			wt.WriteStored(dir, map[[2]int][]byte{{0, 0}: wt.Zlib(wt.NBT(wt.Chunk(wt.V1_18, 0, 0, wt.Start(1, 5, 1, "new")))), {1, 0}: stored})
			for range 2 {
				result = scan(t, result, dir)
				wantTexts(t, result, "kept", "new")
				if len(result.Damaged) != 1 || !strings.Contains(result.Damaged[0], "r.0.0.mca: the chunk at x 16, z 0") {
					t.Errorf("warnings are %q", result.Damaged)
				}
			}
			wt.Write(dir, wt.V1_18, wt.Start(1, 5, 1, "new"), wt.Start(17, 5, 1, "fixed"))
			wantTexts(t, scan(t, result, dir), "fixed", "new")
		})
	}
}

func TestADamagedFileOrFolderKeepsItsPads(t *testing.T) {
	file := filepath.Join("region", "r.0.0.mca")
	for name, harm := range map[string]func(dir string) error{
		"emptied":        func(dir string) error { return os.Truncate(filepath.Join(dir, file), 0) },
		"half a header":  func(dir string) error { return os.Truncate(filepath.Join(dir, file), 5000) },
		"only a header":  func(dir string) error { return os.Truncate(filepath.Join(dir, file), 8192) },
		"half a chunk":   func(dir string) error { return os.Truncate(filepath.Join(dir, file), 8192+20) },
		"no region file": func(dir string) error { return os.Remove(filepath.Join(dir, file)) },
		"no regions":     func(dir string) error { return os.RemoveAll(filepath.Join(dir, "region")) },
		"no world":       os.RemoveAll,
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			wt.Write(dir, wt.V1_12, wt.Start(1, 5, 1, "kept"))
			result := scan(t, Result{}, dir)
			check(t, harm(dir))
			for range 2 {
				result = scan(t, result, dir)
				wantTexts(t, result, "kept")
				if len(result.Damaged)+len(result.Unread) != 1 {
					t.Errorf("warnings are %q and %q, want one", result.Damaged, result.Unread)
				}
			}
		})
	}
}

func TestWorldsGetTheNamesThatClientsAreTold(t *testing.T) {
	for name, c := range map[string]struct {
		server     wt.Format
		properties string
		listed     []string
		// want maps each dimension's folder to its World and ScriptWorld, or "" if it is not scanned.
		want map[string]string
	}{
		"vanilla": {wt.V1_18, "", []string{"world"}, map[string]string{
			"world": "overworld overworld", "world/DIM-1": "the_nether the_nether", "world/DIM1": "the_end the_end",
			"world/dimensions/pack/sky/high": "pack:sky/high pack:sky/high", "world_backup": "",
		}},
		"26.1": {wt.V1_18, "", []string{"world"}, map[string]string{
			"world/dimensions/minecraft/overworld": "overworld overworld", "world/dimensions/minecraft/the_nether": "the_nether the_nether",
			"world/dimensions/minecraft/parkour": "parkour parkour", "world": "", "world_nether/DIM-1": "",
		}},
		"Bukkit, listing only the main world": {wt.V1_12, "", []string{"world"}, map[string]string{
			"world": "overworld overworld", "world/DIM-1": "", "world_nether/DIM-1": "the_nether the_nether", "world_the_end/DIM1": "the_end the_end",
		}},
		"Bukkit, listing the nether first": {wt.V1_18, "", []string{"hub_nether", "hub"}, map[string]string{
			"hub": "overworld hub", "hub_nether/DIM-1": "the_nether hub_nether",
		}},
		"Multiverse from 1.16": {wt.V1_16, "level-name=hub\r\n", []string{"My Parkour", "world", "lava", "hub"}, map[string]string{
			"hub": "overworld hub", "My Parkour": "my_parkour my_parkour", "My Parkour/DIM1": "", "world": "world overworld", "lava/DIM-1": "lava lava",
		}},
		"Multiverse before 1.16": {wt.V1_12, "motd=hi\n", []string{"parkour", "lava"}, map[string]string{
			"parkour": "overworld parkour", "lava/DIM-1": "the_nether lava",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			server := t.TempDir()
			if c.properties != "" {
				wt.WriteFile(filepath.Join(server, "server.properties"), []byte(c.properties))
			}
			for dir := range c.want {
				// An upgraded server's chunks stay old until someone visits them.
				wt.Write(filepath.Join(server, dir), wt.V1_12, wt.Start(1, 5, 1, dir))
			}
			var folders []string
			for _, name := range c.listed {
				folders = append(folders, filepath.Join(server, name))
				wt.WriteLevel(filepath.Join(server, name), c.server)
			}
			got := map[string]string{}
			for _, region := range scan(t, Result{}, folders...).Regions {
				got[region.Pads[0].Text] += strings.ReplaceAll(region.World+" "+region.ScriptWorld, "minecraft:", "")
			}
			for dir, want := range c.want {
				if got[dir] != want {
					t.Errorf("%s is %q, want %q", dir, got[dir], want)
				}
			}
		})
	}
}

func TestProgressAndCancelling(t *testing.T) {
	dir := t.TempDir()
	wt.Write(dir, wt.V1_12, wt.Start(1, 5, 1, "a"), wt.Start(600, 5, 1, "b"), wt.Start(-1, 5, 1, "c"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var steps []string
	_, err := Scan(ctx, []string{dir}, nil, func(done, total int) {
		if steps = append(steps, fmt.Sprint(done, "/", total)); done == 2 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || !slices.Equal(steps, []string{"1/3", "2/3"}) {
		t.Errorf("got %v after %q", err, steps)
	}
}
