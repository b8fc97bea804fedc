package config

import (
	"strings"
	"testing"

	"tasidecar/internal/minecraft/protocol"
)

func TestSceneKeys(t *testing.T) {
	scene := mustLoad(t, t.TempDir(), required+`[scene]
sounds = true
[scene.sound]
checkpoint = { pitch = 2, volume = 0.5 }
finish = ""
record = "pack:win"
[[hologram]]
course = "天空の塔"
at = [0, 68, 5.25]
[[hologram]]
overall = true
world = "nether"
at = [-3, 70.5, 1]
rows = 3
`).Scene
	wantEqual(t, []bool{scene.Sounds, scene.Titles}, []bool{true, false})
	for cue, want := range map[Cue]protocol.Sound{
		CueCheckpoint: {Name: "block.note_block.pling", Volume: 0.5, Pitch: 2},
		CueFinish:     {Volume: 1, Pitch: 1},
		CueBest:       {Name: "entity.player.levelup", Volume: 1, Pitch: 1},
		CueRecord:     {Name: "pack:win", Volume: 1, Pitch: 1},
	} {
		wantEqual(t, scene.Sound(cue), want)
	}
	wantEqual(t, scene.Holograms, []Hologram{
		{Line: 11, Course: "天空の塔", World: "minecraft:overworld", At: [3]float64{0.5, 68, 5.25}, Rows: 10},
		{Line: 14, World: "minecraft:the_nether", At: [3]float64{-2.5, 70.5, 1.5}, Rows: 3},
	})
}

func TestSceneProblems(t *testing.T) {
	wantReports(t, required+`[scene]
		sounds = "yes" <- true or false
		[scene.sound]
		finish = "ENTITY_PLAYER_LEVELUP" <- write it with dots
		best = { name = "a.b", pitch = 3 } <- from 0.5 to 2
		rekord = "a.b" <- did you mean "record"?
		[[hologram]] <- overall = true
		at = [0, 0, 0]
		overall = false
		[[hologram]] <- keep one of
		course = "dash"
		event = "cup"
		at = [0, 0, 0, 90, 0] <- write [x, y, z]
		[[hologram]] <- at is missing
		course = "dash"
		rows = 21 <- from 1 to 20`, false)
	entry := "[[hologram]]\noverall = true\nat = [0, 0, 0]\n"
	wantReports(t, required+strings.Repeat(entry, MaxHolograms)+strings.Replace(entry, "\n", " <- over 200\n", 1), false)
}
