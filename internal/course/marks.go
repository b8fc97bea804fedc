package course

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"tasidecar/internal/config"
	"tasidecar/timing"
)

// Marks is what admins in the game, or an import, have set for one course. Any
// part may be missing: pads or the config may have it, or else the course is a draft.
type Marks struct {
	// Name has & colour codes.
	Name string
	// World is as world.Name gives it. It is empty until a place has been marked.
	World         string
	Start, Finish timing.Zone
	Checkpoints   []config.Checkpoint
	Spawn         *Spawn
	// Rules has keys and values as a [[course]] entry does, such as "forbid":
	// []string{"flight"} or "on_finish": "say hello". See config.ReadRules.
	Rules map[string]any

	// kept maps the revision that a layout would have to the one that it goes
	// by, for edits that kept the times.
	kept map[string]string
}

func (m Marks) isZero() bool {
	return m.Name == "" && m.World == "" && len(m.Rules) == 0 && len(m.kept) == 0
}

// rules gives Rules, which check has passed, together with the spawn and the world.
func (m Marks) rules() config.Rules {
	rules, _ := config.ReadRules(m.Rules)
	rules.Spawn, rules.World = m.Spawn, nil
	if m.World != "" {
		rules.World = &m.World
	}
	return rules
}

func (m Marks) check() error {
	if len(m.Checkpoints) > config.MaxCheckpoints {
		return ErrTooMany
	}
	if m.Name != "" && config.CheckName(m.Name) != nil {
		return ErrBadName
	}
	if slices.ContainsFunc(m.Checkpoints, func(c config.Checkpoint) bool { return len(c.Zone) == 0 }) {
		return errors.New("a checkpoint has no zone")
	}
	if _, err := config.ReadRules(m.Rules); err != nil {
		return fmt.Errorf("%w: %w", ErrBadRule, err)
	}
	return nil
}

// clone gives a copy that shares nothing, as it would be read back from the file.
func (m Marks) clone() (Marks, error) {
	var copied Marks
	data, err := json.Marshal(m)
	if err == nil {
		err = json.Unmarshal(data, &copied)
	}
	return copied, err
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
	Rules            map[string]any    `json:"rules,omitempty"`
	KeptRevisions    map[string]string `json:"kept_revisions,omitempty"`
}

// MarshalJSON writes the file's format.
func (m Marks) MarshalJSON() ([]byte, error) {
	saved := savedCourse{
		Name: m.Name, World: m.World, Start: boxesOf(m.Start), Finish: boxesOf(m.Finish),
		Spawn: m.Spawn, Rules: m.Rules, KeptRevisions: m.kept,
	}
	for _, checkpoint := range m.Checkpoints {
		saved.Checkpoints = append(saved.Checkpoints, boxesOf(checkpoint.Zone))
		saved.CheckpointSpawns = append(saved.CheckpointSpawns, checkpoint.Spawn)
	}
	return json.Marshal(saved)
}

// UnmarshalJSON reads the file's formats 1 and 2.
func (m *Marks) UnmarshalJSON(data []byte) error {
	var saved savedCourse
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	*m = Marks{
		Name: saved.Name, World: saved.World, Start: saved.Start.zone(), Finish: saved.Finish.zone(),
		Spawn: saved.Spawn, Rules: saved.Rules, kept: saved.KeptRevisions,
	}
	for i, zone := range saved.Checkpoints {
		m.Checkpoints = append(m.Checkpoints, config.Checkpoint{Zone: zone.zone()})
		if i < len(saved.CheckpointSpawns) {
			m.Checkpoints[i].Spawn = saved.CheckpointSpawns[i]
		}
	}
	return nil
}

// boxes is a zone in the file: each box is its two corners.
type boxes [][2][3]int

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
