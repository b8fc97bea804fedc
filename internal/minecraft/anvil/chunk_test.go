package anvil

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/pierrec/lz4/v4"
	"pgregory.net/rapid"

	wt "tasidecar/internal/sim/worldtest"

	"tasidecar/internal/minecraft/nbt"
	"tasidecar/internal/sim/property"
)

var formats = []wt.Format{wt.V1_8, wt.V1_12, wt.V1_13, wt.V1_16, wt.V1_18}

func dashChunk(format wt.Format) wt.Compound {
	return wt.Chunk(format, 0, 0, wt.Start(1, 5, 2, "Dash"))
}

var dashPad = []Pad{{Start, [3]int{1, 5, 2}, "Dash"}}

func TestPadsAreFoundAnywhereWithAnyPalette(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		format := rapid.SampledFrom(formats).Draw(t, "format")
		x, y, z := rapid.IntRange(-40, 40).Draw(t, "x"), rapid.IntRange(-63, 319).Draw(t, "y"), rapid.IntRange(-40, 40).Draw(t, "z")
		var blocks []wt.Block
		for i := range rapid.IntRange(0, 300).Draw(t, "other kinds") {
			at := [3]int{x&^15 | i&15, y&^15 | (y+2+i>>8)&15, z&^15 | i>>4&15}
			blocks = append(blocks, wt.Block{At: at, Name: fmt.Sprint("kind", i)})
		}
		blocks = append(blocks, wt.Finish(x, y, z, "&c天空")...)

		pads, err := chunkPads(wt.NBT(wt.Chunk(format, x>>4, z>>4, blocks)), x>>4, z>>4)
		if want := []Pad{{Finish, [3]int{x, y, z}, "&c天空"}}; err != nil || !slices.Equal(pads, want) {
			t.Fatalf("got %v, %v; want %v", pads, err, want)
		}
	})
}

func TestOnlyAJukeboxOrNoteBlockOnACommandBlockIsAPad(t *testing.T) {
	blocks := []wt.Block{
		{At: [3]int{0, 5, 0}, Name: "jukebox"}, {At: [3]int{0, 4, 0}, Name: "stone"},
		{At: [3]int{1, 5, 0}, Name: "stone"}, {At: [3]int{1, 4, 0}, Name: "command_block", Command: "covered"},
		{At: [3]int{2, 4, 0}, Name: "jukebox"}, {At: [3]int{2, 5, 0}, Name: "command_block", Command: "upside down"},
		{At: [3]int{3, 15, 0}, Name: "command_block", Command: "no section above"},
		{At: [3]int{4, 5, 0}, Name: "jukebox"}, {At: [3]int{4, 4, 0}, Name: "command_block", Command: "gone"}, {At: [3]int{4, 4, 0}, Name: "stone"},
		{At: [3]int{5, 5, 0}, Name: "jukebox"}, {At: [3]int{5, 4, 0}, Name: "repeating_command_block", Command: "a"},
		{At: [3]int{6, 5, 0}, Name: "note_block"}, {At: [3]int{6, 4, 0}, Name: "chain_command_block", Command: "b"},
	}
	want := []Pad{{Start, [3]int{5, 5, 0}, "a"}, {Finish, [3]int{6, 5, 0}, "b"}}
	for _, format := range formats {
		if pads, err := chunkPads(wt.NBT(wt.Chunk(format, 0, 0, blocks)), 0, 0); err != nil || !slices.Equal(pads, want) {
			t.Errorf("format %d: got %v, %v; want %v", format, pads, err, want)
		}
	}
}

func TestAModdedBlockIsNotAJukebox(t *testing.T) {
	chunk := dashChunk(wt.V1_12)
	high := make([]byte, 2048)
	high[(5<<8|2<<4|1)/2] = 0x10
	chunk["Level"].(wt.Compound)["Sections"].([]wt.Compound)[0]["Add"] = high
	if pads, err := chunkPads(wt.NBT(chunk), 0, 0); err != nil || len(pads) != 0 {
		t.Errorf("got %v, %v; want no pad", pads, err)
	}
}

