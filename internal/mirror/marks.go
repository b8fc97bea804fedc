package mirror

import (
	"context"
	"time"

	"tasidecar/internal/store"
)

// A server that crashes goes back to its last autosave and says nothing. So before each round of
// writes a rising serial goes on the scoreboard, and the ledger notes what it stands for.
//
// One holder would not do: a rollback just before it is written would be painted over. Two take
// turns, and after writing one we read the other. If that is not as we left it, the server has gone
// back, and the lower of the two says how far. This misses only an autosave and a rollback that both
// fall between two marks, and a server cannot crash and restart in that time without a command failing.

// MarkerObjective holds the marks.
const MarkerObjective = "ta.sync"

var markHolders = [2]string{"#a", "#b"}

// place is what the server's two holders show; 0 is unset.
type place struct {
	serials [2]int32
	trusted int // the one that is not to be written next
}

func (m *Mirror) readMark(ctx context.Context, which int) (int32, error) {
	serial, _, err := m.board.Get(ctx, markHolders[which], MarkerObjective)
	return serial, err
}

// findPlace reads the server's marks, and plans to write whatever came after them.
func (m *Mirror) findPlace(ctx context.Context, head store.Head) (err error) {
	var p place
	for which := range p.serials {
		if p.serials[which], err = m.readMark(ctx, which); err != nil {
			return err
		}
	}
	lower, higher := 0, 1
	if p.serials[0] > p.serials[1] {
		lower, higher = 1, 0
	}
	// Consecutive serials are just what putMark checks for, so then the higher one is good.
	if p.trusted = lower; p.serials[higher] == p.serials[lower]+1 {
		p.trusted = higher
	}
	m.place = &p

	l := m.ledger
	if l.Lineage == head.Lineage && l.knows(p.serials[0]) && l.knows(p.serials[1]) {
		if k := l.rewind(p.serials[p.trusted]); k.Seen <= head.Number {
			m.work = newWork(k)
			m.work.head = head.Number
			m.work.addCoursesSince(k.Serial+1, l)
			return nil
		}
	}
	if head.Number > 0 {
		m.log.Info("the server's scoreboard is new or far behind; writing all scores")
	}
	m.ledger = newLedger(head.Lineage)
	m.work = newWork(mark{})
	m.work.head = head.Number
	return nil
}

// putMark writes the next serial, and reports whether the server still had all that came before it.
func (m *Mirror) putMark(ctx context.Context) (intact bool, err error) {
	m.ledger.add(m.work.mark())
	m.saveLedger(ctx)
	next := 1 - m.place.trusted
	if err := m.board.Set(ctx, markHolders[next], MarkerObjective, m.ledger.Serial); err != nil {
		return false, err
	}
	if intact, err = m.checkMark(ctx); intact {
		m.place.serials[next], m.place.trusted = m.ledger.Serial, next
		m.work.unmarked = false
	}
	return intact, err
}

func (m *Mirror) checkMark(ctx context.Context) (intact bool, err error) {
	m.nextCheck = time.Now().Add(checkEvery)
	serial, err := m.readMark(ctx, m.place.trusted)
	if err != nil {
		return false, err
	}
	if serial != m.place.serials[m.place.trusted] {
		m.log.Warn("the server has lost scores; writing them again")
		m.place = nil
		return false, nil
	}
	return true, nil
}
