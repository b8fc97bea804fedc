package mirror

import (
	"context"
	"maps"
	"slices"
	"time"

	"tasidecar/internal/store"
	"tasidecar/scoreboard"
)

const (
	// A round ends after roundLength, or sooner for a fresh finish.
	roundLength = time.Second
	backlogPage = 256
	// A holder whose scores the server refuses maxRefusals times running is passed over, so that the others go on.
	maxRefusals = 3
	// Spot checks visit every course within five checks, but at most maxSpotChecks in one.
	maxSpotChecks = 5
)

// write does one round of the work, most urgent first, and reports whether it got anywhere.
func (m *Mirror) write(ctx context.Context, rewards []store.Reward, commands Commands) (busy bool, err error) {
	w := &m.work
	payouts, err := m.planPayouts(ctx, rewards, commands)
	if err != nil {
		return false, err
	}
	page, err := m.nextPage(ctx)
	if err != nil {
		return false, err
	}
	urgent, rest := m.plan(payouts, page)
	if len(urgent)+len(rest)+len(w.toCreate) > 0 {
		m.noteRanks(slices.Concat(urgent, rest))
		if intact, err := m.writeSerial(ctx); !intact {
			return true, err
		}
		busy, w.writtenSinceSerial = true, true
	}

	end := time.Now().Add(roundLength)
	inTime := func() bool { return time.Now().Before(end) }
	undisturbed := func() bool { return inTime() && len(m.nudged) == 0 }
	if err := m.writeKeys(ctx, urgent, inTime); err != nil {
		return false, err
	}
	paid, err := m.pay(ctx, payouts)
	if err != nil || m.server == nil {
		return true, err
	}
	if err := m.writeKeys(ctx, rest, undisturbed); err != nil {
		return false, err
	}
	m.passWritten(page)
	if err := m.createObjectives(ctx, undisturbed); err != nil {
		return false, err
	}
	if busy = busy || paid || len(w.backlog) > 0; busy || time.Now().Before(m.nextCheck) {
		return busy, nil
	}
	return m.check(ctx)
}

// plan orders the keys to write. The urgent ones are finishes made here; rewards come after them.
func (m *Mirror) plan(payouts []*payout, page []store.Change) (urgent, rest []key) {
	w := &m.work
	planned := map[key]bool{}
	add := func(list *[]key, k key) {
		if !planned[k] && len(planned) < 2*backlogPage {
			planned[k], *list = true, append(*list, k)
		}
	}
	fresh := newestFirst(w.fresh)
	for _, k := range fresh {
		if w.online[k.holder] {
			add(&urgent, k)
		}
	}
	for _, p := range payouts {
		if m.owes(p.key, p.change) {
			add(&urgent, p.key)
		}
	}
	for _, k := range slices.Concat(fresh, newestFirst(w.catchUp)) {
		add(&rest, k)
	}
	for _, online := range []bool{true, false} {
		for k := range w.wrongRanks {
			if w.online[k.holder] == online {
				add(&rest, k)
			}
		}
	}
	for _, c := range page {
		if m.owes(keyOf(c), c.Number) {
			add(&rest, keyOf(c))
		}
	}
	return urgent, rest
}

// noteRanks notes the ranks about to be written, so that they are known even after a crash.
func (m *Mirror) noteRanks(keys []key) {
	for _, k := range keys {
		ranks := m.progress.Courses[k.course].Ranks
		if m.work.deservesRank(k) || ranks[k.holder].Value != noRank {
			ranks[k.holder] = writtenRank{unknownRank, m.progress.Serial + 1}
			m.work.wrongRanks[k] = true
		}
	}
}

// nextPage reads from the newest span, so that a short burst need not wait for a long replay.
func (m *Mirror) nextPage(ctx context.Context) ([]store.Change, error) {
	w := &m.work
	if len(w.backlog) == 0 {
		return nil, nil
	}
	s := w.backlog[len(w.backlog)-1]
	return m.store.Changes(ctx, s.After, s.Through, backlogPage)
}

