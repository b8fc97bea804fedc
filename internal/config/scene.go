package config

import (
	"maps"
	"math"
	"slices"
	"strings"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input/setting"
	"tasidecar/internal/minecraft/anvil"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/timing"
)

// Scene is what players see and hear besides chat.
type Scene struct {
	Sounds, Titles bool
	Holograms      []Hologram

	chosenSounds map[Cue]protocol.Sound
}

// Cue is a moment that has a sound and a title.
type Cue string

// The keys of [scene.sound].
const (
	CueCheckpoint Cue = "checkpoint"
	CueFinish     Cue = "finish"
	CueBest       Cue = "best"
	CueMedal      Cue = "medal"
	CueRecord     Cue = "record"
)

var standardSounds = map[Cue]string{
	CueCheckpoint: "block.note_block.pling",
	CueFinish:     "entity.experience_orb.pickup",
	CueBest:       "entity.player.levelup",
	CueMedal:      "entity.firework_rocket.twinkle",
	CueRecord:     "ui.toast.challenge_complete",
}

// Sound gives what a cue plays. With no name it is silent.
func (s Scene) Sound(cue Cue) protocol.Sound {
	if sound, chosen := s.chosenSounds[cue]; chosen {
		return sound
	}
	return protocol.Sound{Name: standardSounds[cue], Volume: 1, Pitch: 1}
}

// Hologram is a leaderboard in the world, from the config or placed in the game.
type Hologram struct {
	// Line is where the entry starts in the config.
	Line int `json:"-"`
	// Course and Event hold an id or a name, as written. With neither it is the overall ranking.
	Course string `json:"course,omitempty"`
	Event  string `json:"event,omitempty"`
	World  string `json:"world"`
	// At is where the title is. The rows hang below it.
	At   [3]float64 `json:"at"`
	Rows int        `json:"rows"`
}

// Limits on holograms. MaxHolograms holds for the config and for the game, each.
const (
	MaxHolograms    = 200
	DefaultRows     = 10
	maxHologramRows = 20
)

// Valid reports whether the place and the rows are within their limits.
func (h Hologram) Valid() bool {
	return h.Rows >= 1 && h.Rows <= maxHologramRows && max(math.Abs(h.At[0]), math.Abs(h.At[1]), math.Abs(h.At[2])) <= course.WorldEdge
}

func readScene(root *setting.Table) Scene {
	t := root.Section("scene")
	sounds := t.Section("sound")
	var scene Scene
	if sounds.IsSet() {
		scene.chosenSounds = map[Cue]protocol.Sound{}
	}
	for _, cue := range slices.Sorted(maps.Keys(standardSounds)) {
		if v := sounds.Get(string(cue)); v.IsSet() {
			scene.chosenSounds[cue] = readSound(v, standardSounds[cue])
		}
	}
	scene.Sounds, _ = t.Get("sounds").Boolean()
	scene.Titles, _ = t.Get("titles").Boolean()

	for _, t := range root.List("hologram", func(t *setting.Table) { readHologram(t) }) {
		h := readHologram(t)
		t.Require("at", i18n.T("hologram_needs_at"))
		boards := 0
		for _, key := range []string{"course", "event", "overall"} {
			if v := t.Get(key); v.IsSet() && v.Raw != false {
				boards++
			}
		}
		if boards == 0 {
			t.Missing("course", i18n.T("hologram_needs_board"))
		} else if boards > 1 {
			t.Problem("hologram_one_board")
		}
		if scene.Holograms = append(scene.Holograms, h); len(scene.Holograms) > MaxHolograms {
			t.Problem("too_many_holograms", MaxHolograms)
			break
		}
	}
	return scene
}

func readHologram(t *setting.Table) Hologram {
	h := Hologram{Line: t.Line, Course: readTitle(t.Get("course"), "dash"), Event: readTitle(t.Get("event"), "cup"), World: timing.Overworld, Rows: DefaultRows}
	t.Get("overall").Boolean()
	if name := readTitle(t.Get("world"), "world_nether"); name != "" {
		h.World = anvil.Name(name)
	}
	if rows, ok := t.Get("rows").Integer(1, maxHologramRows); ok {
		h.Rows = rows
	}
	at := t.Get("at")
	if numbers, ok := at.Numbers(course.WorldEdge); ok && len(numbers) == len(h.At) {
		place := course.ReadSpawn(at)
		h.At = [3]float64{place.X, place.Y, place.Z}
	} else if at.IsSet() {
		at.Problem("not_a_point")
	}
	return h
}

// readSound reads a name, or a table with a name, a volume and a pitch.
func readSound(v setting.Value, standard string) protocol.Sound {
	sound := protocol.Sound{Name: standard, Volume: 1, Pitch: 1}
	if _, isTable := v.Raw.(map[string]any); isTable {
		t, _ := v.Table()
		sound.Volume, sound.Pitch = readFactor(t.Get("volume"), 0, 1), readFactor(t.Get("pitch"), 0.5, 2)
		v = t.Get("name")
	}
	name, ok := v.Word(standard)
	if !ok {
		return sound
	}
	sound.Name = name
	if name != "" && !protocol.IsSoundName(name) {
		hint := i18n.T("sound_lower_case")
		if !strings.Contains(name, ".") {
			hint = i18n.T("sound_dots")
		}
		v.Problem("not_a_sound", i18n.Quote(name), hint, i18n.Quote(standard))
	}
	return sound
}

// readFactor reads a number that is 1 unless it is set.
func readFactor(v setting.Value, low, high float64) float32 {
	numbers, ok := v.Numbers(course.WorldEdge)
	if ok && len(numbers) == 1 && numbers[0] >= low && numbers[0] <= high {
		return float32(numbers[0])
	}
	if v.IsSet() {
		v.Problem("bad_factor", low, high)
	}
	return 1
}
