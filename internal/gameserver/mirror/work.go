package mirror

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/records"
	"tasidecar/scoreboard"
)

const (
	// More than maxBurst changes at once, or maxFresh unwritten ones, are a backlog: they stay in the
	// log instead of in memory.
	maxBurst = 64
	maxFresh = 1024
	maxSpans = 16

	// The top 10 have a rank, but no more than maxLeaders of them if very many share it.
	topRanks   = 10
	maxLeaders = 100
)

// key names the scores of a holder on a board.
type key struct{ board, holder string }

func keyOf(c records.Change) key { return key{c.Course, c.Holder} }

// span is an unwritten stretch of the change log: After < number <= Through.
type span struct {
	After   int64 `json:"after"`
	Through int64 `json:"through"`
	Since   int32 `json:"since,omitempty"` // only for boards that were added at this snapshot or later
}

func (s span) covers(number int64, board *boardProgress) bool {
	return s.After < number && number <= s.Through && board.Since >= s.Since
}

// work is what is still to be written. A snapshot holds enough to rebuild it.
type work struct {
	head, seen         int64              // the end of the log, and how far it has been sorted into the two below
	fresh              map[key]int64      // recent changes, with the number of the first unwritten one
	corrected          map[key]int64      // those that are not from a finish
	scored             map[uuid.UUID]bool // due rewards whose scores are on the server
	backlog            []span
	written            map[key]int64 // the change up to which a key was written ahead of its turn
	writtenSinceSerial bool          // something was written since the last serial

	online   map[string]bool
	toLookUp map[string]bool // online holders who may have scores in the backlog
	catchUp  map[key]int64   // those scores

	leaders     map[string]map[string]int // by board
	staleRanks  map[string]bool           // boards whose ranks must be compared with those written
	wrongRanks  map[key]int64             // numbered in the order that they were found
	ranksFound  int64
	nextRanking time.Time

	toCreate    map[string]bool // boards whose objectives may not exist
	toSpotCheck []string        // boards still to be looked at in this pass
}

func newWork(from snapshot) work {
	return work{
		seen:       from.Seen,
		backlog:    slices.Clone(from.Backlog),
		fresh:      map[key]int64{},
		written:    map[key]int64{},
		toLookUp:   map[string]bool{},
		catchUp:    map[key]int64{},
		leaders:    map[string]map[string]int{},
		staleRanks: map[string]bool{},
		wrongRanks: map[key]int64{},
		corrected:  map[key]int64{},
		scored:     map[uuid.UUID]bool{},
		toCreate:   map[string]bool{},
	}
}

func (w *work) snapshot() snapshot {
	return snapshot{At: time.Now(), Seen: w.beforeFresh(), Backlog: slices.Clone(w.backlog)}
}

func (w *work) beforeFresh() int64 {
	before := w.seen
	for _, number := range w.fresh {
		before = min(before, number-1)
	}
	return before
}

func (w *work) size() int {
	size := len(w.fresh) + len(w.wrongRanks) + len(w.staleRanks) + len(w.toCreate) + int(max(0, w.head-w.seen))
	for _, s := range w.backlog {
		size += int(s.Through - s.After)
	}
	return size
}

func (w *work) addSpan(s span) {
	if s.After == s.Through {
		return
	}
	if len(w.backlog) >= maxSpans {
		for _, other := range w.backlog {
			s = span{min(s.After, other.After), max(s.Through, other.Through), min(s.Since, other.Since)}
		}
		w.backlog = nil
	}
	w.backlog = append(w.backlog, s)
	maps.Copy(w.toLookUp, w.online)
}

// addBoardsSince plans to write in full the boards that were added at a snapshot or later.
func (w *work) addBoardsSince(serial int32, p *progress) {
	added := false
	for id, board := range p.Boards {
		if board.Since >= serial {
			if board.Summary != "" {
				board.Since = notCreated
			}
			added, w.toCreate[id] = added || board.isCourse(), true
			maps.DeleteFunc(w.written, func(k key, _ int64) bool { return k.board == id })
		}
	}
	if added {
		w.addSpan(span{Through: w.seen, Since: serial})
	}
}

// isUnwritten reports whether a change has yet to be written.
func (m *Mirror) isUnwritten(k key, number int64) bool {
	w, board := &m.work, m.progress.Boards[k.board]
	if board == nil || number <= w.written[k] {
		return false
	}
	return number > w.seen || w.fresh[k] != 0 || slices.ContainsFunc(w.backlog, func(s span) bool { return s.covers(number, board) })
}