func TestEveryShapeOfPaletteEntry(t *testing.T) {
	for name, palette := range map[string]any{
		"bare":    []string{"minecraft:air", "minecraft:jukebox", "minecraft:command_block"},
		"wrapped": []wt.Compound{{"": "minecraft:air"}, {"": "minecraft:jukebox"}, {"id": "minecraft:command_block", "properties": wt.Compound{"facing": "up"}}},
	} {
		chunk := dashChunk(wt.V1_18)
		chunk["sections"].([]wt.Compound)[0]["block_states"].(wt.Compound)["palette"] = palette
		if pads, err := chunkPads(wt.NBT(chunk), 0, 0); err != nil || !slices.Equal(pads, dashPad) {
			t.Errorf("%s: got %v, %v", name, pads, err)
		}
	}
}

func TestASectionOfOneBlockHasNoData(t *testing.T) {
	chunk := wt.Chunk(wt.V1_18, 0, 0, wt.Finish(1, 16, 2, "Dash")[1:])
	chunk["sections"] = append(chunk["sections"].([]wt.Compound),
		wt.Compound{"Y": int8(1), "block_states": wt.Compound{"palette": []wt.Compound{{"Name": "minecraft:note_block"}}}})
	if pads, err := chunkPads(wt.NBT(chunk), 0, 0); err != nil || !slices.Equal(pads, []Pad{{Finish, [3]int{1, 16, 2}, "Dash"}}) {
		t.Errorf("got %v, %v", pads, err)
	}
}

func TestTextAsJavaWritesIt(t *testing.T) {
	for stored, want := range map[string]string{
		"go \xed\xa0\xbc\xed\xbf\x81!": "go 🏁!",
		"go 🏁 한":                       "go 🏁 한",
		"half \xff":                    "half \uFFFD",
	} {
		pads, err := chunkPads(wt.NBT(wt.Chunk(wt.V1_12, 0, 0, wt.Start(1, 5, 2, stored))), 0, 0)
		if err != nil || len(pads) != 1 || pads[0].Text != want {
			t.Errorf("%q: got %v, %v; want %q", stored, pads, err, want)
		}
	}
}

func TestAChunkCutShortAnywhereIsAnError(t *testing.T) {
	data := wt.NBT(dashChunk(wt.V1_18))
	for n := range data {
		if pads, err := chunkPads(data[:n], 0, 0); err == nil {
			t.Fatalf("the first %d of %d bytes gave %v and no error", n, len(data), pads)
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
		if _, err := chunkPads(c.data, 0, 0); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

// packLZ4 stores the first half of data compressed and the second half raw.
func packLZ4(data []byte) []byte {
	stored := []byte{packedLZ4}
	block := func(token byte, body []byte, full int) {
		stored = append(append(stored, "LZ4Block"...), token)
		for _, n := range []int{len(body), full, 0} {
			stored = binary.LittleEndian.AppendUint32(stored, uint32(n))
		}
		stored = append(stored, body...)
	}
	half := len(data) / 2
	packed := make([]byte, lz4.CompressBlockBound(half))
	n, _ := lz4.CompressBlock(data[:half], packed, nil)
	block(0x26, packed[:n], half)
	block(0x16, data[half:], len(data)-half)
	block(0x16, nil, 0)
	return stored
}

func packings(data []byte) [][]byte {
	return [][]byte{wt.Gzip(data), wt.Zlib(data), append([]byte{packedNone}, data...), packLZ4(data)}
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
	for _, stored := range packings(wt.NBT(dashChunk(wt.V1_18))) {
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
		pads, err := chunkPads(data, 0, 0)
		if err != nil && pads != nil || len(pads) > maxChunkPads {
			t.Fatalf("got %d pads and the error %v", len(pads), err)
		}
		for _, pad := range pads {
			if pad.At[0]>>4 != 0 || pad.At[2]>>4 != 0 || len([]rune(pad.Text)) > maxText {
				t.Fatalf("%v is outside the chunk or too long", pad)
			}
		}
	})
}
