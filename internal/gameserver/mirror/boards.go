package mirror

import (
	"context"
	"errors"
	"maps"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/gameserver/rewards"
	"tasidecar/internal/records"
	"tasidecar/scoreboard"
)

// The mirror follows a board for each course, with the objectives that [scoreboard.For] names, and one for each
// event, with only a rank. It treats the summaries (summaries.go) as it does those. The change log has entries for the courses alone.

// syncBoards brings the boards being followed in line with the configured ones. An event is followed from
// when it opens, and for as long as its prizes are paid.
func (m *Mirror) syncBoards(ctx context.Context, terms rewards.Terms) error {
	wanted := map[string]*boardProgress{scoreboard.Clears: {Summary: scoreboard.Clears}, scoreboard.Points: {Summary: scoreboard.Points}}
	for _, c := range terms.Courses {
		wanted[topOf(c.ID)] = &boardProgress{Short: c.Short, Summary: scoreboard.Top(c.Short), Top: c.ID, title: c.Name}
		wanted[c.ID] = &boardProgress{Short: c.Short, Medals: c.Medals}
	}
	for _, e := range terms.Events {
		if time.Now().After(e.From) && time.Since(e.To) <= rewards.PrizeLife {
			wanted["event "+e.ID] = &boardProgress{Short: scoreboard.Short(e.ID), Event: e.ID}
		}
	}
	p, w := m.progress, &m.work
	added := false
	for id, board := range wanted {
		if old := p.Boards[id]; old != nil && old.Short == board.Short && old.Medals == board.Medals {
			wanted[id], old.title = old, board.title
		} else {
			if added, board.Since, board.Ranks = true, p.Serial+1, map[string]writtenRank{}; board.Summary != "" {
				board.Since = notCreated
			}
			delete(w.leaders, id)
		}
		if w.leaders[id] == nil {
			w.staleRanks[id] = true
		}
	}
	if p.Boards = wanted; added {
		w.addBoardsSince(p.Serial+1, p)
	}
	for _, keys := range []map[key]int64{w.fresh, w.corrected, w.wrongRanks} {
		maps.DeleteFunc(keys, func(k key, _ int64) bool { return wanted[k.board] == nil })
	}
	maps.DeleteFunc(w.leaders, func(id string, _ map[string]int) bool { return wanted[id] == nil })
	maps.DeleteFunc(w.staleRanks, func(id string, _ bool) bool { return wanted[id] == nil })
	maps.DeleteFunc(w.toCreate, func(id string, _ bool) bool { return wanted[id] == nil })
	return m.startEvents(ctx)
}

// witness has a score in each event's objective, which is gone if somebody has removed or cleared that.
// The game shows no name that begins with "#".
const witness = "#serial"

// startEvents gives each new event an empty objective, since no log says who may have had a rank in it.
// That comes before the next serial, which then stands for it.
func (m *Mirror) startEvents(ctx context.Context) error {
	for id, board := range m.progress.Boards {
		if board.Event == "" || !m.work.toCreate[id] {
			continue
		}
		if _, err := m.console.CreateObjective(ctx, board.rankObjective()); err != nil {
			return err
		}
		if err := m.console.ClearObjective(ctx, board.rankObjective()); err != nil {
			return err
		}
		if err := m.scores.Set(ctx, witness, board.rankObjective(), 1); err != nil {
			return err
		}
		clear(board.Ranks)
		delete(m.work.toCreate, id)
		m.work.writtenSinceSerial = true
	}
	return nil
}

// ranks reads those of a board's leaders, and of the named holders. An event that the store has yet to hear of has none.
func (m *Mirror) ranks(ctx context.Context, id string, firstFew int, holders []string) (leading, named map[string]int, err error) {
	board, b := records.CourseBoard(id, records.CurrentSeason), m.progress.Boards[id]
	if b.Summary != "" {
		return m.summary(ctx, b, firstFew, holders)
	} else if b.Event != "" {
		board = records.OverallBoard(records.InEvent(b.Event))
	}
	if leading, named, err = m.store.Ranks(ctx, board, firstFew, holders); errors.Is(err, records.ErrNotFound) {
		err = nil
	}
	maps.DeleteFunc(leading, func(_ string, rank int) bool { return rank > topRanks })
	return leading, named, err
}

func (m *Mirror) presentScores(ctx context.Context, k key) (records.Scores, error) {
	switch board := m.progress.Boards[k.board]; {
	case board.isCourse():
		return m.store.Scores(ctx, k.board, k.holder)
	case board.Top != "":
		lines, _, err := m.summary(ctx, board, topRanks, nil)
		return records.Scores{Rank: lines[k.holder]}, err
	}
	_, named, err := m.ranks(ctx, k.board, 0, []string{k.holder})
	return records.Scores{Rank: named[k.holder]}, err
}

func (c *boardProgress) isCourse() bool { return c.Event == "" && c.Summary == "" }

func (c *boardProgress) rankObjective() string {
	if c.Summary != "" {
		return c.Summary
	}
	if c.Event != "" {
		return scoreboard.Event(c.Short)
	}
	return scoreboard.For(c.Short).Rank
}

// score is a value for an objective; 0 is none.
type score struct {
	objective string
	value     int64
}

// rankScore is negative on a sidebar, which puts the highest score first.
func (c *boardProgress) rankScore(rank int) score {
	if c.Top != "" {
		rank = -rank
	}
	return score{c.rankObjective(), int64(rank)}
}

// scores has one for each of the board's objectives. The count goes last, as scripts expect.
func (c *boardProgress) scores(s records.Scores) []score {
	if !c.isCourse() {
		return []score{c.rankScore(s.Rank)}
	}
	names := scoreboard.For(c.Short)
	all := []score{{names.Last, s.Last.Milliseconds()}, {names.Best, s.Best.Milliseconds()}, {names.Rank, int64(s.Rank)}}
	if c.Medals.Any() {
		medal, _ := c.Medals.For(s.Best)
		if s.Finishes == 0 {
			medal = course.NoMedal
		}
		all = append(all, score{scoreboard.Medal(c.Short), int64(medal)})
	}
	return append(all, score{names.Runs, int64(s.Finishes)})
}

func (c *boardProgress) objectives() (names []string) {
	for _, s := range c.scores(records.Scores{}) {
		names = append(names, s.objective)
	}
	return names
}
