//go:build unix

package records_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/records/backup"
	"tasidecar/internal/sim/recordstest"
)

// league is the rules of the boards, done the slow and obvious way.
type league struct {
	now     time.Time
	runs    []leagueRun
	hidden  map[string]bool
	seasons []leagueSeason // the last is the current one
	events  map[string]leagueEvent
}

type leagueRun struct {
	records.Finish
	season                    int
	imported, struck, cleared bool
}

type leagueSeason struct {
	name    string
	ended   time.Time
	courses map[string]records.Course
}

type leagueEvent struct {
	course.Event
	frozen map[string]records.Course // nil while it is open
}

// leagueBoard adds up all the courses if it names none.
type leagueBoard struct {
	Course, Season, Event string
	AllSeasons            bool
	records.Filter
}

type leagueQuery struct {
	leagueBoard
	Offset, Limit int
	Player        uuid.UUID
}

func (q leagueQuery) forStore() records.BoardQuery {
	board := records.Board{Kind: records.OneCourse, Course: q.Course, Period: records.InSeason(q.Season), Filter: q.Filter}
	if q.Course == "" {
		board.Kind = records.AllCourses
	}
	if q.Event != "" {
		board.Period = records.InEvent(q.Event)
	} else if q.AllSeasons {
		board.Period = records.AllSeasons
	}
	return records.BoardQuery{Board: board, Offset: q.Offset, Limit: q.Limit, Player: q.Player}
}

var leagueCourses = []string{"dash", "maze", "tower"}

func (l *league) current() *leagueSeason { return &l.seasons[len(l.seasons)-1] }

// counts also gives the course as the board has it.
func (l *league) counts(b leagueBoard, r leagueRun) (records.Course, bool) {
	season := l.seasons[r.season]
	c, counts := season.courses[r.Course], !r.cleared && (b.AllSeasons || season.name == b.Season)
	if e := l.events[b.Event]; b.Event != "" {
		c = l.current().courses[r.Course]
		if e.frozen != nil {
			c = e.frozen[r.Course]
		}
		counts = slices.Contains(e.Courses, r.Course) && !r.imported && !r.At.Before(e.From) && r.At.Before(e.To) && (!r.cleared || e.frozen != nil)
	}
	counts = counts && !r.struck && !l.hidden[r.Name] && (c.RankOldTimes || c.Revision == r.Revision) &&
		!r.At.Before(b.From) && (!b.NoImports || !r.imported) && (b.Method == "" || b.Method == r.Method && !r.imported)
	if b.AllSeasons {
		c = l.current().courses[r.Course]
	}
	return c, counts
}

func (l *league) courseRows(b leagueBoard, courseID string) []records.Row {
	byName := map[string]records.Row{}
	for i, r := range l.runs {
		c, counts := l.counts(b, r)
		if !counts || r.Course != courseID {
			continue
		}
		row := byName[r.Name]
		if row.Finishes == 0 || r.Time < row.Time {
			row = records.Row{Player: r.Player, Name: r.Name, Holder: r.Name, At: r.At, Finishes: row.Finishes, Best: records.Run{ID: int64(i + 1)}}
			row.Score = records.Score{Measure: records.BestTime, Time: r.Time, Courses: 1}
			switch {
			case r.Time <= c.Medals.Gold:
				row.Gold = 1
			case r.Time <= c.Medals.Silver:
				row.Silver = 1
			case r.Time <= c.Medals.Bronze:
				row.Bronze = 1
			}
		}
		row.Finishes++
		byName[r.Name] = row
	}
	rows := placeRows(byName, func(a, b records.Row) int { return cmp.Compare(a.Time, b.Time) }, func(a, b records.Row) int { return cmp.Compare(a.Best.ID, b.Best.ID) })
	for i := range rows {
		rows[i].Points = records.Points(rows[i].Rank)
	}
	return rows
}

func (l *league) rows(b leagueBoard) []records.Row {
	if b.Course != "" {
		return l.courseRows(b, b.Course)
	}
	measure := records.TotalPoints
	if l.events[b.Event].Scoring == course.ScoreByTime {
		measure = records.TotalTime
	}
	byName := map[string]records.Row{}
	for _, c := range leagueCourses {
		for _, r := range l.courseRows(b, c) {
			sum := byName[r.Name]
			byName[r.Name] = records.Row{
				Player: r.Player, Name: r.Name, Holder: r.Name, At: slices.MaxFunc([]time.Time{sum.At, r.At}, time.Time.Compare),
				Place: records.Place{Score: records.Score{Measure: measure, Time: sum.Time + r.Time, Courses: sum.Courses + 1, Points: sum.Points + r.Points}},
				Gold:  sum.Gold + r.Gold, Silver: sum.Silver + r.Silver, Bronze: sum.Bronze + r.Bronze,
			}
		}
	}
	better := func(a, b records.Row) int { return cmp.Compare(b.Points, a.Points) }
	if l.events[b.Event].Scoring == course.ScoreByTime {
		better = func(a, b records.Row) int {
			return cmp.Or(cmp.Compare(b.Courses, a.Courses), cmp.Compare(a.Time, b.Time))
		}
	}
	return placeRows(byName, better, func(a, b records.Row) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Player.String(), b.Player.String()))
	})
}

