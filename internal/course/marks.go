package course

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input/setting"
	"tasidecar/timing"
)

// Marks is what admins in the game, or an import, have set for one course. Any
// part may be missing: pads or the config may have it, or else the course is a draft.
type Marks struct {
	// Name has & colour codes.
	Name string
	// World is as anvil.Name gives it. It is empty until a place has been marked.
	World         string
	Start, Finish timing.Zone
	Checkpoints   []Checkpoint
	Spawn         *Spawn
	Rules         Rules

	// kept maps the revision that a layout would have to the one that its times are stored
	// under. Only files of format 2 have it: now the records say which revisions rank together.
	kept map[string]string
}

func (m Marks) isZero() bool {
	return m.Name == "" && m.World == "" && len(m.Rules) == 0 && len(m.kept) == 0
}

// rules gives Rules together with the spawn and the world.
func (m Marks) rules() Rules {
	rules := Rules{}
	maps.Copy(rules, m.Rules)
	if m.Spawn != nil {
		rules[spawnKey] = m.Spawn
	}
	if m.World != "" {
		rules[worldKey] = m.World
	}
	return rules
}

func (m Marks) check() error {
	if len(m.Checkpoints) > MaxCheckpoints {
		return ErrTooMany
	}
	if m.Name != "" && CheckName(m.Name) != nil {
		return ErrBadName
	}
	if slices.ContainsFunc(m.Checkpoints, func(c Checkpoint) bool { return len(c.Zone) == 0 }) {
		return errors.New("a checkpoint has no zone")
	}
	return nil
}

// clone gives a copy that shares nothing, as it would be read back from the
// file. So it refuses any rule that the file could not have.
func (m Marks) clone() (Marks, error) {
	var saved savedCourse
	data, err := json.Marshal(m.saved())
	if err == nil {
		err = json.Unmarshal(data, &saved)
	}
	if err != nil {
		return Marks{}, err
	}
	if m, err = saved.marks(); err != nil {
		return Marks{}, i18n.Error("error_at", ErrBadRule, err)
	}
	return m, nil
}

// savedCourse is Marks in the file. Format 2 added the last three fields.
type savedCourse struct {
	Name             string            `json:"name,omitempty"`
	World            string            `json:"world,omitempty"`
	Start            boxes             `json:"start,omitempty"`
	Finish           boxes             `json:"finish,omitempty"`
	Checkpoints      []boxes           `json:"checkpoints,omitempty"`
	Spawn            *Spawn            `json:"spawn,omitempty"`
	CheckpointSpawns []*Spawn          `json:"checkpoint_spawns,omitempty"`
	Rules            savedRules        `json:"rules,omitempty"`
	KeptRevisions    map[string]string `json:"kept_revisions,omitempty"`
}

func (m Marks) saved() savedCourse {
	saved := savedCourse{
		Name: m.Name, World: m.World, Start: boxesOf(m.Start), Finish: boxesOf(m.Finish),
		Spawn: m.Spawn, Rules: m.Rules.plain(), KeptRevisions: m.kept,
	}
	for _, checkpoint := range m.Checkpoints {
		saved.Checkpoints = append(saved.Checkpoints, boxesOf(checkpoint.Zone))
		saved.CheckpointSpawns = append(saved.CheckpointSpawns, checkpoint.Spawn)
	}
	return saved
}

func (saved savedCourse) marks() (Marks, error) {
	if len(saved.Checkpoints) > MaxCheckpoints {
		return Marks{}, ErrTooMany
	}
	m := Marks{
		Name: saved.Name, World: saved.World, Start: saved.Start.zone(), Finish: saved.Finish.zone(),
		Spawn: saved.Spawn, kept: saved.KeptRevisions,
	}
	for i, zone := range saved.Checkpoints {
		m.Checkpoints = append(m.Checkpoints, Checkpoint{Zone: zone.zone()})
		if i < len(saved.CheckpointSpawns) {
			m.Checkpoints[i].Spawn = saved.CheckpointSpawns[i]
		}
	}
	err := setting.Read("rules", map[string]any(saved.Rules), func(t *setting.Table) { m.Rules = ReadRules(t) })
	// These two have fields of their own.
	delete(m.Rules, worldKey)
	delete(m.Rules, spawnKey)
	return m, err
}

// maxPart is the most bytes for one zone, or for one course's rules. Reading either takes many times its size.
const maxPart = 256 << 10

func unmarshalPart(data []byte, into any) error {
	if len(data) > maxPart {
		return fmt.Errorf("a zone, or a course's rules, is over %d KiB", maxPart>>10)
	}
	return json.Unmarshal(data, into)
}

type savedRules map[string]any

func (r *savedRules) UnmarshalJSON(data []byte) error {
	return unmarshalPart(data, (*map[string]any)(r))
}

// boxes is a zone in the file: each box is its two corners.
type boxes [][2][3]int

func (b *boxes) UnmarshalJSON(data []byte) error { return unmarshalPart(data, (*[][2][3]int)(b)) }

func boxesOf(zone timing.Zone) (b boxes) {
	for _, box := range zone {
		b = append(b, [2][3]int{box.From, box.To})
	}
	return b
}

func (b boxes) zone() (zone timing.Zone) {
	for _, corners := range b {
		zone = append(zone, timing.Box{From: corners[0], To: corners[1]})
	}
	return zone
}
