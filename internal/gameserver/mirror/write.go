package mirror

import (
	"context"
	"time"

	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/gameserver/rewards"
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
	due     []*rewards.Payment
	written map[key]bool
	checked bool // the server has shown that it still has its scores
	paid    bool
}

// write does one round of the work, and reports whether it got anywhere.
func (m *Mirror) write(ctx context.Context, due []*rewards.Payment) (busy bool, err error) {
	page, err := m.nextPage(ctx)
	if err != nil {
		return false, err
	}
	plan, keys := m.plan(due, page)
	began := time.Now()
	if len(keys) > 0 {
		m.noteRanks(keys)
		if intact, err := m.writeSerial(ctx); !intact {
			return true, err
		}
		m.work.writtenSinceSerial = true
	}
	overhead := time.Since(began)

	r := &round{plan: plan, due: due, written: map[key]bool{}}
	for end := time.Now().Add(roundLength); time.Now().Before(end); {
		j, kind, ok := r.plan.next(&m.used)
		if !ok || kind == summaries && len(m.nudged) > 0 {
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
	case j.payment != nil:
		return m.pay(ctx, r, j.payment)
	case j.holder == "" && m.progress.Boards[j.board].Summary != "":
		return m.createSummary(ctx, j.board)
	case j.holder == "":
		return m.createObjectives(ctx, j.board)
	}
	return m.writeKey(ctx, r, j.key)
}

// noteRanks notes the ranks about to be written, so that they are known even after a crash.
func (m *Mirror) noteRanks(keys []key) {
	for _, k := range keys {
		ranks := m.progress.Boards[k.board].Ranks
		if k.holder != "" && m.work.keepsRank(k) || ranks[k.holder].Value != noRank {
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
	w, board := &m.work, m.progress.Boards[k.board]
	scores, err := m.presentScores(ctx, k)
	if err != nil {
		return 0, err
	}
	if !w.keepsRank(k) {
		scores.Rank = noRank
	}
	values := []score{board.rankScore(scores.Rank)}
	unwritten := m.isUnwritten(k, scores.Change)
	if unwritten {
		values = board.scores(scores)
	}
	if err := m.writeScores(ctx, k.holder, values); err == nil {
		delete(m.refusals, k)
	} else if !m.giveUp(k, err) {
		return 0, err
	}

	if board.Ranks[k.holder].Value == unknownRank {
		board.Ranks[k.holder] = writtenRank{scores.Rank, m.progress.Serial}
	}
	if unwritten {
		w.written[k] = scores.Change
	}
	delete(w.fresh, k)
	delete(w.corrected, k)
	delete(w.wrongRanks, k)
	r.written[k] = true
	for _, p := range r.due {
		if scoresOf(p) == k {
			w.scored[p.Finish.Key] = true
		}
	}
	return len(values), nil
}

func (m *Mirror) writeScores(ctx context.Context, holder string, scores []score) (err error) {
	if !scoreboard.ValidHolder(holder) {
		return nil
	}
	for _, s := range scores {
		if s.value == 0 {
			err = m.scores.Reset(ctx, holder, s.objective)
		} else {
			err = m.scores.Set(ctx, holder, s.objective, int32(s.value))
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
		m.log.Error("the server refuses a player's scores; going on without them", "player", k.holder, "board", k.board, "error", err)
	}
	return m.refusals[k] >= maxRefusals
}

// createObjectives lets owners display and test a course's objectives before anybody has finished it.
func (m *Mirror) createObjectives(ctx context.Context, id string) (commands int, err error) {
	board := m.progress.Boards[id]
	for _, objective := range board.objectives() {
		if _, err := m.console.CreateObjective(ctx, objective); err != nil {
			return 0, err
		}
	}
	if !board.Medals.Any() { // it may have had some
		if err := m.scores.RemoveObjective(ctx, scoreboard.Medal(board.Short)); err != nil {
			return 0, err
		}
	}
	delete(m.work.toCreate, id)
	return len(board.objectives()), nil
}

// clearScores takes an ended season off the scoreboard at once. Holder by holder it could take hours.
func (m *Mirror) clearScores(ctx context.Context) error {
	for id, board := range m.progress.Boards {
		for _, objective := range board.objectives() {
			if objective == scoreboard.Clears {
				continue
			}
			if err := m.console.ClearObjective(ctx, objective); err != nil {
				return err
			}
		}
		delete(m.progress.Boards, id) // so that another try goes on from here
	}
	return nil
}
