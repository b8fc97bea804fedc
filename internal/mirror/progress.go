package mirror

import (
	"context"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"tasidecar/internal/config"
	"tasidecar/internal/store"
)

const (
	progressVersion = 1
	// A server that goes back further than snapshotLife is written in full. It autosaves every 5 minutes.
	snapshotLife = 15 * time.Minute
	// Past maxSnapshots the older ones are thinned out, which only makes a replay start earlier.
	maxSnapshots = 200

	noRank      = 0
	unknownRank = -1
)

// progress is the local account of what has been written to the server. Losing it, or failing to save
// it, costs only time: the server then shows a serial that it lacks, and everything is written again.
type progress struct {
	Version   int                        `json:"version"`
	Lineage   string                     `json:"lineage"` // of the change log that the snapshots refer to
	Season    int64                      `json:"season,omitempty"`
	Serial    int32                      `json:"serial"` // the latest given out
	Snapshots []snapshot                 `json:"marks"`  // oldest first
	Courses   map[string]*courseProgress `json:"courses"`
}

// snapshot says what had been written by the time its serial was: all changes up to Seen, except the Backlog.
type snapshot struct {
	Serial  int32     `json:"serial"`
	At      time.Time `json:"at"`
	Seen    int64     `json:"seen"`
	Backlog []span    `json:"backlog,omitempty"`
}

type courseProgress struct {
	Short  string        `json:"short"`
	Medals config.Medals `json:"medals,omitzero"`
	Since  int32         `json:"since"` // the first snapshot that speaks for this course
	// Ranks has every holder who has a rank on the server, or would after a rollback.
	// The change log cannot tell: ranks change with other people's runs, and with who is online.
	Ranks map[string]writtenRank `json:"ranks"`
}

type writtenRank struct {
	Value int   `json:"value"`
	After int32 `json:"after"` // the snapshot that it followed
}

func (m *Mirror) loadProgress(ctx context.Context) *progress {
	saved, err := m.store.MirrorState(ctx)
	m.noteDisk(err)
	var l progress
	if json.Unmarshal(saved, &l) != nil || l.Version != progressVersion {
		return &progress{}
	}
	return &l
}

func (m *Mirror) saveProgress(ctx context.Context) {
	text, err := json.Marshal(m.progress)
	if err == nil {
		err = m.store.SaveMirrorState(ctx, text)
	}
	m.noteDisk(err)
	m.diskFailed = err != nil
}

// newProgress starts its serials anywhere, so that those of an earlier one are not taken for its own.
func newProgress(head store.Head) *progress {
	return &progress{Version: progressVersion, Lineage: head.Lineage, Season: head.Season, Serial: 1 + rand.Int32N(1<<30), Courses: map[string]*courseProgress{}}
}

func (l *progress) knows(serial int32) bool {
	return len(l.Snapshots) > 0 && serial >= l.Snapshots[0].Serial && serial <= l.Serial
}

// rewind forgets all that came after a serial that it knows, and returns the snapshot to go on from.
func (l *progress) rewind(serial int32) snapshot {
	l.Snapshots = slices.DeleteFunc(l.Snapshots, func(k snapshot) bool { return k.Serial > serial })
	for _, course := range l.Courses {
		for holder, rank := range course.Ranks {
			if rank.After >= serial {
				course.Ranks[holder] = writtenRank{unknownRank, l.Serial}
			}
		}
	}
	return l.Snapshots[len(l.Snapshots)-1]
}

// add gives k the next serial, and drops what no rollback can need any more.
func (l *progress) add(k snapshot) {
	l.Serial++
	k.Serial = l.Serial
	l.Snapshots = append(l.Snapshots, k)
	for len(l.Snapshots) > 2 && k.At.Sub(l.Snapshots[1].At) > snapshotLife {
		l.Snapshots = l.Snapshots[1:]
	}
	if len(l.Snapshots) > maxSnapshots {
		closest := 1
		gap := func(i int) time.Duration { return l.Snapshots[i+1].At.Sub(l.Snapshots[i-1].At) }
		for i := 2; i < maxSnapshots-10; i++ {
			if gap(i) < gap(closest) {
				closest = i
			}
		}
		l.Snapshots = slices.Delete(l.Snapshots, closest, closest+1)
	}
	for _, course := range l.Courses {
		maps.DeleteFunc(course.Ranks, func(_ string, rank writtenRank) bool {
			return rank.Value == noRank && rank.After < l.Snapshots[0].Serial
		})
	}
}
