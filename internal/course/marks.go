package course

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tasidecar/internal/config"
	"tasidecar/timing"
)

// maxMarked bounds the courses marked in the game.
const maxMarked = 5000

// The reasons that a mark is refused. Any other error is the disk's.
var (
	ErrBadName    = fmt.Errorf("a course's name needs some text, of up to %d characters", config.MaxName)
	ErrInConfig   = errors.New("the config sets this for the course; change it there")
	ErrOtherWorld = errors.New("the rest of the course is in another world")
	ErrOverlap    = errors.New("a checkpoint may not overlap the start")
	ErrTooMany    = fmt.Errorf("the limits are %d checkpoints on a course and %d marked courses", config.MaxCheckpoints, maxMarked)
	ErrNotMarked  = errors.New("no such course has been marked in the game")
)

// marks is what admins have set for one course, as it is saved.
type marks struct {
	Name string `json:"name,omitempty"`
	// World is empty until a place has been marked.
	World       string  `json:"world,omitempty"`
	Start       boxes   `json:"start,omitempty"`
	Finish      boxes   `json:"finish,omitempty"`
	Checkpoints []boxes `json:"checkpoints,omitempty"`
	Spawn       *Spawn  `json:"spawn,omitempty"`
}

// boxes is a zone as it is saved: each box is its two corners.
type boxes [][2][3]int

func boxesOf(box timing.Box) boxes { return boxes{{box.From, box.To}} }

func (b boxes) zone() timing.Zone {
	var zone timing.Zone
	for _, corners := range b {
		zone = append(zone, timing.Box{From: corners[0], To: corners[1]})
	}
	return zone
}

func (m marks) checkpoints() []config.Checkpoint {
	var checkpoints []config.Checkpoint
	for _, checkpoint := range m.Checkpoints {
		checkpoints = append(checkpoints, config.Checkpoint{Zone: checkpoint.zone()})
	}
	return checkpoints
}

func (m marks) isZero() bool { return m.Name == "" && m.World == "" }

// Marked is a course after a mark. Unless Need is Ready it is a draft, which is
// saved but not in the catalog.
type Marked struct {
	ID string
	// Name has & colour codes.
	Name        string
	Checkpoints int
	Need        Need
}

// MarkStart sets the start of a course, and saves it at once. Here and in the
// other marks, course is an id or a name in any language; a new one begins a
// draft. Marks can also add to a course from pads or from the config.
func (l *Library) MarkStart(course, world string, box timing.Box) (Marked, error) {
	return l.mark(course, world, func(m *marks, entry config.Course) bool {
		m.Start = boxesOf(box)
		return entry.Start == nil
	})
}

// MarkFinish sets the finish of a course.
func (l *Library) MarkFinish(course, world string, box timing.Box) (Marked, error) {
	return l.mark(course, world, func(m *marks, entry config.Course) bool {
		m.Finish = boxesOf(box)
		return entry.Finish == nil
	})
}

// AddCheckpoint adds a checkpoint after those that the course has.
func (l *Library) AddCheckpoint(course, world string, box timing.Box) (Marked, error) {
	return l.mark(course, world, func(m *marks, entry config.Course) bool {
		m.Checkpoints = append(slices.Clone(m.Checkpoints), boxesOf(box))
		return entry.Checkpoints == nil
	})
}

// MarkSpawn sets where "/ta restart" sends a player.
func (l *Library) MarkSpawn(course, world string, spawn Spawn) (Marked, error) {
	return l.mark(course, world, func(m *marks, entry config.Course) bool {
		m.Spawn = &spawn
		return entry.Spawn == nil
	})
}

// Rename sets the name that players see. The id, and so the records, stay.
func (l *Library) Rename(course, name string) (Marked, error) {
	if config.CheckName(name) != nil {
		return Marked{}, ErrBadName
	}
	return l.mark(course, "", func(m *marks, entry config.Course) bool {
		m.Name = strings.TrimSpace(name)
		return entry.Name == ""
	})
}

// Remove forgets all that was marked for a course, and gives its id. What pads
// or the config say of it stays, as do its records.
func (l *Library) Remove(course string) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	id, _ := l.resolve(course)
	if _, ok := l.marked[id]; !ok {
		return "", ErrNotMarked
	}
	marked := maps.Clone(l.marked)
	delete(marked, id)
	return id, l.saveMarks(marked, newCatalog(l.config, l.levelName, l.regions, marked))
}

// mark applies change, which returns false if the config overrides it. World is
// empty for a change that has no place.
func (l *Library) mark(course, world string, change func(*marks, config.Course) bool) (Marked, error) {
	if config.CheckName(course) != nil {
		return Marked{}, ErrBadName
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	id, before := l.resolve(course)
	var entry config.Course
	if i := slices.IndexFunc(l.config.Courses, func(c config.Course) bool { return c.ID == id }); i >= 0 {
		entry = l.config.Courses[i]
	}
	m := l.marked[id]
	if l.Catalog().ByID(id) == nil && entry.ID == "" && m.isZero() {
		before = nil // A stray pad of the same name has no say.
	}
	if before == nil && course != id {
		m.Name = strings.TrimSpace(course)
	}
	if !change(&m, entry) {
		return Marked{}, ErrInConfig
	}
	if world != "" {
		placed := before != nil && (m.World != "" || entry.World != nil || len(before.Start)+len(before.Finish) > 0)
		if placed && world != before.World && world != l.Catalog().ScriptWorld(before.scriptWorld) {
			return Marked{}, ErrOtherWorld
		}
		m.World = world
	}

	marked := map[string]marks{}
	maps.Copy(marked, l.marked)
	marked[id] = m
	if len(marked) > maxMarked || len(m.Checkpoints) > config.MaxCheckpoints {
		return Marked{}, ErrTooMany
	}
	catalog := newCatalog(l.config, l.levelName, l.regions, marked)
	after := catalog.courseOrDraft(id)
	if world != "" && slices.ContainsFunc(after.Checkpoints, after.Start.Overlaps) {
		return Marked{}, ErrOverlap
	}
	if err := l.saveMarks(marked, catalog); err != nil {
		return Marked{}, err
	}
	return Marked{ID: id, Name: after.Name, Checkpoints: len(after.Checkpoints), Need: after.need()}, nil
}

// resolve gives the id that an admin means, and the course or draft that has it, if any.
func (l *Library) resolve(text string) (string, *Course) {
	catalog, id := l.Catalog(), config.IDFor(text)
	if course := catalog.courseOrDraft(id); course != nil {
		return id, course
	}
	if course := catalog.Find(text); course != nil {
		return course.ID, course
	}
	for _, draftID := range slices.Sorted(maps.Keys(catalog.drafts)) {
		if draft := catalog.drafts[draftID]; config.NameKey(draft.Name) == config.NameKey(text) {
			return draftID, draft
		}
	}
	return id, nil
}

func (c *Catalog) courseOrDraft(id string) *Course {
	if course := c.byID[id]; course != nil {
		return course
	}
	return c.drafts[id]
}

func (l *Library) saveMarks(marked map[string]marks, catalog *Catalog) error {
	if err := writeJSON(filepath.Join(l.dir, markedFile), savedMarks{fileVersion, marked}); err != nil {
		return fmt.Errorf("cannot save the marked courses: %w", err)
	}
	l.marked = marked
	l.catalog.Store(catalog)
	return nil
}
