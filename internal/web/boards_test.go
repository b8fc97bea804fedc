package web

import (
	"context"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	courses "tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/sim/recordstest"
	"tasidecar/timing"
)

// shows checks a page's text, without its markup, for each of wants in order.
func (b *board) shows(path string, wants ...string) {
	b.t.Helper()
	status, body := b.get(path)
	text := strings.Join(strings.Fields(html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(body, " "))), " ")
	rest := text
	for _, want := range wants {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found || status != http.StatusOK {
			b.t.Errorf("%s gives %d, without %q in its place:\n%s", path, status, want, text)
			return
		}
	}
}

func (b *board) addCup() {
	must(b.t, b.SetEvents(b.t.Context(), []courses.Event{
		{ID: "cup", Name: "&6Spring Cup", Courses: []string{"dash", "sky"}, From: noon, To: time.Now().Add(time.Hour), Scoring: courses.ScoreByTime},
	}))
}

func TestEventsSeasonsAndTheOverallRanking(t *testing.T) {
	b := newBoard(t)
	b.addCup()
	b.finish("Bob", "sky", 20000)
	b.shows("/", "Spring Cup Open now", "Courses")
	b.shows("/events/cup", "1 Bob", "00:29.900", "2 Alice", "00:09.900")
	b.shows("/courses/dash?event=cup", "Spring Cup", "1 Alice Was first", "1 Bob")
	if cup := decode[standings](b, "/events/cup"); cup.Total != 2 || cup.Rows[0].Courses != 2 {
		t.Errorf("an import counts, or Bob does not lead: %+v", cup)
	}
	b.shows("/overall", "1 Bob", "200", "Carol", "60")

	_, err := b.EndSeason(t.Context(), "春 2026", time.Now())
	must(t, err)
	const season = "?season=%E6%98%A5+2026"
	b.shows("/courses/dash", "No times yet")
	b.shows("/seasons", "春 2026", "Players: 4", "Spring Cup")
	b.shows("/"+season, "Season 春 2026", "Alice 00:09.900")
	b.shows("/overall"+season, "1 Bob")
	b.shows("/courses/dash"+season, "1 Alice")
	b.shows("/runs/1", "Season 春 2026", "Rank 1")
	b.shows("/players/Alice", "Season 春 2026")
	for _, path := range []string{"/events/none", "/overall?season=none", "/?season=none", "/courses/dash?event=none", "/api/v1/events/none"} {
		if status, _ := b.get(path); status != http.StatusNotFound {
			t.Errorf("%s gives %d", path, status)
		}
	}
}

func TestSearchFindsAnyPartOfANameAndBeginningsFirst(t *testing.T) {
	b := newBoard(t)
	b.finish("Clean", "dash", 15000)
	must(t, b.Seen(t.Context(), idOf("clean"), "clean"))
	b.shows("/search?name=ｃ", "Players Carol Clean")
	b.shows("/search?name=天", "Courses 天空の 塔")
	b.shows("/players?name=da", "Courses Dash")
	b.shows("/search?name=zed", "No player or course has “zed”")
	must(t, b.SetCourse(t.Context(), records.Course{ID: "forest", Name: "【初級】はじまりの森"}))
	b.shows("/search?name=はじまりの森", "Courses 【初級】はじまりの森")
	for i := range maxFound {
		b.finish(fmt.Sprint("a_Steve_", i), "dash", 15000)
	}
	b.finish("Steven", "dash", 15000)
	b.shows("/search?name=steve", "Players Steven a_Steve_0", "These are the first 30")
	for _, wildcard := range []string{"%25", "a_i", "!", strings.Repeat("a", 2000)} {
		b.shows("/search?name="+wildcard, "No player or course has")
	}
	for _, path := range []string{"/players/clean", "/players?name=ＣＬＥＡＮ"} {
		b.shows(path, "Clean Overall rank 5 Best times")
	}
	if _, body := b.get("/search?name=zed"); !strings.Contains(body, `value="zed"`) {
		t.Error("the box is empty again")
	}
}

func TestFindingOnesWayAround(t *testing.T) {
	b := newBoard(t)
	must(t, b.SetCourses(t.Context(), []records.Course{{ID: "a", Name: "Level 10"}, {ID: "b", Name: "level 2"}, {ID: "dash", Name: "Dash", Revision: "1"}}))
	for i := range runsPerPage {
		b.finish(fmt.Sprint("Runner", i), "dash", 10000+i)
	}
	b.shows("/courses", "Dash", "level 2", "Level 10")
	b.shows("/courses/dash/?page=2", "Page 2 of 2")
	b.shows("/courses/", "level 2")
	if _, body := b.get("/courses/dash?player=" + idOf("Carol").String()); !regexp.MustCompile(`id="own">\s*<td><span class="rank rank-53"`).MatchString(body) {
		t.Errorf("Carol's row is not there:\n%s", body)
	}
}

