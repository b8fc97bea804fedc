package web

import (
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	courses "tasidecar/internal/course"
	"tasidecar/internal/records"
)

// liveThroughASeason leaves a past season, a closed points event whose runs a reset has cleared, and events that are open and coming.
func (b *board) liveThroughASeason(season string) {
	ctx, now := b.t.Context(), time.Now()
	must(b.t, b.SetCourse(ctx, records.Course{ID: "sky", Name: "&6天空の&e塔", Revision: "1", Medals: courses.Medals{Gold: time.Minute}}))
	_, err := b.EndSeason(ctx, season, noon.Add(time.Hour))
	must(b.t, err)
	for i, name := range []string{"Bob", "Eve", "Bob"} {
		_, err = b.Record(ctx, records.Finish{
			Player: idOf(name), Name: name, Course: []string{"dash", "dash", "sky"}[i], Revision: "1", At: noon.Add(3 * time.Hour),
			Time: time.Duration(20-i) * time.Second, Method: "counted",
		})
		must(b.t, err)
	}
	event := func(id string, from, to time.Time) courses.Event {
		return courses.Event{ID: id, Name: id + " cup", Courses: []string{"dash", "sky", "lost"}, From: from, To: to, Scoring: courses.ScoreByPoints}
	}
	must(b.t, b.SetEvents(ctx, []courses.Event{
		event("old", noon.Add(2*time.Hour), noon.Add(4*time.Hour)), event("next", now.Add(50*time.Hour), now.Add(60*time.Hour)),
		event("live", noon.Add(5*time.Hour), now.Add(90*time.Minute)),
	}))
	_, err = b.Reset(ctx, "dash")
	must(b.t, err)
}

var (
	href  = regexp.MustCompile(`href="([^"]*)"`)
	title = regexp.MustCompile(`<title>(.*?)</title>`)
)

func TestNoPageLinksToAMissingOne(t *testing.T) {
	b := newBoard(t)
	b.addFalls()
	b.liveThroughASeason("冬 & 2026")
	synctest.Test(t, func(t *testing.T) { // so that the site's limits need no real waiting
		site := handler(b.Store, noSecrets, requestsAtOnce)
		// Those that are not found must lead only to pages that are.
		queue, from := []string{"/", "/search?name=e", "/?season=nope", "/seasons?season=nope", "/runs/99?event=old"}, map[string]string{}
		for ; len(queue) > 0; queue = queue[1:] {
			time.Sleep(time.Second)
			path, response := queue[0], httptest.NewRecorder()
			site.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
			body, _ := io.ReadAll(response.Body)
			here, _ := url.Parse(path)
			if response.Code != http.StatusOK && from[path] != "" {
				t.Errorf("%s links to %s, which gives %d", from[path], path, response.Code)
			}
			for _, key := range []string{"season", "event"} {
				if want := here.Query().Get(key); response.Code == http.StatusOK && want != "" && !strings.Contains(html.UnescapeString(title.FindString(string(body))), want) {
					t.Errorf("%s has the %s", path, title.FindString(string(body)))
				}
			}
			for _, link := range href.FindAllStringSubmatch(string(body), -1) {
				to, err := here.Parse(html.UnescapeString(link[1]))
				if must(t, err); from[to.RequestURI()] == "" {
					from[to.RequestURI()], queue = path, append(queue, to.RequestURI())
				}
			}
		}
		if t.Logf("%d pages", len(from)); from["/runs/7?event=old"] == "" || from["/players/"+idOf("Eve").String()+"?event=old"] == "" {
			t.Error("the closed event's runs and players were not reached")
		}
	})
}

func TestASeasonAndAnEventKeepTheirOwnPages(t *testing.T) {
	b := newBoard(t)
	b.liveThroughASeason("Winter")
	b.shows("/players/Bob", "Overall rank 1", "Best times", "天空の", "Past seasons", "1 Winter Best times (1) 100")
	b.shows("/players/Bob?season=WINTER", "Bob · Season Winter", "Overall rank 1", "Dash 00:09.900")
	b.shows("/players/Alice?season=Winter", "Dash 00:09.900")
	for _, path := range []string{"/courses/dash?season=winter", "/overall?season=Winter", "/runs/1", "/search?name=bob&season=Winter"} {
		_, body := b.get(path)
		for _, link := range href.FindAllStringSubmatch(body, -1) {
			if regexp.MustCompile(`(players|courses)/|overall`).MatchString(link[1]) && !strings.Contains(link[1], "season=Winter") {
				t.Errorf("%s links to %s", path, link[1])
			}
		}
	}
	b.shows("/events", "live cup Open now Ends in 1 h 30 min", "UTC"+time.Now().Format("-07:00"), "next cup Coming Begins in 2 d 2 h", "old cup Over")
	b.shows("/events/old", "Bob Gold ×1 Dash 80 · 天空の 塔 100", "Eve Dash 100", "They are not places")
	b.shows("/runs/6?event=old", "old cup", "Rank 2", "Beside Eve")
}

func TestAPlayersPageHasTheirSumOfBest(t *testing.T) {
	b := newBoard(t)
	_, err := b.Record(t.Context(), records.Finish{
		Player: idOf("Alice"), Name: "Alice", Course: "dash", Revision: "1", Method: "counted", Time: 12 * time.Second, Splits: []time.Duration{4 * time.Second},
	})
	must(t, err)
	b.shows("/players/Alice", "00:09.900 Sum of best 00:09.200")
}
