// Package worldtest writes small worlds for tests. Its NBT is encoded by go-mc,
// which the scanner does not use.
package worldtest

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"
	"os"
	"path/filepath"
	"slices"

	"github.com/pierrec/lz4/v4"

	"github.com/Tnze/go-mc/nbt"
)

// Format is a chunk format, as a DataVersion.
type Format int32

// The formats that differ in what the scanner reads.
const (
	V1_8  Format = 0
	V1_12 Format = 1343
	V1_13 Format = 1631
	V1_16 Format = 2586
	V1_18 Format = 2975
)

// Compound is an NBT compound.
type Compound = map[string]any

// Block is a block by its modern name. A command block has Command.
type Block struct {
	At            [3]int
	Name, Command string
}

// Start is a jukebox at x, y, z on a command block.
func Start(x, y, z int, text string) []Block { return pad("jukebox", x, y, z, text) }

// Finish is a note block at x, y, z on a command block.
func Finish(x, y, z int, text string) []Block { return pad("note_block", x, y, z, text) }

func pad(top string, x, y, z int, text string) []Block {
	return []Block{{At: [3]int{x, y, z}, Name: top}, {At: [3]int{x, y - 1, z}, Name: "command_block", Command: text}}
}

var numbers = map[string]byte{"red_mushroom_block": 100, "diamond_block": 57, "stone": 1, "note_block": 25, "jukebox": 84, "command_block": 137, "repeating_command_block": 210, "chain_command_block": 211}

// Chunk builds the chunk at x, z.
func Chunk(format Format, x, z int, blocks []Block) Compound {
	sections, entities := []Compound{}, []Compound{}
	byY := map[int][]Block{}
	for _, block := range blocks {
		byY[block.At[1]>>4] = append(byY[block.At[1]>>4], block)
		if numbers[block.Name] >= numbers["command_block"] {
			id := "minecraft:command_block"
			if format == V1_8 {
				id = "Control"
			}
			entities = append(entities, Compound{"id": id, "x": int32(block.At[0]), "y": int32(block.At[1]), "z": int32(block.At[2]), "Command": block.Command})
		}
	}
	for y, inSection := range byY {
		sections = append(sections, section(format, y, inSection))
	}
	if format >= V1_18 {
		return Compound{"DataVersion": int32(format), "xPos": int32(x), "zPos": int32(z), "sections": sections, "block_entities": entities}
	}
	return Compound{"DataVersion": int32(format), "Level": Compound{"xPos": int32(x), "zPos": int32(z), "Sections": sections, "TileEntities": entities}}
}

func section(format Format, y int, blocks []Block) Compound {
	ids, indices, names := make([]byte, 4096), make([]int, 4096), []string{"air"}
	for _, block := range blocks {
		if !slices.Contains(names, block.Name) {
			names = append(names, block.Name)
		}
		i := block.At[1]&15*256 + block.At[2]&15*16 + block.At[0]&15
		ids[i], indices[i] = numbers[block.Name], slices.Index(names, block.Name)
	}
	if format < V1_13 {
		return Compound{"Y": int8(y), "Blocks": ids}
	}

	var palette []Compound
	for _, name := range names {
		palette = append(palette, Compound{"Name": "minecraft:" + name})
	}
	width := max(4, bits.Len(uint(len(names)-1)))
	var longs []int64
	next := 0 // the next free bit
	for _, index := range indices {
		if format >= V1_16 && next%64+width > 64 {
			next += 64 - next%64
		}
		for bit := range width {
			if next%64 == 0 {
				longs = append(longs, 0)
			}
			longs[next/64] |= int64(index>>bit&1) << (next % 64)
			next++
		}
	}
	if format < V1_18 {
		return Compound{"Y": int8(y), "Palette": palette, "BlockStates": longs}
	}
	return Compound{"Y": int8(y), "block_states": Compound{"palette": palette, "data": longs}}
}

// NBT encodes a compound.
func NBT(value Compound) []byte {
	data, err := nbt.Marshal(value)
	must(err)
	return data
}

// Zlib packs data as a chunk is stored: the byte 2, then a zlib stream.
func Zlib(data []byte) []byte {
	packed := bytes.NewBuffer([]byte{2})
	pack(zlib.NewWriter(packed), data)
	return packed.Bytes()
}

// Gzip is Zlib with the byte 1 and a gzip stream.
func Gzip(data []byte) []byte {
	packed := bytes.NewBuffer([]byte{1})
	pack(gzip.NewWriter(packed), data)
	return packed.Bytes()
}

func pack(w io.WriteCloser, data []byte) {
	_, err := w.Write(data)
	must(err)
	must(w.Close())
}

// Write puts blocks in dir/region. It replaces each region file that it touches.
func Write(dir string, format Format, blocks ...[]Block) {
	byChunk := map[[2]int][]Block{}
	for _, block := range slices.Concat(blocks...) {
		at := [2]int{block.At[0] >> 4, block.At[2] >> 4}
		byChunk[at] = append(byChunk[at], block)
	}
	stored := map[[2]int][]byte{}
	for at, inChunk := range byChunk {
		stored[at] = Zlib(NBT(Chunk(format, at[0], at[1], inChunk)))
	}
	WriteStored(dir, stored)
}

// WriteStored is Write for chunks that are already packed, keyed by x and z.
func WriteStored(dir string, chunks map[[2]int][]byte) {
	const sector = 4096
	files := map[string][]byte{}
	for at, stored := range chunks {
		name := fmt.Sprintf("r.%d.%d.mca", at[0]>>5, at[1]>>5)
		file := files[name]
		if file == nil {
			file = make([]byte, 2*sector)
		}
		first, count := len(file)/sector, (len(stored)+4+sector-1)/sector
		slot := (at[1]&31*32 + at[0]&31) * 4
		binary.BigEndian.PutUint32(file[slot:], uint32(first<<8|min(count, 255)))
		// In place of a time of saving, something that changes with the chunk.
		copy(file[sector+slot:], stored[max(0, len(stored)-4):])
		file = append(binary.BigEndian.AppendUint32(file, uint32(len(stored))), stored...)
		files[name] = append(file, make([]byte, (first+count)*sector-len(file))...)
	}
	for name, file := range files {
		WriteFile(filepath.Join(dir, "region", name), file)
	}
}

// WriteLevel writes dir/level.dat, as a server of that format leaves it.
func WriteLevel(dir string, format Format) {
	WriteFile(filepath.Join(dir, "level.dat"), Gzip(NBT(Compound{"Data": Compound{"DataVersion": int32(format)}}))[1:])
}

// WriteFile writes a file, and makes its folder.
func WriteFile(path string, data []byte) {
	must(os.MkdirAll(filepath.Dir(path), 0o755))
	must(os.WriteFile(path, data, 0o644))
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// LZ4 stores the first half of data compressed and the second half raw.
func LZ4(data []byte) []byte {
	stored := []byte{4}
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

// Packings stores data in each of the four ways.
func Packings(data []byte) [][]byte {
	return [][]byte{Gzip(data), Zlib(data), append([]byte{3}, data...), LZ4(data)}
}