func placeRows(byName map[string]records.Row, better, amongEquals func(a, b records.Row) int) []records.Row {
	rows := slices.SortedFunc(maps.Values(byName), func(a, b records.Row) int { return cmp.Or(better(a, b), amongEquals(a, b)) })
	for i := range rows {
		row, earliest := &rows[i], true
		row.Rank, row.Position = 1, i+1
		for j, other := range rows {
			if better(other, *row) < 0 {
				row.Rank++
			} else if better(other, *row) == 0 && j != i {
				row.Tied, earliest = true, earliest && !other.At.Before(row.At)
			}
		}
		row.First = row.Tied && earliest
	}
	return rows
}

func describeRows(rows ...records.Row) (lines []string) {
	for _, r := range rows {
		lines = append(lines, fmt.Sprintln(r.Position, r.Rank, r.Tied, r.First, r.Player, r.Name, r.Holder, r.Measure, r.Time, r.At, r.Courses, r.Points,
			r.Gold, r.Silver, r.Bronze, r.Best.ID, r.Finishes))
	}
	return lines
}

func (l *league) compare(t *testing.T, s *records.Store, q leagueQuery) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("the query was %+v", q)
		}
	}()
	want, page := l.rows(q.leagueBoard), must(s.Board(t.Context(), q.forStore()))(t)
	equal(t, page.Total, len(want))
	if i := slices.IndexFunc(want, func(r records.Row) bool { return r.Player == q.Player }); i >= 0 {
		equal(t, describeRows(*page.Own), describeRows(want[i]))
	} else {
		equal(t, page.Own, nil)
	}
	want = want[min(q.Offset, len(want)):]
	equal(t, describeRows(page.Rows...), describeRows(want[:min(cmp.Or(q.Limit, len(want)), len(want))]...))
}

func (l *league) boards() (boards []leagueBoard) {
	for _, c := range append([]string{""}, leagueCourses...) {
		for _, season := range l.seasons {
			boards = append(boards, leagueBoard{Course: c, Season: season.name})
		}
		for _, event := range slices.Sorted(maps.Keys(l.events)) {
			boards = append(boards, leagueBoard{Course: c, Event: event})
		}
	}
	return boards
}

// There are more players than ranks that give points, and their times are close enough to tie.
func leaguePlayer(random *rand.Rand) string { return fmt.Sprint("p", random.IntN(45)) }

func (l *league) newRun(random *rand.Rand, c string) leagueRun {
	l.now = l.now.Add(time.Minute)
	f := finish(leaguePlayer(random), 16000+50*random.IntN(40), 0)
	f.Course, f.Revision, f.At, f.Method = c, l.current().courses[c].Revision, l.now, []string{"counted", "estimated"}[random.IntN(2)]
	return leagueRun{Finish: f, season: len(l.seasons) - 1}
}

func (l *league) importRuns(t *testing.T, s *records.Store, random *rand.Rand, c string, count int) {
	var finishes []records.Finish
	for range count {
		r := l.newRun(random, c)
		r.imported, r.At = true, noon.AddDate(0, 0, -len(l.runs))
		l.runs, finishes = append(l.runs, r), append(finishes, r.Finish)
	}
	equal(t, must(s.Import(t.Context(), recordstest.Runs(finishes...), records.ImportOptions{}))(t).Added, count)
}

func (l *league) declare(t *testing.T, s *records.Store) {
	var events []course.Event
	for _, e := range l.events {
		events = append(events, e.Event)
	}
	beginAnew(t, s, slices.Collect(maps.Values(l.current().courses)), events)
}