// passWritten moves the newest span on, as far as its page has been written.
func (m *Mirror) passWritten(page []store.Change) {
	w := &m.work
	if len(w.backlog) == 0 {
		return
	}
	last := len(w.backlog) - 1
	for _, c := range page {
		if m.owes(keyOf(c), c.Number) {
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

func (m *Mirror) writeKeys(ctx context.Context, keys []key, goOn func() bool) error {
	w := &m.work
	for _, k := range keys {
		if !goOn() {
			break
		}
		scores, err := m.store.Scores(ctx, k.course, k.holder)
		if err != nil {
			return err
		}
		if !w.deservesRank(k) {
			scores.Rank = noRank
		}
		owed := m.owes(k, scores.Change)
		if err := m.writeScores(ctx, k, scores, owed); err == nil {
			delete(m.refusals, k)
		} else if !m.giveUp(k, err) {
			return err
		}

		course := m.progress.Courses[k.course]
		if course.Ranks[k.holder].Value == unknownRank {
			course.Ranks[k.holder] = writtenRank{scores.Rank, m.progress.Serial}
		}
		if owed {
			w.written[k] = scores.Change
		}
		delete(w.fresh, k)
		delete(w.wrongRanks, k)
	}
	return nil
}

// writeScores writes the rank, and if all is set the other three; the count goes last, as scripts expect.
func (m *Mirror) writeScores(ctx context.Context, k key, scores store.Scores, all bool) error {
	if !scoreboard.ValidHolder(k.holder) {
		return nil
	}
	names := scoreboard.For(m.progress.Courses[k.course].Short)
	for _, score := range []struct {
		objective string
		value     int64
	}{
		{names.Last, scores.Last.Milliseconds()},
		{names.Best, scores.Best.Milliseconds()},
		{names.Rank, int64(scores.Rank)},
		{names.Runs, int64(scores.Finishes)},
	} {
		var err error
		switch {
		case !all && score.objective != names.Rank:
		case score.value == 0:
			err = m.board.Reset(ctx, k.holder, score.objective)
		default:
			err = m.board.Set(ctx, k.holder, score.objective, int32(score.value))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *Mirror) giveUp(k key, err error) bool {
	if !m.console.Connected() {
		return false
	}
	if m.refusals[k]++; m.refusals[k] == maxRefusals {
		m.log.Error("the server refuses a player's scores; going on without them", "player", k.holder, "course", k.course, "error", err)
	}
	return m.refusals[k] >= maxRefusals
}

func objectivesOf(course *courseProgress) []string {
	names := scoreboard.For(course.Short)
	return []string{names.Last, names.Best, names.Rank, names.Runs}
}

// createObjectives lets owners display and test a course's objectives before anybody has finished it.
func (m *Mirror) createObjectives(ctx context.Context, goOn func() bool) error {
	for id := range m.work.toCreate {
		if !goOn() {
			break
		}
		for _, objective := range objectivesOf(m.progress.Courses[id]) {
			if _, err := m.console.CreateObjective(ctx, objective); err != nil {
				return err
			}
		}
		delete(m.work.toCreate, id)
	}
	return nil
}

// check makes sure that the server still has what was written, and reports whether there is new work.
func (m *Mirror) check(ctx context.Context) (busy bool, err error) {
	w, confirm := &m.work, m.checkSerial
	if w.writtenSinceSerial {
		confirm = m.writeSerial
	}
	if intact, err := confirm(ctx); !intact {
		return true, err
	}
	for range min(maxSpotChecks, (len(m.progress.Courses)+4)/5) {
		if len(m.nudged) > 0 {
			break
		}
		if len(w.toSpotCheck) == 0 {
			w.toSpotCheck = slices.Sorted(maps.Keys(m.progress.Courses))
		}
		id := w.toSpotCheck[0]
		w.toSpotCheck = w.toSpotCheck[1:]
		lost, err := m.hasLostObjective(ctx, id)
		if err != nil {
			return false, err
		}
		if lost {
			m.log.Warn("the server has lost scores of a course; writing them again", "course", id)
			delete(m.progress.Courses, id) // it comes back as a new one
			busy = true
		}
	}
	return busy, nil
}

// hasLostObjective looks for the scores of one leader: the serials cannot tell that somebody removed a single objective.
func (m *Mirror) hasLostObjective(ctx context.Context, id string) (bool, error) {
	course := m.progress.Courses[id]
	if course == nil {
		return false, nil
	}
	for holder := range m.work.leaders[id] {
		if course.Ranks[holder].Value <= noRank || !scoreboard.ValidHolder(holder) || m.refusals[key{id, holder}] > 0 {
			continue
		}
		for _, objective := range objectivesOf(course) {
			_, set, err := m.board.Get(ctx, holder, objective)
			if err != nil {
				return false, err
			}
			if set {
				continue
			}
			// A script may clear a score once it has acted on it, and must not be fed it again and again.
			if created, err := m.console.CreateObjective(ctx, objective); created || err != nil {
				return created, err
			}
		}
		break
	}
	return false, nil
}
