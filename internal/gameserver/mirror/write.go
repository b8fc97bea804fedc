package mirror

import (
	"context"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/records"
	"tasidecar/scoreboard"
)

const (
	// A round ends after roundLength, or sooner for a fresh finish.
	roundLength = time.Second
	backlogPage = 256
	// A holder whose scores the server refuses maxRefusals times running is passed over, so that the others go on.
	maxRefusals = 3
)

// round is the state of one round of writes.
type round struct {
	plan    plan
	payouts []*payout
	written map[key]bool
	paid    bool
}

// write does one round of the work, and reports whether it got anywhere.
func (m *Mirror) write(ctx context.Context, payouts []*payout) (busy bool, err error) {
	page, err := m.nextPage(ctx)
	if err != nil {
		return false, err
	}
	plan, keys := m.plan(payouts, page)
	began := time.Now()
	if len(keys) > 0 {
		m.noteRanks(keys)
		if intact, err := m.writeSerial(ctx); !intact {
			return true, err
		}
		m.work.writtenSinceSerial = true
	}
	overhead := time.Since(began)
	if err := m.finishPayout(ctx); err != nil {
		return false, err
	}

	r := &round{plan: plan, payouts: payouts, written: map[key]bool{}}
	for end := time.Now().Add(roundLength); time.Now().Before(end); {
		j, kind, ok := r.plan.next(&m.used)
		if !ok {
			break
		}
		commands, err := m.do(ctx, r, j)
		if err != nil || m.server == nil {
			return true, err
		}
		m.used[kind] += float64(commands) / shares[kind]
		// If every finish began a new round, slow RCON would carry little but serials.
		if len(m.nudged) > 0 && time.Now().After(m.nextEarlyEnd) {
			m.nextEarlyEnd = time.Now().Add(10 * overhead)
			break
		}
	}
	m.passWritten(page)
	if busy = len(keys) > 0 || r.paid || len(m.work.backlog) > 0; busy || time.Now().Before(m.nextCheck) {
		return busy, nil
	}
	return m.check(ctx)
}

// do does a job, and returns how many commands it took.
func (m *Mirror) do(ctx context.Context, r *round, j job) (commands int, err error) {
	switch {
	case j.payout != nil:
		return m.pay(ctx, r, j.payout)
	case j.holder == "":
		return m.createObjectives(ctx, j.course)
	}
	return m.writeKey(ctx, r, j.key)
}

// noteRanks notes the ranks about to be written, so that they are known even after a crash.
func (m *Mirror) noteRanks(keys []key) {
	for _, k := range keys {
		ranks := m.progress.Courses[k.course].Ranks
		if m.work.keepsRank(k) || ranks[k.holder].Value != noRank {
			ranks[k.holder] = writtenRank{unknownRank, m.progress.Serial + 1}
			m.work.addWrongRank(k)
		}
	}
}

// writeKey writes a holder's present scores, so that those in between are never sent.
func (m *Mirror) writeKey(ctx context.Context, r *round, k key) (commands int, err error) {
	if r.written[k] {
		return 0, nil
	}
	w, course := &m.work, m.progress.Courses[k.course]
	scores, err := m.store.Scores(ctx, k.course, k.holder)
	if err != nil {
		return 0, err
	}
	if !w.keepsRank(k) {
		scores.Rank = noRank
	}
	values := []score{{scoreboard.For(course.Short).Rank, int64(scores.Rank)}}
	owed := m.owes(k, scores.Change)
	if owed {
		values = course.scores(scores)
	}
	if err := m.writeScores(ctx, k.holder, values); err == nil {
		delete(m.refusals, k)
	} else if !m.giveUp(k, err) {
		return 0, err
	}

	if course.Ranks[k.holder].Value == unknownRank {
		course.Ranks[k.holder] = writtenRank{scores.Rank, m.progress.Serial}
	}
	if owed {
		w.written[k] = scores.Change
	}
	delete(w.fresh, k)
	delete(w.corrected, k)
	delete(w.wrongRanks, k)
	r.written[k] = true
	for _, p := range r.payouts {
		if p.key == k {
			w.scored[p.reward.Key] = true
		}
	}
	return len(values), nil
}

// score is a value for an objective; 0 is none.
type score struct {
	objective string
	value     int64
}

// scores has one for each of the course's objectives. The count goes last, as scripts expect.
func (c *courseProgress) scores(s records.Scores) []score {
	names := scoreboard.For(c.Short)
	all := []score{{names.Last, s.Last.Milliseconds()}, {names.Best, s.Best.Milliseconds()}, {names.Rank, int64(s.Rank)}}
	if c.Medals != (course.Medals{}) {
		medal, _ := c.Medals.For(s.Best)
		if s.Finishes == 0 {
			medal = course.NoMedal
		}
		all = append(all, score{scoreboard.Medal(c.Short), int64(medal)})
	}
	return append(all, score{names.Runs, int64(s.Finishes)})
}

func (c *courseProgress) objectives() (names []string) {
	for _, s := range c.scores(records.Scores{}) {
		names = append(names, s.objective)
	}
	return names
}

func (m *Mirror) writeScores(ctx context.Context, holder string, scores []score) (err error) {
	if !scoreboard.ValidHolder(holder) {
		return nil
	}
	for _, s := range scores {
		if s.value == 0 {
			err = m.board.Reset(ctx, holder, s.objective)
		} else {
			err = m.board.Set(ctx, holder, s.objective, int32(s.value))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *Mirror) giveUp(k key, err error) bool {
	if console.Unanswered(err) {
		return false
	}
	if m.refusals[k]++; m.refusals[k] == maxRefusals {
		m.log.Error("the server refuses a player's scores; going on without them", "player", k.holder, "course", k.course, "error", err)
	}
	return m.refusals[k] >= maxRefusals
}

// createObjectives lets owners display and test a course's objectives before anybody has finished it.
func (m *Mirror) createObjectives(ctx context.Context, id string) (commands int, err error) {
	c := m.progress.Courses[id]
	for _, objective := range c.objectives() {
		if _, err := m.console.CreateObjective(ctx, objective); err != nil {
			return 0, err
		}
	}
	if c.Medals == (course.Medals{}) { // it may have had some
		if err := m.board.RemoveObjective(ctx, scoreboard.Medal(c.Short)); err != nil {
			return 0, err
		}
	}
	delete(m.work.toCreate, id)
	return len(c.objectives()), nil
}

// clearScores takes an ended season off the scoreboard at once. Holder by holder it could take hours.
func (m *Mirror) clearScores(ctx context.Context) error {
	for id, course := range m.progress.Courses {
		for _, objective := range course.objectives() {
			if err := m.console.ClearObjective(ctx, objective); err != nil {
				return err
			}
		}
		delete(m.progress.Courses, id) // so that another try goes on from here
	}
	return nil
}
