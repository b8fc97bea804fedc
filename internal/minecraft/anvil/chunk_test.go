package anvil

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	wt "tasidecar/internal/sim/worldtest"

	"tasidecar/internal/minecraft/nbt"
	"tasidecar/internal/sim/property"
)

var formats = []wt.Format{wt.V1_8, wt.V1_12, wt.V1_13, wt.V1_16, wt.V1_18}

func dashChunk(format wt.Format) wt.Compound {
	return wt.Chunk(format, 0, 0, wt.Start(1, 5, 2, "Dash"))
}

var dashBlock = []CommandBlock{{[3]int{1, 4, 2}, "Dash", "jukebox"}}

func TestCommandBlocksAreFoundAnywhereWithAnyPalette(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		format := rapid.SampledFrom(formats).Draw(t, "format")
		x, y, z := rapid.IntRange(-40, 40).Draw(t, "x"), rapid.IntRange(-63, 319).Draw(t, "y"), rapid.IntRange(-40, 40).Draw(t, "z")
		var blocks []wt.Block
		for i := range rapid.IntRange(0, 300).Draw(t, "other kinds") {
			at := [3]int{x&^15 | i&15, y&^15 | (y+2+i>>8)&15, z&^15 | i>>4&15}
			blocks = append(blocks, wt.Block{At: at, Name: fmt.Sprint("kind", i)})
		}
		blocks = append(blocks, wt.Finish(x, y, z, "&c天空")...)

		found, err := commandBlocks(wt.NBT(wt.Chunk(format, x>>4, z>>4, blocks)), x>>4, z>>4)
		if want := []CommandBlock{{[3]int{x, y - 1, z}, "&c天空", "note_block"}}; err != nil || !slices.Equal(found, want) {
			t.Fatalf("got %v, %v; want %v", found, err, want)
		}
	})
}

func TestAModdedBlockIsNotAJukebox(t *testing.T) {
	chunk := dashChunk(wt.V1_12)
	high := make([]byte, 2048)
	high[(5<<8|2<<4|1)/2] = 0x10
	chunk["Level"].(wt.Compound)["Sections"].([]wt.Compound)[0]["Add"] = high
	if found, err := commandBlocks(wt.NBT(chunk), 0, 0); err != nil || len(found) != 1 || found[0].Above != "" {
		t.Errorf("got %v, %v; want nothing known above it", found, err)
	}
}

func TestEveryShapeOfPaletteEntry(t *testing.T) {
	for name, palette := range map[string]any{
		"bare":    []string{"minecraft:air", "minecraft:jukebox", "minecraft:command_block"},
		"wrapped": []wt.Compound{{"": "minecraft:air"}, {"": "minecraft:jukebox"}, {"id": "minecraft:command_block", "properties": wt.Compound{"facing": "up"}}},
	} {
		chunk := dashChunk(wt.V1_18)
		chunk["sections"].([]wt.Compound)[0]["block_states"].(wt.Compound)["palette"] = palette
		if found, err := commandBlocks(wt.NBT(chunk), 0, 0); err != nil || !slices.Equal(found, dashBlock) {
			t.Errorf("%s: got %v, %v", name, found, err)
		}
	}
}

func TestASectionOfOneBlockHasNoData(t *testing.T) {
	chunk := wt.Chunk(wt.V1_18, 0, 0, wt.Finish(1, 16, 2, "Dash")[1:])
	chunk["sections"] = append(chunk["sections"].([]wt.Compound),
		wt.Compound{"Y": int8(1), "block_states": wt.Compound{"palette": []wt.Compound{{"Name": "minecraft:note_block"}}}})
	if found, err := commandBlocks(wt.NBT(chunk), 0, 0); err != nil || !slices.Equal(found, []CommandBlock{{[3]int{1, 15, 2}, "Dash", "note_block"}}) {
		t.Errorf("got %v, %v", found, err)
	}
}

func TestTextAsJavaWritesIt(t *testing.T) {
	for stored, want := range map[string]string{
		"go \xed\xa0\xbc\xed\xbf\x81!": "go 🏁!",
		"go 🏁 한":                       "go 🏁 한",
		"half \xff":                    "half \uFFFD",
	} {
		found, err := commandBlocks(wt.NBT(wt.Chunk(wt.V1_12, 0, 0, wt.Start(1, 5, 2, stored))), 0, 0)
		if err != nil || len(found) != 1 || found[0].Command != want {
			t.Errorf("%q: got %v, %v; want %q", stored, found, err, want)
		}
	}
}

func TestAChunkCutShortAnywhereIsAnError(t *testing.T) {
	data := wt.NBT(dashChunk(wt.V1_18))
	for n := range data {
		if found, err := commandBlocks(data[:n], 0, 0); err == nil {
			t.Fatalf("the first %d of %d bytes gave %v and no error", n, len(data), found)
		}
	}
}

func TestChunksThatMakeNoSense(t *testing.T) {
	shortData := dashChunk(wt.V1_18)
	shortData["sections"].([]wt.Compound)[0]["block_states"].(wt.Compound)["data"] = []int64{1}
	shortPalette := dashChunk(wt.V1_18)
	shortPalette["sections"].([]wt.Compound)[0]["block_states"].(wt.Compound)["palette"] = []string{"air", "jukebox"}
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"negative array length": {[]byte("\x0a\x00\x00\x07\x00\x01a\xff\xff\xff\xff\x00"), nbt.ErrMalformed},
		"huge list of nothing":  {[]byte("\x0a\x00\x00\x09\x00\x01a\x00\x7f\xff\xff\xff\x00"), nbt.ErrMalformed},
		"unknown kind":          {[]byte("\x0a\x00\x00\x63\x00\x01a\x00"), nbt.ErrMalformed},
		"deep nesting":          {append(bytes.Repeat([]byte("\x0a\x00\x00"), 1<<20), make([]byte, 1<<20)...), nbt.ErrMalformed},
		"a future format":       {wt.NBT(wt.Compound{"cubes": int32(1)}), errFormat},
		"too few indices":       {wt.NBT(shortData), errBlocks},
		"index past palette":    {wt.NBT(shortPalette), errBlocks},
	} {
		if _, err := commandBlocks(c.data, 0, 0); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestUnpackedSizeIsBounded(t *testing.T) {
	for _, stored := range [][]byte{wt.Zlib(make([]byte, maxChunk+1)), []byte("\x04LZ4Block\x26\x00\x00\x00\x00\xff\xff\xff\xff\x00\x00\x00\x00")} {
		if _, err := new(unpacker).unpack(stored[0], stored[1:]); !errors.Is(err, errTooLarge) {
			t.Errorf("packing %d: got %v", stored[0], err)
		}
	}
}

func FuzzChunk(f *testing.F) {
	for _, format := range formats {
		f.Add(append([]byte{packedNone}, wt.NBT(dashChunk(format))...))
	}
	for _, stored := range wt.Packings(wt.NBT(dashChunk(wt.V1_18))) {
		f.Add(stored)
	}
	var u unpacker
	f.Fuzz(func(t *testing.T, stored []byte) {
		if len(stored) == 0 {
			return
		}
		data, err := u.unpack(stored[0], stored[1:])
		if err != nil {
			return
		}
		found, err := commandBlocks(data, 0, 0)
		if err != nil && found != nil {
			t.Fatalf("got %d blocks and the error %v", len(found), err)
		}
		for _, block := range found {
			if block.At[0]>>4 != 0 || block.At[2]>>4 != 0 {
				t.Fatalf("%v is outside the chunk", block)
			}
		}
	})
}
