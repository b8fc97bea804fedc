package mirror

import (
	"context"
	"time"

	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/records"
)

// A server that crashes goes back to its last autosave and says nothing. So before each round of
// writes a rising serial goes on the scoreboard, and a snapshot notes what it stands for.
//
// One holder would not do: writing it would hide a rollback that came just before. Two take
// turns, and after writing one we read the other. If that is not as we left it, the server has gone
// back, and the lower of the two says how far. This misses only an autosave and a rollback that both
// fall between two serials, and a server cannot crash and restart in that time without a command failing.

var serialHolders = [2]string{"#a", "#b"}

// serverSerials is what the server's two holders show; 0 is unset.
type serverSerials struct {
	serials [2]int32
	trusted int // the one that is not to be written next
}

func (m *Mirror) readSerial(ctx context.Context, which int) (int32, error) {
	serial, _, err := m.scores.Get(ctx, serialHolders[which], console.MarkerObjective)
	return serial, err
}

// resume reads the server's serials, and plans to write whatever came after them.
func (m *Mirror) resume(ctx context.Context, head records.Head) (err error) {
	var server serverSerials
	for which := range server.serials {
		if server.serials[which], err = m.readSerial(ctx, which); err != nil {
			return err
		}
	}
	lower, higher := 0, 1
	if server.serials[0] > server.serials[1] {
		lower, higher = 1, 0
	}
	// Consecutive serials are just what writeSerial checks for, so then the higher one is good.
	if server.trusted = lower; server.serials[higher] == server.serials[lower]+1 {
		server.trusted = higher
	}
	m.server = &server

	saved := m.progress
	if saved.LogID == head.LogID && saved.knows(server.serials[0]) && saved.knows(server.serials[1]) {
		if from := saved.rewind(server.serials[server.trusted]); from.Seen <= head.Number {
			m.work = newWork(from)
			m.work.head = head.Number
			m.work.addBoardsSince(from.Serial+1, saved)
			return nil
		}
	}
	if saved.Season != 0 && saved.Season != head.Season {
		if err := m.clearScores(ctx); err != nil {
			return err
		}
	} else if head.Number > 0 {
		m.log.Info("the server's scoreboard is new or far behind; writing all scores")
	}
	m.progress = newProgress(head)
	m.work = newWork(snapshot{})
	m.work.head = head.Number
	return nil
}

// writeSerial writes the next serial, and reports whether the server still had all that came before it.
func (m *Mirror) writeSerial(ctx context.Context) (intact bool, err error) {
	m.progress.add(m.work.snapshot())
	m.saveProgress(ctx)
	next := 1 - m.server.trusted
	if err := m.scores.Set(ctx, serialHolders[next], console.MarkerObjective, m.progress.Serial); err != nil {
		return false, err
	}
	if intact, err = m.checkSerial(ctx); intact {
		m.server.serials[next], m.server.trusted = m.progress.Serial, next
		m.work.writtenSinceSerial = false
	}
	return intact, err
}

func (m *Mirror) checkSerial(ctx context.Context) (intact bool, err error) {
	m.nextCheck = time.Now().Add(checkEvery)
	serial, err := m.readSerial(ctx, m.server.trusted)
	if err != nil {
		return false, err
	}
	if serial != m.server.serials[m.server.trusted] {
		m.log.Warn("the server has lost scores; writing them again")
		m.server = nil
		return false, nil
	}
	return true, nil
}
