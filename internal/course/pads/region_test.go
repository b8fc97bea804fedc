package pads

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	wt "tasidecar/internal/sim/worldtest"
)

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
	for _, format := range []wt.Format{wt.V1_8, wt.V1_12, wt.V1_13, wt.V1_16, wt.V1_18} {
		dir := t.TempDir()
		wt.Write(dir, format, blocks)
		if result := scan(t, Result{}, dir); result.Damaged != nil || !slices.Equal(result.Regions[0].Pads, want) {
			t.Errorf("format %d: got %+v, want %v", format, result, want)
		}
	}
}

func TestPadsAndTheirTextAreBounded(t *testing.T) {
	dir := t.TempDir()
	blocks := [][]wt.Block{wt.Start(16, 5, 0, strings.Repeat("天", maxText+1))}
	for i := range maxChunkPads + 1 {
		blocks = append(blocks, wt.Start(i&15, 1+i>>8*2, i>>4&15, "crowded"))
	}
	wt.Write(dir, wt.V1_18, blocks...)
	result := scan(t, Result{}, dir)
	wantTexts(t, result, strings.Repeat("天", maxText))
	if !strings.Contains(fmt.Sprint(result.Damaged), "over 1024 pads") {
		t.Errorf("warnings are %q", result.Damaged)
	}
}
