package course

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"tasidecar/internal/course/pads"

	"github.com/gofrs/flock"
)

// ErrNoWorlds is Scan's error when the config names no folder.
var ErrNoWorlds = errors.New(`no world is listed; add the world's folder to the config, like worlds = ["../server/world"] under [pads]`)

// Library keeps the catalog up to date. It is safe for many goroutines. After
// any call that succeeds, Catalog may give a new one.
type Library struct {
	dir     string
	catalog atomic.Pointer[Catalog]

	// mu guards the sources below. It is held while the small files in dir are
	// read and the marks are written, but not while worlds are scanned.
	mu      sync.Mutex
	config  Settings
	site    site
	regions []pads.Region
	marked  map[string]Marks
	// marksSeen is the marks' file when Refresh last looked.
	marksSeen os.FileInfo

	// layouts and events are in force, in place of what the sources say. layoutsSaved is a hash of the file's.
	layouts      map[string]layout
	layoutsSaved [sha256.Size]byte
	events       map[string]Event
}

// Open gathers the courses from the config and from data_dir. It writes
// nothing, and does not scan the worlds: pads are as the last scan left them.
func Open(cfg Settings) (*Library, error) {
	layouts, err := readLayouts(cfg.DataDir)
	if err != nil {
		return nil, err
	}
	l := &Library{dir: cfg.DataDir, layouts: layouts}
	if err := l.SetConfig(cfg); err != nil {
		return nil, err
	}
	return l, nil
}

// Catalog gives the current courses. It never waits.
func (l *Library) Catalog() *Catalog { return l.catalog.Load() }

// SetConfig takes a reloaded config, and picks up a scan that another process
// has made. The data_dir stays as it was at Open. On an error nothing changes.
func (l *Library) SetConfig(cfg Settings) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	regions, err := readPads(l.dir, cfg.Worlds)
	if err != nil {
		return err
	}
	if regions == nil {
		regions = l.regions // The file has been lost; the next scan writes it again.
	}
	marked, err := readMarks(l.dir)
	if err != nil {
		return err
	}
	ties, err := readTies(l.dir)
	if err != nil {
		return err
	}
	if ties != nil {
		l.site.ties = ties
	}
	l.config, l.regions, l.marked = cfg, regions, marked
	l.site.look(cfg)
	l.rebuild()
	return nil
}

func (l *Library) rebuild() { l.catalog.Store(l.newCatalog(l.marked)) }

// Refresh takes up the marks that another process has saved. It costs one stat
// while there are none, and reports a damaged file once.
func (l *Library) Refresh() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	now, _ := os.Stat(filepath.Join(l.dir, MarksFile))
	if seen := l.marksSeen; now == nil || seen != nil && now.ModTime().Equal(seen.ModTime()) && os.SameFile(now, seen) && now.Size() == seen.Size() {
		return nil
	}
	l.marksSeen = now
	return l.rereadMarks()
}

// rereadMarks keeps what it has if the file has been lost; the next edit writes it again.
func (l *Library) rereadMarks() error {
	marked, err := readMarks(l.dir)
	if marked != nil && differs(marked, l.marked) {
		l.setMarks(marked)
	}
	return err
}

func (l *Library) setMarks(marked map[string]Marks) {
	l.marked = marked
	l.rebuild()
}

// Report is what a scan found. The pads that make no course are in
// Catalog.StrayPads.
type Report struct {
	// Regions is the number of region files, of which Read had changed.
	Regions, Read int
	// Pads and Courses count all pads, and the courses that are made of them.
	Pads, Courses int
	// Added, Changed and Removed hold the ids of the courses that differ from
	// the catalog before. A changed course has a new revision or name.
	Added, Changed, Removed []string
	// Unread and Damaged are warnings, in English, about whole folders and about
	// region files. Neither takes a course away.
	Unread, Damaged []string
}

// Scan looks for pads in the region files that have changed, saves what it
// finds, and updates the catalog. Scans take turns, across processes too.
// Progress may be nil. On an error nothing changes.
func (l *Library) Scan(ctx context.Context, progress func(done, total int)) (Report, error) {
	l.mu.Lock()
	folders := l.config.Worlds
	l.mu.Unlock()
	if len(folders) == 0 {
		return Report{}, ErrNoWorlds
	}
	lock, err := l.lock(ctx, padsLock)
	if err != nil {
		return Report{}, fmt.Errorf("cannot start a scan: %w", err)
	}
	defer lock.Close()

	saved, err := readPads(l.dir, folders)
	if err != nil {
		return Report{}, err
	}
	previous := saved
	if previous == nil { // If the file has been lost, memory still covers damaged chunks.
		l.mu.Lock()
		previous = l.regions
		l.mu.Unlock()
	}
	result, err := pads.Scan(ctx, folders, previous, progress)
	if err != nil {
		return Report{}, err
	}
	if !reflect.DeepEqual(result.Regions, saved) {
		if err := writeJSON(filepath.Join(l.dir, PadsFile), savedPads{padsVersion, result.Regions}); err != nil {
			return Report{}, fmt.Errorf("cannot save the pads: %w", err)
		}
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	l.regions = result.Regions
	l.site.look(l.config)
	before, after := l.catalog.Load(), l.newCatalog(l.marked)
	// A new catalog is declared to the store and applied to every player.
	if !reflect.DeepEqual(before, after) {
		l.catalog.Store(after)
	}
	return newReport(result, before, after), nil
}

// lock waits for a lock that other processes share.
func (l *Library) lock(ctx context.Context, name string) (*flock.Flock, error) {
	if err := os.MkdirAll(l.dir, 0o750); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(l.dir, name), flock.SetPermissions(sharedMode))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, err
	}
	// The umask may have narrowed the mode. This fails for another user's file, which they have widened.
	_ = os.Chmod(lock.Path(), sharedMode)
	return lock, nil
}

func newReport(result pads.Result, before, after *Catalog) Report {
	report := Report{Regions: len(result.Regions), Read: result.Read, Unread: result.Unread, Damaged: result.Damaged}
	for _, region := range result.Regions {
		report.Pads += len(region.Pads)
	}
	for _, course := range after.All() {
		if course.Source&FromPads != 0 {
			report.Courses++
		}
		if old := before.ByID(course.ID); old == nil {
			report.Added = append(report.Added, course.ID)
		} else if old.Wanted().Revision != course.Wanted().Revision || old.Name != course.Name {
			report.Changed = append(report.Changed, course.ID)
		}
	}
	for _, course := range before.All() {
		if after.ByID(course.ID) == nil {
			report.Removed = append(report.Removed, course.ID)
		}
	}
	return report
}