func TestARunOnAnOldLayoutSaysSo(t *testing.T) {
	b := newBoard(t)
	moved := records.Course{ID: "dash", Name: "Dash", Revision: "2"}
	question, err := b.QuestionOn(t.Context(), moved)
	must(t, err)
	must(t, b.Answer(t.Context(), false, *question))
	must(t, b.SetCourse(t.Context(), moved))
	b.shows("/players/Alice", "Dash Old layout")
	b.shows("/runs/1", "it no longer ranks")
}

func TestEveryRunSaysWhetherLagHelped(t *testing.T) {
	b := newBoard(t)
	add := func(f records.Finish) string {
		f.Player, f.Name, f.Course, f.Revision = idOf("Dan"), "Dan", "dash", "1"
		placing, err := b.Record(t.Context(), f)
		must(t, err)
		return fmt.Sprint("/runs/", placing.Run)
	}
	b.shows("/runs/1", "Did lag help? No: every tick", "A stopwatch beside the server")
	b.shows("/runs/5", "We cannot tell")
	estimated := records.Finish{Method: "estimated", Time: 12 * time.Second, Ticks: 240, Counted: 200, Splits: []time.Duration{9 * time.Second, 4 * time.Second}}
	b.shows(add(estimated), "Probably not, but it cannot be proven.", "Checkpoint 1 00:04.000 Checkpoint 2 00:09.000")
	estimated.AtMost, estimated.Translator, estimated.ClientProtocol = 12100*time.Millisecond, "ViaVersion", 340
	path := add(estimated)
	b.shows(path, "By 0.100 s at most.", "1.12.2 (through ViaVersion)")
	b.shows(path+"?lang=ja", "多くても 0.100 秒です")

	frozen := slalomWith(t, func(tick int) int { return tick + 100*min(1, tick/80) })
	path = add(records.Finish{Method: frozen.Method.String(), Time: frozen.Time, AtMost: frozen.AtMost, Ticks: frozen.Ticks, Counted: frozen.Counted, Trace: frozen.Trace})
	report, err := timing.Replay(frozen.Trace)
	must(t, err)
	added := fmt.Sprintf("%.3f s", float64(report.Clocked)/20) // as explain has it
	b.shows(path, "Added by the clock "+added, "Lag over the run", "Lasting delay or freeze")
	b.shows(path+"?lang=ja", "続く遅延・フリーズ")
	path = add(records.Finish{Method: frozen.Method.String(), Time: frozen.Time, AtMost: frozen.Time, Rules: timing.RulesVersion, Trace: frozen.Trace})
	b.shows(path, "No: the clock added "+added+" for delays.")
}

func TestComparingRuns(t *testing.T) {
	b := newBoard(t)
	_, err := b.Record(t.Context(), records.Finish{
		Player: idOf("Dan"), Name: "Dan", Course: "dash", Revision: "1", Method: "counted", Falls: 2,
		Time: 10400 * time.Millisecond, Splits: []time.Duration{4500 * time.Millisecond},
	})
	must(t, err)
	b.shows("/runs/6", "Rank 3 Falls 2", "Beside Alice 00:09.900 Course record", "To checkpoint 1 00:04.500 00:04.700 -0.200", "To the finish 00:05.900 00:05.200 +0.700", "+0.500")
	b.shows("/runs/6?vs=%235", "Beside Carol", "Whole run 00:10.400 00:12.345 -1.945")
	b.shows("/runs/2", "Their best is rank 1")
	b.shows("/runs/6?vs=4", "no run here has that number")
	_, err = b.SetStruck(t.Context(), 1, true)
	must(t, err)
	b.shows("/runs/6?vs=1", "no run here has that number")
	b.shows("/runs/6?vs=ｂｏｂ", "Beside Bob")
	b.shows("/runs/6?vs=Nobody", "Nobody of that name")
	b.shows("/runs/3?vs=Bob", "Beside Dan")
}

func TestUnderAnImportedRecordTheFastestPathStandsIn(t *testing.T) {
	b := newBoard(t)
	b.addFalls()
	_, err := b.Import(t.Context(), recordstest.Runs(records.Finish{Player: idOf("Alice"), Name: "Alice", Course: "dash", Time: 5 * time.Second, At: noon}), records.ImportOptions{})
	must(t, err)
	b.shows("/runs/3", "Beside Alice 00:09.900", "An imported time has no sections")
	b.shows("/runs/6", "00:05.000 Course record")
	b.shows("/courses/dash", "Where runners fall", "Start")
}

