package mirror

import (
	"context"
	"math"
	"strings"

	"tasidecar/internal/gameserver/console"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/scoreboard"
)

// A summary is an objective that follows from the courses' scores: ta.clears, ta.points, or a course's top ten.
// It has no entries in the change log, so its values are compared with those written, as ranks are.

// notCreated is the Since of a summary whose objective has yet to be made ready. Nothing is written to it until then.
const notCreated = math.MaxInt32

// topOf gives the id of the board with a course's top ten.
func topOf(course string) string { return "top " + course }

// summary is ranks for a summary. On a top ten, the holders are the lines.
func (m *Mirror) summary(ctx context.Context, board *boardProgress, firstFew int, holders []string) (leading, named map[string]int, err error) {
	leading, named = map[string]int{}, map[string]int{}
	query := records.BoardQuery{Board: records.CourseBoard(board.Top, records.CurrentSeason), Limit: topRanks}
	switch board.Summary {
	case scoreboard.Clears:
		named, err = m.store.CountCleared(ctx, holders)
		return leading, named, err
	case scoreboard.Points:
		query.Board = records.OverallBoard(records.CurrentSeason)
		if named, err = m.store.PointsOf(ctx, holders); err != nil || firstFew == 0 {
			return leading, named, err
		}
	}
	page, err := m.store.Board(ctx, query)
	for _, row := range page.Rows {
		if board.Top != "" {
			leading[sidebarLine(row)] = row.Rank
		} else if row.Holder != "" {
			leading[row.Holder] = row.Points
		}
	}
	return leading, named, err
}

// sidebarLine has a dot for a space, which no holder can have. Old clients draw every other blank as a box.
func sidebarLine(row records.Row) string {
	if line := i18n.Clock(row.Time) + "·" + row.Name; console.SafeName(row.Name) && scoreboard.ValidHolder(line) {
		return line
	}
	return i18n.Clock(row.Time) + "·?"
}

// summaryWitness is like witness, but each has its own: old servers answer with all of a holder's scores.
func summaryWitness(board *boardProgress) string { return "#" + board.Summary }

// createSummary empties the objective, since nothing says what it may hold. A wrong ta.clears is
// put right when its player joins, and an empty one would shut doors.
func (m *Mirror) createSummary(ctx context.Context, id string) (commands int, err error) {
	board := m.progress.Boards[id]
	created, err := m.console.CreateTitled(ctx, board.Summary, board.title)
	if err == nil && !created && board.Summary != scoreboard.Clears {
		err = m.console.ClearObjective(ctx, board.Summary)
	}
	if err == nil {
		err = m.scores.Set(ctx, summaryWitness(board), board.Summary, 0)
	}
	if err != nil && !m.giveUp(key{board: id}, err) {
		return 0, err
	}
	clear(board.Ranks)
	delete(m.work.toCreate, id)
	board.Since, m.work.staleRanks[id], m.work.writtenSinceSerial = m.progress.Serial+1, true, true
	return 3, nil
}

// wrongClears finds those to write. A count stays on the server when its player leaves, and is written again when they join.
func (m *Mirror) wrongClears(counts map[string]int) {
	onServer := m.progress.Boards[scoreboard.Clears].Ranks
	for holder, written := range onServer {
		if written.Value == unknownRank {
			m.work.addWrongRank(key{scoreboard.Clears, holder})
		} else if !m.work.online[holder] {
			delete(onServer, holder)
		}
	}
	for holder := range m.work.online {
		if written, known := onServer[holder]; !known || written.Value != counts[holder] {
			m.work.addWrongRank(key{scoreboard.Clears, holder})
		}
	}
}

// correctSummaries has what an admin took off the rankings go from the summaries as soon. Its player may not be here.
func (m *Mirror) correctSummaries(c records.Change) {
	w := &m.work
	w.corrected[key{scoreboard.Clears, c.Holder}] = c.Number
	if _, written := m.progress.Boards[scoreboard.Points].Ranks[c.Holder]; written {
		w.corrected[key{scoreboard.Points, c.Holder}] = c.Number
	}
	for line := range w.leaders[topOf(c.Course)] {
		if strings.HasSuffix(line, "·"+c.Holder) {
			w.corrected[key{topOf(c.Course), line}] = c.Number
		}
	}
}

// writeClears lets the commands of a first finish read the new count.
func (m *Mirror) writeClears(ctx context.Context, holder string) (commands int, err error) {
	counts, err := m.store.CountCleared(ctx, []string{holder})
	if err == nil {
		err = m.writeScores(ctx, holder, []score{{scoreboard.Clears, int64(counts[holder])}})
	}
	if err != nil && m.giveUp(key{scoreboard.Clears, holder}, err) {
		return 1, nil
	}
	return 1, err
}
