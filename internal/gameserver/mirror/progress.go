package mirror

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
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
	Version   int                       `json:"version"`
	LogID     string                    `json:"lineage"` // of the change log that the snapshots refer to
	Season    int64                     `json:"season,omitempty"`
	Serial    int32                     `json:"serial"` // the latest given out
	Snapshots []snapshot                `json:"marks"`  // oldest first
	Boards    map[string]*boardProgress `json:"courses"`
}

// snapshot says what had been written by the time its serial was: all changes up to Seen, except the Backlog.
type snapshot struct {
	Serial  int32     `json:"serial"`
	At      time.Time `json:"at"`
	Seen    int64     `json:"seen"`
	Backlog []span    `json:"backlog,omitempty"`
}

type boardProgress struct {
	Event string `json:"event,omitempty"` // its id; empty for a course
	// Summary is the objective of a board that is neither, and Top the id of the course whose top ten that is.
	Summary string `json:"summary,omitempty"`
	Top     string `json:"top,omitempty"`
	title   string
	Short   string        `json:"short"`
	Medals  course.Medals `json:"medals,omitzero"`
	Since   int32         `json:"since"` // the first snapshot that covers this board
	// Ranks has every holder who has a rank, or a summary's score, on the server, or would after a rollback.
	// The change log cannot tell: ranks change with other people's runs, and with who is online.
	Ranks map[string]writtenRank `json:"ranks"`
}

type writtenRank struct {
	Value int   `json:"value"`
	After int32 `json:"after"` // the snapshot that it followed
}

func (m *Mirror) loadProgress(ctx context.Context) *progress {
	saved, _ := m.options.Journal.MirrorState(ctx) // saveProgress logs a file that fails
	var p progress
	if json.Unmarshal(saved, &p) != nil || p.Version != progressVersion {
		return &progress{}
	}
	return &p
}

func (m *Mirror) saveProgress(ctx context.Context) {
	text, err := json.Marshal(m.progress)
	if err == nil {
		err = m.options.Journal.SaveMirrorState(ctx, text)
	}
	if err != nil && !m.diskFailed && !errors.Is(err, context.Canceled) {
		m.log.Warn("cannot keep track of the scoreboard; scores go on", "error", err)
	}
	m.diskFailed = err != nil
}

// newProgress starts its serials anywhere, so that those of an earlier one are not taken for its own.
func newProgress(head records.Head) *progress {
	return &progress{Version: progressVersion, LogID: head.LogID, Season: head.Season, Serial: 1 + rand.Int32N(1<<30), Boards: map[string]*boardProgress{}}
}

func (p *progress) knows(serial int32) bool {
	return len(p.Snapshots) > 0 && serial >= p.Snapshots[0].Serial && serial <= p.Serial
}

// rewind forgets all that came after a serial that it knows, and returns the snapshot to go on from.
func (p *progress) rewind(serial int32) snapshot {
	p.Snapshots = slices.DeleteFunc(p.Snapshots, func(s snapshot) bool { return s.Serial > serial })
	for _, board := range p.Boards {
		for holder, rank := range board.Ranks {
			if rank.After >= serial {
				board.Ranks[holder] = writtenRank{unknownRank, p.Serial}
			}
		}
	}
	return p.Snapshots[len(p.Snapshots)-1]
}

// add gives s the next serial, and drops what no rollback can need any more.
func (p *progress) add(s snapshot) {
	p.Serial++
	s.Serial = p.Serial
	p.Snapshots = append(p.Snapshots, s)
	for len(p.Snapshots) > 2 && s.At.Sub(p.Snapshots[1].At) > snapshotLife {
		p.Snapshots = p.Snapshots[1:]
	}
	if len(p.Snapshots) > maxSnapshots {
		closest := 1
		gap := func(i int) time.Duration { return p.Snapshots[i+1].At.Sub(p.Snapshots[i-1].At) }
		for i := 2; i < maxSnapshots-10; i++ {
			if gap(i) < gap(closest) {
				closest = i
			}
		}
		p.Snapshots = slices.Delete(p.Snapshots, closest, closest+1)
	}
	for _, board := range p.Boards {
		maps.DeleteFunc(board.Ranks, func(_ string, rank writtenRank) bool {
			return rank.Value == noRank && rank.After < p.Snapshots[0].Serial
		})
	}
}
