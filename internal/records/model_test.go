//go:build unix

package records_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"tasidecar/internal/records"
)

// model is the rules of ranking, done the slow and obvious way.
type model struct {
	course records.Course
	runs   []modelRun
	resets [][]int
	names  map[string]string // each player's present name, by their first
	hidden map[string]bool
}

type modelRun struct {
	player, revision string
	ms, minute       int
	struck, cleared  bool
}

func newModel(t *testing.T, s *records.Store) *model {
	m := &model{course: dash, names: map[string]string{}, hidden: map[string]bool{}}
	for i := range 12 {
		name := fmt.Sprint("p", i)
		m.names[name] = name
		check(t, s.Seen(t.Context(), id(name), name))
	}
	return m
}

func (m *model) standings() (rows []string, scores map[string]records.Scores) {
	runs := slices.DeleteFunc(slices.Clone(m.runs), func(r modelRun) bool {
		return r.struck || r.cleared || m.hidden[r.player] || r.revision != m.course.Revision && !m.course.RankOldTimes
	})
	scores = map[string]records.Scores{}
	for _, r := range runs {
		name := m.names[r.player]
		scores[name] = records.Scores{Last: time.Duration(r.ms) * time.Millisecond, Finishes: scores[name].Finishes + 1}
	}
	slices.SortStableFunc(runs, func(a, b modelRun) int { return cmp.Compare(a.ms, b.ms) })
	var bests []int
	for _, r := range runs {
		if s := scores[m.names[r.player]]; s.Best == 0 {
			bests = append(bests, r.ms)
			s.Best, s.Rank = time.Duration(r.ms)*time.Millisecond, slices.Index(bests, r.ms)+1
			scores[m.names[r.player]] = s
			rows = append(rows, fmt.Sprint(s.Rank, " ", m.names[r.player], " ", r.ms))
		}
	}
	return rows, scores
}

func (m *model) step(t *testing.T, s *records.Store, random *rand.Rand) {
	ctx := t.Context()
	player := fmt.Sprint("p", random.IntN(len(m.names)))
	switch dice := random.IntN(30); {
	case dice < 20 || len(m.runs) == 0:
		// Close enough together to tie, and to share a band or not.
		r := modelRun{player: player, revision: m.course.Revision, ms: 16000 + 50*random.IntN(20), minute: random.IntN(50)}
		f := finish(player, r.ms, r.minute)
		f.Name, f.Revision = m.names[player], r.revision
		m.runs = append(m.runs, r)
		_, scores := m.standings()
		equal(t, record(t, s, f).Rank, scores[f.Name].Rank)
	case dice < 23:
		i := random.IntN(len(m.runs))
		m.runs[i].struck = !m.runs[i].struck
		must(s.SetStruck(ctx, int64(i+1), m.runs[i].struck))(t)
	case dice < 24:
		m.hidden[player] = !m.hidden[player]
		must(s.SetHidden(ctx, id(player), m.hidden[player]))(t)
	case dice < 25:
		m.names[player] = fmt.Sprint("n", random.Int())
		check(t, s.Seen(ctx, id(player), m.names[player]))
	case dice < 26:
		other := fmt.Sprint("p", random.IntN(len(m.names)))
		m.names[player], m.names[other] = m.names[other], m.names[player]
		check(t, s.Seen(ctx, id(player), m.names[player]))
		check(t, s.Seen(ctx, id(other), m.names[other]))
	case dice < 27:
		var cleared []int
		for i := range m.runs {
			if !m.runs[i].cleared {
				m.runs[i].cleared, cleared = true, append(cleared, i)
			}
		}
		if equal(t, must(s.Reset(ctx, "dash"))(t), len(cleared)); len(cleared) > 0 {
			m.resets = append(m.resets, cleared)
		}
	case dice < 29:
		var back []int
		if n := len(m.resets); n > 0 {
			back, m.resets = m.resets[n-1], m.resets[:n-1]
		}
		for _, i := range back {
			m.runs[i].cleared = false
		}
		equal(t, must(s.UndoReset(ctx, "dash"))(t), len(back))
	default:
		m.course.Revision, m.course.RankOldTimes = fmt.Sprint("r", random.IntN(2)), random.IntN(2) == 0
		beginAnew(t, s, []records.Course{m.course}, nil)
	}
}

// A reader of the change log alone must end up with the right scores after every step.
func TestRankingsAndLogAgreeWithAModel(t *testing.T) {
	onBoth(t, func(t *testing.T, s *records.Store) {
		ctx, random := t.Context(), rand.New(rand.NewPCG(1, 2))
		m := newModel(t, s)
		followed, seen := map[string]records.Scores{}, int64(0)
		for range 300 {
			m.step(t, s, random)
			rows, want := m.standings()
			offset := random.IntN(len(rows) + 1)
			page := strings.Join(rows[offset:min(offset+5, len(rows))], ", ")
			equal(t, top(t, s, records.BoardQuery{Offset: offset, Limit: 5}), page)
			equal(t, top(t, s, records.BoardQuery{Offset: offset, Limit: 5, Board: records.Board{Kind: records.OneCourse, Course: "dash", Filter: records.Filter{From: noon}}}), page)

			head := must(s.Head(ctx))(t).Number
			for _, c := range must(s.Changes(ctx, seen, head, 1000))(t) {
				if followed[c.Holder] = must(s.Scores(ctx, c.Course, c.Holder))(t); followed[c.Holder].Finishes == 0 {
					delete(followed, c.Holder)
				}
			}
			seen = head
			leading, named, err := s.Ranks(ctx, records.CourseBoard("dash", records.CurrentSeason), 100, slices.Collect(maps.Values(m.names)))
			check(t, err)
			equal(t, named, leading)
			for holder, scores := range followed {
				scores.Rank, scores.Change = leading[holder], 0
				followed[holder] = scores
			}
			equal(t, followed, want)
		}
	})
}
