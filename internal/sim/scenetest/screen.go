// Package scenetest shows tests what a client has been sent of a scene.
package scenetest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/timing"
)

// Protocol is the one version that a Screen reads.
const Protocol = protocol.V1_21_4

// The ids of the packets that the relay never reads.
const (
	particlesID = 0x2A
	subtitleID  = 0x6A
	titleID     = 0x6C
	soundID     = 0x6F
)

// Entity is an armour stand on a screen.
type Entity struct {
	ID   int32
	Pos  timing.Vec
	Yaw  float32
	Name string
	// Visible is set for one with a body, as a stand is until it gets its data.
	Visible bool
}

// Seen is a screen at one moment.
type Seen struct {
	// Entities are in order from the highest.
	Entities []Entity
	// Spawns, Namings and Particles count packets.
	Spawns, Namings, Particles int
	// Cues has the name of each sound, and the text of each subtitle and title.
	Cues []string
	// Faults has what a client could not have made sense of.
	Faults []string
}

// Screen keeps entities as a client does. It is safe for many goroutines.
type Screen struct {
	mu       sync.Mutex // guards the rest
	entities map[int32]Entity
	seen     Seen
}

// Forget drops the entities, as a client does in a new world.
func (s *Screen) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.entities)
}

// Look gives what is there now.
func (s *Screen) Look() Seen {
	s.mu.Lock()
	defer s.mu.Unlock()
	seen := s.seen
	seen.Entities = slices.SortedFunc(maps.Values(s.entities), func(a, b Entity) int { return cmp.Compare(b.Pos.Y, a.Pos.Y) })
	return seen
}

// Take handles a payload from the server.
func (s *Screen) Take(payload []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	v, _ := protocol.Lookup(Protocol)
	id, body := protocol.SplitPayload(payload)
	r := protocol.NewReader(body)
	position := func() timing.Vec { return timing.Vec{X: r.Float64(), Y: r.Float64(), Z: r.Float64()} }
	switch id {
	case v.ID(protocol.JoinGame):
		clear(s.entities)
	case v.ID(protocol.SpawnEntity):
		e := Entity{ID: r.VarInt(), Visible: true}
		r.Skip(16 + 1)
		e.Pos = position()
		e.Yaw = float32(int8(r.Take(2)[1])) * 360 / 256
		s.put(e, false)
		s.seen.Spawns++
	case v.ID(protocol.EntityData):
		entity := r.VarInt()
		e := s.entities[entity]
		e.ID, e.Visible = entity, r.Take(6)[2]&0x20 == 0
		e.Name, _ = v.ReadText(r.Rest())
		s.put(e, true)
		s.seen.Namings++
	case v.ID(protocol.EntityTeleport):
		entity := r.VarInt()
		e := s.entities[entity]
		e.ID, e.Pos = entity, position()
		r.Skip(3 * 8)
		e.Yaw = r.Float32()
		s.put(e, true)
	case v.ID(protocol.RemoveEntities):
		for range r.Count() {
			delete(s.entities, r.VarInt())
		}
	case particlesID:
		s.seen.Particles++
	case soundID:
		r.Byte()
		s.seen.Cues = append(s.seen.Cues, r.Text())
	case subtitleID, titleID:
		text, _ := v.ReadText(body)
		s.seen.Cues = append(s.seen.Cues, text)
	}
}

func (s *Screen) put(e Entity, shouldExist bool) {
	if _, exists := s.entities[e.ID]; exists != shouldExist {
		s.seen.Faults = append(s.seen.Faults, fmt.Sprintf("%+v exists: %t", e, exists))
		return
	}
	if s.entities == nil {
		s.entities = map[int32]Entity{}
	}
	s.entities[e.ID] = e
}
