package mirror

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"tasidecar/internal/gameserver/rewards"
	"tasidecar/internal/records"
	"tasidecar/scoreboard"
)

// kind is a kind of work. Where two are equally due, the earlier goes first.
type kind int

const (
	corrections kind = iota // changes that are not finishes: moderation, and new names
	finishes                // of players who are online here
	payments
	rewrites  // the backlog, and objectives to create
	elsewhere // finishes on other sidecars
	ranks     // that have moved because of other players
	summaries // these wait for the first three
	kinds
)

// shares divide the commands among the kinds that have work waiting.
var shares = [kinds]float64{corrections: 8, finishes: 2, payments: 2, rewrites: 1, elsewhere: 1, ranks: 1, summaries: 1}

// job is a holder's scores to write, a payment, or with no holder a course's objectives to create.
type job struct {
	key
	payment *rewards.Payment
}

// plan has the jobs of a round, in order for each kind.
type plan [kinds][]job

// usage is the commands that each kind has sent, divided by its share.
type usage [kinds]float64

// next takes a job from the kind that has used least of its share.
func (p *plan) next(used *usage) (j job, from kind, ok bool) {
	for k := range kinds {
		waits := k == summaries && len(p[corrections])+len(p[finishes])+len(p[payments]) > 0
		if len(p[k]) > 0 && !waits && (!ok || used[k] < used[from]) {
			from, ok = k, true
		}
	}
	if !ok {
		return job{}, 0, false
	}
	// A kind with nothing to do saves no turns for later.
	for k := range kinds {
		used[k] = max(used[k], used[from])
	}
	j, p[from] = p[from][0], p[from][1:]
	return j, from, true
}

// plan sorts the work by kind. It also returns the keys whose scores may be written.
func (m *Mirror) plan(due []*rewards.Payment, page []records.Change) (p plan, keys []key) {
	w := &m.work
	planned := map[key]bool{}
	add := func(to kind, k key) {
		if !planned[k] && len(p[to]) < backlogPage {
			planned[k], p[to] = true, append(p[to], job{key: k})
		}
	}
	for _, k := range slices.Backward(oldestFirst(w.corrected)) {
		add(corrections, k)
	}
	for _, k := range oldestFirst(w.fresh) {
		if w.online[k.holder] {
			add(finishes, k)
		} else {
			add(elsewhere, k)
		}
	}
	for _, k := range slices.Backward(oldestFirst(w.catchUp)) {
		add(rewrites, k)
	}
	// Scripts wait for these two, and nothing does for a sidebar.
	for _, id := range []string{scoreboard.Clears, scoreboard.Points} {
		if w.toCreate[id] {
			add(summaries, key{board: id})
		}
	}
	var lines []key
	for _, k := range oldestFirst(w.wrongRanks) {
		switch board := m.progress.Boards[k.board]; {
		case board.Summary == "":
			add(ranks, k)
		case w.toCreate[k.board]:
		case board.Top == "":
			add(summaries, k)
		default:
			lines = append(lines, k)
		}
	}
	for _, k := range lines {
		add(summaries, k)
	}
	for _, c := range page {
		if m.isUnwritten(keyOf(c), c.Number) {
			add(rewrites, keyOf(c))
		}
	}
	for id := range w.toCreate {
		if m.progress.Boards[id].Summary == "" {
			add(rewrites, key{board: id})
		} else {
			add(summaries, key{board: id})
		}
	}
	for _, payment := range due {
		p[payments] = append(p[payments], job{payment: payment})
		if w.awaitsScores(payment) {
			planned[scoresOf(payment)] = true
		}
	}
	return p, slices.Collect(maps.Keys(planned))
}

func oldestFirst(numbers map[key]int64) []key {
	return slices.SortedFunc(maps.Keys(numbers), func(a, b key) int { return cmp.Compare(numbers[a], numbers[b]) })
}

// nextPage reads from the newest span, so that a short burst need not wait for a long replay.
func (m *Mirror) nextPage(ctx context.Context) ([]records.Change, error) {
	w := &m.work
	if len(w.backlog) == 0 {
		return nil, nil
	}
	s := w.backlog[len(w.backlog)-1]
	return m.store.Changes(ctx, s.After, s.Through, backlogPage)
}

// passWritten moves the newest span on, as far as its page has been written.
func (m *Mirror) passWritten(page []records.Change) {
	w := &m.work
	if len(w.backlog) == 0 {
		return
	}
	last := len(w.backlog) - 1
	for _, c := range page {
		if m.isUnwritten(keyOf(c), c.Number) {
			return
		}
		w.backlog[last].After = c.Number
		if last == 0 && w.written[keyOf(c)] == c.Number {
			delete(w.written, keyOf(c))
		}
	}
	if len(page) < backlogPage {
		w.backlog, w.writtenSinceSerial = w.backlog[:last], true
	}
}