// follow turns new changes, and players who came or went, into work.
func (m *Mirror) follow(ctx context.Context) error {
	w, online := &m.work, map[string]bool{}
	for _, name := range m.options.Online() {
		online[name] = true
	}
	for holder := range online {
		if !w.online[holder] {
			w.toLookUp[holder] = true
		}
	}
	for holder := range w.online {
		if !online[holder] {
			w.toLookUp[holder] = true
		}
	}
	w.online = online
	for id, board := range m.progress.Boards {
		if !board.isCourse() && board.Top == "" && (w.head != w.seen || len(w.toLookUp) > 0) {
			w.staleRanks[id] = true
		}
	}
	if err := m.readLog(ctx); err != nil {
		return err
	}
	for holder := range w.toLookUp {
		changes, err := m.store.ChangesOf(ctx, holder)
		if err != nil {
			return err
		}
		for _, c := range changes {
			if m.progress.Boards[c.Course] != nil {
				w.staleRanks[c.Course] = true
				w.catchUp[keyOf(c)] = c.Number
			}
		}
		delete(w.toLookUp, holder)
	}
	maps.DeleteFunc(w.catchUp, func(k key, number int64) bool { return !online[k.holder] || !m.isUnwritten(k, number) })
	if len(w.backlog) == 0 {
		maps.DeleteFunc(w.written, func(_ key, number int64) bool { return number <= w.seen })
	}
	return m.compareRanks(ctx)
}

func (m *Mirror) readLog(ctx context.Context) error {
	w := &m.work
	if w.head == w.seen {
		return nil
	}
	changes, err := m.store.Changes(ctx, w.seen, w.head, maxBurst+1)
	if err != nil {
		return err
	}
	if len(w.fresh) > maxFresh {
		w.addSpan(span{After: w.beforeFresh(), Through: w.seen})
		clear(w.fresh)
		clear(w.corrected)
	}
	if len(changes) > maxBurst {
		w.addSpan(span{After: w.seen, Through: w.head})
		for id := range m.progress.Boards {
			w.staleRanks[id] = true
		}
		changes = nil
	}
	for _, c := range changes {
		k := keyOf(c)
		if m.progress.Boards[c.Course] != nil {
			w.staleRanks[c.Course], w.staleRanks[topOf(c.Course)] = true, true
		}
		if !c.Finish {
			m.correctSummaries(c)
		}
		if m.isUnwritten(k, c.Number) {
			w.fresh[k] = cmp.Or(w.fresh[k], c.Number)
			if !c.Finish {
				w.corrected[k] = c.Number
			}
		}
	}
	w.seen = w.head
	return nil
}

// compareRanks finds the ranks that are wrong on the server. With hundreds online that is real
// work, so it rests four times as long as it took.
func (m *Mirror) compareRanks(ctx context.Context) error {
	w, began := &m.work, time.Now()
	if len(w.staleRanks) == 0 || began.Before(w.nextRanking) {
		return nil
	}
	online := slices.Collect(maps.Keys(w.online))
	for id := range w.staleRanks {
		leaders, wanted, err := m.ranks(ctx, id, maxLeaders, online)
		if err != nil {
			return err
		}
		delete(w.staleRanks, id)
		if w.leaders[id] = leaders; id == scoreboard.Clears {
			m.wrongClears(wanted)
			continue
		}
		maps.Copy(wanted, leaders)
		onServer := m.progress.Boards[id].Ranks
		holders := slices.AppendSeq(slices.Collect(maps.Keys(wanted)), maps.Keys(onServer))
		slices.SortFunc(holders, func(a, b string) int { return wanted[a] - wanted[b] })
		for _, holder := range holders {
			if wanted[holder] != onServer[holder].Value {
				w.addWrongRank(key{id, holder})
			}
		}
		if time.Since(began) > pollEvery/2 {
			break
		}
	}
	w.nextRanking = time.Now().Add(4 * time.Since(began))
	return nil
}

func (w *work) addWrongRank(k key) {
	if w.wrongRanks[k] == 0 {
		w.ranksFound++
		w.wrongRanks[k] = w.ranksFound
	}
}

// keepsRank reports whether a holder's rank is one that is kept current.
func (w *work) keepsRank(k key) bool {
	return k.board == scoreboard.Clears || w.online[k.holder] || w.leaders[k.board][k.holder] != 0
}