func TestTheMapOfFallsNeedsNoFinishAndKeepsItsScale(t *testing.T) {
	b := newBoard(t)
	b.addFalls()
	_, err := b.Reset(t.Context(), "dash")
	must(t, err)
	b.shows("/courses/dash", "No times yet", "Where runners fall")
	got := drawFalls([]fallSpot{{X: 0, Falls: 1}, {X: 20, Falls: 1}, {X: 200, Falls: 1}}, nil)
	if near, far := got.Falls[1].X-got.Falls[0].X, got.Falls[2].X-got.Falls[0].X; got.Shortened || far != 10*near || got.BarWidth/got.BarBlocks != far/200 {
		t.Errorf("the map is %+v", got)
	}
}

func (b *board) addFalls() {
	from := func(x int) records.FallFrom {
		return records.FallFrom{Course: "dash", Revision: "1", Block: [3]int{x, 64, 3}}
	}
	must(b.t, b.AddCounts(b.t.Context(), nil, map[records.FallFrom]int{from(30): 2, from(12): 1}))
}

func TestACoursesPageTellsItsStory(t *testing.T) {
	b := newBoard(t)
	b.addFalls()
	b.finish("Dan", "dash", 9000)
	b.shows("/courses/dash", "How the record fell", "Alice 00:09.900", "Dan 00:09.000", "Where runners fall", "2 from 30 64 3", "1 from 12 64 3")
}

func TestASecretRouteIsNotDrawn(t *testing.T) {
	b := newBoard(t)
	b.addFalls()
	server := httptest.NewServer(handler(b.Store, func(course string) bool { return course == "dash" }, requestsAtOnce))
	defer server.Close()
	b.url = server.URL
	b.shows("/runs/1", "Lag over the run", "The route of this course is a secret")
	for _, path := range []string{"/runs/1", "/runs/2?vs=1", "/api/v1/runs/1", "/api/v1/runs/2?vs=1", "/courses/dash", "/api/v1/courses/dash"} {
		if _, body := b.get(path); strings.Contains(body, `"x":`) || strings.Contains(body, `id="path"`) {
			t.Errorf("%s gives the route away", path)
		}
	}
}

func TestAFarTeleportDoesNotShrinkThePath(t *testing.T) {
	got := drawRun([]point{{X: 0}, {X: 40}, {X: 90000, Z: -50000, Teleported: true}, {X: 90040, Z: -50000}}, nil, nil, nil)
	if got.Walked != "M20 140L180 140M220 100L380 100" || !got.Shortened {
		t.Errorf("%+v", got)
	}
}

func TestEveryCauseOfAStallHasWords(t *testing.T) {
	for _, cause := range []timing.StallCause{timing.StallLasting, timing.StallOffline} {
		if _, err := i18n.English.Web("stall_" + cause.String()); err != nil {
			t.Error(err)
		}
	}
}

func TestARouteStaysSecretWhereNoConfigSaysSo(t *testing.T) {
	b := newBoard(t)
	hasPath := func() bool {
		response, err := http.Get(b.url + "/api/v1/runs/1")
		must(t, err)
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return strings.Contains(string(body), `"path"`)
	}
	before := hasPath()
	must(t, b.SetCourse(t.Context(), records.Course{ID: "dash", Name: "Dash", Revision: "1", Secret: true}))
	must(t, b.SetCourses(t.Context(), nil))
	if !before || hasPath() {
		t.Errorf("the path was shown: %v, and is: %v", before, hasPath())
	}
}

func TestCostlyPagesAreRationed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := newSite(workShare), time.Now()
		var worked time.Duration
		for time.Since(began) < 10*time.Minute {
			_ = s.inTurn(t.Context(), func(context.Context) error {
				time.Sleep(300 * time.Millisecond)
				worked += 300 * time.Millisecond
				return nil
			})
			time.Sleep(time.Second / requestsPerSecond)
		}
		if share := float64(worked-workBurst) / float64(time.Since(began)); share < 0.06 || share > 0.065 {
			t.Errorf("the site worked %.3f of the time", share)
		}
	})
}

func TestTheAPIsSectionsMakeUpBothRuns(t *testing.T) {
	b := newBoard(t)
	for _, zones := range []string{"s a b f", "s a moved f"} {
		_, err := b.Record(t.Context(), records.Finish{
			Player: idOf("Dan"), Name: "Dan", Course: "dash", Revision: "1", Method: "counted",
			Time: 30 * time.Second, Splits: []time.Duration{10 * time.Second, 20 * time.Second}, Zones: zones,
		})
		must(t, err)
	}
	b.shows("/runs/6?vs=7", "To checkpoint 1 00:10.000 00:10.000", "A dash means")
	const want = `"sections":[{"end_ms":30000,"time_ms":30000,"other_ms":30000}],"shared_sections":[{"number":1,"end_ms":10000,"time_ms":10000,"other_ms":10000}]`
	if _, body := b.get("/api/v1/runs/6?vs=7"); !strings.Contains(body, want) {
		t.Error(body)
	}
}