func (l *league) step(t *testing.T, s *records.Store, random *rand.Rand) {
	ctx, c := t.Context(), leagueCourses[random.IntN(3)]
	switch dice := random.IntN(100); {
	case dice < 68:
		r := l.newRun(random, c)
		if dice < 6 { // it waited for the database, perhaps over the end of a season
			r.At = r.At.Add(-20 * time.Minute)
			r.season = slices.IndexFunc(l.seasons, func(s leagueSeason) bool { return s.name == "" || s.ended.After(r.At) })
		}
		l.runs = append(l.runs, r)
		record(t, s, r.Finish)
	case dice < 71:
		l.importRuns(t, s, random, c, 8)
	case dice < 81:
		i := random.IntN(len(l.runs))
		l.runs[i].struck = !l.runs[i].struck
		must(s.SetStruck(ctx, int64(i+1), l.runs[i].struck))(t)
	case dice < 86:
		name := l.runs[random.IntN(len(l.runs))].Name
		l.hidden[name] = !l.hidden[name]
		must(s.SetHidden(ctx, id(name), l.hidden[name]))(t)
	case dice < 87:
		for i, r := range l.runs {
			l.runs[i].cleared = r.cleared || r.Course == c && r.season == len(l.seasons)-1
		}
		must(s.Reset(ctx, c))(t)
	case dice < 90:
		l.now = l.now.Add(time.Minute)
		l.current().name, l.current().ended = fmt.Sprint("s", len(l.seasons)), l.now
		must(s.EndSeason(ctx, l.current().name, l.now))(t)
		l.seasons = append(l.seasons, leagueSeason{courses: maps.Clone(l.current().courses)})
	case dice < 93 && len(l.seasons) > 1:
		l.seasons = slices.Delete(l.seasons, len(l.seasons)-2, len(l.seasons)-1)
		for i, r := range l.runs {
			l.runs[i].season = min(r.season, len(l.seasons)-1)
		}
		must(s.UndoSeasonEnd(ctx, ""))(t)
	case dice < 96:
		e := l.events["open"]
		e.From, e.Scoring = noon.Add(time.Duration(random.IntN(60))*time.Minute), []course.Scoring{course.ScoreByTime, course.ScoreByPoints}[random.IntN(2)]
		l.events["open"] = e
		l.declare(t, s)
	default:
		gold := time.Duration(16000+50*random.IntN(10)) * time.Millisecond
		l.current().courses[c] = records.Course{
			ID: c, Revision: fmt.Sprint("r", 1+random.IntN(3)/2), RankOldTimes: random.IntN(2) == 0,
			Medals: course.Medals{Gold: gold, Silver: gold + time.Second/2, Bronze: gold + time.Second},
		}
		l.declare(t, s)
	}
}

func TestBoardsAgreeWithARecount(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	onBoth(t, func(t *testing.T, s *records.Store) {
		random, courses := rand.New(rand.NewPCG(3, 4)), map[string]records.Course{}
		for _, c := range leagueCourses {
			courses[c] = records.Course{ID: c, Revision: "r1", Medals: course.Medals{Silver: 17 * time.Second}}
		}
		l := &league{now: noon, hidden: map[string]bool{}, seasons: []leagueSeason{{courses: courses}}, events: map[string]leagueEvent{
			"open":   {Event: course.Event{ID: "open", Courses: leagueCourses, From: noon, To: time.Now().Add(time.Hour), Scoring: course.ScoreByPoints}},
			"closed": {course.Event{ID: "closed", Courses: leagueCourses[:2], From: noon.Add(time.Hour), To: noon.Add(4 * time.Hour), Scoring: course.ScoreByTime}, maps.Clone(courses)},
		}}
		l.declare(t, s)
		l.importRuns(t, s, random, "dash", 70)
		for step := 1; step <= 400; step++ {
			// In the second half, jobs pile up and are done a little at a time.
			if step <= 200 {
				l.step(t, s, random)
			} else {
				lazy := s.InTinySlices().LeavingJobs()
				l.step(t, lazy, random)
				if must(lazy.DoOneSlice(t.Context()))(t); step%10 != 0 {
					continue
				}
				check(t, s.FinishJobs(t.Context()))
			}
			boards := l.boards()
			q := leagueQuery{leagueBoard: boards[random.IntN(len(boards))], Offset: random.IntN(12), Limit: 1 + random.IntN(8), Player: id(leaguePlayer(random))}
			switch random.IntN(8) {
			case 0:
				q.From = noon.Add(time.Duration(step) * time.Minute)
			case 1:
				q.NoImports = true
			case 2:
				q.Method = "counted"
			case 3:
				q.Season, q.Event, q.AllSeasons = "", "", true
			}
			l.compare(t, s, q)
			if step%20 == 0 {
				for _, b := range boards {
					l.compare(t, s, leagueQuery{leagueBoard: b})
				}
			}
		}

		// A backup, restored, has the same boards.
		saved, options := t.TempDir()+"/backup.db", newOptions(t, "sqlite")
		must(backup.Write(t.Context(), s, dataDirOf(s), nil, saved))(t)
		must(backup.Restore(t.Context(), options, nil, saved))(t)
		restored := open(t, options)
		for _, b := range l.boards() {
			l.compare(t, restored, leagueQuery{leagueBoard: b})
		}
		equal(t, must(restored.Seasons(t.Context()))(t), must(s.Seasons(t.Context()))(t))
		equal(t, must(restored.Events(t.Context()))(t), must(s.Events(t.Context()))(t))
	})
}
