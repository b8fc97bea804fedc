package course

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"tasidecar/internal/i18n"
)

// MaxMarked bounds the courses marked in the game.
const MaxMarked = 5000

// The reasons that an edit is refused. Any other error is the disk's, or the caller's own.
var (
	ErrBadName    = i18n.Error("edit_bad_name", MaxName)
	ErrNameTaken  = errors.New("another course has that name")
	ErrBadRule    = i18n.Error("edit_bad_rule")
	ErrInConfig   = errors.New("the config sets this for the course; change it there")
	ErrOtherWorld = errors.New("the rest of the course is in another world")
	ErrOverlap    = i18n.Error("edit_overlap")
	ErrTooMany    = i18n.Error("edit_too_many", MaxCheckpoints, MaxMarked)
	ErrNotMarked  = errors.New("no such course has been marked in the game")
	ErrChanged    = i18n.Error("edit_changed")
)

// Edit is a change to one course's marks. It does nothing until it is applied.
type Edit struct {
	ID string
	// Before and After are the course, or its draft. One is nil for an edit that
	// begins or deletes the course.
	Before, After *Course

	from, to Marks
	begins   bool // a new course, and not one that an undo brings back
}

// Plan works out what a change would do to a course or a draft, as the caller
// has seen it in the catalog. To begin one, pass a Course with only an ID and a
// Name. World is where the change was marked, or empty if it has no place. Marks
// can add to a course from pads or from the config.
func (l *Library) Plan(seen *Course, world string, change func(*Marks)) (*Edit, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	id, catalog := seen.ID, l.Catalog()
	from, before := l.marked[id], catalog.courseOrDraft(id)
	if before == nil && seen.Source != 0 || before != nil && differs(before, seen) {
		return nil, ErrChanged
	}
	if world != "" && before != nil && before.isPlaced() && !catalog.IsIn(before, world) {
		return nil, ErrOtherWorld
	}
	if _, tied := l.site.ties[id]; tied && world != "" && before != nil && before.isPlaced() {
		world = before.scriptWorld // Any other would be a new revision.
	}
	to, err := from.clone()
	if err != nil {
		return nil, err
	}
	if before == nil && seen.Name != id {
		to.Name = seen.Name
	}
	if to.Rules == nil {
		to.Rules = Rules{}
	}
	change(&to)
	to.World = cmp.Or(to.World, world)
	if to, err = to.clone(); err != nil {
		return nil, err
	}
	if err := cmp.Or(CheckID(id), to.check()); err != nil {
		return nil, err
	}
	if other := catalog.FindWithDrafts(to.Name); to.Name != from.Name && to.Name != "" && other != nil && other.ID != id {
		return nil, ErrNameTaken
	}
	if before != nil && overrides(before.entry, from, to) {
		return nil, ErrInConfig
	}
	edit := l.preview(id, to)
	if world != "" && slices.ContainsFunc(edit.After.Checkpoints, edit.After.Start.Overlaps) {
		return nil, ErrOverlap
	}
	edit.begins = before == nil
	return edit, nil
}

// overrides reports whether a config entry would hide what an edit has set.
func overrides(entry Entry, from, to Marks) bool {
	before := from.rules()
	for key, value := range to.rules() {
		if own, isSet := entry.Rules[key]; isSet && key != worldKey && differs(before[key], value) && differs(own, value) {
			return true
		}
	}
	return entry.Name != "" && to.Name != from.Name ||
		entry.Start != nil && differs(from.Start, to.Start) ||
		entry.Finish != nil && differs(from.Finish, to.Finish) ||
		entry.Checkpoints != nil && differs(from.Checkpoints, to.Checkpoints)
}

func differs(a, b any) bool { return !reflect.DeepEqual(a, b) }

// PlanRemoval plans to forget all that was marked for a course. What pads or the
// config say of it stays, as do its records.
func (l *Library) PlanRemoval(id string) (*Edit, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.marked[id].isZero() {
		return nil, ErrNotMarked
	}
	return l.preview(id, Marks{}), nil
}

// PlanUndo plans the reverse of an edit that has been applied.
func (l *Library) PlanUndo(done *Edit) (*Edit, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if differs(l.marked[done.ID], done.to) {
		return nil, ErrChanged
	}
	return l.preview(done.ID, done.from), nil
}

func (l *Library) preview(id string, to Marks) *Edit {
	after := l.newCatalog(withMarks(l.marked, id, to))
	return &Edit{ID: id, Before: l.Catalog().courseOrDraft(id), After: after.courseOrDraft(id), from: l.marked[id], to: to}
}

func withMarks(marked map[string]Marks, id string, m Marks) map[string]Marks {
	changed := map[string]Marks{}
	maps.Copy(changed, marked)
	if changed[id] = m; m.isZero() {
		delete(changed, id)
	}
	return changed
}

// Apply saves an edit and updates the catalog. It takes turns with other
// processes, and keeps what they have written.
func (l *Library) Apply(ctx context.Context, edit *Edit) error {
	lock, err := l.lock(ctx, marksLock)
	if err != nil {
		return fmt.Errorf("cannot save the marked courses: %w", err)
	}
	defer lock.Close()
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.rereadMarks(); err != nil {
		return err
	}
	if differs(l.marked[edit.ID], edit.from) {
		return ErrChanged
	}
	marked := withMarks(l.marked, edit.ID, edit.to)
	if len(marked) > max(MaxMarked, len(l.marked)) {
		return ErrTooMany
	}
	if err := writeMarks(l.dir, marked); err != nil {
		return fmt.Errorf("cannot save the marked courses: %w", err)
	}
	if l.setMarks(marked); edit.begins {
		return l.untie(edit.ID)
	}
	return nil
}

// PlanAdd plans a whole course, such as one from another timer, under the id that
// name gives. That is also its name, if the marks have none that can be used. It is a draft unless its Need is Ready. It never changes a course that exists.
func (l *Library) PlanAdd(name string, m Marks) (*Edit, error) {
	if CheckName(name) != nil {
		return nil, ErrBadName
	}
	// A config entry with no zones may be waiting for this very course.
	if other := l.Catalog().FindWithDrafts(name); other != nil && (other.Need() == Ready || other.Source&FromGame != 0) {
		return nil, ErrNameTaken
	}
	if other := l.Catalog().FindWithDrafts(m.Name); CheckName(m.Name) != nil || other != nil && other.ID != IDFor(name) {
		m.Name = name
	}
	m, err := m.clone()
	if err = cmp.Or(err, m.check()); err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	edit := l.preview(IDFor(name), m)
	if slices.ContainsFunc(edit.After.Checkpoints, edit.After.Start.Overlaps) {
		return nil, ErrOverlap
	}
	return edit, nil
}
