package mirror

import (
	"context"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"time"
)

const (
	ledgerVersion = 1
	// A server that goes back further than markLife is written in full. It autosaves every 5 minutes.
	markLife = 15 * time.Minute
	// Past maxMarks the older ones are thinned out, which only makes a replay start earlier.
	maxMarks = 200

	noRank      = 0
	unknownRank = -1
)

// ledger is the local account of what has been written to the server. Losing it, or failing to save
// it, costs only time: the server then shows a serial that it lacks, and everything is written again.
type ledger struct {
	Version int                      `json:"version"`
	Lineage string                   `json:"lineage"` // of the change log that the marks refer to
	Serial  int32                    `json:"serial"`  // the latest given out
	Marks   []mark                   `json:"marks"`   // oldest first
	Courses map[string]*ledgerCourse `json:"courses"`
}

// mark says what had been written by the time its serial was: all changes up to Seen, except the Backlog.
type mark struct {
	Serial  int32     `json:"serial"`
	At      time.Time `json:"at"`
	Seen    int64     `json:"seen"`
	Backlog []span    `json:"backlog,omitempty"`
}

type ledgerCourse struct {
	Short string `json:"short"`
	Since int32  `json:"since"` // the first mark that speaks for this course
	// Ranks has every holder who has a rank on the server, or would after a rollback.
	// The change log cannot tell: ranks change with other people's runs, and with who is online.
	Ranks map[string]writtenRank `json:"ranks"`
}

type writtenRank struct {
	Value int   `json:"value"`
	After int32 `json:"after"` // the mark that it followed
}

func (m *Mirror) loadLedger(ctx context.Context) *ledger {
	saved, err := m.store.Ledger(ctx)
	m.noteDisk(err)
	var l ledger
	if json.Unmarshal(saved, &l) != nil || l.Version != ledgerVersion {
		return &ledger{}
	}
	return &l
}

func (m *Mirror) saveLedger(ctx context.Context) {
	text, err := json.Marshal(m.ledger)
	if err == nil {
		err = m.store.SaveLedger(ctx, text)
	}
	m.noteDisk(err)
	m.diskFailed = err != nil
}

// newLedger starts its serials anywhere, so that those of another ledger are not taken for its own.
func newLedger(lineage string) *ledger {
	return &ledger{Version: ledgerVersion, Lineage: lineage, Serial: 1 + rand.Int32N(1<<30), Courses: map[string]*ledgerCourse{}}
}

func (l *ledger) knows(serial int32) bool {
	return len(l.Marks) > 0 && serial >= l.Marks[0].Serial && serial <= l.Serial
}

// rewind forgets all that came after a serial that it knows, and returns the mark to go on from.
func (l *ledger) rewind(serial int32) mark {
	l.Marks = slices.DeleteFunc(l.Marks, func(k mark) bool { return k.Serial > serial })
	for _, course := range l.Courses {
		for holder, rank := range course.Ranks {
			if rank.After >= serial {
				course.Ranks[holder] = writtenRank{unknownRank, l.Serial}
			}
		}
	}
	return l.Marks[len(l.Marks)-1]
}

// add gives k the next serial, and drops what no rollback can need any more.
func (l *ledger) add(k mark) {
	l.Serial++
	k.Serial = l.Serial
	l.Marks = append(l.Marks, k)
	for len(l.Marks) > 2 && k.At.Sub(l.Marks[1].At) > markLife {
		l.Marks = l.Marks[1:]
	}
	if len(l.Marks) > maxMarks {
		closest := 1
		gap := func(i int) time.Duration { return l.Marks[i+1].At.Sub(l.Marks[i-1].At) }
		for i := 2; i < maxMarks-10; i++ {
			if gap(i) < gap(closest) {
				closest = i
			}
		}
		l.Marks = slices.Delete(l.Marks, closest, closest+1)
	}
	for _, course := range l.Courses {
		maps.DeleteFunc(course.Ranks, func(_ string, rank writtenRank) bool {
			return rank.Value == noRank && rank.After < l.Marks[0].Serial
		})
	}
}
