package mirror

import (
	"context"
	"maps"
	"slices"

	"tasidecar/scoreboard"
)

// Spot checks visit every board within five checks, but at most maxSpotChecks in one.
const maxSpotChecks = 5

// check makes sure that the server still has what was written, and reports whether there is new work.
func (m *Mirror) check(ctx context.Context) (busy bool, err error) {
	w, confirm := &m.work, m.checkSerial
	if w.writtenSinceSerial {
		confirm = m.writeSerial
	}
	if intact, err := confirm(ctx); !intact {
		return true, err
	}
	for range min(maxSpotChecks, (len(m.progress.Boards)+4)/5) {
		if len(m.nudged) > 0 {
			break
		}
		if len(w.toSpotCheck) == 0 {
			w.toSpotCheck = slices.Sorted(maps.Keys(m.progress.Boards))
		}
		id := w.toSpotCheck[0]
		w.toSpotCheck = w.toSpotCheck[1:]
		lost, err := m.hasLostObjective(ctx, id)
		if err != nil {
			return false, err
		}
		if lost {
			m.log.Warn("the server has lost scores of a course or an event; writing them again", "board", id)
			delete(m.progress.Boards, id) // it comes back as a new one
			busy = true
		}
	}
	return busy, nil
}

// hasLostObjective looks for the scores of one leader: the serials cannot tell that somebody removed a single objective.
func (m *Mirror) hasLostObjective(ctx context.Context, id string) (bool, error) {
	board := m.progress.Boards[id]
	if board == nil {
		return false, nil
	}
	if board.Summary != "" {
		_, set, err := m.scores.Get(ctx, summaryWitness(board), board.Summary)
		return !set && !m.work.toCreate[id] && m.refusals[key{board: id}] < maxRefusals, err
	}
	if board.Event != "" {
		_, set, err := m.scores.Get(ctx, witness, board.rankObjective())
		return !set, err
	}
	for holder := range m.work.leaders[id] {
		if board.Ranks[holder].Value <= noRank || !scoreboard.ValidHolder(holder) || m.refusals[key{id, holder}] > 0 {
			continue
		}
		for _, objective := range board.objectives() {
			_, set, err := m.scores.Get(ctx, holder, objective)
			if err != nil {
				return false, err
			}
			if set {
				continue
			}
			// A script may clear a score once it has acted on it, so only a missing objective counts as a loss.
			if created, err := m.console.CreateObjective(ctx, objective); created || err != nil {
				return created, err
			}
		}
		break
	}
	return false, nil
}
